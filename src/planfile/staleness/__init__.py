"""Whether a plan is stale, whether that matters, and carrying it to today's code."""
