"""Checking a plan against the rules and the repository, and the work against its validators."""
