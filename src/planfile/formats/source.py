"""A document as numbered lines, and the one way to change it: a splice."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

BOM = "\ufeff"


class Splice(NamedTuple):
    """Put `lines` in place of the lines from `start` up to, but not including, `end`."""

    start: int
    end: int
    lines: Sequence[str]


class Source:
    """`lines` has no BOM and no line ends, and counts from 0. The bytes are kept for `splice`.

    `str.splitlines` would also split at a form feed or U+2028, which editors and git do not.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.bom = BOM if text.startswith(BOM) else ""
        end = "\r" if "\r" in text and "\n" not in text else "\n"
        *whole, rest = text.removeprefix(BOM).split(end)
        self._raw = [line + end for line in whole] + ([rest] if rest else [])
        self.lines = [line.removesuffix("\r") for line in whole] + ([rest] if rest else [])

    def newline_at(self, index: int) -> str:
        """The line end in use at a line, or just above it."""
        for near in (index, index - 1, index - 2):
            if 0 <= near < len(self._raw) and (end := self._raw[near][len(self.lines[near]) :]):
                return end
        return "\n"

    def splice(self, splices: Iterable[Splice]) -> str:
        """The text after splices that do not overlap. Every other byte stays, and so does the
        absence of a final newline."""
        raw = list(self._raw)
        closing = self.newline_at(len(raw)) if raw and raw[-1] == self.lines[-1] else ""
        if closing:
            raw[-1] += closing
        out: list[str] = []
        done = 0
        for start, end, lines in sorted(splices, key=lambda splice: splice[:2]):
            newline = self.newline_at(start)
            out += raw[done:start]
            out += [line + newline for line in lines]
            done = end
        out += raw[done:]
        if closing and out:
            out[-1] = out[-1].removesuffix(closing if out[-1].endswith(closing) else "\n")
        return self.bom + "".join(out)
