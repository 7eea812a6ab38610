"""Splicing new blocks and new file names into a plan."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence

from planfile.base.errors import Refusal
from planfile.base.text import excerpt, fence_for, printable
from planfile.formats.markup import CODE_SPAN, as_code
from planfile.formats.model import Block, Plan
from planfile.formats.native.blocks import write_block
from planfile.formats.native.document import Document
from planfile.formats.native.plan import NativePlan
from planfile.formats.native.render import path_text
from planfile.formats.native.sections import VALIDATORS
from planfile.formats.source import Splice

# By the line of a block's first marker, counted from 1: the blocks that take its place, if any.
Replacements = Mapping[int, Sequence[Block]]


def rewrite(file: NativePlan, blocks: Replacements, moved: Mapping[str, str]) -> str:
    """The text with these blocks replaced, and each old path in `moved` changed to its new one.

    It is refused if the new text would be read with other files than those.
    """
    moved = _renames_to_follow(file.plan, moved)
    splices = [*_rename_files(file.document, moved), *_replace_blocks(file.document, blocks)]
    last_for_each_line = {splice.start: splice for splice in splices}
    new = NativePlan(file.source.splice(last_for_each_line.values()))

    block_paths = []
    for span, path, _ in file.document.placements:
        block_paths += [moved.get(path or "", path)] * len(blocks.get(span.start + 1, [span]))
    captions = list(_missing_captions(new.document, block_paths))
    if captions:
        new = NativePlan(new.source.splice(captions))

    paths = [moved.get(change.path, change.path) for change in file.plan.changes]
    has_paths = [change.path for change in new.plan.changes] == paths
    if not has_paths or [each.path for each in new.document.placements] != block_paths:
        raise _unwritable(file, moved)
    return new.text


def _renames_to_follow(plan: Plan, moved: Mapping[str, str]) -> dict[str, str]:
    """Not those that carry out one of the plan's moves or deletions."""
    to_follow = dict(moved)
    for change in plan.changes:
        if change.action == "delete" and change.moved_to in (None, moved.get(change.path)):
            to_follow.pop(change.path, None)
    return to_follow


def _missing_captions(document: Document, paths: Sequence[str | None]) -> Iterator[Splice]:
    """A block that was placed by its neighbours needs a caption once they are gone."""
    for placement, path in zip(document.placements, paths, strict=False):
        span = placement.span
        if path and placement.path != path:
            opens_fence = span.fence and span.fence.start == span.start - 1
            top = span.start - 1 if opens_fence else span.start
            yield Splice(top, top, ["", span.indent + as_code(path)])


def _unwritable(file: NativePlan, moved: Mapping[str, str]) -> Refusal:
    message = f"{file.path} would not name the right files afterwards"
    if moved:
        names = printable(excerpt(", ".join(moved.values()), 200))
        message += f", with the new names {names}"
    return Refusal("invalid", message, "Give the file a simpler name, or edit the plan by hand.")


def _replace_blocks(document: Document, blocks: Replacements) -> Iterator[Splice]:
    """A block's caption and empty fence go with it. A fence that new lines would close grows."""
    kept = [each for each in document.placements if blocks.get(each.span.start + 1, True)]
    kept_fences = {placement.span.fence for placement in kept}
    for span, _, caption in document.placements:
        new_blocks = blocks.get(span.start + 1)
        if new_blocks is None:
            continue
        lines = [line for block in new_blocks for line in write_block(block, span.indent)]
        yield Splice(span.start, span.end, lines)
        if not new_blocks:
            yield from (Splice(index, index + 1, []) for index in caption)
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
    code_or_mention = re.compile(f"{CODE_SPAN.pattern}|{mention.pattern}")

    def in_markdown(found: re.Match[str]) -> str:
        code = found[1] or found[2]
        if code:
            renamed = mention.sub(lambda old: moved[old[0]], code)
            return found[0] if renamed == code else as_code(renamed.strip())
        new = moved[found[0]]
        return as_code(new) if " " in new or "," in new else path_text(new)

    in_validators = document.lines_of(VALIDATORS)
    for index, line in document.outside_blocks():
        if index in in_validators:
            renamed = mention.sub(lambda old: shell_safe.get(old[0], old[0]), line)
        else:
            renamed = code_or_mention.sub(in_markdown, line)
        if renamed != line:
            yield Splice(index, index + 1, [renamed])
