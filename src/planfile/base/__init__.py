"""What the rest is built on: git, the store, settings, paths, the system and errors."""
