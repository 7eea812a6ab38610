"""What is in a plan's files, as against which of them changed.

`sides.py` gives the files before the work and after it. On those, `criteria.py` decides each
criterion, `mistakes.py` finds what was wrong with the plan from the start, and `signs.py` looks for
marks of unfinished work. `phrases.py`, `languages.py` and `definitions.py` read one text.
"""
