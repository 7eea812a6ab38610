"""Starting, pausing and resuming a task. Call these under the lock.

What happens during a pause is not the task's work, except in files that it had already changed.
"""

from contextlib import suppress

from planfile.drift.authorship import own_commits
from planfile.drift.changes import changed_since
from planfile.drift.work import not_own
from planfile.errors import PlanfileError
from planfile.formats.model import Plan
from planfile.task.task import RECORD, Task, paused_record
from planfile.workspace.stamps import Stamp
from planfile.workspace.workspace import Workspace


def enter_plan_mode(space: Workspace, plan: Plan) -> Task:
    """Start or resume a plan's task, or take it back to plan mode."""
    now = space.snapshot()
    stamp = Stamp.in_header(plan).record()
    task = space.task_for(plan.path) or _resumed(space, plan.path)
    task = (task or Task.start(plan.path, plan.slug, stamp, now)).restamp(stamp).replan(now)
    space.save_task(task)
    space.store.remove(paused_record(plan.path))
    return task


def pause(space: Workspace, task: Task) -> None:
    """Leave the mode. A rename is all that it takes, so that it works on a full disk."""
    if task.baseline is None:
        space.end_task()
        return
    git = space.git
    with suppress(PlanfileError):
        changed = changed_since(git, task.baseline).keys()
        commits = own_commits(git, task)
        paths = changed - not_own(space, task, changed).keys()
        # Work may have been put aside already, on a branch or in a stash.
        paths |= {path for commit in git.commits(commits) for path in commit.paths}
        paths |= git.stashed_since(task.baseline.time)
        space.save_task(task.pause(space.snapshot(), sorted(paths), sorted(commits)))
    space.store.rename(RECORD, paused_record(task.plan))
    space.look_again()


def _resumed(space: Workspace, path: str) -> Task | None:
    git = space.git
    task = Task.load(space.store, paused_record(path))
    if task is None or task.baseline is None:
        return None
    heads = {head for head in (task.baseline.head, task.entered.head) if head}
    if git.full_ids(heads).keys() != heads:  # Git has pruned them, so nothing can be counted.
        return None
    if task.pauses.own_commits is None:  # The start of the pause could not be noted.
        return task

    commits = own_commits(git, task) - set(task.pauses.own_commits)
    changed = changed_since(git, task.entered).keys() - set(task.pauses.own_paths)
    files = {path: space.fingerprint(path) for path in changed}
    return task.resume(space.snapshot(), files, sorted(commits))
