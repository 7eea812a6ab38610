"""`log`: the decisions taken in a work tree, and how its tasks fared."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from planfile.base.model import Model
from planfile.base.paths import PathLike
from planfile.task.log import Decision, Decisions
from planfile.workspace.workspace import open_workspace


class Tally(Model):
    """The tasks of one kind and planning model.

    `in_scope` counts among the `verified`, and `passed` among the `validated`, whose validators
    ran. Each goes by a task's last `verify`.
    """

    kind: str
    model: str | None
    tasks: int
    replanned: int
    verified: int
    in_scope: int
    validated: int
    passed: int


class Log(Model):
    """`unreadable` counts the lines that were damaged and passed over."""

    decisions: list[Decision]
    summary: list[Tally]
    unreadable: int


@dataclass
class _TaskResult:
    """The last that the log says of one task."""

    kind: str = ""
    model: str = ""
    replanned: bool = False
    in_scope: bool | None = None
    passed: bool | None = None

    def update(self, decision: Decision) -> None:
        self.kind = decision.kind or "implement"
        self.model = decision.plan_model or self.model
        self.replanned |= decision.event == "replan"
        if decision.amended and decision.outcome == "approved":
            self.replanned = True
        if decision.in_scope is not None:
            self.in_scope = decision.in_scope
        if decision.validators_passed is not None:
            self.passed = decision.validators_passed


def log(*, cwd: PathLike | None = None) -> Log:
    """The decisions taken in this repository's work trees, oldest first, and their summary."""
    stream = open_log(cwd)
    decisions = list(stream)
    return Log(decisions=decisions, summary=summarize(decisions), unreadable=stream.damaged)


def open_log(cwd: PathLike | None = None) -> Decisions:
    """The decisions, for a caller that need not hold them all."""
    space = open_workspace(cwd)
    return Decisions(space.home_store if space.keep() else space.store)


def summarize(decisions: Iterable[Decision]) -> list[Tally]:
    tasks: dict[str, _TaskResult] = defaultdict(_TaskResult)
    for decision in decisions:
        if decision.task:
            tasks[decision.task].update(decision)
    groups = defaultdict(list)
    for task in tasks.values():
        groups[task.kind, task.model].append(task)
    return [_tally(kind, model, groups[kind, model]) for kind, model in sorted(groups)]


def _tally(kind: str, model: str, tasks: list[_TaskResult]) -> Tally:
    return Tally(
        kind=kind,
        model=model or None,
        tasks=len(tasks),
        replanned=sum(task.replanned for task in tasks),
        verified=sum(task.in_scope is not None for task in tasks),
        in_scope=sum(task.in_scope is True for task in tasks),
        validated=sum(task.passed is not None for task in tasks),
        passed=sum(task.passed is True for task in tasks),
    )
