"""A work tree, with its settings, its tasks and its log."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from planfile.base import config
from planfile.base.errors import PlanfileError
from planfile.base.files import read_bytes, read_text, write_text
from planfile.base.fingerprints import quick_fingerprint
from planfile.base.git import Git
from planfile.base.paths import PathLike, require_root, why_unsafe
from planfile.base.store import Store
from planfile.base.text import listing
from planfile.base.trust import plan_place
from planfile.base.work_trees import home_of, work_trees
from planfile.edits import transaction
from planfile.formats.model import Plan
from planfile.task import calls
from planfile.task.caller import find_caller
from planfile.task.index import has_tasks, kept_name
from planfile.task.log import Decision, Event, append_decision, keep_log
from planfile.task.migration import migrate
from planfile.task.task import Baseline, Mode, Task
from planfile.task.tasks import Tasks
from planfile.workspace import approvals
from planfile.workspace.finding import PlanFinder
from planfile.workspace.keeping import Kept, is_shared, keep_plan
from planfile.workspace.snapshots import snapshot
from planfile.workspace.templates import Templates


class Workspace:
    """A view of a work tree. A plan's path is relative to `root`, or absolute if outside it.

    What it has read is kept until the lock is taken or released, when it is read afresh. A
    command that calls another passes its workspace as `cwd`, and both then share this view.
    The hook knows its `caller`, which any other has to look for.
    """

    def __init__(self, cwd: PathLike | None, caller: str | None = None) -> None:
        self.is_hooks = caller is not None  # The hook has chosen its work tree already.
        if caller is not None:
            self._caller = caller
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

    def recover(self) -> None:
        """Complete or undo an interrupted change, and migrate state of an earlier format."""
        transaction.recover(self.store)
        migrate(self.store)

    def look_again(self) -> None:
        """Forget what was read."""
        for name in ("git", "config", "plans", "added_sections", "tasks"):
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

    # The repository's other work trees.

    @cached_property
    def neighbours(self) -> list["Workspace"]:
        """Those that have tasks."""
        return [Workspace(root) for root in work_trees(self.root)[1:] if has_tasks(root)]

    @cached_property
    def home_store(self) -> Store:
        home = home_of(self.root)
        return self.store if home == self.root else Store(home)

    def keep(self, *ended: Task) -> bool:
        """Copy a linked tree's log and plans to where they outlive it. False if that has failed."""
        home = self.home_store
        if home is self.store:
            return True
        try:
            keep_log(self.store, home)
            for task in (*self.tasks.active, *ended):
                self._keep_plan(task)
                if self.task_for(task.plan) and task.is_approved:
                    home.write(kept_name(task.id), Kept(self.root, task))
                else:
                    home.remove(kept_name(task.id))
        except (OSError, PlanfileError):  # As in a sandbox. The hook tries again.
            return False
        return True

    def _keep_plan(self, task: Task) -> None:
        is_at_risk = self.exists(task.plan) and not is_shared(
            self.root, self.home_store.root, task.plan
        )
        if not (is_at_risk and self.is_own_plan(task.plan)):
            return
        text = read_text(plan_place(self.root, task.plan))
        aside = f"{self.config.dir}/{os.path.basename(self.root)}/{task.slug}/plan.md"
        may_be_new = text != task.blank and not self.git.tracks(task.plan)
        keep_plan(self.home_store.root, [task.plan, aside], task, text, may_be_new=may_be_new)

    # Files.

    def is_own_plan(self, path: str) -> bool:
        """Whether a plan lies in planfile's folder, and so has a folder to itself."""
        return path.startswith(f"{self.config.dir}/") and path.endswith("/plan.md")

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

    # The tasks.

    @cached_property
    def tasks(self) -> Tasks:
        return Tasks(self.store, lambda task: approvals.is_amended(self.git, task))

    @cached_property
    def _caller(self) -> str | None:
        return find_caller(self.tasks)

    @property
    def caller(self) -> str:
        """The conversation that planfile is run from. Empty for a terminal, or if it is unknown."""
        return self._caller or ""

    @property
    def own_task(self) -> Task | None:
        return next((task for task in self.tasks.active if task.is_owned_by(self.caller)), None)

    @property
    def task(self) -> Task | None:
        """The task that is meant where no plan is named: the caller's, or else the only one."""
        if self.caller:
            held = self.tasks.holding(self.caller)[:1]
            return self.own_task or next((task for task in held if self._is_its_work(task)), None)
        if len(self.tasks.active) == 1:
            return self.tasks.active[0]
        return None if self._caller is None else self.own_task

    def _is_its_work(self, task: Task) -> bool:
        """A window at other work does not mean a task that has only come to hold for it."""
        return not calls.has_other_work(self.tasks.calls(task), task.id, self.caller)

    def tasks_everywhere(self) -> "list[tuple[Workspace, Task]]":
        """The active tasks of all work trees. Another tree's trouble is reported there."""
        found = [(self, task) for task in self.tasks.active]
        for other in self.neighbours:
            with suppress(PlanfileError):
                found += [(other, task) for task in other.tasks.active]
        return found

    def task_for(self, path: str) -> Task | None:
        """A plan's task, if that is active."""
        return self.tasks.get(path)

    def mode_of(self, path: str) -> Mode:
        """That of a plan's task, or else of the caller's."""
        task = self.task_for(path) or self.own_task
        return task.mode if task else "off"

    def settle(self) -> None:
        """Bring the hook's record up to date. If that cannot be done now, a later call does it."""
        waits, self.store.waits = self.store.waits, False
        with suppress(PlanfileError):
            if not self.tasks.is_settled:
                with self.lock():
                    self.tasks.settle()
        self.store.waits = waits

    def plan_path(self, plan: PathLike | None) -> str:
        """The path of the plan named, or else of the task that is meant."""
        if plan is not None:
            return self.plans.locate(plan)
        if self.task:
            return self.task.plan
        if self.caller:
            hint = "Any task that is active is somebody else's work, so leave it alone."
            raise PlanfileError("no-task", "this window has no task", hint)
        if self.tasks.active:
            hint = f"Name one: {listing([task.slug for task in self.tasks.active], 20)}."
            raise PlanfileError("no-task", "planfile cannot tell which task is meant", hint)
        if self.neighbours:
            hint = f"Other work trees have one: {listing([each.root for each in self.neighbours])}."
            raise PlanfileError("no-task", "no task is active here", hint)
        hint = self.plans.hint("A finished task is closed. Name a plan")
        raise PlanfileError("no-task", "no task is active", hint)

    def log(self, event: Event, plan: Plan, task: Task | None = None, **details: Any) -> None:
        """Log a decision on a plan. `task` is needed only if the decision has ended it.

        A full disk or damaged state may cost the log a line, but never fails the command.
        """
        with suppress(OSError, PlanfileError):
            task = task or self.task_for(plan.path)
            models = calls.models(self.tasks.calls(task), task.id) if task else {}
            plan_model = models.get("plan", plan.model)
            mode = self.mode_of(plan.path)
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
            self.keep(*filter(None, [task]))


def open_workspace(cwd: PathLike | None) -> Workspace:
    """The workspace that holds `cwd`, ready for use."""
    if isinstance(cwd, Workspace):
        return cwd
    space = Workspace(cwd)
    space.recover()
    return space
