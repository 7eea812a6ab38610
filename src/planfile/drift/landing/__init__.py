"""Whether a plan was carried out, and by which commits. `judge.py` is the way in.

The search covers the first parents of HEAD since the plan's base, so a merge stands for its branch.
If the base is inferred, it also covers `LOOK_BACK` commits before it. A run of commits is grown
from the likeliest one, and its signs are weighed. The reported range includes both its ends, and
may span commits that are not the plan's.

For a run: a message has the plan's title, name or number, or is one that the plan dictates; files
were created or deleted as planned; the plan's new names and lines came with it; it stays within the
planned files, or edits the plan too; the plan is ticked or marked as done. Removing a name that the
plan mentions also counts, since plans remove code too.

Against it: it names or edits another plan; a file to create was never there; most of the plan's new
names and lines are nowhere; it is older than the plan.

Neither ticks nor changes to the planned files are enough alone: ticks can be false, and others
change the same files.

To add a sign, read it from the plan in `clues.py` and from a commit in `traces.py`, and give it a
weight in `runs.py`. `weighing.py` turns the score into an answer.
"""
