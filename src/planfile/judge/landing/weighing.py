"""How surely a run of commits is work on a plan.

`benchmarks/fit_landing.py` fits the weights and thresholds, and a test holds them to its result.
"""

from typing import NamedTuple

WEIGHTS = {
    "title": 2.01,
    "echo": 0.6,
    "focus": 0.52,
    "files": 2.47,
    "marked": 0.43,
    "with_plan": 2.0,
    "closed": 1.69,
    "as_promised": 1.37,
    "names": 2.52,
    "lines": 0.73,
    "for_another": 0.79,
    "builds": 1.26,
}
# The scores from which a run may be the plan's work, and from which it is taken to be.
POSSIBLE, SURE = 3.98, 4.65
_FEW = 2


class Signs(NamedTuple):
    """What was measured of a run. Each `float` is a share."""

    title: float  # Of the plan's title, in one message.
    echo: float  # Of the subjects' words, in the plan's headings and tasks.
    focus: float  # Of the changed files, in the plan.
    files: float  # Of the plan's files, changed.
    for_another: float  # Of the commits, that name or edit another plan.
    builds: float  # Of the planned files that it changes, created though said to exist.
    marked: bool  # A message has the plan's name or number, or is one that the plan dictates.
    with_plan: bool  # A commit also adds or edits the plan.
    closed: bool  # The plan is ticked, or marked as done.
    as_promised: int  # Files created or deleted as planned.
    names: int
    lines: int
    unkept_files: int
    unkept_names: int
    unkept_lines: int


def strengths(signs: Signs) -> dict[str, float]:
    """From 0 to 1 for each sign, or to -1 if it speaks against the run."""
    return {
        "title": signs.title,
        "echo": signs.echo,
        "focus": signs.focus,
        "files": signs.files,
        "marked": signs.marked,
        "with_plan": signs.with_plan,
        "closed": signs.closed,
        "as_promised": _share(signs.as_promised, signs.unkept_files),
        "names": _share(signs.names, signs.unkept_names),
        "lines": _share(signs.lines, signs.unkept_lines),
        "for_another": -signs.for_another,
        "builds": -signs.builds,
    }


def score(signs: Signs) -> float:
    return sum(WEIGHTS[sign] * strength for sign, strength in strengths(signs).items())


def _share(kept: int, unkept: int) -> float:
    """Of the promises of one kind. Small counts are trusted less."""
    return kept / (kept + unkept + _FEW)
