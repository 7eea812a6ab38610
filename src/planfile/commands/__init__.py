"""One file per command, with its function and its result."""
