"""The conversation with a coding agent, and what the agent is told."""
