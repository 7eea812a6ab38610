"""Whether a plan was carried out, and by which commits. `verdict.py` is the way in.

The search covers the first parents of HEAD since the plan's base, so a merge stands for its branch.
If the base is inferred, it also covers `LOOK_BACK` commits before it. A run of commits is grown
from the likeliest one, and its signs are weighed. The reported range includes both its ends, and
may span commits that are not the plan's.

The answer comes in three steps.

1. Which commits are the plan's? `clues.py` reads the plan, `traces.py` finds it in each commit,
   `growth.py` joins those into a run, and `weighing.py` scores the run.
2. Which files have they done? `progress.py` takes only changes whose code shows the plan.
3. Is that work in the tree now? `presence.py` follows it through later edits and moves.

The score decides only the first. No score makes up for a source file that is left or undone.

To add a sign, read it in `clues.py` and `traces.py`, measure it in `runs.py`, and take the
weights in `weighing.py` from `benchmarks/fit_landing.py --clones DIR`.
"""
