"""planfile's own format."""
