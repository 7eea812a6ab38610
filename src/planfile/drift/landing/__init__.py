"""Whether a plan was carried out, and by which commits. `judge.py` is the way in."""
