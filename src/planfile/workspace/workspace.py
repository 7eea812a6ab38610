"""A work tree, with its settings, its task and its log."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from planfile.base import config
from planfile.base.errors import PlanfileError
from planfile.base.files import read_bytes, write_text
from planfile.base.fingerprints import quick_fingerprint
from planfile.base.git import Git
from planfile.base.paths import PathLike, require_root, why_unsafe
from planfile.base.store import Store
from planfile.base.trust import plan_place
from planfile.edits import transaction
from planfile.formats.model import Plan
from planfile.task.log import Decision, Event, Mode, append_decision
from planfile.task.task import RECORD, Baseline, Task, paused_record
from planfile.workspace import approvals
from planfile.workspace.finding import PlanFinder
from planfile.workspace.snapshots import snapshot
from planfile.workspace.templates import Templates


class Workspace:
    """A view of a work tree. A plan's path is relative to `root`, or absolute if outside it.

    What it has read is kept until the lock is taken or released, when it is read afresh. A
    command that calls another passes its workspace as `cwd`, and both then share this view.
    """

    def __init__(self, cwd: PathLike | None) -> None:
        self.root = require_root(cwd)
        self.cwd = os.path.realpath(cwd or os.curdir)
        self.store = Store(self.root)

    def __fspath__(self) -> str:
        return self.cwd

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Hold the lock for changing a plan or the task."""
        if self.store.locked:
            yield
            return
        with self.store:
            self.look_again()
            try:
                yield
            finally:
                self.look_again()

    def look_again(self) -> None:
        """Forget what was read."""
        for name in ("git", "config", "plans", "added_sections", "task"):
            vars(self).pop(name, None)

    @cached_property
    def git(self) -> Git:
        return Git(self.root)

    @cached_property
    def config(self) -> config.Config:
        return config.load(self.root)

    @cached_property
    def plans(self) -> PlanFinder:
        return PlanFinder(self.root, self.cwd, self.config, self.git)

    @property
    def templates(self) -> Templates:
        return Templates(self.root, self.config.templates)

    @cached_property
    def added_sections(self) -> frozenset[str]:
        return self.templates.added_sections()

    # Files.

    def absolute(self, path: str) -> str:
        return os.path.join(self.root, path)

    def exists(self, path: str) -> bool:
        return os.path.lexists(self.absolute(path))

    def is_file(self, path: str) -> bool:
        """Whether it is a regular file that a plan may touch."""
        return os.path.isfile(self.absolute(path)) and not why_unsafe(self.root, path)

    def read(self, path: str) -> bytes | None:
        """The content of such a file, or None."""
        if why_unsafe(self.root, path):
            return None
        return read_bytes(self.absolute(path))

    def write_plan(self, path: str, text: str, *, private: bool = False) -> None:
        write_text(plan_place(self.root, path), text, private=private)

    def fingerprint(self, path: str) -> str:
        return quick_fingerprint(self.root, path)

    def snapshot(self) -> Baseline:
        return snapshot(self.git)

    # The task.

    @cached_property
    def task(self) -> Task | None:
        return Task.load(self.store)

    @property
    def mode(self) -> Mode:
        if self.task is None:
            return "off"
        return "act" if self.task.hosted or approvals.holds(self.git, self.task) else "plan"

    def task_for(self, path: str) -> Task | None:
        """The active task, if this is its plan."""
        return self.task if self.task and self.task.plan == path else None

    def save_task(self, task: Task) -> None:
        task.save(self.store)
        self.task = task

    def end_task(self) -> None:
        self.store.remove(RECORD)
        self.task = None

    def set_task_aside(self, task: Task) -> None:
        """Make the active task a paused one. A rename needs no disk space."""
        self.store.rename(RECORD, paused_record(task.plan))
        self.task = None

    def plan_path(self, plan: PathLike | None) -> str:
        """The path of the plan named, or else of the active task's."""
        if plan is not None:
            return self.plans.locate(plan)
        if self.task is None:
            raise PlanfileError("no-task", "no task is active", self.plans.hint("Name a plan"))
        return self.task.plan

    def log(self, event: Event, plan: Plan, task: Task | None = None, **details: Any) -> None:
        """Log a decision on a plan. `task` is needed only if the decision has ended it.

        A full disk or damaged state may cost the log a line, but never fails the command.
        """
        with suppress(OSError, PlanfileError):
            task = task or self.task_for(plan.path)
            models = task.models if task else {}
            plan_model = models.get("plan", plan.model)
            mode = self.mode
            decision = Decision(
                time=datetime.now(UTC).replace(microsecond=0),
                event=event,
                plan=plan.path,
                slug=plan.slug,
                kind=plan.kind,
                task=task.id if task else None,
                mode=mode,
                model=plan_model if mode == "plan" else models.get("act"),
                plan_model=plan_model,
                user=self.git.user,
                **details,
            )
            append_decision(self.store, decision)


def open_workspace(cwd: PathLike | None) -> Workspace:
    """The workspace that holds `cwd`, after completing or undoing an interrupted change."""
    if isinstance(cwd, Workspace):
        return cwd
    space = Workspace(cwd)
    transaction.recover(space.store)
    return space
