"""Finding SEARCH/REPLACE blocks, code fences and comments, ahead of any Markdown parsing.

Markdown would read a block's `=======` as a heading, end the block at a fence inside it, and alter
its tabs. So these are cut out line by line first, and the parser is given the text with blanks there.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from planfile.formats.model import Block, Position
from planfile.formats.rules import Rule, Violation

_OPENER = re.compile(r"([ \t]*+)(<{5,}+)[ \t]*+SEARCH>?[ \t]*", re.I)
_CLOSER = re.compile(r"([ \t]*+)(>{5,}+)[ \t]*+REPLACE[ \t]*", re.I)
_FENCE = re.compile(r"[ \t]*+(`{3,}+(?!.*`)|~{3,}+)(.*)")
_SHAPE = "A block is `<<<<<<< SEARCH`, `=======` and `>>>>>>> REPLACE`, each alone on a line, equally indented."


@dataclass
class Fence:
    start: int
    marks: str
    end: int = 0  # The closing line.
    blocks: int = 0


@dataclass
class Span:
    """Where a block stands. `block` is None if it is malformed."""

    start: int
    end: int  # The line after the last marker.
    indent: str
    fence: Fence | None
    block: Block | None = None
    path: str | None = None
    path_index: int | None = None  # The line that names the path, unless a bullet does.


@dataclass
class Scan:
    masked: list[str]
    spans: list[Span] = field(default_factory=list)
    fences: list[Fence] = field(default_factory=list)
    comments: set[int] = field(default_factory=set)
    faults: list[Violation] = field(default_factory=list)

    def mask(self, start: int, end: int) -> None:
        self.masked[start:end] = [""] * (end - start)


def scan(lines: Sequence[str], start: int) -> Scan:
    found = Scan([""] * start + list(lines[start:]))
    last_comment_end = max((i for i, line in enumerate(lines) if "-->" in line), default=-1)
    fence: Fence | None = None
    index = start
    while index < len(lines):
        line = lines[index]
        if opener := _OPENER.fullmatch(line):
            index = _take_block(found, lines, index, opener, fence)
            continue
        marks = _FENCE.fullmatch(line)
        if _CLOSER.fullmatch(line):
            found.faults.append(
                Violation(Rule.MALFORMED_BLOCK, index, "this marker closes no block", _SHAPE)
            )
            found.mask(index, index + 1)
        elif fence and marks and marks[1].startswith(fence.marks) and not marks[2].strip():
            fence.end = index
            found.fences.append(fence)
            # Around blocks, only the fence's own lines: what else it holds may be a path.
            for blank in (fence.start, index) if fence.blocks else range(fence.start, index + 1):
                found.masked[blank] = ""
            fence = None
        elif fence and fence.blocks and line.startswith("## "):
            _unclosed(found, fence)
            fence = None
        elif not fence and marks:
            fence = Fence(index, marks[1])
        elif not fence and line.lstrip().startswith("<!--") and index <= last_comment_end:
            index = _take_comment(found, lines, index)
        index += 1
    if fence:
        _unclosed(found, fence)
    return found


def _unclosed(found: Scan, fence: Fence) -> None:
    hint = f"Close it with a line of {fence.marks[:16]}."
    found.faults.append(
        Violation(Rule.UNCLOSED_FENCE, fence.start, "this code fence is never closed", hint)
    )
    found.masked[fence.start] = ""


def _take_comment(found: Scan, lines: Sequence[str], start: int) -> int:
    end = next(index for index in range(start, len(lines)) if "-->" in lines[index])
    found.mask(start, end)
    found.masked[end] = lines[end].partition("-->")[2].strip()
    found.comments.update(range(start, end if found.masked[end] else end + 1))
    return end


def _take_block(
    found: Scan, lines: Sequence[str], start: int, opener: re.Match[str], fence: Fence | None
) -> int:
    """Record the block that opens at `start`, and return the line after it.

    Its markers match the opener in length and indentation, so longer ones can hold shorter ones.
    """
    indent, size = opener[1], len(opener[2])
    divider = indent + "=" * size
    dividers, closer, index = [], None, start + 1
    while index < len(lines) and closer is None:
        line = lines[index]
        marker = _CLOSER.fullmatch(line) or _OPENER.fullmatch(line)
        if marker and marker[1] == indent and len(marker[2]) == size:
            if marker.re is _OPENER:
                break
            closer = index
        elif line.rstrip(" \t") == divider:
            dividers.append(index)
        index += 1
    span = Span(start, index, indent, fence)
    if closer is None:
        found.faults.append(
            Violation(Rule.MALFORMED_BLOCK, start, "this block is never closed", _SHAPE)
        )
        span.end = _resume(found, lines, start, index, fence)
    elif not dividers:
        found.faults.append(
            Violation(Rule.MALFORMED_BLOCK, start, f"this block has no `{'=' * size}`", _SHAPE)
        )
    elif len(dividers) > 1:
        longer = f"`{'<' * (size + 2)} SEARCH`, `{'=' * (size + 2)}`, `{'>' * (size + 2)} REPLACE`"
        message = f"this line or line {dividers[0] + 1} could be the block's divider"
        found.faults.append(
            Violation(
                Rule.AMBIGUOUS_DIVIDER, dividers[1], message, f"Lengthen its markers: {longer}."
            )
        )
    else:
        body = _dedent(lines[start + 1 : closer], indent)
        cut = dividers[0] - start - 1
        at = Position(start + 1, len(indent) + 1)
        span.block = Block(search="".join(body[:cut]), replace="".join(body[cut + 1 :]), at=at)
    if fence:
        fence.blocks += 1
    found.spans.append(span)
    found.mask(start, span.end)
    return span.end


def _resume(found: Scan, lines: Sequence[str], start: int, limit: int, fence: Fence | None) -> int:
    """Where to read on after a block that is never closed, so that one fault does not look like many."""
    if len(found.faults) > 20:
        return limit  # Each guess has the rest read again, so only so many are made.
    for index in range(start + 1, limit):
        if lines[index].startswith("## ") or (fence and lines[index].strip() == fence.marks):
            return index
    return limit


def _dedent(lines: Sequence[str], indent: str) -> list[str]:
    """A block indented under a bullet loses that indentation, if every line has it."""
    if indent and all(line.startswith(indent) or not line.strip() for line in lines):
        return [f"{line[len(indent) :]}\n" for line in lines]
    return [f"{line}\n" for line in lines]


def block_lines(block: Block, indent: str = "") -> list[str]:
    """A block as it is written, with markers that none of its own lines can be taken for."""
    search, replace = block.search.split("\n")[:-1], block.replace.split("\n")[:-1]
    taken = {len(run[0]) for line in search + replace if (run := re.match(r"<+|=+|>+", line))}
    size = next(size for size in range(7, 8 + 2 * len(taken) + 1, 2) if size not in taken)
    lines = [f"{'<' * size} SEARCH", *search, "=" * size, *replace, f"{'>' * size} REPLACE"]
    return [indent + line if line else "" for line in lines]


def fence_for(text: str) -> str:
    """Backticks enough to fence `text`."""
    return "`" * max([3, *(len(run) + 1 for run in re.findall(r"`{3,}", text))])
