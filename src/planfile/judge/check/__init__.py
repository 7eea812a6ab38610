"""Whether a plan is valid: by the rules, and against the repository."""
