"""What changed since a baseline, whose work it was, and the advice that follows."""
