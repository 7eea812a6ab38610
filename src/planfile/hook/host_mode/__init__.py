"""A host's own plan mode, from the first prompt to the task that comes of it."""
