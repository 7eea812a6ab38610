"""`done` and `cancel`: leave the mode. They work whatever state the plan or the task is in."""

import os
from contextlib import suppress

from planfile.drift.pausing import pause
from planfile.edits import transaction
from planfile.errors import PlanfileError
from planfile.formats.model import Plan, Status
from planfile.model import Model
from planfile.paths import PathLike
from planfile.task.log import Event
from planfile.task.task import RECORD, Task, paused_record
from planfile.task.undo import can_undo, forget_undo
from planfile.workspace.loading import load
from planfile.workspace.saving import save
from planfile.workspace.workspace import Workspace

_SHORTFALLS = {
    "differs": "the last `verify` failed: the work did not match the plan",
    "validator-failed": "the last `verify` failed: a validator did not pass",
    "partly": "the last `verify` did not cover the last phase",
}


class Closing(Model):
    """`status` is the plan's afterwards. `warning` says what was amiss on the way out."""

    path: str | None
    status: Status | None
    warning: str | None = None


def done(
    plan: PathLike | None = None,
    *,
    abandon: bool = False,
    by: str = "library",
    cwd: PathLike | None = None,
) -> Closing:
    """Close a plan as done or abandoned, and leave the mode if it is the active task's."""
    return _leave(Workspace(cwd), plan, "abandoned" if abandon else "done", by)


def cancel(*, by: str = "library", cwd: PathLike | None = None) -> Closing:
    """Pause the task: leave the mode, and keep the plan open. Acting on it again resumes it."""
    return _leave(Workspace(cwd), None, "open", by)


def _leave(space: Workspace, plan: PathLike | None, status: Status, by: str) -> Closing:
    event: Event = "cancel" if status == "open" else "done"
    keys = {"mode": "plan"} if status == "open" else {"status": status}
    with space.lock():
        unrecovered = _recover(space)
        damage = _set_aside_damaged_task(space)
        if damage and plan is None:
            return Closing(path=None, status=None, warning=damage)
        warning = damage or unrecovered

        path = _path_of(space, plan)
        task = space.task_for(path)
        new_status: Status | None = status
        try:
            file = load(space, path)
            save(space, file, **keys)
            closed = file.plan
        except PlanfileError as error:
            if task is None:
                raise
            closed = Plan(path=path, slug=task.slug)
            new_status, warning = None, error.message
        if task and status == "open":
            pause(space, task)
        else:
            last_verify = _last_verify(space, path, task) if status == "done" else None
            if task:
                space.end_task()
            space.store.remove(paused_record(path))
            warning = warning or last_verify

        if status == "done":
            forget_undo(space.store, path)
        elif status == "abandoned" and not warning and can_undo(space.store, path):
            warning = f"what `apply` changed is still there; `planfile rollback {path}` undoes it"
        space.log(event, closed, task, outcome=status, by=by)
    return Closing(path=path, status=new_status, warning=warning)


def _last_verify(space: Workspace, path: str, task: Task | None) -> str | None:
    """What is to be said of it, if it did not pass."""
    with suppress(PlanfileError):
        task = task or Task.load(space.store, paused_record(path))
    return _SHORTFALLS.get(task.verified or "") if task else None


def _path_of(space: Workspace, plan: PathLike | None) -> str:
    """The active task answers to its names even if its plan is gone."""
    task = space.task
    if task and plan is not None and os.fspath(plan) in (task.slug, task.plan):
        return task.plan
    return space.plan_path(plan)


def _recover(space: Workspace) -> str | None:
    """What went wrong, if anything. It must be said, but must not keep anybody in the mode."""
    try:
        transaction.recover(space.store)
    except PlanfileError as error:
        return error.message
    return None


def _set_aside_damaged_task(space: Workspace) -> str | None:
    try:
        Task.load(space.store)
    except PlanfileError as error:
        if error.code != "damaged-state":
            raise
        kept = space.store.path(f"{RECORD}.damaged-{os.urandom(3).hex()}")
        os.replace(space.store.path(RECORD), kept)
        return f"{error.message}; it is kept as {os.path.relpath(kept, space.root)}"
    return None
