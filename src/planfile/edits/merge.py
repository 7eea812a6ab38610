"""Merging the blocks that no longer match into today's text, as git would."""

from collections.abc import Sequence

from planfile.base.git import texts as git
from planfile.edits.matching import FileText
from planfile.edits.resolve import Resolution
from planfile.edits.state import BlockState, Judgement
from planfile.formats.model import Block

_MAX_TRIED_ALONE = 50  # Each try is a copy of the file.


class _Merge:
    """A file with conflicts. All three sides get its other blocks, so git sees only these."""

    def __init__(self, file: Resolution) -> None:
        self.file = file
        self.conflicts = file.having("conflicts")
        self.ours = file.now.replace(file.placed())
        in_base = {block for _, block in file.base.text.place(file.blocks)}
        self._others = list(in_base - set(self.conflicts))
        self._common = file.base.text.apply(self._others)

    def tries(self) -> list[list[Block]]:
        """All the conflicts together, then each alone, to tell which of them stand in the way."""
        if 1 < len(self.conflicts) <= _MAX_TRIED_ALONE:
            return [self.conflicts, *([block] for block in self.conflicts)]
        return [self.conflicts]

    def sides(self, blocks: list[Block]) -> tuple[bytes, bytes, bytes] | None:
        if not all(self.file.judgements[block].likely for block in blocks):
            return None
        theirs = self.file.base.text.apply([*self._others, *blocks])
        if self._common is None or theirs is None or self.file.base.text.content is None:
            return None
        return self._common.normalized(), self.ours.normalized(), theirs.normalized()

    def accept(self, together: FileText | None, alone: Sequence[FileText | None]) -> None:
        """Git can misplace a change among repeated lines, so it has to agree with the reading."""
        judgements = self.file.judgements
        states: dict[Block, BlockState] = {}
        for block, merged in zip(
            self.conflicts, alone or [together] * len(self.conflicts), strict=True
        ):
            state = self._state(merged)
            if state == "applied" or state == judgements[block].likely:
                states[block] = state
        if len(states) == len(self.conflicts):
            if together is None:  # Each merges, but they get in each other's way.
                return
            self.file.result = together
        for block, state in states.items():
            judgements[block] = Judgement(state)

    def _state(self, merged: FileText | None) -> BlockState:
        if merged is None:
            return "conflicts"
        return "applied" if merged.lines == self.ours.lines else "merges"


def resolve_conflicts(files: Sequence[Resolution]) -> None:
    """Merge three ways whatever does not simply apply, for all files at once."""
    merges = [_Merge(file) for file in files if not file.result and file.now.content is not None]
    jobs = [[merge.sides(blocks) for blocks in merge.tries()] for merge in merges]
    results = iter(git.merge([sides for tries in jobs for sides in tries if sides]))
    for merge, tries in zip(merges, jobs, strict=True):
        contents = [next(results) if sides else None for sides in tries]
        together, *alone = (None if each is None else FileText(each) for each in contents)
        merge.accept(together, alone)
