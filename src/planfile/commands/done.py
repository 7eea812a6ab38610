"""`done` and `cancel`: leave the mode, even if the plan is gone or the task is damaged."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from pydantic import Field

from planfile.base.errors import PlanfileError, Refusal
from planfile.base.files import read_text, write_texts
from planfile.base.model import Model
from planfile.base.paths import PathLike
from planfile.base.trust import plan_place, safe_path
from planfile.edits import transaction
from planfile.formats.model import Plan, Status
from planfile.formats.protocol import PlanFile
from planfile.judge.pausing import pause
from planfile.judge.stale.model import Staleness
from planfile.judge.stale.verdict import Judge
from planfile.task.task import RECORD, Task, paused_record
from planfile.task.undo import can_undo, forget_undo
from planfile.workspace.loading import load, load_all
from planfile.workspace.plan_files import is_surely_plan
from planfile.workspace.records import closing_keys
from planfile.workspace.saving import save, text_to_save
from planfile.workspace.workspace import Workspace

_PAUSE_INSTEAD = "To leave a task without closing its plan, run `planfile done --pause`."
_SHORTFALLS = {
    "differs": "the last `verify` failed: the work did not match the plan",
    "validator-failed": "the last `verify` failed: a validator did not pass",
    "partly": "the last `verify` did not cover the last phase",
}


class Closing(Model):
    """`closed` are the plans that were closed, and `status` is theirs now.

    `path` is the plan concerned, if there was only one. `landed` are those that were found to have
    landed; `ok` is false if they were left open. `warning` says what was amiss on the way out.
    `removed` is set if `cancel` has deleted a template that nobody had written in.
    """

    path: str | None
    status: Status | None
    warning: str | None = None
    ok: bool = True
    closed: list[str] = Field(default_factory=list)
    landed: list[Staleness] = Field(default_factory=list)
    removed: bool = False


def done(
    plan: PathLike | None = None,
    *more: PathLike,
    abandon: bool = False,
    landed: bool = False,
    yes: bool = False,
    confirm: Callable[[list[Staleness]], bool] | None = None,
    by: str = "library",
    cwd: PathLike | None = None,
) -> Closing:
    """Close plans as done or abandoned, and leave the mode if one is the active task's.

    With `landed`, only those that have landed are taken, of the plans named or else of all. They
    are closed only with `yes`, or if `confirm` says so.
    """
    space = Workspace(cwd)
    names = [] if plan is None else [plan, *more]
    status: Status = "abandoned" if abandon else "done"
    if not landed:
        return _close_all(space, names, status, by)
    if abandon:
        raise PlanfileError("usage", "a plan that has landed is closed as done, not as abandoned")
    loaded = load_all(space, space.plans.select(names, widely=True), closed=False)
    found = [each for each in Judge(space, brief=True).plans(loaded) if each.work == "landed"]
    if not found or not (yes or (confirm and confirm(found))):
        return Closing(path=None, status=None, ok=not found, landed=found)
    closing = _close_all(space, [space.absolute(each.path) for each in found], status, by)
    return closing.model_copy(update={"landed": found})


def _close_all(space: Workspace, names: Sequence[PathLike], status: Status, by: str) -> Closing:
    with space.lock():
        unrecovered, damage = _recover(space), _set_aside_damaged_task(space)
        if damage and not names:
            return Closing(path=None, status=None, warning=damage)
        paths = list(dict.fromkeys(_path_of(space, name) for name in names))
        paths = paths or [space.plan_path(None)]
        # One that cannot be closed stops all, before anything has changed.
        plans, texts, unread = {}, {}, {}
        for path in paths:
            try:
                file = load(space, path)
            except PlanfileError as error:
                unread[path] = error.message
                plans[path] = _stand_in(space, path, error)
            else:
                plans[path], texts[path] = file.plan, _closed_text(space, file, status)
        _write_closed(space, texts)

        warnings = []
        for path in paths:
            shortfall = (
                _last_verify(space, path) if status == "done" else _still_applied(space, path)
            )
            _end(space, plans[path], status, by)
            if status == "done" and path in texts:
                forget_undo(space.store, path)
            if warning := unread.get(path, shortfall):
                warnings.append(f"{path}: {warning}" if len(paths) > 1 else warning)
    return Closing(
        path=paths[0] if len(paths) == 1 else None,
        status=status if texts else None,
        warning="; ".join(filter(None, [damage, unrecovered, *warnings])) or None,
        closed=list(texts),
    )


def _stand_in(space: Workspace, path: str, error: PlanfileError) -> Plan:
    """The active task can be left though its plan is lost. For any other, the error stands."""
    task = space.task_for(path)
    if task is None:
        raise error
    return Plan(path=path, slug=task.slug)


def _closed_text(space: Workspace, file: PlanFile, status: Status) -> str:
    task = _task_of(space, file.path)
    if not (task or space.plans.includes(file.path) or is_surely_plan(file)):
        hint = f"If it is one, `planfile stamp {file.path}` marks it so."
        raise PlanfileError("no-plan", f"nothing shows that `{file.path}` is a plan", hint)
    record = closing_keys(file, task)
    try:
        return text_to_save(space, file, status=status, **record)
    except Refusal as refusal:
        message = f"cannot close {file.path}: {refusal.message}"
        raise Refusal(refusal.code, message, f"{refusal.hint} {_PAUSE_INSTEAD}") from None


def _write_closed(space: Workspace, texts: dict[str, str]) -> None:
    files = {plan_place(space.root, path): text for path, text in texts.items()}
    try:
        write_texts({file: text for file, text in files.items() if text != read_text(file)})
    except PlanfileError as error:
        raise type(error)(error.code, error.message, f"{error.hint} {_PAUSE_INSTEAD}") from None


def _end(space: Workspace, plan: Plan, status: Status, by: str) -> None:
    task = space.task_for(plan.path)
    if task:
        space.end_task()
    space.store.remove(paused_record(plan.path))
    space.log("done", plan, task, outcome=status, by=by)


def cancel(*, by: str = "library", cwd: PathLike | None = None) -> Closing:
    """Pause the task: leave the mode, and keep the plan open. Acting on it again resumes it.

    A template that nobody has written in is removed.
    """
    space = Workspace(cwd)
    with space.lock():
        unrecovered, damage = _recover(space), _set_aside_damaged_task(space)
        if damage:
            return Closing(path=None, status=None, warning=damage)
        path = space.plan_path(None)
        task = space.task
        assert task
        if _remove_if_blank(space, task):
            space.end_task()
            space.log("cancel", Plan(path=path, slug=task.slug), task, outcome="removed", by=by)
            return Closing(path=path, status=None, warning=unrecovered, removed=True)
        plan, unsaved = _leave_act_mode(space, path)
        pause(space, task)
        space.log("cancel", plan, task, outcome="open", by=by)
    return Closing(path=path, status=None if unsaved else "open", warning=unsaved or unrecovered)


def _remove_if_blank(space: Workspace, task: Task) -> bool:
    try:
        file = safe_path(space.root, task.plan)
        if read_text(file) != task.blank:
            return False
        os.unlink(file)
    except (PlanfileError, OSError):
        return False
    with suppress(OSError):
        os.removedirs(os.path.dirname(file))  # It stops at the root, which holds .git.
    return True


def _leave_act_mode(space: Workspace, path: str) -> tuple[Plan, str | None]:
    """The plan, and why its header could not be set. That keeps nobody in the mode."""
    try:
        file = load(space, path)
        save(space, file, mode="plan")
    except PlanfileError as error:
        return _stand_in(space, path, error), error.message
    return file.plan, None


def _still_applied(space: Workspace, path: str) -> str | None:
    if not can_undo(space.store, path):
        return None
    return f"what `apply` changed is still there; `planfile rollback {path}` undoes it"


def _last_verify(space: Workspace, path: str) -> str | None:
    """What is to be said of it, if it did not pass."""
    task = _task_of(space, path)
    return _SHORTFALLS.get(task.verified or "") if task else None


def _task_of(space: Workspace, path: str) -> Task | None:
    """The plan's task, active or paused."""
    with suppress(PlanfileError):
        return space.task_for(path) or Task.load(space.store, paused_record(path))
    return None


def _path_of(space: Workspace, plan: PathLike) -> str:
    """The active task answers to its names even if its plan is gone."""
    task = space.task
    if task and os.fspath(plan) in (task.slug, task.plan):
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
