"""Whether it matters that the code has moved on, and why."""

from planfile.drift.affected import Drift
from planfile.drift.model import Advice, AffectedFile, BlockStatus
from planfile.text import count, listing


def advise(
    drift: Drift, files: list[AffectedFile], blocks: list[BlockStatus]
) -> tuple[Advice, str]:
    """The first cause that holds decides."""
    listed = [file for file in files if drift.affected[file.path].listed]
    changes = drift.file.plan.changes
    to_delete = {change.path for change in changes if change.action == "delete"}
    gone = [file.path for file in listed if file.status == "deleted" and file.path not in to_delete]
    if gone:
        return "replan", f"a file to edit is gone: {listing(gone)}"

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
    return "proceed", "no file that it changes or cites has changed"


def _only_edits(drift: Drift, path: str) -> bool:
    """Whether a file's blocks show that the plan expects it to exist."""
    return path in drift.edits and all(block.search for block in drift.edits[path].blocks)
