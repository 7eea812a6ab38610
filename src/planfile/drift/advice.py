"""Whether it matters that the code has moved on, and why."""

from __future__ import annotations

from planfile.drift.evidence import Evidence
from planfile.drift.model import Advice, AffectedFile, BlockStatus
from planfile.text import count, listing


def advise(
    case: Evidence, files: list[AffectedFile], blocks: list[BlockStatus]
) -> tuple[Advice, str]:
    planned = [file for file in files if file.role == "changes" and case.affected[file.path].exact]
    if gone := [file.path for file in planned if file.status == "deleted"]:
        return "replan", f"a file to edit is gone: {listing(gone)}"
    if case.base.clue and case.base.commit is None and files and not blocks:
        return "review", "it is as old as the first commit, so there is nothing to compare"
    edited = {
        path for path, carry in case.carries.items() if all(block.search for block in carry.blocks)
    }
    if there := [
        file.path for file in planned if file.status == "added" and file.path not in edited
    ]:
        return "replan", f"a file to create is already there: {listing(there)}"
    if conflicts := [block.path for block in blocks if block.state == "conflicts"]:
        return (
            "replan",
            f"conflict in {count(len(conflicts), 'block')}: {listing(sorted(set(conflicts)))}",
        )
    if case.base.missing:
        return "review", "its base is missing, so there is nothing to compare"
    if files:
        still = ", and no block conflicts" if blocks else ""
        return "review", f"{count(len(files), 'file')} that it changes or cites changed{still}"
    if not case.names_files or (case.loaded.document is None and not case.loaded.plan.changes):
        return "review", "it names no file to change, so there is nothing to compare"
    return "proceed", "no file that it changes or cites has changed"
