"""Which commits brought a plan's blocks. Unlike all other signs, this one is exact."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from planfile.edits.matching import FileText, split_lines
from planfile.edits.resolve import Resolution
from planfile.edits.state import judge
from planfile.formats.model import Block
from planfile.judge.changes.drift import Drift
from planfile.judge.landing.patches import Patch
from planfile.judge.landing.presence import Tree
from planfile.judge.landing.progress import Progress
from planfile.judge.landing.search import Search
from planfile.judge.landing.timeline import Timeline

_MOST_VERSIONS = 20  # Of one file.


class BlockWork(NamedTuple):
    begun: bool  # Some block is in, or was once.
    progress: Progress  # A file is done when it has all of its blocks.
    numbers: set[int]  # The commits that brought them.


def has_moved_on(drift: Drift) -> bool:
    """Whether any block is no longer simply still to apply."""
    return any(len(edits.having("applies")) < len(edits.blocks) for edits in drift.edits.values())


def find_block_work(
    timeline: Timeline, tree: Tree, searches: Mapping[Drift, Search]
) -> dict[Drift, BlockWork]:
    """Later work may have changed a block again, so earlier versions of its file are read too."""
    wanted = {
        id
        for drift in searches
        for path in drift.edits
        for _, id in _versions(timeline, drift, path)
    }
    contents = timeline.read(wanted)
    found = {}
    for drift, search in searches.items():
        begun, progress, numbers = False, Progress(set(), set()), set()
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
                is_there = all(_is_there(tree, search, path, edits, each) for each in edits.blocks)
                (progress.done if is_there else progress.undone).add(path)
        found[drift] = BlockWork(begun, progress, numbers)
    return found


def _is_there(tree: Tree, search: Search, path: str, edits: Resolution, block: Block) -> bool:
    """Whether a block that was applied is still in, be it edited or moved."""
    lines = split_lines(block.replace)
    if edits.judgements[block].state == "applied" and (not lines or edits.now.count(lines)):
        return True
    applied = edits.base.text.apply([block])
    if applied is None:
        return False
    before, after = (tree.code(path, text.content or b"") for text in (edits.base.text, applied))
    patch = Patch(search.written - 1, before, before, after)
    return patch.size > 0 and tree.holds(path, patch, search.clues)


def _versions(timeline: Timeline, drift: Drift, path: str) -> Iterator[tuple[int, str]]:
    """The first commits to a file after the plan, each with the file's id."""
    if not _awaited(drift.edits[path]):
        return
    first = timeline.first_after(drift.baseline)
    numbers = [number for number in timeline.by_path.get(path, ()) if number >= first]
    for number in numbers[:_MOST_VERSIONS]:
        yield number, timeline.ids(number, path)[1]


def _awaited(edits: Resolution) -> set[Block]:
    """One that applies again has been taken out, unless its whole file has gone elsewhere."""
    if edits.now.content is None:
        return set(edits.blocks)
    return set(edits.blocks) - set(edits.having("applies"))


def _arrivals(edits: Resolution, versions: list[tuple[int, bytes | None]]) -> dict[Block, int]:
    """The commit that first had each block."""
    awaited = _awaited(edits)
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
