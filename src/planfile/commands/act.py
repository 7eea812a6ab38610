"""The gate into act mode: a valid, open plan, an answer if it is stale, and a person's OK."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, get_args

from pydantic import Field

from planfile.commands import plan as planning
from planfile.commands.check import Diagnostic, check_one
from planfile.commands.log import Answer, record
from planfile.commands.rollback import Undo
from planfile.commands.stale import judge_one
from planfile.drift import worktree
from planfile.drift.base import Base
from planfile.drift.evidence import Evidence
from planfile.drift.judge import Judge
from planfile.drift.model import Staleness
from planfile.edits.diff import diff
from planfile.errors import Refusal, require_choice
from planfile.files import read_text, write_text
from planfile.formats.lexer import without_progress
from planfile.formats.model import Plan
from planfile.model import Model
from planfile.task.task import Task
from planfile.task.words import APPROVALS, STALE_QUESTION, normalize
from planfile.workspace.loading import Loaded, is_file
from planfile.workspace.stamping import restore_stamp
from planfile.workspace.workspace import PathLike, Workspace

if TYPE_CHECKING:
    from planfile.task.task import Snapshot

IfStale = Literal["ask", "proceed", "replan", "fail"]
Outcome = Literal["approved", "invalid", "stale", "unconfirmed", "declined", "replanned"]


class Gate(Model):
    """What the gate saw and how it ended.

    `question` is set while the stale question is unanswered, and `questions` are those to put before
    acting. `drift` lists the files that changed in plan mode or, for an amended plan, since its last
    approval; `amendment` is that plan's difference. `mode` is the work tree's afterwards, and `model`
    the one configured for acting if that is `act`, else for planning.
    """

    ok: bool = False
    outcome: Outcome
    path: str
    slug: str
    mode: Literal["plan", "act", "off"]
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
    require_choice("if_stale", if_stale, get_args(IfStale))
    space = Workspace(cwd)
    with space.store:
        path = space.target(plan)
        planning.refuse_if_busy(space, path)
        loaded = restore_stamp(space, path)
    planning.refuse_if_closed(loaded.plan)
    gate = _inspect(space, loaded, yes, diff=ask is not None)
    if gate.ok:  # It was approved before, and nothing has happened since.
        return gate
    if gate.outcome == "invalid":
        return _end(space, gate, "invalid", None, by)

    answer = None
    if gate.question:
        question = Question(kind="stale", text=gate.question, gate=gate)
        answer = (
            normalize(ask(question)).replace("re-plan", "replan")
            if ask and if_stale == "ask"
            else if_stale
        )
        if answer in ("ask", "fail"):
            return _end(space, gate, "stale", None if answer == "ask" else answer, by)
        gate = gate.model_copy(update={"question": None})
        if answer == "rebase" and planning.rebase(space.absolute(path), by=by, cwd=cwd).ok:
            return act(space.absolute(path), yes=yes, ask=ask, by=by, cwd=cwd)
        if answer == "replan":
            planning.plan(space.absolute(path), by=by, cwd=cwd)
            return _end(Workspace(cwd), gate, "replanned", answer, by)
        if answer != "proceed":
            return _end(space, gate, "declined", answer, by)

    if not yes:
        if ask is None:
            return _end(space, gate, "unconfirmed", answer, by)
        approved, gate = _interview(gate, ask)
        if not approved:
            return _end(space, gate, "declined", "no", by)
    _approve(later := Workspace(cwd), loaded, space.git.head)
    return _end(later, gate, "approved", answer or "yes", by)


def _end(space: Workspace, gate: Gate, outcome: Outcome, answer: str | None, by: str) -> Gate:
    record(
        space,
        "gate",
        gate.plan,
        gate.staleness,
        outcome=outcome,
        answer=answer,
        answers=gate.answers,
        by=by,
    )
    return gate.model_copy(
        update={"ok": outcome == "approved", "outcome": outcome, **_standing(space)}
    )


def _standing(space: Workspace) -> dict[str, Any]:
    mode = space.mode
    return {
        "mode": mode,
        "model": space.config.act_model if mode == "act" else space.config.plan_model,
    }


def _inspect(space: Workspace, loaded: Loaded, yes: bool, diff: bool) -> Gate:
    task, plan = space.task_for(loaded.path), loaded.plan
    approved = task is not None and task.approves(loaded.text)
    diagnostics = [] if approved else check_one(space, loaded).diagnostics
    seen: dict[str, Any] = {
        "path": loaded.path,
        "slug": plan.slug,
        "plan": plan,
        "diagnostics": diagnostics,
    }
    seen |= _standing(space)
    if any(diagnostic.severity == "error" for diagnostic in diagnostics):
        return Gate(**seen, outcome="invalid", questions=[])
    staleness = (
        _since_approval(space, loaded, task, diff)
        if task and approved
        else judge_one(space, loaded, diff=diff)
    )
    in_doubt = staleness.stale or staleness.advice == "replan"
    if approved and not in_doubt:
        return Gate(**seen, ok=True, outcome="approved", questions=[])
    moved = worktree.since(space.git, task.entered) if task and not approved else {}
    return Gate(
        **seen,
        outcome="unconfirmed",
        staleness=staleness,
        question=STALE_QUESTION if in_doubt else None,
        questions=questions(plan, explicit=yes),
        drift=[path for path in moved if path != loaded.path and not space.is_plan(path)],
        amendment=_amendment(task, loaded),
    )


def _since_approval(space: Workspace, loaded: Loaded, task: Task, diff: bool) -> Staleness:
    """What was accepted for this very text is not asked about again."""
    generated = loaded.plan.generated
    if generated is None or generated.timestamp() > task.entered["time"]:  # It was rebased since.
        return judge_one(space, loaded, diff=diff)
    head = task.entered["head"]
    base = Base(
        head, task.entered["time"], missing=head is not None and not space.git.commits([head])
    )
    return Judge(space, [Evidence(loaded, base)], diff=diff).verdicts()[0]


def _amendment(task: Task | None, loaded: Loaded) -> str:
    if (
        task is None
        or task.approved is None
        or without_progress(task.approved) == without_progress(loaded.text)
    ):
        return ""
    return diff(loaded.path, task.approved.encode(), loaded.text.encode())


def _interview(gate: Gate, ask: Ask) -> tuple[bool, Gate]:
    """Put the open questions, then ask for the OK. Where none is open, the OK confirms the goal."""
    listed = bool(gate.plan.open_questions)
    for text in gate.questions:
        kind: Literal["open", "approve"] = "open" if listed else "approve"
        answer = ask(Question(kind=kind, text=text, gate=gate))
        gate = gate.model_copy(
            update={"answers": [*gate.answers, Answer(question=text, answer=answer)]}
        )
        if normalize(answer) in (*APPROVALS, "cancel"):
            return normalize(answer) != "cancel", gate
    if listed:
        answer = ask(Question(kind="approve", text="Approve this plan?", gate=gate))
    return normalize(answer) in (*APPROVALS, "y", "yes", "ok"), gate


def _approve(space: Workspace, seen: Loaded, head: str | None) -> None:
    """Bind the approval to the text and the commit that the person saw."""
    with space.store:
        planning.refuse_if_busy(space, seen.path)
        edited = read_text(space.absolute(seen.path)) != seen.text
        if edited or space.git.head != head:
            message = f"{'the plan' if edited else 'HEAD'} changed while the gate waited"
            raise Refusal("changed", message, "Run `planfile act` again.")
        task = space.task or planning.begin(space, seen.plan)
        task.entered = worktree.snapshot(space.git)
        task.baseline = task.baseline or _first_baseline(space, seen.path)
        _watch_unseen(space, seen.plan, task.baseline)
        task.approved, task.acting, task.asked = seen.with_keys({"mode": "act"}), True, None
        write_text(space.absolute(seen.path), task.approved)
        task.save(space.store)


def _first_baseline(space: Workspace, path: str) -> Snapshot:
    """What `apply` wrote before a `cancel` is still this plan's work."""
    baseline = worktree.snapshot(space.git)
    for name, applied in Undo.load(space.store, path).files.items():
        baseline["dirty"][name] = (
            "" if applied.original is None else worktree.fingerprint_of(applied.original)
        )
    return baseline


def _watch_unseen(space: Workspace, plan: Plan, baseline: Snapshot) -> None:
    """Git says nothing of ignored files and those in submodules, so the planned ones are noted here."""
    changed = worktree.since(space.git, baseline)
    for path in (change.path for change in plan.changes):
        unseen = is_file(space, path) or not os.path.lexists(space.absolute(path))
        if (
            unseen
            and path not in space.git.files
            and path not in changed
            and not path.endswith("/")
        ):
            baseline["dirty"].setdefault(path, worktree.fingerprint(space.absolute(path)))
