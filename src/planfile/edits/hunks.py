"""Where two lists of lines differ."""

from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from planfile.base.git import texts as git

# difflib needs no process, but its time grows with the square of the lines.
_MOST_LINES_FOR_DIFFLIB = 500


class Hunk(NamedTuple):
    """The lines from `start` to `end` become the new version's from `new_start` to `new_end`."""

    start: int
    end: int
    new_start: int
    new_end: int


def hunks_between(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    """From the top down."""
    top = 0
    if _is_long(old, new):
        top = _count_equal(old, new)
        bottom = _count_equal(old[top:][::-1], new[top:][::-1])
        old, new = old[top : len(old) - bottom], new[top : len(new) - bottom]
    if old and new and _is_long(old, new):
        found = git.changed_lines(old, new)
    else:
        opcodes = SequenceMatcher(None, old, new).get_opcodes()
        found = [bounds for tag, *bounds in opcodes if tag != "equal"]
    return [Hunk(*(top + bound for bound in bounds)) for bounds in found]


def _is_long(old: Sequence[Hashable], new: Sequence[Hashable]) -> bool:
    return max(len(old), len(new)) > _MOST_LINES_FOR_DIFFLIB


def _count_equal(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    """How many lines at the top are the same."""
    for index, (one, other) in enumerate(zip(old, new, strict=False)):
        if one != other:
            return index
    return min(len(old), len(new))
