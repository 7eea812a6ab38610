"""Leaving the mode. Nobody is ever stuck: this works whatever state the plan or the task is in."""

from __future__ import annotations

import os
from typing import Literal

from planfile.commands.log import record
from planfile.commands.rollback import can_undo, forget
from planfile.edits import transaction
from planfile.errors import PlanfileError
from planfile.files import write_text
from planfile.formats.model import Plan
from planfile.model import Model
from planfile.task.task import RECORD
from planfile.workspace.stamping import restore_stamp
from planfile.workspace.workspace import PathLike, Workspace


class Closing(Model):
    """`status` is the plan's afterwards. `warning` says what could not be done on the way out."""

    path: str | None
    status: Literal["open", "done", "abandoned"] | None
    warning: str | None = None


def done(
    plan: PathLike | None = None,
    *,
    abandon: bool = False,
    by: str = "library",
    cwd: PathLike | None = None,
) -> Closing:
    """Close a plan as done or abandoned, and leave the mode if it is the active task's."""
    return _leave(cwd, plan, "abandoned" if abandon else "done", by)


def cancel(*, by: str = "library", cwd: PathLike | None = None) -> Closing:
    """Leave the mode, and keep the plan open."""
    return _leave(cwd, None, "open", by)


def _leave(
    cwd: PathLike | None,
    plan: PathLike | None,
    status: Literal["open", "done", "abandoned"],
    by: str,
) -> Closing:
    space = Workspace(cwd, recover=False)
    with space.store:
        unrecovered, damage = _recover(space), _set_aside_if_damaged(space)
        if damage and plan is None:
            return Closing(path=None, status=None, warning=damage)
        warning = damage or unrecovered
        named_task = (
            space.task
            and plan is not None
            and os.fspath(plan) in (space.task.slug, space.task.plan)
        )
        path = space.target(None if named_task else plan)
        task = space.task_for(path)
        try:
            loaded = restore_stamp(space, path)
            text = loaded.with_keys({"mode": "plan"} if status == "open" else {"status": status})
            if text != loaded.text:
                write_text(space.absolute(path), text)
            closed, written = loaded.plan, True
        except PlanfileError as error:
            if task is None:
                raise
            closed, written, warning = Plan(path=path, slug=task.slug), False, error.message
        if task:
            space.store.remove(RECORD)
        if status == "done":
            forget(space.store, path)
        elif status == "abandoned" and not warning and can_undo(space.store, path):
            warning = f"what `apply` changed is still there; `planfile rollback {path}` undoes it"
        mode = "off" if task else space.mode
        record(
            space,
            "cancel" if status == "open" else "done",
            closed,
            by=by,
            outcome=status,
            mode=mode,
        )
    return Closing(path=path, status=status if written else None, warning=warning)


def _recover(space: Workspace) -> str | None:
    """What went wrong, if anything. It must be said, but must not keep anybody in the mode."""
    try:
        transaction.recover(space.store)
    except PlanfileError as error:
        return error.message
    return None


def _set_aside_if_damaged(space: Workspace) -> str | None:
    try:
        space.task  # noqa: B018
    except PlanfileError as error:
        if error.code != "damaged-state":
            raise
        kept = space.store.path(f"{RECORD}.damaged-{os.urandom(3).hex()}")
        os.replace(space.store.path(RECORD), kept)
        return f"{error.message}; it is kept as {os.path.relpath(kept, space.root)}"
    return None
