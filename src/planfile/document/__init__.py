"""Text to `Plan` and back. Nothing here knows git."""
