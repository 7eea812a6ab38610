"""Finding, loading and stamping the plans of one work tree."""
