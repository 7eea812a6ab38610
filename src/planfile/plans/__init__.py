"""The plans of a repository: finding, creating, checking and stamping them."""
