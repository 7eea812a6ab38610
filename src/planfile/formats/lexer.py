"""The line grammar of a plan's body: fences, comments, block markers, bullets and checkboxes."""

import re
from dataclasses import dataclass, field

from planfile.formats.fences import fence_line
from planfile.formats.rules import Rule, Violation

TYPED_BULLETS = "•◦▪–"  # Not Markdown, but read as `-`.
BULLET_MARK = rf"(?:[-*+{TYPED_BULLETS}]|\d{{1,9}}[.)])"
BULLET = re.compile(rf"\s*+{BULLET_MARK}\s+")
TICKS = tuple("xX✓✔✅")
BOX = rf"\[([{''.join(TICKS)} ~/>!?-]?)\]"  # Also begun, skipped, put off and in doubt.
CHECKBOX = re.compile(rf"{BOX}\s+")
HEADING = re.compile(r" {0,3}(?P<hashes>#{1,6})\s+(?P<text>.*)")

_OPENER = re.compile(r"([ \t]*+)(<{5,}+)[ \t]*+SEARCH>?[ \t]*", re.I)
_CLOSER = re.compile(r"([ \t]*+)(>{5,}+)[ \t]*+REPLACE[ \t]*", re.I)
_MOST_RECOVERIES = 20  # Each has the rest of the text read again.
_HINT = (
    "A block is `<<<<<<< SEARCH`, `=======` and `>>>>>>> REPLACE`, "
    "each alone on a line, equally indented."
)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def markers(length: int) -> tuple[str, str, str]:
    return f"{'<' * length} SEARCH", "=" * length, f"{'>' * length} REPLACE"


@dataclass(eq=False)
class Fence:
    """A code fence. `end` is its closing line, or 0 if it has none."""

    start: int
    marks: str
    end: int = 0
    has_blocks: bool = False


@dataclass(eq=False)
class BlockSpan:
    """Where a SEARCH/REPLACE block stands. `end` is the line after it."""

    start: int
    end: int
    indent: str
    marker_length: int
    fence: Fence | None
    dividers: list[int] = field(default_factory=list)
    closed: bool = False

    def fault(self) -> Violation | None:
        """Why the block is malformed, if it is."""
        if not self.closed:
            return Violation(Rule.MALFORMED_BLOCK, self.start, "this block is never closed", _HINT)
        if not self.dividers:
            message = f"this block has no `{'=' * self.marker_length}`"
            return Violation(Rule.MALFORMED_BLOCK, self.start, message, _HINT)
        if len(self.dividers) > 1:
            message = f"this line or line {self.dividers[0] + 1} could be the block's divider"
            hint = f"Lengthen its markers: `{'`, `'.join(markers(self.marker_length + 2))}`."
            return Violation(Rule.AMBIGUOUS_DIVIDER, self.dividers[1], message, hint)
        return None


class BodyLines:
    """The blocks, fences and comments from line `start` on, and the Markdown that is left.

    Markdown would read a block's `=======` as a heading, end the block at a fence inside it, and
    alter its tabs. So these are found first, and `masked` has empty lines in their place.
    """

    def __init__(self, lines: list[str], start: int) -> None:
        self.masked = [""] * start + lines[start:]
        self.blocks: list[BlockSpan] = []
        self.fences: list[Fence] = []
        self.comments: set[int] = set()
        self.faults: list[Violation] = []
        self._lines = lines
        self._fence: Fence | None = None
        self._last_comment_end = max((i for i, s in enumerate(lines) if "-->" in s), default=-1)
        index = start
        while index < len(lines):
            index = self._read(index)
        self._abandon_fence()

    def block_lines(self) -> set[int]:
        return {index for block in self.blocks for index in range(block.start, block.end)}

    def _read(self, index: int) -> int:
        """Read what starts on a line, and return the line after it."""
        line, fence = self._lines[index], self._fence
        if not line.lstrip().startswith(("<", ">", "`", "~", "#")):
            return index + 1
        opener = _OPENER.fullmatch(line)
        if opener:
            return self._read_block(BlockSpan(index, index + 1, opener[1], len(opener[2]), fence))
        found = fence_line(line)
        if _CLOSER.fullmatch(line):
            message = "this marker closes no block"
            self.faults.append(Violation(Rule.MALFORMED_BLOCK, index, message, _HINT))
            self.masked[index] = ""
        elif fence:
            if found and found.marks.startswith(fence.marks) and not found.info.strip():
                self._close_fence(fence, index)
            elif fence.has_blocks and line.startswith("## "):
                self._abandon_fence()
        elif found and found.can_open:
            self._fence = Fence(index, found.marks)
        elif line.lstrip().startswith("<!--") and index <= self._last_comment_end:
            return self._read_comment(index)
        return index + 1

    def _close_fence(self, fence: Fence, end: int) -> None:
        fence.end = end
        self.fences.append(fence)
        self._fence = None
        if fence.has_blocks:  # What else it holds may be a block's path.
            self.masked[fence.start] = self.masked[end] = ""
        else:
            self._mask(fence.start, end + 1)

    def _abandon_fence(self) -> None:
        if self._fence:
            message = "this code fence is never closed"
            hint = f"Close it with a line of {self._fence.marks[:16]}."
            self.faults.append(Violation(Rule.UNCLOSED_FENCE, self._fence.start, message, hint))
            self.masked[self._fence.start] = ""
            self._fence = None

    def _read_comment(self, start: int) -> int:
        end = start
        while "-->" not in self._lines[end]:
            end += 1
        self._mask(start, end)
        self.comments.update(range(start, end))
        self.masked[end] = self._lines[end].partition("-->")[2].strip()
        if not self.masked[end]:
            self.comments.add(end)
        return end + 1

    def _read_block(self, block: BlockSpan) -> int:
        """A block's markers are equally long and indented, so longer ones can hold shorter ones."""
        divider = block.indent + "=" * block.marker_length
        while block.end < len(self._lines) and not block.closed:
            line = self._lines[block.end]
            marker = _CLOSER.fullmatch(line) or _OPENER.fullmatch(line)
            if marker and marker[1] == block.indent and len(marker[2]) == block.marker_length:
                if marker.re is _OPENER:
                    break
                block.closed = True
            elif line.rstrip(" \t") == divider:
                block.dividers.append(block.end)
            block.end += 1
        if fault := block.fault():
            self.faults.append(fault)
        if not block.closed and len(self.faults) <= _MOST_RECOVERIES:
            block.end = self._likely_end(block)
        if block.fence:
            block.fence.has_blocks = True
        self.blocks.append(block)
        self._mask(block.start, block.end)
        return block.end

    def _likely_end(self, unclosed: BlockSpan) -> int:
        """The end of the block's section or fence, so that one error does not look like many."""
        for index in range(unclosed.start + 1, unclosed.end):
            line = self._lines[index]
            if line.startswith("## ") or (unclosed.fence and line.strip() == unclosed.fence.marks):
                return index
        return unclosed.end

    def _mask(self, start: int, end: int) -> None:
        self.masked[start:end] = [""] * (end - start)
