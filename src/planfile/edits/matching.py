"""Finding a block's lines in a file, and replacing them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Literal, NamedTuple

from planfile.base.fingerprints import fingerprint_bytes
from planfile.base.text import to_bytes, to_text
from planfile.edits.hunks import hunks_between
from planfile.formats.model import Block
from planfile.formats.source import Source, Splice

_MAX_MATCHES_LISTED = 5
# Blocks, each after the index at which its SEARCH starts, from the top down.
Placed = list[tuple[int, Block]]


class Mismatch(NamedTuple):
    """Why a block does not apply. `lines` are those of its matches, counted from 1."""

    block: Block
    why: Literal["no-file", "not-found", "ambiguous", "overlap", "exists", "undecided"]
    lines: Sequence[int] = ()


def split_lines(text: str) -> list[str]:
    return text.split("\n")[:-1]


def join_lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


class FileText:
    """One version of a file, as whole lines, whatever their ends. None stands for no file."""

    def __init__(self, content: bytes | None) -> None:
        self.content = content

    def _source(self) -> Source:
        return Source(to_text(self.content or b""))

    @cached_property
    def lines(self) -> list[str]:
        return self._source().lines

    @cached_property
    def _last_index(self) -> dict[str, int]:
        return {line: index for index, line in enumerate(self.lines)}

    @cached_property
    def _earlier_indexes(self) -> dict[str, list[int]]:
        """Only repeated lines get a list, which would double the memory for the others."""
        found = defaultdict(list)
        for index, line in enumerate(self.lines):
            if index != self._last_index[line]:
                found[line].append(index)
        return found

    def normalized(self) -> bytes:
        """Only the lines, so that neither line ends nor a BOM make two versions differ."""
        return to_bytes(join_lines(self.lines))

    @cached_property
    def id(self) -> str:
        """The same for the same lines."""
        return fingerprint_bytes(self.normalized())

    def is_utf8(self) -> bool:
        content = self.content or b""
        return b"\0" not in content and content.decode(errors="replace").encode() == content

    def find(self, wanted: list[str]) -> Iterator[int]:
        """Each index at which these lines start, looked up by the rarest of them."""
        if not wanted or any(line not in self._last_index for line in wanted):
            return
        rarest = min(wanted, key=lambda line: len(self._earlier_indexes.get(line, ())))
        offset = wanted.index(rarest)
        for index in chain(self._earlier_indexes.get(rarest, ()), [self._last_index[rarest]]):
            start = index - offset
            if start >= 0 and self.lines[start : start + len(wanted)] == wanted:
                yield start

    def only_index(self, line: str) -> int | None:
        """Where a line stands, if it occurs exactly once."""
        return None if line in self._earlier_indexes else self._last_index.get(line)

    def count(self, wanted: list[str]) -> int:
        """How often these lines occur: 0, 1, or 2 for several times."""
        return len(list(islice(self.find(wanted), 2)))

    def locate(self, block: Block) -> int | Mismatch:
        """The index at which a block's SEARCH starts, if it occurs exactly once."""
        if not block.search:
            return Mismatch(block, "exists") if self.lines else 0
        if self.content is None:
            return Mismatch(block, "no-file")
        starts = list(islice(self.find(split_lines(block.search)), _MAX_MATCHES_LISTED))
        if not starts:
            return Mismatch(block, "not-found")
        if len(starts) > 1:
            return Mismatch(block, "ambiguous", [start + 1 for start in starts])
        return starts[0]

    def mismatches(self, blocks: Sequence[Block]) -> list[Mismatch]:
        """Every block is matched against the file as it is, so their order does not matter."""
        return self._locate_all(blocks)[1]

    def place(self, blocks: Sequence[Block]) -> Placed:
        """Those of the blocks that apply."""
        placed, mismatches = self._locate_all(blocks)
        overlapping = {mismatch.block for mismatch in mismatches}
        return [(start, block) for start, block in placed if block not in overlapping]

    def apply(self, blocks: Sequence[Block]) -> FileText | None:
        """The file after these blocks, or None unless they all apply."""
        placed, mismatches = self._locate_all(blocks)
        return None if mismatches else self.replace(placed)

    def replace(self, placed: Placed) -> FileText:
        """The file with all these blocks replaced at once."""
        if not placed:
            return self
        splices = [splice for start, block in placed for splice in _splices(start, block)]
        return FileText(to_bytes(self._source().splice(splices)))

    def _locate_all(self, blocks: Sequence[Block]) -> tuple[Placed, list[Mismatch]]:
        placed, mismatches = [], []
        for block in blocks:
            place = self.locate(block)
            if isinstance(place, Mismatch):
                mismatches.append(place)
            else:
                placed.append((place, block))
        placed.sort(key=lambda pair: pair[0])
        return placed, mismatches + overlaps(placed)


def overlaps(placed: Placed) -> list[Mismatch]:
    """Each block that starts within another."""
    found = []
    covered = 0
    for start, block in placed:
        if start < covered:
            found.append(Mismatch(block, "overlap", [start + 1]))
        covered = max(covered, start + max(block.search.count("\n"), 1))
    return found


def _splices(start: int, block: Block) -> Iterator[Splice]:
    """Replace only the lines that differ, so that the others keep their own line ends."""
    old, new = split_lines(block.search), split_lines(block.replace)
    for hunk in hunks_between(old, new):
        yield Splice(start + hunk.start, start + hunk.end, new[hunk.new_start : hunk.new_end])
