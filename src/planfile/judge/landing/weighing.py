"""How surely a run of commits is work on a plan.

`benchmarks/fit_landing.py` fits the weights and thresholds, and a test holds them to its result.
"""

from planfile.judge.landing.runs import Run

WEIGHTS = {
    "title": 2.01,  # How much of the plan's title one message has.
    "echo": 0.6,  # How much of the subjects its headings and tasks have.
    "focus": 0.52,  # The share of the changed files that are planned.
    "files": 2.47,  # The share of the planned files that are changed.
    "marked": 0.43,  # A message has its name or number, or is one that it dictates.
    "with_plan": 2.0,  # A commit also adds or edits the plan.
    "closed": 1.69,  # It is ticked, or marked as done.
    "as_promised": 1.37,  # Files are created or deleted as planned.
    "names": 2.52,
    "lines": 0.73,
    "for_another": 0.79,  # Commits name or edit another plan.
    "builds": 1.26,  # Files are created, though it says that they exist.
}
# The scores from which a run may be the plan's work, and from which it is taken to be.
POSSIBLE, SURE = 3.98, 4.65


def score(run: Run) -> float:
    return sum(WEIGHTS[sign] * strength for sign, strength in run.signs.items())
