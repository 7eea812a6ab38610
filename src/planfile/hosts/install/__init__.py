"""Putting planfile's hooks and skills into a host's settings, and taking them out."""
