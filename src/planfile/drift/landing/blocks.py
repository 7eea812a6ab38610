"""Which commits brought a plan's blocks. Unlike all other signs, this one is exact."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from planfile.drift.affected import Drift
from planfile.drift.landing.timeline import Timeline
from planfile.edits.matching import FileText
from planfile.edits.resolve import Resolution
from planfile.edits.state import judge
from planfile.formats.model import Block

_MOST_VERSIONS = 20  # Of one file.


class BlockWork(NamedTuple):
    begun: bool  # Some block is in.
    done: set[str]  # The files that have all of theirs, or had them once.
    numbers: set[int]  # The commits that brought them.


def has_moved_on(drift: Drift) -> bool:
    """Whether any block is no longer simply still to apply."""
    return any(len(edits.having("applies")) < len(edits.blocks) for edits in drift.edits.values())


def find_block_work(timeline: Timeline, drifts: Sequence[Drift]) -> list[BlockWork]:
    """Later work may have changed a block again, so earlier versions of its file are read too."""
    wanted = {
        id for drift in drifts for path in drift.edits for _, id in _versions(timeline, drift, path)
    }
    contents = timeline.read(wanted)
    found = []
    for drift in drifts:
        begun, done, numbers = False, set(), set()
        for path, edits in drift.edits.items():
            versions = [
                (number, contents.get(id)) for number, id in _versions(timeline, drift, path)
            ]
            arrivals = _arrivals(edits, versions)
            applied = {*arrivals, *edits.having("applied")}
            if versions and len(applied) > len(arrivals):  # Only a merge finds them.
                numbers.add(versions[-1][0])
            numbers.update(arrivals.values())
            begun = begun or bool(applied)
            if applied == set(edits.blocks):
                done.add(path)
        found.append(BlockWork(begun, done, numbers))
    return found


def _versions(timeline: Timeline, drift: Drift, path: str) -> Iterator[tuple[int, str]]:
    """The first commits to a file after the plan, each with the file's id."""
    if len(drift.edits[path].having("applies")) == len(drift.edits[path].blocks):
        return
    first = timeline.first_after(drift.baseline)
    numbers = [number for number in timeline.by_path.get(path, ()) if number >= first]
    for number in numbers[:_MOST_VERSIONS]:
        yield number, timeline.ids(number, path)[1]


def _arrivals(edits: Resolution, versions: list[tuple[int, bytes | None]]) -> dict[Block, int]:
    """The commit that first had each block. One that applies again has been taken out."""
    awaited = set(edits.blocks) - set(edits.having("applies"))
    found: dict[Block, int] = {}
    for number, content in versions:
        if content is None:
            continue
        for block, judgement in judge(edits.blocks, edits.base, FileText(content)).items():
            if judgement.state == "applies":
                found.pop(block, None)
            elif block in awaited and judgement.state == "applied" and judgement.sure:
                found.setdefault(block, number)
    return found
