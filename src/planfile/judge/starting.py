"""Starting a task, and approving its plan. Call these under the lock."""

from planfile.formats.protocol import PlanFile
from planfile.judge.changes.baselines import approval_baseline, plan_baseline
from planfile.judge.pausing import resumed, set_aside
from planfile.task.task import Task, paused_record
from planfile.workspace import approvals
from planfile.workspace.saving import save
from planfile.workspace.stamps import Stamp
from planfile.workspace.workspace import Workspace


def enter_plan_mode(space: Workspace, file: PlanFile, stamp: Stamp | None = None) -> Task:
    """Start or resume a plan's task, or take it back to plan mode."""
    task = unapproved(space, file, stamp)
    make_active(space, task)
    return task


def unapproved(space: Workspace, file: PlanFile, stamp: Stamp | None = None) -> Task:
    """The task that `enter_plan_mode` would save."""
    now = space.snapshot()
    record = (stamp or _own_stamp(space, file)).record()
    task = space.task_for(file.path) or resumed(space, file.path)
    task = (task or Task.start(file.path, file.plan.slug, record, now)).restamp(record).replan(now)
    return task if file.approval_binds == "text" else task.with_parts(file.other_parts())


def _own_stamp(space: Workspace, file: PlanFile) -> Stamp:
    """An inferred base is pinned, as it would move each time that the plan is saved."""
    return Stamp.in_header(file.plan) if file.holds_stamp else Stamp.at(plan_baseline(space, file))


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
