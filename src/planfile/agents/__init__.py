"""What connects planfile to a coding agent: its hooks, its skills and the words it is told."""
