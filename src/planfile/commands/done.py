"""`done` and `cancel`: leave the mode. They work whatever state the plan or the task is in."""

import os
from contextlib import suppress

from planfile.drift.pausing import pause
from planfile.edits import transaction
from planfile.errors import PlanfileError
from planfile.formats.model import Plan, Status
from planfile.model import Model
from planfile.paths import PathLike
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
    space = Workspace(cwd)
    with space.lock():
        unrecovered, damage = _recover(space), _set_aside_damaged_task(space)
        if damage and plan is None:
            return Closing(path=None, status=None, warning=damage)
        path = _path_of(space, plan)
        task = space.task_for(path)
        status: Status = "abandoned" if abandon else "done"
        shortfall = _still_applied(space, path) if abandon else _last_verify(space, path, task)

        closed, unsaved = _set_keys(space, path, status=status)
        if task:
            space.end_task()
        space.store.remove(paused_record(path))
        if not abandon:
            forget_undo(space.store, path)
        space.log("done", closed, task, outcome=status, by=by)
    warning = unsaved or damage or unrecovered or shortfall
    return Closing(path=path, status=None if unsaved else status, warning=warning)


def cancel(*, by: str = "library", cwd: PathLike | None = None) -> Closing:
    """Pause the task: leave the mode, and keep the plan open. Acting on it again resumes it."""
    space = Workspace(cwd)
    with space.lock():
        unrecovered, damage = _recover(space), _set_aside_damaged_task(space)
        if damage:
            return Closing(path=None, status=None, warning=damage)
        path = space.plan_path(None)
        task = space.task
        assert task
        plan, unsaved = _set_keys(space, path, mode="plan")
        pause(space, task)
        space.log("cancel", plan, task, outcome="open", by=by)
    return Closing(path=path, status=None if unsaved else "open", warning=unsaved or unrecovered)


def _set_keys(space: Workspace, path: str, **keys: str) -> tuple[Plan, str | None]:
    """The plan, and why it could not be saved. That is an error unless it is the task's."""
    try:
        file = load(space, path)
        save(space, file, **keys)
    except PlanfileError as error:
        task = space.task_for(path)
        if task is None:
            raise
        return Plan(path=path, slug=task.slug), error.message
    return file.plan, None


def _still_applied(space: Workspace, path: str) -> str | None:
    if not can_undo(space.store, path):
        return None
    return f"what `apply` changed is still there; `planfile rollback {path}` undoes it"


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
