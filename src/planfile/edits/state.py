"""Whether each block of a file is applied, and if not, where it belongs today."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from planfile.edits.alignment import Reading, read_edited, read_exactly
from planfile.edits.matching import FileText, Mismatch, split_lines
from planfile.formats.model import Block

BlockState = Literal["applies", "merges", "applied", "conflicts"]

_LINES_THAT_IDENTIFY = 3


class BaseText(NamedTuple):
    """What is known of the text that a file's blocks were written for."""

    id: str  # Differs if the plan is stamped again on another text.
    text: FileText  # That text or, if it is not `exact`, the nearest to be had.
    exact: bool = True
    # A block that does not fit that text can only have been written for today's.
    else_today: bool = False
    has: frozenset[Block] = frozenset()  # Known to be applied in that text already.


class Judgement(NamedTuple):
    """A block's state. One that is not `sure` may be reported, but no file is written on it."""

    state: BlockState
    at: int = 0  # Where one that applies starts today.
    sure: bool = True
    untouched: bool = True  # No other words stand where one that applies would put its own.
    likely: BlockState | None = None  # For a conflict: the outcome of a merge that is credible.


APPLIED = Judgement("applied")
_UNDECIDED = Judgement("conflicts", sure=False)
_MAY_MERGE = Judgement("conflicts", sure=False, likely="merges")


def judge(
    blocks: Sequence[Block], base: BaseText, now: FileText, recorded: Collection[Block] = ()
) -> dict[Block, Judgement]:
    """`recorded` are the blocks that `apply` wrote, in a file that was edited afterwards."""
    placed = base.text.place([block for block in blocks if block.search and block not in base.has])
    readings = read_exactly(base.text, placed, now)
    edited = readings is None
    if readings is None:
        readings = read_edited(base.text, placed, now)
    in_base = {block for _, block in placed}
    written = Counter(line for block in blocks for line in set(split_lines(block.replace)))

    found = {}
    for block in blocks:
        reading = readings.get(block)
        was_written = block in recorded or block in base.has
        if block not in in_base:
            judgement = judge_alone(block, base, now, was_written)
        elif reading is None or (edited and _has_moved(block, reading, base.text, now, written)):
            judgement = judge_alone(block, base._replace(else_today=False), now, was_written)
            if judgement.state == "applies" and not _stands_out(block, base.text, now, written):
                judgement = _MAY_MERGE
        elif was_written:
            judgement = _after_apply(reading)
        elif _is_in_doubt(reading) and _has_yet_to_remove(block, base.text, now, written):
            judgement = _MAY_MERGE
        else:
            judgement = _from_reading(reading, base.exact)
        if edited and judgement.state == "applies" and isinstance(now.locate(block), Mismatch):
            judgement = Judgement("conflicts", likely="merges")
        found[block] = judgement
    return found


def _from_reading(reading: Reading, exact_base: bool) -> Judgement:
    if reading.nearer == "replace":
        if reading.replace_at and reading.clear:
            return Judgement("applied", sure=exact_base)
        return Judgement("conflicts", sure=False, likely="applied")
    if len(reading.search_at) == 1 and not reading.replace_at:
        return Judgement("applies", reading.search_at[0], untouched=reading.clear)
    if reading.search_at or reading.nearer is None:
        return _UNDECIDED
    return Judgement("conflicts", likely="merges")


def _after_apply(reading: Reading) -> Judgement:
    """What `apply` wrote stays applied when it is edited, and until it is clearly undone."""
    if reading.nearer != "search":
        return APPLIED
    if reading.clear:
        return _from_reading(reading, exact_base=True)
    return _UNDECIDED if reading.search_at else APPLIED


def _is_in_doubt(reading: Reading) -> bool:
    """Whether neither side stands whole, and the text is no more like SEARCH than REPLACE."""
    return reading.nearer != "search" and not reading.search_at and not reading.replace_at


def _has_yet_to_remove(block: Block, base: FileText, now: FileText, written: Counter[str]) -> bool:
    """Whether a line that the block takes out, and that no block writes, is still there."""
    removed = [line for line in split_lines(block.search) if not written[line]]
    return any(_is_once_in_both(line, base, now) for line in removed)


def _is_once_in_both(line: str, base: FileText, now: FileText) -> bool:
    return base.only_index(line) is not None and now.only_index(line) is not None


def _has_moved(
    block: Block, reading: Reading, base: FileText, now: FileText, written: Counter[str]
) -> bool:
    """Whether its SEARCH has left its place, and stands in another."""
    if reading.search_at or (reading.replace_at and block.replace):
        return False
    if reading.nearer == "replace" and _contains(block.replace, block.search):
        return False  # It stands there as part of a REPLACE that was edited.
    return not isinstance(now.locate(block), Mismatch) and _stands_out(block, base, now, written)


def _stands_out(block: Block, base: FileText, now: FileText, written: Counter[str]) -> bool:
    """Whether the place where SEARCH stands today is recognisably the one that it had.

    It takes a line that both texts have once and that no other block writes. A short SEARCH may
    well have been written anew elsewhere, so one of its neighbours must have come along too.
    """
    search, own = split_lines(block.search), set(split_lines(block.replace))
    if len(search) < _LINES_THAT_IDENTIFY:
        pairs = zip(_neighbours(block, base), _neighbours(block, now), strict=True)
        if not any(then.strip() and then == today for then, today in pairs):
            return False
    for line in search:
        if _is_once_in_both(line, base, now) and written[line] == int(line in own):
            return True
    return False


def _neighbours(block: Block, text: FileText) -> tuple[str, str]:
    """The lines before and after the first match of its SEARCH."""
    search = split_lines(block.search)
    start = next(text.find(search))
    end = start + len(search)
    return "".join(text.lines[max(start - 1, 0) : start]), "".join(text.lines[end : end + 1])


def judge_alone(block: Block, base: BaseText, now: FileText, was_written: bool) -> Judgement:
    """Judge by today's text, for a block that cannot be followed from the earlier one."""
    search, replace = split_lines(block.search), split_lines(block.replace)
    start = now.locate(block)
    if not search and looks_applied(block, now):
        return APPLIED
    if isinstance(start, Mismatch):
        if was_written and now.content is not None:
            return APPLIED
        if looks_applied(block, now) and not base.text.count(replace):
            return Judgement("applied", sure=False)
        return Judgement("conflicts", likely="merges")

    adds_only = bool(search) and _contains(block.replace, block.search)
    if was_written and search:
        if now.count(replace) and not _contains(block.search, block.replace):
            return APPLIED
        if adds_only or _contains(block.search, block.replace):
            return _UNDECIDED
    if adds_only and looks_applied(block, now) and not base.else_today:
        return Judgement("applied", sure=False)
    return Judgement("applies", start)


def looks_applied(block: Block, now: FileText) -> bool:
    """Whether the text has its REPLACE once, and its SEARCH nowhere else. That is no proof."""
    search, replace = split_lines(block.search), split_lines(block.replace)
    if not search:
        return now.content is not None and now.lines == replace
    if _contains(block.search, block.replace) or now.count(replace) != 1:
        return False
    first = next(now.find(replace))
    last = first + len(replace) - len(search)
    return all(first <= start <= last for start in now.find(search))


def _contains(text: str, lines: str) -> bool:
    """Whether these whole lines stand together in the text."""
    return f"\n{lines}" in f"\n{text}"
