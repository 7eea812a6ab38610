"""What a file holds once its blocks are in it. `check`, `stale`, `apply` and `verify` all ask here.

The result is every block, matched against the text that it was written for and replaced at once,
together with whatever else has happened to the file since.
"""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from planfile.base.fingerprints import fingerprint_bytes
from planfile.edits.matching import FileText, Mismatch, Placed, overlaps, split_lines
from planfile.edits.state import APPLIED, BaseText, BlockState, Judgement, judge, judge_alone
from planfile.formats.model import Block


class Round(NamedTuple):
    """The runs of `apply` for one text. Each starts again from it, so a block can be amended."""

    start: bytes | None
    written: str  # The fingerprint of the last result.
    base: str | None = None  # The id of the `BaseText`, where it was recorded.
    settled: Sequence[Block] = ()  # Those of earlier rounds, which `start` has in it.


class AppliedFile(NamedTuple):
    """What `apply` did to one file."""

    original: bytes | None  # Before the first run.
    fingerprint: str  # The only content that `rollback` may replace with it.
    blocks: Sequence[Block]
    last: Round

    def rebased(self) -> "AppliedFile":
        """Only what `rollback` needs. No base has the id of this round."""
        return self._replace(blocks=(), last=self.last._replace(base="rebased", settled=()))


class Resolution:
    """One file's blocks against today's text.

    `result` is None while a block conflicts. `stuck` is set if a block that `apply` wrote, and
    that the plan no longer has, ought to come out of the file but cannot.
    """

    def __init__(
        self, blocks: Sequence[Block], base: BaseText, now: FileText, earlier: AppliedFile | None
    ) -> None:
        if earlier and now.content in (None, earlier.original):  # It was undone.
            earlier = None
        self.blocks = blocks
        self.base = base
        self.now = now
        self._dropped: list[Block] = []
        self.stuck = False
        self.was_applied = earlier is not None
        self._earlier = earlier
        self._round = Round(now.content, "", base.id)
        self._onto = now  # The text into which the pending blocks go.
        self.judgements = self._resume(earlier) if earlier else judge(blocks, base, now)

        placed = self.placed()
        self._overlaps = overlaps(placed)
        for mismatch in self._overlaps:
            self.judgements[mismatch.block] = Judgement("conflicts")
        self.result = None if self.having("conflicts") else self._onto.replace(placed)
        if earlier and self._onto is not now:
            self.judgements |= dict.fromkeys(set(earlier.blocks) & set(blocks), APPLIED)
        if self.result and self.result.content == now.content:
            self.judgements |= dict.fromkeys(self.having("applies"), APPLIED)

    def having(self, state: BlockState) -> list[Block]:
        return [block for block in self.blocks if self.judgements[block].state == state]

    def placed(self) -> Placed:
        """The blocks that apply."""
        found = [(self.judgements[block].at, block) for block in self.having("applies")]
        return sorted(found, key=lambda pair: pair[0])

    def mismatches(self) -> list[Mismatch]:
        """Why the result may not be written, if it may not."""
        found = list(self._overlaps)
        overlapping = {mismatch.block for mismatch in found}
        for block in self.blocks:
            judgement = self.judgements[block]
            fits = judgement.sure and judgement.state in ("applies", "applied")
            if not fits and block not in overlapping:
                place = self.now.locate(block)
                found.append(place if isinstance(place, Mismatch) else Mismatch(block, "undecided"))
        return found

    def is_own_work(self) -> bool:
        """Whether the file differs from the base by the plan's own blocks and nothing else."""
        applied = self.having("applied")
        expected = self.base.text.apply(applied) if applied else None
        return expected is not None and expected.lines == self.now.lines

    def was_edited(self) -> bool:
        """Whether a block counts as applied, though its lines are no longer there as written."""
        replacements = [split_lines(block.replace) for block in self.having("applied")]
        return any(lines and not self.now.count(lines) for lines in replacements)

    def reverts(self) -> bool:
        """Whether the result takes out an earlier block that no new one stands in for."""
        searches = {block.search for block in self.blocks}
        return any(block.search not in searches for block in self._dropped)

    def record(self) -> AppliedFile:
        """The undo data, once the result is written."""
        assert self.result
        earlier = self._earlier
        written = fingerprint_bytes(self.result.content)
        last = self._round._replace(written=written)
        if earlier is None:
            return AppliedFile(self.now.content, written, self.blocks, last)

        # An edit by hand between two runs is never undone: it has to be gone first.
        if self._round is earlier.last and not self._is_as_written:
            unedited = FileText(last.start).apply(_without(self.blocks, last.settled))
            last = last._replace(written=fingerprint_bytes(unedited.content) if unedited else "")
        only_apply = self._round is earlier.last or self._is_as_written
        fingerprint = earlier.fingerprint
        if only_apply and earlier.fingerprint == earlier.last.written:
            fingerprint = last.written
        return AppliedFile(earlier.original, fingerprint, self.blocks, last)

    @cached_property
    def _is_as_written(self) -> bool:
        assert self._earlier
        return fingerprint_bytes(self.now.content) == self._earlier.last.written

    def _resume(self, earlier: AppliedFile) -> dict[Block, Judgement]:
        """Judge the blocks of a file that `apply` has written before."""
        last = earlier.last
        start = FileText(last.start)
        restamped = last.base != self.base.id if last.base else last.written == self.base.id
        if restamped and not self._only_amends(earlier):
            return self._new_round(earlier, self.base)  # It is for a text with the earlier blocks.

        own = _without(self.blocks, last.settled)
        base = self.base
        if restamped or last.settled or len(start.place(own)) > len(base.text.place(own)):
            base = BaseText(base.id, start, else_today=base.else_today)
        if self._is_as_written:
            again = judge(own, base._replace(else_today=True), start)
            if any(each.state == "conflicts" or not each.sure for each in again.values()):
                return self._new_round(earlier, BaseText(base.id, self.now))
            self._round, self._onto = last, start
            self._dropped = _without(earlier.blocks, [*self.blocks, *last.settled])
            self.stuck = _is_amended(_without(last.settled, self.blocks), own)
            return dict.fromkeys(self.blocks, APPLIED) | again

        self._round = last
        recorded = _without(earlier.blocks, last.settled)
        dropped = _without(recorded, own)
        if dropped:
            was = judge(recorded, base, self.now, set(recorded))
            dropped = [block for block in dropped if was[block].state != "applies"]
        self.stuck = bool(dropped) and not base.text.mismatches(own)
        self.stuck |= _is_amended([*dropped, *_without(last.settled, self.blocks)], own)
        return self._kept(last.settled, base) | judge(own, base, self.now, set(recorded))

    def _only_amends(self, earlier: AppliedFile) -> bool:
        """Whether the file is as `apply` left it, and each block that went has a new version."""
        gone = _without(earlier.blocks, self.blocks)
        new = _without(self.blocks, earlier.blocks)
        all_amended = all(_is_amended([block], new) for block in gone)
        return bool(gone) and all_amended and self._is_as_written

    def _new_round(self, earlier: AppliedFile, base: BaseText) -> dict[Block, Judgement]:
        """Leave what `apply` wrote as it is, and add the other blocks to today's text."""
        new = _without(self.blocks, earlier.blocks)
        kept = self._kept(earlier.blocks, base)
        settled = [block for block in kept if kept[block].state == "applied"]
        self._round = Round(self.now.content, "", self.base.id, settled)
        self.stuck = _is_amended(_without(earlier.blocks, self.blocks), new)
        return kept | judge(new, base, self.now)

    def _kept(self, written: Collection[Block], base: BaseText) -> dict[Block, Judgement]:
        """Judge those blocks of earlier rounds that the plan still has."""
        blocks = set(written) & set(self.blocks)
        if self._is_as_written:
            return dict.fromkeys(blocks, APPLIED)
        return {block: judge_alone(block, base, self.now, was_written=True) for block in blocks}


def _without(blocks: Sequence[Block], others: Collection[Block]) -> list[Block]:
    unwanted = set(others)
    return [block for block in blocks if block not in unwanted]


def _is_amended(dropped: Collection[Block], new: Collection[Block]) -> bool:
    """Whether a new block is for the very lines of one that was dropped."""
    return not {block.search for block in dropped}.isdisjoint(block.search for block in new)
