"""How firmly a plan says that it changes a file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from planfile.formats.foreign import wording

WINDOW = 240
"""How far from a name its context is read. The bound keeps the reader linear."""

_BOLD = re.compile(r"(?<!/)\*\*(?!/)")
_DECORATION = re.compile(r"^[^\w`(\[+]+")


class Evidence(IntEnum):
    CITED = 0
    IMPLIED = 1
    """It comes up in a description of work: "Wire the cache into the handler of `app.py`"."""
    ORDERED = 2
    """It is the object of an edit, or heads a step: "Update `app.py`"."""
    LISTED = 3
    """It is an entry in a list of the files to change."""


class Mention(NamedTuple):
    """`folder` is where the surroundings suggest that a name without one belongs.
    `new` is set where the plan says that it creates the file."""

    path: str
    evidence: Evidence
    summary: str = ""
    folder: str = ""
    linked: bool = False
    new: bool = False


def remark_in(text: str) -> str:
    """The words in what follows a name, without the dash or comment sign that introduces them."""
    return _DECORATION.sub("", " ".join(_BOLD.sub("", text[:WINDOW]).split())).rstrip(" |")


def is_marked(remark: str) -> bool:
    """Whether a remark carries a tag such as NEW or (modified)."""
    return bool(wording.MARK.search(remark))


def verdict_of(remark: str) -> bool | None:
    """Whether the remark beside an entry says that it changes; None if it does not say."""
    if wording.LEFT_ALONE.search(remark):
        return False
    if is_marked(remark):
        return True
    if wording.MODEL.search(remark):
        return False
    if wording.ACTION.search(remark):
        return True
    return False if wording.EXISTING.search(remark) else None


def changes_by_default(remarks: Sequence[str]) -> bool:
    """In a layout that tags what changes, the untagged entries are there for orientation.

    One tag among many remarks is emphasis, not a convention.
    """
    tags = sum(map(is_marked, remarks))
    return tags == 0 or (tags == 1 and sum(map(bool, remarks)) > 6)
