"""Carrying each file's blocks from the version they were written for to today's."""

from __future__ import annotations

from collections.abc import Sequence

from planfile import git
from planfile.drift.model import BlockState
from planfile.edits.matching import Target
from planfile.formats.model import Block

_MOST_TRIED_ALONE = 50  # Each try is a copy of the file.


class Carry:
    """`then` is the file at the base, or None where that is unknown or no different from `now`.

    `states` starts from what the text alone shows, and `settle` merges the rest. `goal` is today's
    file with the blocks' changes in it, or None if they conflict.
    """

    def __init__(self, blocks: Sequence[Block], then: Target | None, now: Target) -> None:
        self.blocks, self.then, self.now = blocks, then, now
        self.states: dict[Block, BlockState] = dict.fromkeys(blocks, "applies")
        self.states |= {block: "applied" for block in blocks if now.gained(block, then)}
        self.states |= {
            mismatch.block: "conflicts" for mismatch in now.mismatches(self.having("applies"))
        }
        self.goal = None if self.having("conflicts") else now.apply(self.having("applies"))

    def having(self, state: BlockState) -> list[Block]:
        return [block for block in self.blocks if self.states[block] == state]

    def is_own_work(self) -> bool:
        """Whether the file differs from the base by the plan's own blocks and nothing else."""
        applied = self.having("applied")
        expected = self.then.apply(applied) if self.then and applied else None
        return expected is not None and expected.lines == self.now.lines

    def reach(self, goal: Target) -> None:
        nothing_left = (
            rest := self.now.apply(self.having("applies"))
        ) is not None and rest.lines == goal.lines
        self.states |= dict.fromkeys(
            self.having("conflicts"), "applied" if nothing_left else "merges"
        )
        self.goal = goal


def settle(carries: Sequence[Carry]) -> None:
    """Merge three ways whatever does not simply apply: two rounds at most, for all files together."""
    unsettled = [carry for carry in carries if carry.goal is None and carry.now.content is not None]
    for carry, merged in zip(
        unsettled, _merge([(carry, carry.blocks) for carry in unsettled]), strict=True
    ):
        if merged:
            carry.reach(merged)

    # Git also refuses a block that merely borders on a change. So try again without the blocks that
    # still apply, and try each of the others alone to tell which of them conflict.
    jobs: list[tuple[Carry, Sequence[Block]]] = []
    for carry in unsettled:
        if hard := carry.having("conflicts"):
            jobs.append((carry, hard))
            jobs += [(carry, [block]) for block in hard if 1 < len(hard) <= _MOST_TRIED_ALONE]
    results: dict[Carry, list[tuple[Sequence[Block], Target | None]]] = {}
    for (carry, blocks), merged in zip(jobs, _merge(jobs), strict=True):
        results.setdefault(carry, []).append((blocks, merged))
    for carry, ((_, together), *alone) in results.items():
        if goal := together and together.apply(carry.having("applies")):
            carry.reach(goal)
        elif not all(merged for _, merged in alone):
            for (block,), merged in alone:
                if merged:
                    carry.states[block] = "applied" if merged.lines == carry.now.lines else "merges"


def _merge(jobs: Sequence[tuple[Carry, Sequence[Block]]]) -> list[Target | None]:
    sides = {
        number: (carry.then.plain(), carry.now.plain(), planned.plain())
        for number, (carry, blocks) in enumerate(jobs)
        if carry.then and carry.then.content is not None and (planned := carry.then.apply(blocks))
    }
    merged = dict(zip(sides, git.merge(list(sides.values())), strict=True))
    return [
        None if merged.get(number) is None else Target(merged[number])
        for number in range(len(jobs))
    ]
