"""Writing new blocks: from two versions of a file, or from a merge."""

from collections.abc import Sequence

from planfile.edits.hunks import Hunk, hunks_between
from planfile.edits.matching import FileText, join_lines
from planfile.edits.resolve import Resolution
from planfile.formats.model import Block


def rebased_blocks(file: Resolution) -> dict[int, Sequence[Block]]:
    """What replaces each block, by its line in the plan. One that applies stays, if it can."""
    if file.result is None:
        return {}
    kept = file.having("applies")
    after_kept = file.now.apply(kept)
    added = blocks_between(after_kept, file.result) if after_kept else []
    result = file.now.apply([*kept, *added])
    all_kept = len(kept) == len(file.blocks)
    if result is None or result.lines != file.result.lines or (added and all_kept):
        kept = []
        added = blocks_between(file.now, file.result)
    replaced = {block.at.line for block in file.blocks} - {block.at.line for block in kept}
    replacements: dict[int, Sequence[Block]] = dict.fromkeys(replaced, ())
    if replaced:
        replacements[min(replaced)] = added
    return replacements


def blocks_between(old: FileText, new: FileText) -> list[Block]:
    """Blocks that turn `old` into `new`, each widened until it matches once."""
    below = hunks_between(old.lines, new.lines)[::-1]
    above: list[Hunk] = []
    while below:
        above.append(_widened(below.pop(), above, below, old))
    blocks = []
    for hunk in above:
        search = join_lines(old.lines[hunk.start : hunk.end])
        replace = join_lines(new.lines[hunk.new_start : hunk.new_end])
        blocks.append(Block(search=search, replace=replace))
    return blocks


def _widened(hunk: Hunk, above: list[Hunk], below: list[Hunk], old: FileText) -> Hunk:
    """Add context until the hunk is unique. A neighbour that it runs into becomes part of it."""
    step = 1
    while True:
        top = above[-1].end if above else 0
        bottom = below[-1].start if below else len(old.lines)
        up = min(step, hunk.start - top)
        down = min(step, bottom - hunk.end)
        # Lines between hunks are the same in both versions, so both ranges grow alike.
        hunk = Hunk(hunk.start - up, hunk.end + down, hunk.new_start - up, hunk.new_end + down)
        if not old.lines or old.count(old.lines[hunk.start : hunk.end]) == 1:
            return hunk
        if above and not up:
            hunk = _joined(above.pop(), hunk)
        if below and not down:
            hunk = _joined(hunk, below.pop())
        step *= 2


def _joined(first: Hunk, second: Hunk) -> Hunk:
    return Hunk(first.start, second.end, first.new_start, second.new_end)
