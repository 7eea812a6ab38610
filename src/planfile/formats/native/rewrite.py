"""Splicing new blocks and new file names into a plan."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence

from planfile.formats.model import Block
from planfile.formats.native.blocks import fence_for, write_block
from planfile.formats.native.document import Document
from planfile.formats.native.plan import NativePlan
from planfile.formats.native.sections import VALIDATORS
from planfile.formats.source import Splice

# By the line of a block's first marker, counted from 1: the blocks that take its place, if any.
Replacements = Mapping[int, Sequence[Block]]


def rewrite(file: NativePlan, blocks: Replacements, moved: Mapping[str, str]) -> str:
    """The text with these blocks replaced, and each old path in `moved` changed to its new one."""
    splices = [*_rename_files(file.document, moved), *_replace_blocks(file.document, blocks)]
    last_for_each_line = {splice.start: splice for splice in splices}
    return file.source.splice(last_for_each_line.values())


def _replace_blocks(document: Document, blocks: Replacements) -> Iterator[Splice]:
    """A caption or fence with no block left goes too. A fence that new lines would close grows."""
    kept = [each for each in document.placements if blocks.get(each.span.start + 1, True)]
    kept_captions = {placement.caption for placement in kept}
    kept_fences = {placement.span.fence for placement in kept}
    for span, _, caption in document.placements:
        new_blocks = blocks.get(span.start + 1)
        if new_blocks is None:
            continue
        lines = [line for block in new_blocks for line in write_block(block, span.indent)]
        yield Splice(span.start, span.end, lines)
        if caption is not None and caption not in kept_captions:
            yield Splice(caption, caption + 1, [])
        fence = span.fence
        if fence is None or not fence.end:
            continue
        marks = fence_for("".join(block.search + block.replace for block in new_blocks))
        for index in (fence.start, fence.end):
            if fence not in kept_fences:
                yield Splice(index, index + 1, [])
            elif fence.marks.startswith("`") and len(marks) > len(fence.marks):
                longer = document.lines[index].replace(fence.marks, marks, 1)
                yield Splice(index, index + 1, [longer])


def _rename_files(document: Document, moved: Mapping[str, str]) -> Iterator[Splice]:
    if not moved:
        return
    old_paths = "|".join(map(re.escape, sorted(moved, key=len, reverse=True)))
    # A whole path, which may follow `./`.
    mention = re.compile(rf"(?:(?<![\w./-])|(?<=(?<![\w./-])\./))(?:{old_paths})(?![\w/-]|\.\w)")
    shell_safe = {old: new for old, new in moved.items() if shlex.quote(new) == new}
    in_blocks = document.body.block_lines()
    in_validators = document.lines_of(VALIDATORS)
    for index in range(document.header.end, len(document.lines)):
        if index not in in_blocks:
            line = document.lines[index]
            renamed = _rename_in(line, mention, shell_safe if index in in_validators else moved)
            if renamed != line:
                yield Splice(index, index + 1, [renamed])


def _rename_in(line: str, mention: re.Pattern[str], moved: Mapping[str, str]) -> str:
    def new_path(found: re.Match[str]) -> str:
        path = moved.get(found[0], found[0])
        if path != found[0] and " " in path and line.count("`", 0, found.start()) % 2 == 0:
            return f"`{path}`"  # It has a space, and is not in a code span yet.
        return path

    return mention.sub(new_path, line)
