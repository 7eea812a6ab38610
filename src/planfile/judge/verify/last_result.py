"""A result of `verify` holds only for the plan and the files that it saw."""

from dataclasses import replace

from planfile.base.fingerprints import fingerprint_bytes
from planfile.formats.protocol import PlanFile
from planfile.judge.changes.work_tree import changed_since
from planfile.judge.leftovers import Leftovers
from planfile.judge.verify.work import work_filter
from planfile.task.task import Baseline, Outcome, Result, Task, digest
from planfile.workspace.endings import ending_of, save_ending
from planfile.workspace.loading import load_approved
from planfile.workspace.workspace import Workspace


def tree_digest(space: Workspace, file: PlanFile, start: Baseline) -> str:
    """It stays the same when the files are committed, or the plan is ticked."""
    can_be_work = work_filter(space, file, Leftovers(space).paths)
    paths = filter(can_be_work, changed_since(space.git, start))
    files = [(path, space.fingerprint(path)) for path in sorted(paths)]
    return fingerprint_bytes(ascii([digest(file.full_text()), files]).encode())


def standing_result(space: Workspace, task: Task) -> Result | None:
    """That of the task's last `verify`, unless something has changed since."""
    if not task.verified or not task.baseline or space.git.lacks(task.baseline.head):
        return None
    now = tree_digest(space, load_approved(space, task), task.baseline)
    return task.verified if task.verified.tree == now else None


def exit_codes_at_ending(space: Workspace, file: PlanFile) -> dict[str, int | None]:
    """Those of the last `verify` of a task that has ended, if the files are still the same."""
    ending = ending_of(space, file.path)
    if not ending.verified or not ending.start or space.git.lacks(ending.start.head):
        return {}
    now = tree_digest(space, file, ending.start)
    return ending.verified.exit_codes if ending.verified.tree == now else {}


def renew_ending(
    space: Workspace, file: PlanFile, outcome: Outcome, exit_codes: dict[str, int | None]
) -> None:
    """Keep the result of commands that have run after the plan's task ended."""
    ending = ending_of(space, file.path)
    if ending.start and not space.git.lacks(ending.start.head):
        result = Result(outcome, tree_digest(space, file, ending.start), exit_codes)
        save_ending(space, file.path, replace(ending, verified=result))
