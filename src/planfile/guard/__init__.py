"""What a tool call may do, and what a person's message asks. Standard library only."""
