"""Starting a task and leaving it, with the evidence that each needs. Call these under the lock."""

import time
from contextlib import suppress

from planfile.base.errors import PlanfileError, Refusal
from planfile.formats.model import Plan
from planfile.formats.protocol import PlanFile
from planfile.judge.changes.baselines import plan_baseline
from planfile.judge.other_windows import OtherWindows, planned_work
from planfile.judge.pausing import at_pause, resumed
from planfile.task import calls
from planfile.task.calls import Call
from planfile.task.index import INDEX
from planfile.task.inputs import Begin, Claim, Close, Pause, Resume
from planfile.task.task import Owner, Task
from planfile.task.tasks import not_yours
from planfile.workspace.endings import note_ending
from planfile.workspace.stamps import Stamp
from planfile.workspace.workspace import Workspace


def refuse_if_closed(plan: Plan) -> None:
    if plan.status != "open":
        hint = f"To reopen it, re-plan it: `planfile plan {plan.path}`."
        raise Refusal("closed", f"{plan.path} is closed: its status is {plan.status}", hint)


def refuse_if_anothers(space: Workspace, path: str) -> None:
    """The lifecycle refuses too, but by then a command may have written to the plan."""
    task = None
    with suppress(PlanfileError):  # Damaged state stops only a command that needs the task.
        task = space.task_for(path)
    if task and space.caller and task.is_anothers(space.caller):
        raise not_yours(task)


def refuse_if_busy(space: Workspace, path: str) -> None:
    """Refuse a plan if its task is another conversation's, or the caller's own cannot give way."""
    space.store.require_writable(INDEX)
    refuse_if_anothers(space, path)
    if space.task_for(path) is None:
        _require_room(space)


def _require_room(space: Workspace) -> None:
    own = space.own_task
    if own and not (own.is_approved and (space.caller or own.policy.closes_itself)):
        hint = (
            "Continue it (`planfile act`, or `go` to the agent), "
            "pause it (`planfile done --pause`, or `cancel`), or end it (`planfile done`)."
        )
        raise Refusal("busy", f"the task `{own.slug}` is active here", hint)


def beginning(
    space: Workspace, file: PlanFile, stamp: Stamp | None = None, blank: str = ""
) -> tuple[Task, Begin]:
    """A plan's task, which may be paused or new, and the input that takes it to plan mode."""
    now = space.snapshot()
    task = space.task_for(file.path) or resumed(space, file.path)
    task = task or Task(file.path, file.plan.slug, now)
    if stamp is None and file.holds_stamp:
        stamp = Stamp.in_header(file.plan)
    # An inferred base is pinned, as it would move each time that the plan is saved.
    record = (stamp or Stamp.at(plan_baseline(space, file))).record()
    return task, Begin(now, record, parts=file.other_parts(), blank=blank, by=space.caller)


def enter_plan_mode(
    space: Workspace, file: PlanFile, stamp: Stamp | None = None, blank: str = ""
) -> None:
    task, begin = beginning(space, file, stamp, blank)
    if not task.is_active:
        turn_away(space)
    space.tasks.change(task, begin)


def take_over(space: Workspace, task: Task, owner: Owner) -> None:
    """Give the caller an active task that the person has named."""
    with space.lock():
        _require_room(space)
        turn_away(space)
        latest = space.task_for(task.plan)
        if latest:
            space.tasks.change(latest, Claim(owner, named=True, by=space.caller))


def resume(space: Workspace, paused: Task, owner: Owner, *, by: str) -> Task:
    """Give the caller a paused task that the person has named, as it was approved."""
    with space.lock():
        refuse_if_busy(space, paused.plan)
        turn_away(space)
        space.tasks.change(resumed(space, paused.plan) or paused, Resume(owner))
        space.log("gate", Plan(path=paused.plan, slug=paused.slug), outcome="approved", by=by)
    return space.task_for(paused.plan) or paused


def turn_away(space: Workspace) -> None:
    """Pause the caller's own task, if there is one, so that they can take up another."""
    if space.own_task:
        pause(space, space.own_task, by="moving on")


def pause(space: Workspace, task: Task, *, by: str, plan: Plan | None = None) -> None:
    _leave(space, task, at_pause(space, task))
    plan = plan or Plan(path=task.plan, slug=task.slug)
    space.log("cancel", plan, task, outcome="open", by=by)


def close(space: Workspace, task: Task) -> None:
    _leave(space, task, Close(by=space.caller))


def _leave(space: Workspace, task: Task, event: Pause | Close) -> None:
    paths: list[str] = []
    with suppress(PlanfileError):  # A task can be left even if git fails.
        work = planned_work(space, task) if task.is_active else set()
        paths = sorted(work - OtherWindows(space, task).changed(work)) if work else []
    space.tasks.change(task, event)
    if not (task.approval and paths):
        return
    note_ending(space, task, paths)
    disown(space, paths)


def disown(space: Workspace, paths: list[str]) -> None:
    """Tell the tasks under way, in any tree, that these files are not their work as they stand."""
    under_way = [(tree, task) for tree, task in space.tasks_everywhere() if task.approval]
    if not under_way:
        return
    fingerprints = [space.fingerprint(path) for path in paths]
    left = Call("left", time.time(), "", paths=paths, fingerprints=fingerprints)
    for tree, task in under_way:
        calls.add(tree.root, task.id, left)
