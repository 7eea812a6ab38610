"""Applying blocks to a file's text, and writing blocks from two versions of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import pairwise
from typing import Literal, NamedTuple

from planfile.formats.model import Block
from planfile.formats.source import Source, Splice


class Mismatch(NamedTuple):
    """Why a block does not apply. `lines` are those of its matches, counted from 1."""

    block: Block
    why: Literal["no-file", "not-found", "ambiguous", "overlap", "exists"]
    lines: Sequence[int] = ()


def lines_of(text: str) -> list[str]:
    return text.split("\n")[:-1]


def _holds(text: str, lines: str) -> bool:
    """Whether these whole lines stand together in the text."""
    return f"\n{lines}" in f"\n{text}"


class Target:
    """A file that blocks are matched against: whole lines, whatever their ends. None is no file."""

    def __init__(self, content: bytes | None) -> None:
        self.content = content
        self.source = Source((content or b"").decode(errors="surrogateescape"))
        self.lines = self.source.lines
        self._places: dict[str, list[int]] = defaultdict(list)
        for index, line in enumerate(self.lines):
            self._places[line].append(index)

    def plain(self) -> bytes:
        """The lines alone, so that neither line ends nor a BOM make two versions differ."""
        return "".join(f"{line}\n" for line in self.lines).encode(errors="surrogateescape")

    def find(self, wanted: Sequence[str]) -> Iterator[int]:
        """Each index at which these lines start, looked up by the rarest of them."""
        if wanted:
            offset = min(range(len(wanted)), key=lambda n: len(self._places.get(wanted[n], ())))
            starts = (
                index - offset for index in self._places.get(wanted[offset], ()) if index >= offset
            )
            yield from (
                start for start in starts if self.lines[start : start + len(wanted)] == wanted
            )

    def locate(self, block: Block) -> int | Mismatch:
        if not block.search:
            return Mismatch(block, "exists") if self.lines else 0
        if self.content is None:
            return Mismatch(block, "no-file")
        found = [
            start for _, start in zip(range(5), self.find(lines_of(block.search)), strict=False)
        ]
        if len(found) == 1:
            return found[0]
        return Mismatch(
            block, "ambiguous" if found else "not-found", [start + 1 for start in found]
        )

    def mismatches(self, blocks: Sequence[Block]) -> list[Mismatch]:
        """Every block is matched against the file as it is, so their order does not matter."""
        places = [(self.locate(block), block) for block in blocks]
        found = [place for place, _ in places if isinstance(place, Mismatch)]
        located = sorted(
            ((at, block) for at, block in places if isinstance(at, int)), key=lambda pair: pair[0]
        )
        for (start, first), (later, second) in pairwise(located):
            if later < start + max(first.search.count("\n"), 1):
                found.append(Mismatch(second, "overlap", [later + 1]))
        return found

    def apply(self, blocks: Sequence[Block]) -> Target | None:
        """The file after these blocks, or None unless they all apply."""
        if not blocks:
            return self
        if self.mismatches(blocks):
            return None
        splices = []
        for block in blocks:
            start = self.locate(block)
            assert isinstance(start, int)
            splices += _narrow(start, lines_of(block.search), lines_of(block.replace))
        return Target(self.source.splice(splices).encode(errors="surrogateescape"))

    def shows(self, block: Block) -> bool:
        """Whether the text alone proves that the block has been applied."""
        search, replace = lines_of(block.search), lines_of(block.replace)
        if not search:
            return self.content is not None and self.lines == replace
        # Where REPLACE is only what is left of SEARCH, finding it proves nothing.
        if _holds(block.search, block.replace) or len(found := list(self.find(replace))) != 1:
            return False
        return all(
            found[0] <= start <= found[0] + len(replace) - len(search)
            for start in self.find(search)
        )

    def gained(self, block: Block, earlier: Target | None) -> bool:
        """As `shows`, unless REPLACE was in the earlier version too, and so is some other part of the file."""
        in_place = block.search and _holds(block.replace, block.search)
        return self.shows(block) and bool(in_place or not (earlier and earlier.has(block.replace)))

    def has(self, text: str) -> bool:
        return next(self.find(lines_of(text)), None) is not None

    def still_has(self, block: Block, original: Target) -> bool:
        """Whether the lines that a block was to replace are as in `original`, between the same neighbours."""
        start = original.locate(block)
        if isinstance(start, Mismatch) or not block.search:
            return False
        end = start + block.search.count("\n")
        found = self.locate(block)
        if isinstance(found, Mismatch) or self.shows(block):
            return False
        if not _holds(block.replace, block.search) and not self.has(block.replace):
            return True
        # Its SEARCH may be what it or another block put there, so only the neighbours can tell.
        after = found + end - start
        return (original.lines[start - 1 : start], original.lines[end : end + 1]) == (
            self.lines[found - 1 : found],
            self.lines[after : after + 1],
        )

    def nearest(self, block: Block) -> tuple[int, list[str]] | None:
        """The lines most like a SEARCH that matches nowhere, and the index of the first."""
        wanted = [line.strip() for line in lines_of(block.search)]
        places: dict[str, list[int]] = defaultdict(list)
        for index, line in enumerate(self.lines):
            places[line.strip()[:200]].append(index)
        votes: dict[int, float] = defaultdict(float)
        for offset, line in enumerate(wanted[:50]):
            alike = [line[:200]] if line[:200] in places else []
            if not alike and offset < 3:
                alike = get_close_matches(line[:200], list(places)[:5000], 1, 0.5)
            for index in places[alike[0]][:50] if alike and line else ():
                votes[max(index - offset, 0)] += 1 / len(places[alike[0]])
        start = max(votes, key=votes.__getitem__, default=None)
        return None if start is None else (start, self.lines[start : start + len(wanted)])


def _narrow(start: int, old: list[str], new: list[str]) -> list[Splice]:
    """Only the lines that differ, so that the others keep their own line ends."""
    changes = SequenceMatcher(None, old, new).get_opcodes()
    return [Splice(start + a, start + b, new[c:d]) for tag, a, b, c, d in changes if tag != "equal"]


def blocks_between(old: Target, new: Target) -> list[Block]:
    """Blocks that turn `old` into `new`, each widened until it matches once."""
    hunks: list[tuple[int, int, int, int]] = []  # old[a:b] becomes new[c:d].
    opcodes = SequenceMatcher(None, old.lines, new.lines).get_opcodes()
    todo = [(a, b, c, d) for tag, a, b, c, d in reversed(opcodes) if tag != "equal"]
    while todo:
        a, b, c, d = todo.pop()
        step = 1
        while True:
            # Lines between hunks are the same in both versions, so both ranges grow alike.
            up = min(step, a - (hunks[-1][1] if hunks else 0))
            down = min(step, (todo[-1][0] if todo else len(old.lines)) - b)
            a, b, c, d = a - up, b + down, c - up, d + down
            places = old.find(old.lines[a:b])
            if not old.lines or (next(places, None) is not None and next(places, None) is None):
                break
            if not up and hunks:
                a, _, c, _ = hunks.pop()
            if not down and todo:
                _, b, _, d = todo.pop()
            step *= 2
        hunks.append((a, b, c, d))
    return [
        Block(search=_text(old.lines[a:b]), replace=_text(new.lines[c:d])) for a, b, c, d in hunks
    ]


def _text(lines: Sequence[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
