"""A text as numbered lines, and the one way to change it: a splice."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

BOM = "\ufeff"


class Splice(NamedTuple):
    """Put `lines` in place of the lines from `start` up to, but not including, `end`."""

    start: int
    end: int
    lines: Sequence[str]


class Source:
    """A text and its `lines`, which have no BOM and no line ends, and count from 0."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.bom = BOM if text.startswith(BOM) else ""
        # `str.splitlines` also splits at a form feed, which git does not.
        self._end = "\r" if "\r" in text and "\n" not in text else "\n"

    @cached_property
    def lines(self) -> list[str]:
        *ended, rest = self.text.removeprefix(BOM).split(self._end)
        lines = [line.removesuffix("\r") for line in ended]
        return [*lines, rest] if rest else lines

    @cached_property
    def _lines_with_ends(self) -> list[str]:
        return re.findall(f"[^{self._end}]*{self._end}|[^{self._end}]+", self.text[len(self.bom) :])

    def newline_at(self, index: int) -> str:
        """The line end in use at a line, or just above it."""
        for line in reversed(self._lines_with_ends[max(index - 2, 0) : index + 1]):
            if line.endswith(self._end):
                return "\r\n" if line.endswith("\r\n") else self._end
        return "\n"

    def splice(self, splices: Iterable[Splice]) -> str:
        """The text after splices that do not overlap. No other byte changes."""
        old = list(self._lines_with_ends)
        borrowed = ""  # A last line that has no end gets one while lines are spliced.
        if old and not old[-1].endswith(self._end):
            borrowed = self.newline_at(len(old))
            old[-1] += borrowed
        new: list[str] = []
        done = 0
        for start, end, lines in sorted(splices, key=lambda splice: (splice.start, splice.end)):
            newline = self.newline_at(start)
            new += old[done:start]
            new += [line + newline for line in lines]
            done = end
        new += old[done:]
        if borrowed and new:
            own_end = "\r\n" if new[-1].endswith("\r\n") else self._end
            new[-1] = new[-1].removesuffix(borrowed if new[-1] == old[-1] else own_end)
        return self.bom + "".join(new)
