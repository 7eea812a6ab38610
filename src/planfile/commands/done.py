"""`done` and `cancel`: leave the mode, even if the plan is gone or the task is damaged."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from pydantic import Field

from planfile.base.errors import PlanfileError, Refusal
from planfile.base.files import read_text, write_texts
from planfile.base.model import Model
from planfile.base.paths import PathLike
from planfile.base.trust import plan_place, safe_path
from planfile.commands.moving import where_it_runs
from planfile.commands.switching import close, pause, refuse_if_anothers
from planfile.edits import transaction
from planfile.formats.model import Plan, Status
from planfile.formats.native.record import Amended, TaskRecord
from planfile.formats.protocol import PlanFile
from planfile.judge.stale.model import Staleness
from planfile.judge.stale.verdict import Judge
from planfile.judge.verify.last_result import standing_result
from planfile.task.migration import migrate
from planfile.task.task import Outcome, Task
from planfile.task.undo import can_undo, forget_undo
from planfile.workspace.approvals import is_amended
from planfile.workspace.loading import load, load_all
from planfile.workspace.plan_files import is_surely_plan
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
    """Close plans as done or abandoned, and end their tasks.

    With `landed`, only those that have landed are taken, of the plans named or else of all. They
    are closed only with `yes`, or if `confirm` says so.
    """
    space = cwd if isinstance(cwd, Workspace) else Workspace(cwd)
    if not (more or landed):
        space, plan = where_it_runs(space, plan)
    names = [] if plan is None else [plan, *more]
    status: Status = "abandoned" if abandon else "done"
    if not landed:
        return _close_all(space, names, status, by)
    if abandon:
        raise PlanfileError("usage", "a plan that has landed is closed as done, not as abandoned")
    space.recover()
    loaded = load_all(space, space.plans.select(names, widely=True), closed=False)
    found = [each for each in Judge(space, brief=True).plans(loaded) if each.work == "landed"]
    if not found or not (yes or (confirm and confirm(found))):
        return Closing(path=None, status=None, ok=not found, landed=found)
    closing = _close_all(space, [space.absolute(each.path) for each in found], status, by)
    return closing.model_copy(update={"landed": found})


def _close_all(space: Workspace, names: Sequence[PathLike], status: Status, by: str) -> Closing:
    with space.lock():
        unrecovered, damage = _clear_the_way(space)
        if damage and not (names or space.own_task):
            return Closing(path=None, status=None, warning=damage)
        paths = list(dict.fromkeys(_path_of(space, name) for name in names))
        paths = paths or [space.plan_path(None)]
        # One that cannot be closed stops all, before anything has changed.
        plans, texts, remarks = {}, {}, {}
        for path in paths:
            refuse_if_anothers(space, path)
            try:
                file = load(space, path)
            except PlanfileError as error:
                plans[path], remarks[path] = _stand_in(space, path, error), error.message
            else:
                plans[path] = file.plan
                texts[path], remarks[path] = _closed_text(space, file, status)
        _write_closed(space, texts)

        for path in paths:
            _end(space, plans[path], status, by)
            if status == "done" and path in texts:
                forget_undo(space.store, path)
    warnings = [f"{path}: {why}" if paths[1:] else why for path, why in remarks.items() if why]
    return Closing(
        path=paths[0] if len(paths) == 1 else None,
        status=status if texts else None,
        warning="; ".join(filter(None, [damage, unrecovered, *warnings])) or None,
        closed=list(texts),
    )


def _stand_in(space: Workspace, path: str, error: PlanfileError) -> Plan:
    """An active task can be left though its plan is lost. For any other, the error stands."""
    task = space.task_for(path)
    if task is None:
        raise error
    return Plan(path=path, slug=task.slug)


def _closed_text(space: Workspace, file: PlanFile, status: Status) -> tuple[str, str]:
    """The plan with its status and the task's record, and what is amiss with closing it so."""
    task = _task_of(space, file.path)
    if not (task or space.plans.includes(file.path) or is_surely_plan(file)):
        hint = f"If it is one, `planfile stamp {file.path}` marks it so."
        raise PlanfileError("no-plan", f"nothing shows that `{file.path}` is a plan", hint)
    outcome = None
    with suppress(PlanfileError):  # Then nothing shows that the result still holds.
        result = standing_result(space, task) if task else None
        outcome = result.outcome if result else None
    keys = {}
    if task or file.plan.status == "open":  # Otherwise it has the record of its first closing.
        keys = file.record_keys(_record_of(space, task, outcome))
    try:
        text = text_to_save(space, file, status=status, **keys)
    except Refusal as refusal:
        message = f"cannot close {file.path}: {refusal.message}"
        raise Refusal(refusal.code, message, f"{refusal.hint} {_PAUSE_INSTEAD}") from None
    return text, _shortfall(task, outcome) if status == "done" else _still_applied(space, file.path)


def _record_of(space: Workspace, task: Task | None, outcome: Outcome | None) -> TaskRecord | None:
    if task is None or task.approval is None:
        return None
    amended: Amended = "yes" if task.approval.amended else "no"
    return TaskRecord(
        approved_at=datetime.fromtimestamp(task.approval.baseline.time, UTC),
        amended="unapproved" if is_amended(space.git, task) else amended,
        last_verify=outcome or "none",
    )


def _shortfall(task: Task | None, outcome: Outcome | None) -> str:
    if task is None or task.verified is None:
        return ""
    failure = _SHORTFALLS.get(task.verified.outcome, "")
    if outcome:
        return failure
    if failure:
        return f"{failure}; the files have changed since"
    return "the files have changed since the last `verify`, so its result no longer holds"


def _write_closed(space: Workspace, texts: dict[str, str]) -> None:
    files = {plan_place(space.root, path): text for path, text in texts.items()}
    try:
        write_texts({file: text for file, text in files.items() if text != read_text(file)})
    except PlanfileError as error:
        raise type(error)(error.code, error.message, f"{error.hint} {_PAUSE_INSTEAD}") from None


def _end(space: Workspace, plan: Plan, status: Status, by: str) -> None:
    task = _task_of(space, plan.path)
    if task:
        close(space, task)
    space.tasks.forget(plan.path)
    space.log("done", plan, task, outcome=status, by=by)


def cancel(
    plan: PathLike | None = None, *, by: str = "library", cwd: PathLike | None = None
) -> Closing:
    """Pause a task: leave the mode, and keep the plan open. Acting on it again resumes it.

    A template that nobody has written in is removed.
    """
    space, plan = where_it_runs(cwd if isinstance(cwd, Workspace) else Workspace(cwd), plan)
    with space.lock():
        unrecovered, damage = _clear_the_way(space)
        if damage and not (plan or space.own_task):
            return Closing(path=None, status=None, warning=damage)
        path = _path_of(space, plan)
        refuse_if_anothers(space, path)
        task = space.task_for(path)
        if task is None:
            raise PlanfileError("no-task", f"{path} has no active task")
        if _remove_if_blank(space, task):
            close(space, task)
            space.log("cancel", Plan(path=path, slug=task.slug), task, outcome="removed", by=by)
            return Closing(path=path, status=None, warning=unrecovered, removed=True)
        left, unsaved = _leave_act_mode(space, path)
        pause(space, task, by=by, plan=left)
    warning = unsaved or damage or unrecovered
    return Closing(path=path, status=None if unsaved else "open", warning=warning)


def _remove_if_blank(space: Workspace, task: Task) -> bool:
    try:
        file = safe_path(space.root, task.plan)
        if not task.blank or read_text(file) != task.blank:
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


def _still_applied(space: Workspace, path: str) -> str:
    if not can_undo(space.store, path):
        return ""
    return f"what `apply` changed is still there; `planfile rollback {path}` undoes it"


def _task_of(space: Workspace, path: str) -> Task | None:
    """The plan's task, active or paused, unless its record is damaged."""
    with suppress(PlanfileError):
        return space.tasks.find(path)
    return None


def _path_of(space: Workspace, plan: PathLike | None) -> str:
    """An active task answers to its names even if its plan is gone."""
    name = os.fspath(plan or "")
    tasks = space.tasks.active
    named = [each for each in tasks if name in (each.slug, each.plan, space.absolute(each.plan))]
    return named[0].plan if len(named) == 1 else space.plan_path(plan)


def _clear_the_way(space: Workspace) -> tuple[str | None, str | None]:
    """What could not be recovered, and what was damaged. Neither may keep anybody in the mode."""
    unrecovered = None
    try:
        transaction.recover(space.store)
    except PlanfileError as error:
        unrecovered = error.message
    migrate(space.store)
    return unrecovered, space.tasks.set_aside_damaged()
