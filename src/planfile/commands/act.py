"""`act`: the gate into act mode. It takes a valid plan, an answer if it is stale, and an OK."""

from collections.abc import Callable
from typing import Any, Literal, get_args

from pydantic import Field

from planfile.base.errors import Refusal, require_choice
from planfile.base.model import Model
from planfile.base.paths import PathLike
from planfile.commands.plan import plan as replan
from planfile.commands.rebase import rebase
from planfile.edits.diff import unified
from planfile.formats.model import NATIVE, Plan
from planfile.formats.protocol import PlanFile
from planfile.judge.changes.baselines import looked_up
from planfile.judge.changes.drift import Drift
from planfile.judge.changes.work_tree import changed_since
from planfile.judge.check.diagnostics import Diagnostic, check_plan
from planfile.judge.stale.model import Staleness, log_details
from planfile.judge.stale.verdict import Judge
from planfile.judge.starting import approved, enter_plan_mode
from planfile.task.log import Answer, Mode
from planfile.task.task import Task, paused_record
from planfile.task.words import APPROVALS, STALE_QUESTION, normalize
from planfile.workspace import approvals
from planfile.workspace.loading import load
from planfile.workspace.modes import refuse_if_busy, refuse_if_closed
from planfile.workspace.saving import load_repaired
from planfile.workspace.stamps import noted_edits, stamp_of
from planfile.workspace.workspace import Workspace, open_workspace

IfStale = Literal["ask", "proceed", "replan", "fail"]
Outcome = Literal["approved", "invalid", "stale", "unconfirmed", "declined", "replanned"]


class Gate(Model):
    """What the gate saw and how it ended.

    `question` is set while the stale question is unanswered, and `questions` are those to put
    before acting. `drift` lists the files that changed in plan mode or, for an amended plan,
    since its last approval; `amendment` is that plan's difference. `mode` is the work tree's
    afterwards, and `model` the one configured for acting if that is `act`, else for planning.
    `warning` says that the plan has landed already, or names no file.
    """

    ok: bool = False
    outcome: Outcome
    path: str
    slug: str
    mode: Mode
    model: str
    plan: Plan
    diagnostics: list[Diagnostic]
    staleness: Staleness | None = None
    question: str | None = None
    questions: list[str]
    answers: list[Answer] = Field(default_factory=list)
    drift: list[str] = Field(default_factory=list)
    amendment: str = ""
    warning: str | None = None

    @property
    def can_rebase(self) -> bool:
        """Whether `rebase` is an answer to the stale question."""
        is_clean = self.staleness is not None and self.staleness.advice != "replan"
        return is_clean and self.plan.dialect == NATIVE


class Question(Model):
    """A question for a person.

    Answer `stale` with proceed, re-plan or rebase, `open` freely, and `approve` with yes.
    """

    kind: Literal["stale", "open", "approve"]
    text: str
    gate: Gate


Ask = Callable[[Question], str]


def act(
    plan: PathLike | None = None,
    *,
    yes: bool = False,
    if_stale: IfStale = "ask",
    ask: Ask | None = None,
    by: str = "library",
    cwd: PathLike | None = None,
) -> Gate:
    """Take a plan through the gate.

    `ask` puts a question to a person. Without it none is put, and whatever `yes` and `if_stale`
    leave unanswered stops at the gate.
    """
    require_choice("if_stale", if_stale, get_args(IfStale))
    space = open_workspace(cwd)
    with space.lock():
        path = space.plan_path(plan)
        refuse_if_busy(space, path)
        file = load_repaired(space, path)
    _refuse_if_closed(space, file)
    gate = inspect(space, file, yes, with_diff=ask is not None)
    if gate.ok:  # It was approved before, and nothing has happened since.
        return gate
    if gate.outcome == "invalid":
        return _finish(space, gate, "invalid", None, by)
    head = space.git.head

    answer = None
    if gate.question:
        answer = _stale_answer(gate, if_stale, ask)
        if answer in (None, "fail"):
            return _finish(space, gate, "stale", answer, by)
        gate = gate.model_copy(update={"question": None})
        if answer == "rebase" and rebase(space.absolute(path), by=by, cwd=space).ok:
            return act(space.absolute(path), yes=yes, ask=ask, by=by, cwd=space)
        if answer == "replan":
            replan(space.absolute(path), by=by, cwd=space)
            return _finish(space, gate, "replanned", answer, by)
        if answer != "proceed":
            return _finish(space, gate, "declined", answer, by)

    if not yes:
        if ask is None:
            return _finish(space, gate, "unconfirmed", answer, by)
        says_yes, gate = _interview(gate, ask)
        if not says_yes:
            return _finish(space, gate, "declined", "no", by)
    _approve(space, file, head)
    return _finish(space, gate, "approved", answer or "yes", by)


def questions(plan: Plan, *, explicit: bool = False) -> list[str]:
    """What to ask before acting: the first two open questions, or else whether the goal is right.

    After an `explicit` go, nothing is asked.
    """
    if explicit:
        return []
    return list(plan.open_questions[:2]) or [f"Is this the goal? {plan.goal or plan.title}"]


def _refuse_if_closed(space: Workspace, file: PlanFile) -> None:
    """Ticking the last box closes another tool's plan, but does not end its task."""
    task = space.task_for(file.path)
    if not (task and task.acting and task.is_foreign):
        refuse_if_closed(file.plan)


def inspect(space: Workspace, file: PlanFile, yes: bool = True, with_diff: bool = False) -> Gate:
    """All that a person should see before answering."""
    task = space.task_for(file.path)
    facts: dict[str, Any] = {"path": file.path, "slug": file.plan.slug, "plan": file.plan}
    facts |= _mode_and_model(space)
    judge = Judge(space, diff=with_diff)
    facts["diagnostics"] = []
    if task and approvals.holds(space.git, task):
        verdict = _verdict_since_approval(space, judge, file, task)
        if not needs_answer(space, verdict):
            return Gate(**facts, ok=True, outcome="approved", questions=[])
    else:
        if file.is_native:  # Another tool's plan is taken as it is.
            checked = check_plan(space, file)
            facts["diagnostics"] = checked.diagnostics
            if not checked.ok:
                return Gate(**facts, outcome="invalid", questions=[])
        verdict = judge.plan(file)
        if task:
            facts |= _changes_since_mode_was_entered(space, file, task)
    return Gate(
        **facts,
        outcome="unconfirmed",
        staleness=verdict,
        warning=_landed_warning(space, verdict) or _files_warning(file),
        question=STALE_QUESTION if needs_answer(space, verdict) else None,
        questions=questions(file.plan, explicit=yes),
    )


def _landed_warning(space: Workspace, verdict: Staleness) -> str | None:
    """A task that goes on is not doing its work again."""
    task = space.task_for(verdict.path)
    goes_on = (task and task.baseline) or space.store.has(paused_record(verdict.path))
    if verdict.work != "landed" or goes_on:
        return None
    state = "has landed" if verdict.landing and verdict.landing.exact else "looks landed"
    return f"this plan {state} already, so acting on it would do the work again"


def _files_warning(file: PlanFile) -> str | None:
    if file.knows_its_changes():
        return None
    return "this plan names no file to change, so the work cannot be compared with it"


def needs_answer(space: Workspace, verdict: Staleness) -> bool:
    """Whether the stale question is due."""
    return verdict.fails(space.config.ask_when) or verdict.advice == "replan"


def _verdict_since_approval(
    space: Workspace, judge: Judge, file: PlanFile, task: Task
) -> Staleness:
    """What was accepted for this very text is not asked about again."""
    stamp, approval = stamp_of(space, file), task.entered
    if stamp.generated is None or stamp.generated.timestamp() > approval.time:  # Rebased since.
        return judge.plan(file)
    baseline = looked_up(space.git, approval)._replace(dirty=noted_edits(space, file.path, stamp))
    return judge.drifts([Drift(file, baseline)])[0]


def _changes_since_mode_was_entered(space: Workspace, file: PlanFile, task: Task) -> dict[str, Any]:
    changed = changed_since(space.git, task.entered)
    before = task.approved_texts
    drift = [path for path in changed if path not in before and not space.plans.includes(path)]
    amendment = ""
    if approvals.is_amended(space.git, task):
        for path, text in task.read_texts(space.root).items():
            amendment += unified(path, before[path].encode(), text.encode())
    return {"drift": drift, "amendment": amendment}


def _stale_answer(gate: Gate, if_stale: IfStale, ask: Ask | None) -> str | None:
    """None if there is nobody to ask."""
    if if_stale != "ask":
        return if_stale
    if ask is None:
        return None
    answer = ask(Question(kind="stale", text=STALE_QUESTION, gate=gate))
    return normalize(answer).replace("re-plan", "replan")


def _interview(gate: Gate, ask: Ask) -> tuple[bool, Gate]:
    """Put the open questions, then ask for the OK. Where none is open, the OK confirms the goal."""
    kind: Literal["open", "approve"] = "open" if gate.plan.open_questions else "approve"
    for text in gate.questions:
        answer = ask(Question(kind=kind, text=text, gate=gate))
        answers = [*gate.answers, Answer(question=text, answer=answer)]
        gate = gate.model_copy(update={"answers": answers})
        if normalize(answer) == "cancel":
            return False, gate
        if normalize(answer) in APPROVALS:
            return True, gate
    if kind == "open":
        answer = ask(Question(kind="approve", text="Approve this plan?", gate=gate))
    return normalize(answer) in (*APPROVALS, "y", "yes", "ok"), gate


def _approve(space: Workspace, seen: PlanFile, seen_head: str | None) -> None:
    """Bind the approval to the text and the commit that the person saw."""
    with space.lock():
        refuse_if_busy(space, seen.path)
        hint = "Run `planfile act` again."
        if load(space, seen.path).full_text() != seen.full_text():
            raise Refusal("changed", "the plan changed while waiting for approval", hint)
        if space.git.head != seen_head:
            raise Refusal("changed", "HEAD changed while waiting for approval", hint)
        task = space.task_for(seen.path) or enter_plan_mode(space, seen)
        space.save_task(approved(space, task, seen))


def _finish(space: Workspace, gate: Gate, outcome: Outcome, answer: str | None, by: str) -> Gate:
    details = log_details(gate.staleness)
    details.update(answer=answer, answers=gate.answers, amended=bool(gate.amendment))
    space.log("gate", gate.plan, outcome=outcome, by=by, **details)
    ending = {"ok": outcome == "approved", "outcome": outcome}
    return gate.model_copy(update=ending | _mode_and_model(space))


def _mode_and_model(space: Workspace) -> dict[str, Any]:
    mode = space.mode
    model = space.config.act_model if mode == "act" else space.config.plan_model
    return {"mode": mode, "model": model}
