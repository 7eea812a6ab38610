"""A task, the state machine that changes it, and what a work tree stores of its tasks."""
