"""Following each block from the text that it was written for into today's.

Today's text is taken to be the earlier one with some of the blocks applied, and as few other
lines changed as possible. Where two such accounts disagree on a block, its reading says so.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from planfile.edits.matching import FileText, Placed, split_lines
from planfile.formats.model import Block

Side = Literal["search", "replace"]
Lines = list[str]
# For each number of today's lines, the fewest changes that account for so many.
Costs = list[int]

_MAX_COMPARISONS = 250_000  # Of one line with another, in a stretch that was edited.


class Reading(NamedTuple):
    """What today's text has where a block belongs."""

    nearer: Side | None  # The side that it is more like, or None if it is as like one as the other.
    clear: bool  # It shows that side's own lines, or no trace of the other's.
    search_at: Sequence[int] = ()  # Where SEARCH could stand whole.
    replace_at: Sequence[int] = ()


class _Stretch(NamedTuple):
    """Blocks, the earlier text's lines around them, and today's lines in the same place."""

    blocks: list[Block]
    gaps: list[Lines]  # One before each block, and one after the last.
    lines: Lines
    offset: int  # Of `lines` in today's text.


def read_exactly(base: FileText, placed: Placed, now: FileText) -> dict[Block, Reading] | None:
    """The readings if nothing but these blocks has changed the text, else None."""
    gaps = _gaps(base, placed, 0, len(base.lines))
    return _read_exactly(_Stretch([block for _, block in placed], gaps, now.lines, 0))


def read_edited(base: FileText, placed: Placed, now: FileText) -> dict[Block, Reading]:
    """The readings in a text with other edits. A block whose place is lost has none."""
    readings: dict[Block, Reading] = {}
    for stretch in _stretches(base, placed, now):
        readings |= _read_exactly(stretch) or _read_nearest(stretch)
    return readings


def _stretches(base: FileText, placed: Placed, now: FileText) -> Iterator[_Stretch]:
    """Cut both texts at landmarks: lines that each has once, and that are in no block."""
    in_blocks = {line for _, block in placed for line in split_lines(block.search + block.replace)}
    landmarks = [(-1, -1)]
    for index, line in enumerate(base.lines):
        today = now.only_index(line)
        if today is not None and line not in in_blocks and base.only_index(line) is not None:
            landmarks.append((index, today))
    landmarks.append((len(base.lines), len(now.lines)))

    groups: dict[int, Placed] = {}  # By the number of the landmark below them.
    below = 0
    for start, block in placed:
        while landmarks[below][0] < start:
            below += 1
        groups.setdefault(below, []).append((start, block))
    for below, group in groups.items():
        (top, top_today), (bottom, bottom_today) = landmarks[below - 1 : below + 1]
        if top_today < bottom_today:
            blocks = [block for _, block in group]
            gaps = _gaps(base, group, top + 1, bottom)
            yield _Stretch(blocks, gaps, now.lines[top_today + 1 : bottom_today], top_today + 1)


def _gaps(base: FileText, placed: Placed, top: int, bottom: int) -> list[Lines]:
    gaps = []
    for start, block in placed:
        gaps.append(base.lines[top:start])
        top = start + block.search.count("\n")
    return [*gaps, base.lines[top:bottom]]


def _read_exactly(stretch: _Stretch) -> dict[Block, Reading] | None:
    """Any account with no other change will do, since all of them lead to the same result."""
    lines = stretch.lines
    # After each block: where in `lines` an account can stand, and how it got there.
    steps: list[dict[int, tuple[int, Side]]] = []
    reached = [0]
    for gap, block in zip(stretch.gaps, stretch.blocks, strict=False):
        step: dict[int, tuple[int, Side]] = {}
        for start in reached:
            for side, own in _sides(block).items():
                end = start + len(gap) + len(own)
                if lines[start:end] == gap + own:
                    step.setdefault(end, (start, side))
        steps.append(step)
        reached = list(step)

    end = len(lines) - len(stretch.gaps[-1])
    if end not in reached or lines[end:] != stretch.gaps[-1]:
        return None
    readings = {}
    for number in reversed(range(len(steps))):
        end, side = steps[number][end]
        at = [stretch.offset + end + len(stretch.gaps[number])]
        if side == "search":
            readings[stretch.blocks[number]] = Reading(side, clear=True, search_at=at)
        else:
            readings[stretch.blocks[number]] = Reading(side, clear=True, replace_at=at)
    return readings


def _read_nearest(stretch: _Stretch) -> dict[Block, Reading]:
    sides = [list(_sides(block).values()) for block in stretch.blocks]
    size = sum(map(len, stretch.gaps)) + sum(len(own) for pair in sides for own in pair)
    if size * len(stretch.lines) > _MAX_COMPARISONS:
        return {}
    above = _costs_up_to_blocks(stretch.gaps, sides, stretch.lines)
    below = _costs_up_to_blocks(
        _backwards(stretch.gaps), [_backwards(pair) for pair in sides[::-1]], stretch.lines[::-1]
    )
    return {
        block: _weigh(block, stretch, before, after[::-1])
        for block, before, after in zip(stretch.blocks, above, below[::-1], strict=True)
    }


def _weigh(block: Block, stretch: _Stretch, before: Costs, after: Costs) -> Reading:
    """Compare the best account in which a block is applied with the best in which it is not."""
    sides = _sides(block)
    cost = {}
    for side, own in sides.items():
        through = _advance(before, own, stretch.lines)
        cost[side] = min(map(sum, zip(through, after, strict=True)))
    least = min(cost.values())

    def whole_at(own: Lines) -> list[int]:
        return [
            stretch.offset + start
            for start in range(len(stretch.lines) - len(own) + 1)
            if before[start] + after[start + len(own)] == least
            and stretch.lines[start : start + len(own)] == own
        ]

    at = {side: whole_at(own) for side, own in sides.items()}
    lead = max(cost.values()) - least
    if not lead:
        return Reading(None, False, at["search"], at["replace"])
    nearer, other = sorted(cost, key=cost.__getitem__)
    shows_own_lines = bool(at[nearer]) and not set(sides[nearer]) <= set(sides[other])
    clear = shows_own_lines or lead == _distance(sides["search"], sides["replace"])
    return Reading(nearer, clear, at["search"], at["replace"])


def _costs_up_to_blocks(gaps: list[Lines], sides: list[list[Lines]], lines: Lines) -> list[Costs]:
    """The costs of all that stands above each block, with either side of the other blocks."""
    found = []
    costs = list(range(len(lines) + 1))
    for gap, (one, other) in zip(gaps, sides, strict=False):
        costs = _advance(costs, gap, lines)
        found.append(costs)
        costs = list(map(min, _advance(costs, one, lines), _advance(costs, other, lines)))
    return found


def _advance(costs: Costs, expected: Lines, lines: Lines) -> Costs:
    """The costs after more expected lines. Changing, removing or adding a line costs 1."""
    for wanted in expected:
        earlier, costs = costs, [costs[0] + 1]
        for index, line in enumerate(lines):
            changed = earlier[index] + (line != wanted)
            costs.append(min(changed, earlier[index + 1] + 1, costs[-1] + 1))
    return costs


def _distance(one: Lines, other: Lines) -> int:
    return _advance(list(range(len(other) + 1)), one, other)[-1]


def _sides(block: Block) -> dict[Side, Lines]:
    return {"search": split_lines(block.search), "replace": split_lines(block.replace)}


def _backwards(parts: list[Lines]) -> list[Lines]:
    return [lines[::-1] for lines in reversed(parts)]
