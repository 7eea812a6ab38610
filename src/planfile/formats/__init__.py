"""Text to `Plan` and back. Knows no git."""
