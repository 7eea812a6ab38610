"""The decision log: one line of JSON for each decision, only ever appended to."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import Field

from planfile.drift.model import Staleness
from planfile.errors import PlanfileError
from planfile.files import read_bytes
from planfile.formats.model import Plan
from planfile.model import Model
from planfile.store import dumps, refuse_if_later
from planfile.workspace.workspace import PathLike, Workspace

_FILE = "log.jsonl"
Event = Literal[
    "plan", "replan", "rebase", "gate", "answer", "apply", "rollback", "verify", "done", "cancel"
]


class Answer(Model):
    question: str
    answer: str


class Decision(Model):
    """`mode` is the mode after the decision. `model` is the one known to have run in that mode, and
    `plan_model` the one that planned. `by` is how the decision arrived, and `user` is git's `user.name`."""

    time: datetime
    event: Event
    plan: str
    slug: str
    kind: str | None = None
    task: str | None = None
    mode: Literal["plan", "act", "off"]
    model: str | None = None
    plan_model: str | None = None
    stale: bool | None = None
    reasons: list[str] = Field(default_factory=list)
    advice: str | None = None
    answer: str | None = None
    answers: list[Answer] = Field(default_factory=list)
    by: str | None = None
    user: str | None = None
    outcome: str | None = None
    in_scope: bool | None = None
    validators_passed: bool | None = None


class Tally(Model):
    """Tasks of one kind and planning model. `in_scope` counts among the `verified`, and `passed` among
    the `validated`, whose validators ran. Each goes by a task's last `verify`."""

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


def log(*, cwd: PathLike | None = None) -> Log:
    """The decisions taken in this work tree, oldest first, and their summary."""
    decisions, unreadable = [], 0
    for line in (read_bytes(Workspace(cwd).store.path(_FILE)) or b"").splitlines():
        try:
            stored = json.loads(line)
            refuse_if_later(_FILE, stored)
            decisions.append(Decision.model_validate(stored))
        except (ValueError, RecursionError):
            unreadable += 1
    return Log(decisions=decisions, summary=_summary(decisions), unreadable=unreadable)


def record(
    space: Workspace, event: Event, plan: Plan, staleness: Staleness | None = None, **details: Any
) -> None:
    """A full disk or damaged state may cost the log a line, but must not fail what has been done."""
    with suppress(OSError, PlanfileError):
        _append(space, _decision(space, event, plan, staleness, details))


def _decision(
    space: Workspace, event: Event, plan: Plan, staleness: Staleness | None, details: dict[str, Any]
) -> Decision:
    task = space.task_for(plan.path)
    mode = details.pop("mode", space.mode)
    models = ({"plan": plan.model} if plan.model else {}) | (task.models if task else {})
    if staleness:
        details |= {
            "stale": staleness.stale,
            "reasons": staleness.reasons,
            "advice": staleness.advice,
        }
    return Decision(
        time=datetime.now(UTC).replace(microsecond=0),
        event=event,
        plan=plan.path,
        slug=plan.slug,
        kind=plan.kind,
        task=task.id if task else None,
        mode=mode,
        model=models.get("plan" if mode == "plan" else "act"),
        plan_model=models.get("plan"),
        user=space.git.user,
        **details,
    )


def _append(space: Workspace, decision: Decision) -> None:
    line = dumps(decision.model_dump() | {"time": decision.time.isoformat()}).encode()
    with space.store, open(space.store.path(_FILE), "ab+") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        torn = file.read(1) not in (
            b"",
            b"\n",
        )  # A line that a crash cut short must not spoil this one.
        file.write(b"\n" * torn + line)


def _summary(decisions: list[Decision]) -> list[Tally]:
    tasks: dict[str, list[Decision]] = defaultdict(list)
    for decision in decisions:
        if decision.task:
            tasks[decision.task].append(decision)
    groups: dict[tuple[str, str], list[list[Decision]]] = defaultdict(list)
    for story in tasks.values():
        model = next(
            (decision.plan_model for decision in reversed(story) if decision.plan_model), ""
        )
        groups[story[-1].kind or "implement", model].append(story)
    tallies = []
    for (kind, model), stories in sorted(groups.items()):
        scoped, validated = _last(stories, "in_scope"), _last(stories, "validators_passed")
        tallies.append(
            Tally(
                kind=kind,
                model=model or None,
                tasks=len(stories),
                replanned=sum(
                    any(decision.event == "replan" for decision in story) for story in stories
                ),
                verified=len(scoped),
                in_scope=sum(scoped),
                validated=len(validated),
                passed=sum(validated),
            )
        )
    return tallies


def _last(stories: list[list[Decision]], field: str) -> list[bool]:
    """The last known value of a field, for each task that has one."""
    known = (
        [value for step in story if (value := getattr(step, field)) is not None]
        for story in stories
    )
    return [values[-1] for values in known if values]
