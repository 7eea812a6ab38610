"""Pausing and resuming a task. Call these under the lock.

What happens during a pause is not the task's work, except in files that it had already changed.
"""

from contextlib import suppress

from planfile.base.errors import PlanfileError
from planfile.formats.model import Plan
from planfile.judge.authorship import Authorship, own_commits
from planfile.judge.changes.ignored_files import touched_since, was_touched
from planfile.judge.changes.work_tree import changed_since
from planfile.task.task import Task, paused_record
from planfile.workspace.loading import load_approved
from planfile.workspace.workspace import Workspace


def set_aside(space: Workspace, task: Task) -> None:
    """Pause a task from a host's own plan mode, which the person has moved on from."""
    pause(space, task)
    space.log("cancel", Plan(path=task.plan, slug=task.slug), task, outcome="open", by="moving on")


def pause(space: Workspace, task: Task) -> None:
    """Leave the mode. On a full disk, only the start of the pause is not noted."""
    if task.baseline is None:
        space.end_task()
        return
    git = space.git
    with suppress(PlanfileError):
        changed = changed_since(git, task.baseline).keys()
        uncommitted = (changed & git.dirty.keys()) | git.stashed_since(task.baseline.time)
        uncommitted |= git.ignored((changed & task.baseline.dirty.keys()) - git.files)
        authorship = Authorship(git, task)
        own_paths = uncommitted - authorship.not_own(changed & uncommitted).keys()
        unnoted = _protected_since(space, task, task.baseline.time) - task.baseline.dirty.keys()
        own_paths |= unnoted - authorship.edited_by_others(unnoted).keys()
        space.save_task(task.pause(space.snapshot(), own_paths, own_commits(git, task)))
    space.set_task_aside(task)


def resumed(space: Workspace, path: str) -> Task | None:
    """A plan's paused task, as it would go on now. Nothing is written."""
    git = space.git
    task = Task.load(space.store, paused_record(path))
    if task is None or task.baseline is None:
        return None
    heads = {head for head in (task.baseline.head, task.entered.head) if head}
    if git.full_ids(heads).keys() != heads:  # Git has pruned them, so nothing can be counted.
        return None
    earlier_commits = task.pauses.own_commits
    if earlier_commits is None:  # The start of the pause could not be noted.
        return task

    in_stash = git.stashed_since(task.baseline.time) - git.dirty.keys()
    own_paths = set(task.pauses.own_paths) - in_stash
    committed = {path for commit in git.commits(earlier_commits) for path in commit.paths}
    unseen = task.baseline.dirty.keys() - git.files  # Such as ignored files.
    touched = {path for path in unseen if was_touched(space, path, task.entered.time)}
    touched |= _protected_since(space, task, task.entered.time)
    changed = (changed_since(git, task.entered).keys() | touched) - own_paths - committed
    files = {path: space.fingerprint(path) for path in changed}
    commits = own_commits(git, task) - set(earlier_commits)
    return task.resume(space.snapshot(), own_paths, files, commits)


def _protected_since(space: Workspace, task: Task, moment: float) -> set[str]:
    """The ignored files in its `scope.out` that have changed since then."""
    if task.is_foreign:
        return set()
    return touched_since(space, load_approved(space, task).plan.scope.out, moment)
