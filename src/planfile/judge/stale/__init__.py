"""Whether a plan is out of date, and whether that matters. `verdict.py` is the way in."""
