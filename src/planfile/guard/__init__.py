"""A tool call and a mode in, a decision out. Standard library only."""
