"""Merging a file's blocks, written for an earlier version, into today's."""

from collections import defaultdict
from collections.abc import Sequence

from planfile import git
from planfile.edits.matching import FileText
from planfile.edits.state import BlockState, block_states
from planfile.formats.model import Block

_MAX_TRIED_ALONE = 50  # Each try is a copy of the file.


class FileMerge:
    """One file's blocks against today's text.

    `base` is the file that they were written for, or None if that is unknown or the same as
    `now`. `result` is today's file with their changes in it, or None while they conflict.
    """

    def __init__(self, blocks: Sequence[Block], base: FileText | None, now: FileText) -> None:
        self.blocks = blocks
        self.base = base
        self.now = now
        self.states = block_states(blocks, now, base)
        self.result: FileText | None = None
        if not self.having("conflicts"):
            self.result = now.apply(self.having("applies"))

    def having(self, state: BlockState) -> list[Block]:
        return [block for block in self.blocks if self.states[block] == state]

    def is_own_work(self) -> bool:
        """Whether the file differs from the base by the plan's own blocks and nothing else."""
        applied = self.having("applied")
        if self.base is None or not applied:
            return False
        expected = self.base.apply(applied)
        return expected is not None and expected.lines == self.now.lines

    def accept(self, result: FileText) -> None:
        """Resolve the conflicts with a clean merge. If it adds nothing, they were applied."""
        without_them = self.now.apply(self.having("applies"))
        adds_nothing = without_them is not None and without_them.lines == result.lines
        for block in self.having("conflicts"):
            self.states[block] = "applied" if adds_nothing else "merges"
        self.result = result


def resolve_conflicts(files: Sequence[FileMerge]) -> None:
    """Merge three ways whatever does not simply apply: two rounds at most, for all files."""
    conflicted = [file for file in files if file.result is None and file.now.content is not None]
    for file, (merged,) in _merge({file: [file.blocks] for file in conflicted}).items():
        if merged:
            file.accept(merged)

    # Git also refuses a block that merely borders on a change. So try again without the blocks
    # that still apply, and try each of the others alone to tell which of them conflict.
    tries: dict[FileMerge, list[Sequence[Block]]] = {}
    for file in conflicted:
        blocks = file.having("conflicts")
        if blocks:
            tries[file] = [blocks]
        if 1 < len(blocks) <= _MAX_TRIED_ALONE:
            tries[file] += [[block] for block in blocks]
    for file, (together, *alone) in _merge(tries).items():
        result = together.apply(file.having("applies")) if together else None
        if result:
            file.accept(result)
        elif not all(alone):
            for block, merged in zip(file.having("conflicts"), alone, strict=True):
                if merged:
                    file.states[block] = "applied" if merged.lines == file.now.lines else "merges"


def _merge(
    tries: dict[FileMerge, list[Sequence[Block]]],
) -> dict[FileMerge, list[FileText | None]]:
    """Today's file with each set of blocks merged into it, or None where that fails."""
    results: dict[FileMerge, list[FileText | None]] = defaultdict(list)
    jobs = {}
    for file, block_sets in tries.items():
        for number, blocks in enumerate(block_sets):
            results[file].append(None)
            if file.base is None or file.base.content is None:
                continue
            planned = file.base.apply(blocks)
            if planned:
                sides = file.base.normalized(), file.now.normalized(), planned.normalized()
                jobs[file, number] = sides
    for (file, number), merged in zip(jobs, git.merge(list(jobs.values())), strict=True):
        if merged is not None:
            results[file][number] = FileText(merged)
    return results
