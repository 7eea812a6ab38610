"""The gate into act mode: a valid, open plan, an answer if it is stale, and a person's OK."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, Literal

from pydantic import Field

from planfile import worktree
from planfile.document.diff import diff
from planfile.document.model import Plan
from planfile.errors import Refusal
from planfile.files import read_text, write_text
from planfile.model import Model
from planfile.plans.base import Base
from planfile.plans.check import Diagnostic, check_one
from planfile.plans.loading import Loaded, is_file
from planfile.plans.stamping import restore_stamp
from planfile.plans.workspace import PathLike, Workspace
from planfile.run import planning
from planfile.run.log import Answer, record
from planfile.staleness.evidence import Evidence
from planfile.staleness.judge import Judge
from planfile.staleness.model import Staleness
from planfile.staleness.verdict import judge_one
from planfile.task import Task, substance
from planfile.words import APPROVALS, STALE_QUESTION, plain

IfStale = Literal["ask", "proceed", "replan", "fail"]
Outcome = Literal["approved", "invalid", "stale", "unconfirmed", "declined", "replanned"]


class Gate(Model):
    """What the gate saw and how it ended.

    `question` is set while the stale question is unanswered, and `questions` are those to put before
    acting. `drift` lists the files that changed in plan mode or, for an amended plan, since its last
    approval; `amendment` is that plan's difference. `model` is the one configured for `mode`.
    """

    ok: bool = False
    outcome: Outcome
    path: str
    slug: str
    mode: Literal["plan", "act"] = "plan"
    model: str
    plan: Plan
    diagnostics: list[Diagnostic]
    staleness: Staleness | None = None
    question: str | None = None
    questions: list[str]
    answers: list[Answer] = Field(default_factory=list)
    drift: list[str] = Field(default_factory=list)
    amendment: str = ""


class Question(Model):
    """For a person. Answer `stale` with proceed, re-plan or rebase, `open` freely, and `approve` with yes."""

    kind: Literal["stale", "open", "approve"]
    text: str
    gate: Gate


Ask = Callable[[Question], str]


def questions(plan: Plan, *, explicit: bool = False) -> list[str]:
    """What to ask before acting: nothing after an `explicit` go, else the two weightiest open
    questions or, with none listed, whether the goal is right."""
    return [] if explicit else list(plan.open_questions[:2]) or [f"Is this the goal? {plan.goal}"]


def act(
    plan: PathLike | None = None,
    *,
    yes: bool = False,
    if_stale: IfStale = "ask",
    ask: Ask | None = None,
    by: str = "library",
    cwd: PathLike | None = None,
) -> Gate:
    """Take a plan through the gate. `ask` puts a question to a person; without it none is put, and
    whatever `yes` and `if_stale` leave unanswered stops at the gate."""
    space = Workspace(cwd)
    with space.store:
        path = space.target(plan)
        planning.refuse_if_busy(space, path)
        loaded = restore_stamp(space, path)
    planning.refuse_if_closed(loaded.plan)
    gate = _inspect(space, loaded, yes, diff=ask is not None)
    if gate.ok:
        return gate

    def end(outcome: Outcome, answer: str | None = None) -> Gate:
        record(space, "gate", loaded.plan, gate.staleness, outcome=outcome, answer=answer, answers=gate.answers, by=by)
        return gate.model_copy(update={"outcome": outcome})

    if gate.outcome == "invalid":
        return end("invalid")
    answer = None
    if gate.question:
        answer = (
            plain(ask(Question(kind="stale", text=gate.question, gate=gate))) if ask and if_stale == "ask" else if_stale
        )
        if answer in ("ask", "fail"):
            return end("stale", None if answer == "ask" else answer)
        gate = gate.model_copy(update={"question": None})
        if answer == "rebase" and planning.rebase(space.absolute(path), by=by, cwd=cwd).ok:
            return act(space.absolute(path), yes=yes, ask=ask, by=by, cwd=cwd)
        if answer in ("replan", "re-plan"):
            planning.plan(space.absolute(path), by=by, cwd=cwd)
            space = Workspace(cwd)
            return end("replanned", "replan")
        if answer != "proceed":
            return end("declined", answer)
    if not yes:
        if ask is None:
            return end("unconfirmed", answer)
        approved, gate = _interview(gate, ask)
        if not approved:
            return end("declined", "no")
    space = _approve(Workspace(cwd), loaded)
    gate = gate.model_copy(update=_acting(space))
    return end("approved", answer or "yes")


def _inspect(space: Workspace, loaded: Loaded, yes: bool, diff: bool) -> Gate:
    task, plan = space.task_for(loaded.path), loaded.plan
    seen: dict[str, Any] = {"path": loaded.path, "slug": plan.slug, "plan": plan}
    if task and task.approves(loaded.text):
        return Gate(**seen, **_acting(space), outcome="approved", diagnostics=[], questions=[])
    checked = check_one(space, loaded)
    seen |= {"model": space.config.plan_model, "diagnostics": checked.diagnostics}
    if not checked.ok:
        return Gate(**seen, outcome="invalid", questions=[])
    staleness = _staleness(space, loaded, task, diff)
    moved = worktree.since(space.git, task.entered) if task else {}
    return Gate(
        **seen,
        outcome="unconfirmed",
        staleness=staleness,
        question=STALE_QUESTION if staleness.stale or staleness.advice == "replan" else None,
        questions=questions(plan, explicit=yes),
        drift=[path for path in moved if path != loaded.path and not space.is_plan(path)],
        amendment=_amendment(task, loaded),
    )


def _acting(space: Workspace) -> dict[str, Any]:
    return {"ok": True, "mode": "act", "model": space.config.act_model}


def _staleness(space: Workspace, loaded: Loaded, task: Task | None, diff: bool) -> Staleness:
    """What was accepted at an approval is not asked about again."""
    generated = loaded.plan.generated
    if task and task.acting and generated and generated.timestamp() <= task.entered["time"]:
        head = task.entered["head"]
        base = Base(head, task.entered["time"], missing=head is not None and not space.git.commits([head]))
        return Judge(space, [Evidence(loaded, base)], diff=diff).verdicts()[0]
    return judge_one(space, loaded, diff=diff)


def _amendment(task: Task | None, loaded: Loaded) -> str:
    if task is None or task.approved is None or substance(task.approved) == substance(loaded.text):
        return ""
    return diff(loaded.path, task.approved.encode(), loaded.text.encode())


def _interview(gate: Gate, ask: Ask) -> tuple[bool, Gate]:
    """Put the open questions, then ask for the OK. Where none is open, the OK confirms the goal."""
    listed = bool(gate.plan.open_questions)
    for text in gate.questions:
        kind: Literal["open", "approve"] = "open" if listed else "approve"
        answer = ask(Question(kind=kind, text=text, gate=gate))
        gate = gate.model_copy(update={"answers": [*gate.answers, Answer(question=text, answer=answer)]})
        if plain(answer) in (*APPROVALS, "cancel"):
            return plain(answer) != "cancel", gate
    if listed:
        answer = ask(Question(kind="approve", text="Approve this plan?", gate=gate))
    return plain(answer) in (*APPROVALS, "y", "yes", "ok"), gate


def _approve(space: Workspace, seen: Loaded) -> Workspace:
    """Bind the approval to the text that the person saw."""
    with space.store:
        planning.refuse_if_busy(space, seen.path)
        if read_text(space.absolute(seen.path)) != seen.text:
            raise Refusal("changed", "the plan changed while it waited at the gate", "Run `planfile act` again.")
        task = space.task or planning.begin(space, seen.plan)
        task.entered = worktree.snapshot(space.git)
        task.baseline = baseline = task.baseline or worktree.snapshot(space.git)
        # Git says nothing of ignored files and those in submodules, so the planned ones are noted here.
        changed = worktree.since(space.git, baseline)
        for path in (change.path for change in seen.plan.changes):
            unseen = is_file(space, path) or not os.path.lexists(space.absolute(path))
            if unseen and path not in space.git.files and path not in changed and not path.endswith("/"):
                baseline["dirty"].setdefault(path, worktree.fingerprint(space.absolute(path)))
        task.approved, task.acting, task.asked = seen.with_keys({"mode": "act"}), True, None
        write_text(space.absolute(seen.path), task.approved)
        task.save(space.store)
    return space
