"""SEARCH/REPLACE blocks: matching them, merging them, and writing all or nothing."""
