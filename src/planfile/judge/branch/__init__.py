"""A branch against its target: its plans, their history, and the work beside them."""
