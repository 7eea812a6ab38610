"""The blocks that were skipped: their place is still as they found it."""

from collections.abc import Mapping

from planfile.drift.baselines import plan_baseline
from planfile.drift.block_files import paths_with_blocks, read_committed
from planfile.drift.versions import planned_files, resolve_files
from planfile.edits.matching import FileText
from planfile.edits.state import BaseText, Judgement, judge
from planfile.formats.model import Block, blocks_by_file
from planfile.formats.protocol import PlanFile
from planfile.git import Base
from planfile.workspace.workspace import Workspace

_Judgements = Mapping[str, Mapping[Block, Judgement]]


def unapplied(
    space: Workspace, file: PlanFile, phase: int | None, base: Base, until: str | None
) -> dict[str, str]:
    """Each file with such a block, and why. With `until`, as the files are in that commit."""
    if not blocks_by_file(file.plan):
        return {}
    judged = _in_commit(space, file, base, until) if until else _on_disk(space, file)
    found: dict[str, str] = {}
    for change in file.plan.changes:
        for block in change.blocks if change.is_due(phase) else ():
            judgement = judged[change.path][block]
            if judgement.state == "applies" and judgement.untouched:
                why = f"the block at line {block.at.line} of the plan is not applied"
                found.setdefault(change.path, why)
    return found


def _on_disk(space: Workspace, file: PlanFile) -> _Judgements:
    planned = planned_files(space, file, plan_baseline(space, file))
    resolved = zip(planned, resolve_files(space, planned), strict=True)
    return {each.path: resolution.judgements for each, resolution in resolved}


def _in_commit(space: Workspace, file: PlanFile, base: Base, until: str) -> _Judgements:
    blocks = blocks_by_file(file.plan)
    moves = {change.path: change.moved_to for change in file.plan.changes if change.moved_to}
    names = paths_with_blocks(file.plan)
    places = {(commit, name) for commit in (base, until) if commit for name in names}
    blobs = read_committed(space.git, places)
    judged = {}
    for path in blocks:
        then = BaseText("", FileText(blobs.get((base or "", path))))
        now = blobs.get((until, path), blobs.get((until, moves.get(path, path))))
        judged[path] = judge(blocks[path], then, FileText(now))
    return judged
