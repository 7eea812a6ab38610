"""The life of a task: plan mode, the gate, apply, verify, and the log of decisions."""
