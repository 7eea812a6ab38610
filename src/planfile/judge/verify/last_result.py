"""A result of `verify` holds only for the plan and the files that it saw."""

from collections.abc import Collection

from planfile.base.fingerprints import fingerprint_bytes
from planfile.judge.changes.work_tree import changed_since
from planfile.judge.leftovers import Leftovers
from planfile.judge.verify.work import work_filter
from planfile.task.task import Result, Task, digest
from planfile.workspace.loading import load_approved
from planfile.workspace.workspace import Workspace


def tree_digest(space: Workspace, task: Task, leftovers: Collection[str]) -> str:
    """It stays the same when the files are committed, or the plan is ticked."""
    assert task.baseline
    file = load_approved(space, task)
    paths = filter(work_filter(space, file, leftovers), changed_since(space.git, task.baseline))
    files = [(path, space.fingerprint(path)) for path in sorted(paths)]
    return fingerprint_bytes(ascii([digest(file.full_text()), files]).encode())


def standing_result(space: Workspace, task: Task) -> Result | None:
    """That of the task's last `verify`, unless something has changed since."""
    if not task.verified or not task.baseline or space.git.lacks(task.baseline.head):
        return None
    leftovers = Leftovers(space, remember=False).paths
    return task.verified if task.verified.tree == tree_digest(space, task, leftovers) else None
