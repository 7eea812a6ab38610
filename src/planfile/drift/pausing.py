"""Starting, approving, pausing and resuming a task. Call these under the lock.

What happens during a pause is not the task's work, except in files that it had already changed.
"""

from contextlib import suppress

from planfile.drift.authorship import Authorship, own_commits
from planfile.drift.baselines import approval_baseline, plan_baseline
from planfile.drift.changes import changed_since
from planfile.errors import PlanfileError
from planfile.formats.model import Plan
from planfile.formats.protocol import PlanFile
from planfile.task.task import Task, paused_record
from planfile.workspace import approvals
from planfile.workspace.saving import save
from planfile.workspace.stamps import Stamp
from planfile.workspace.workspace import Workspace


def enter_plan_mode(space: Workspace, file: PlanFile, stamp: Stamp | None = None) -> Task:
    """Start or resume a plan's task, or take it back to plan mode."""
    task = in_plan_mode(space, file, stamp)
    make_active(space, task)
    return task


def in_plan_mode(space: Workspace, file: PlanFile, stamp: Stamp | None = None) -> Task:
    """The task that `enter_plan_mode` would save."""
    now = space.snapshot()
    record = (stamp or _own_stamp(space, file)).record()
    task = space.task_for(file.path) or resumed(space, file.path)
    task = (task or Task.start(file.path, file.plan.slug, record, now)).restamp(record).replan(now)
    return task if file.is_native else task.with_parts(file.other_parts())


def _own_stamp(space: Workspace, file: PlanFile) -> Stamp:
    """An inferred base is pinned, as it would move each time that the plan is saved."""
    return Stamp.in_header(file.plan) if file.is_native else Stamp.at(plan_baseline(space, file))


def make_active(space: Workspace, task: Task) -> None:
    """Save a task in place of the active one, which is paused if it is another."""
    earlier = space.task
    if earlier and earlier.plan != task.plan:
        set_aside(space, earlier)
    space.save_task(task)
    space.store.remove(paused_record(task.plan))


def approved(space: Workspace, task: Task, file: PlanFile) -> Task:
    """The task once its plan, as it is on disk, has been approved."""
    if approvals.is_amended(space.git, task):
        task = task.amend()
    now = space.snapshot()
    baseline = approval_baseline(space, file.plan, task.baseline, now)
    texts = task.read_texts(space.root) | {file.path: save(space, file, mode="act")}
    planned = sorted({change.path for change in file.plan.changes})
    return task.approve(texts, planned, now, baseline)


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
        own_paths = uncommitted - Authorship(git, task).not_own(changed & uncommitted).keys()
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
    changed = changed_since(git, task.entered).keys() - own_paths - committed
    files = {path: space.fingerprint(path) for path in changed}
    commits = own_commits(git, task) - set(earlier_commits)
    return task.resume(space.snapshot(), own_paths, files, commits)
