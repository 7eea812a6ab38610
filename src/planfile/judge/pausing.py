"""What tells a task's work from that of a pause.

What happens during a pause is not the task's work, except in files that it had already changed.
"""

from dataclasses import replace

from planfile.base.errors import PlanfileError
from planfile.formats.model import protected
from planfile.judge.authorship import Authorship, own_commits
from planfile.judge.changes.ignored_files import touched_since, was_touched
from planfile.judge.changes.work_tree import changed_since
from planfile.task.inputs import Pause
from planfile.task.task import Baseline, Paused, Task
from planfile.workspace.loading import load_approved
from planfile.workspace.workspace import Workspace


def at_pause(space: Workspace, task: Task) -> Pause:
    """The input that pauses a task now. If git fails, only the start of the pause is not noted."""
    try:
        if task.baseline:
            paths, commits = _own_paths(space, task, task.baseline), own_commits(space.git, task)
            return Pause(space.snapshot(), sorted(paths), sorted(commits), by=space.caller)
    except PlanfileError:
        pass
    return Pause(by=space.caller)


def _own_paths(space: Workspace, task: Task, baseline: Baseline) -> set[str]:
    """Those with uncommitted work of the task's."""
    git = space.git
    changed = changed_since(git, baseline).keys()
    uncommitted = (changed & git.dirty.keys()) | git.stashed_since(baseline.time)
    uncommitted |= git.ignored((changed & baseline.dirty.keys()) - git.files)
    authorship = Authorship(space, task)
    own = uncommitted - authorship.not_own(changed & uncommitted).keys()
    unnoted = _protected_since(space, task, baseline.time) - baseline.dirty.keys()
    return own | (unnoted - authorship.edited_by_others(unnoted).keys())


def resumed(space: Workspace, path: str) -> Task | None:
    """A plan's paused task, as it would go on now. Nothing is written."""
    git = space.git
    task = space.tasks.find(path)
    if task is None or task.baseline is None or not isinstance(task.state, Paused):
        return None
    heads = {head for head in (task.baseline.head, task.entered.head) if head}
    if git.full_ids(heads).keys() != heads:  # Git has pruned them, so nothing can be counted.
        return None
    earlier_commits = task.state.own_commits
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
    pauses = replace(
        task.pauses,
        files=task.pauses.files | files,
        commits=sorted({*task.pauses.commits, *commits}),
        own_paths=sorted(own_paths),
    )
    return replace(task, pauses=pauses)


def _protected_since(space: Workspace, task: Task, moment: float) -> set[str]:
    """The ignored files that its plan protects, and that have changed since then."""
    return touched_since(space, protected(load_approved(space, task).plan), moment)
