"""Splicing new blocks and new file names into a plan."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from planfile.formats.model import Block
from planfile.formats.native.blocks import Span, block_lines, fence_for
from planfile.formats.native.parser import Document
from planfile.formats.native.plan import NativePlan
from planfile.formats.native.sections import VALIDATORS
from planfile.formats.source import Splice


def rewrite(
    file: NativePlan, blocks: Mapping[int, Sequence[Block]], moved: Mapping[str, str]
) -> str:
    """`blocks` maps the line of a block's first marker to what takes its place, which may be nothing."""
    document = file.document
    spans = document.scan.spans
    changed = [(span, blocks[span.start + 1]) for span in spans if span.start + 1 in blocks]
    splices = {
        span.start: Splice(
            span.start,
            span.end,
            [line for block in new for line in block_lines(block, span.indent)],
        )
        for span, new in changed
    }
    splices |= {splice.start: splice for splice in _surroundings(document, changed)}
    if moved:
        names = "|".join(map(re.escape, sorted(moved, key=len, reverse=True)))
        mention = re.compile(rf"(?:(?<![\w./-])|(?<=(?<![\w./-])\./))(?:{names})(?![\w/-]|\.\w)")
        code = {index for span in spans for index in range(span.start, span.end)}
        commands = {
            i for s in document.sections if s.name == VALIDATORS for i in range(s.index, s.end)
        }
        plain = {
            old: new for old, new in moved.items() if shlex.quote(new) == new
        }  # Others would be code there.
        for index, line in enumerate(document.source.lines):
            if index >= document.header.end and index not in code and index not in splices:
                renamed = _renamed(mention, plain if index in commands else moved, line)
                if renamed != line:
                    splices[index] = Splice(index, index + 1, [renamed])
    return document.source.splice(splices.values())


def _renamed(mention: re.Pattern[str], moved: Mapping[str, str], line: str) -> str:
    def spelt(match: re.Match[str]) -> str:
        name = moved.get(match[0], match[0])
        return (
            f"`{name}`"
            if name != match[0] and " " in name and not line.count("`", 0, match.start()) % 2
            else name
        )

    return mention.sub(spelt, line)


def _surroundings(
    document: Document, changed: list[tuple[Span, Sequence[Block]]]
) -> Iterator[Splice]:
    """Lengthen a fence that new lines would end. Drop a fence or a path that has no block left."""
    lines = document.source.lines
    dropped = {span.start for span, new in changed if not new}
    kept = [span for span in document.scan.spans if span.start not in dropped]
    in_use = Counter(
        index for span in kept for index in (span.path_index, span.fence and span.fence.start)
    )
    for span, new in changed:
        fence = span.fence if span.fence and span.fence.end else None
        if span.path_index is not None and not in_use[span.path_index]:
            yield Splice(span.path_index, span.path_index + 1, [])
        marks = fence_for("".join(block.search + block.replace for block in new))
        for index in (fence.start, fence.end) if fence else ():
            assert fence
            if not in_use[fence.start]:
                yield Splice(index, index + 1, [])
            elif fence.marks[0] == "`" and len(marks) > len(fence.marks):
                yield Splice(index, index + 1, [lines[index].replace(fence.marks, marks, 1)])
