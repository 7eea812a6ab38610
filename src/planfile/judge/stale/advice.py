"""Whether it matters that the code has moved on, and why."""

from collections.abc import Collection

from planfile.base.file_kinds import is_planning
from planfile.base.text import count, listing
from planfile.judge.changes.drift import Drift
from planfile.judge.landing.model import OwnWork
from planfile.judge.stale.model import Advice, AffectedFile, BlockStatus


def advise_on_work(
    drift: Drift, files: list[AffectedFile], blocks: list[BlockStatus], own: OwnWork
) -> tuple[Advice, str]:
    """What a plan's own work did is never a reason to plan again."""
    if drift.file.plan.status != "open":
        return "review", f"it is closed: its status is {drift.file.plan.status}"
    landing = own.landing
    if landing and own.work == "landed":
        return "review", "its work is done" if landing.exact else "its work looks done"
    if own.is_over:
        return "review", "part of it looks done"

    done = own.begun.union(landing.done if landing else ()) - drift.lost.keys()
    files = [file for file in files if file.path not in done]
    blocks = [block for block in blocks if block.path not in done]
    advice, why = advise(drift, files, blocks)
    if advice == "replan" and drift.file.is_inferred and not drift.lost:
        others = [file for file in files if not _may_be_own(file, own)]
        if advise(drift, others, blocks)[0] != "replan":
            return "review", f"{why}, but that may be its own work"
    if advice == "proceed" and landing:
        return "review", "part of its work is done" if landing.exact else "part of it looks done"
    return advice, why


def advise_on_branch(
    drift: Drift,
    files: list[AffectedFile],
    blocks: list[BlockStatus],
    own: OwnWork,
    branch_work: Collection[str],
) -> tuple[Advice, str]:
    """Nor is what the plan's own branch did, though the work may have gone another way."""
    files = [file for file in files if file.path not in branch_work]
    blocks = [block for block in blocks if block.path not in branch_work]
    advice, why = advise_on_work(drift, files, blocks, own)
    if advice == "replan":
        return advice, why
    return "review", "its own branch has changed its files"


def _may_be_own(file: AffectedFile, own: OwnWork) -> bool:
    is_suspect = file.path in own.perhaps_own or is_planning(file.path)
    return own.is_near_miss or (file.status == "added" and is_suspect)


def advise(
    drift: Drift, files: list[AffectedFile], blocks: list[BlockStatus]
) -> tuple[Advice, str]:
    """By what changed since the base. The first cause that holds decides."""
    listed = [file for file in files if drift.affected[file.path].listed]
    changes = drift.file.plan.changes
    to_edit = {change.path for change in changes if change.action == "modify"}
    gone = [file.path for file in listed if file.status == "deleted" and file.path in to_edit]
    if gone:
        return "replan", f"a file to edit is gone: {listing(gone)}"

    lost = [drift.lost[file.path] for file in files if file.path in drift.lost]
    if lost:
        return "replan", f"what a criterion names is gone: {listing(lost)}"

    if drift.baseline.inferred_from and drift.baseline.head is None and files and not blocks:
        return "review", "it is as old as the first commit, so there is nothing to compare"

    moves = {(change.path, change.moved_to) for change in changes if change.moved_to}
    moved = {file.renamed_to for file in listed if (file.path, file.renamed_to) in moves}
    added = [file.path for file in listed if file.status == "added" and file.path not in moved]
    already_there = [path for path in added if not _only_edits(drift, path)]
    if already_there:
        return "replan", f"a file to create is already there: {listing(already_there)}"

    conflicts = [block.path for block in blocks if block.state == "conflicts"]
    if conflicts:
        paths = listing(sorted(set(conflicts)))
        return "replan", f"conflict in {count(len(conflicts), 'block')}: {paths}"

    if drift.baseline.missing:
        return "review", "its base is missing, so there is nothing to compare"

    if files:
        changed = f"{count(len(files), 'file')} that it changes or cites changed"
        return "review", f"{changed}, and no block conflicts" if blocks else changed

    if not drift.names_files or not drift.file.knows_its_changes():
        return "review", "it names no file to change, so there is nothing to compare"
    if drift.file.plan.unresolved:
        return "review", f"no single file matches {listing(drift.file.plan.unresolved)}"
    if drift.never_new:
        return "review", f"its base already has a file to create: {listing(drift.never_new)}"
    if drift.baseline.inferred_from == "saved" and drift.file.plan.progress.done:
        return "review", "it has ticks, so the time that it was saved is not its base"
    return "proceed", "no file that it changes or cites has changed"


def _only_edits(drift: Drift, path: str) -> bool:
    """Whether a file's blocks, or else the plan's words, show that it is expected to exist."""
    if path in drift.edits:
        return all(block.search for block in drift.edits[path].blocks)
    return drift.file.is_inferred and drift.file.expects_to_exist(path)
