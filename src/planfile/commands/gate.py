"""The gate, where every plan is approved: what a person is to see, and the effect of their yes."""

from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from planfile.base.errors import Refusal
from planfile.base.model import Model
from planfile.commands.switching import refuse_if_closed
from planfile.edits.diff import unified
from planfile.formats.model import NATIVE, Plan
from planfile.formats.protocol import PlanFile
from planfile.judge.changes.baselines import approval_baseline, looked_up
from planfile.judge.changes.drift import Drift
from planfile.judge.changes.work_tree import changed_since
from planfile.judge.check.diagnostics import Diagnostic, check_plan, mistakes_in
from planfile.judge.other_tasks import TaskOverlap, find_overlaps
from planfile.judge.stale.model import Staleness, log_details
from planfile.judge.stale.verdict import Judge
from planfile.task.inputs import Approve, Approved, Effect, Input, Word
from planfile.task.lifecycle import steps
from planfile.task.log import Answer
from planfile.task.task import Approval, Mode, Offer, Stale, Task, digest
from planfile.task.words import STALE_QUESTION
from planfile.workspace import approvals
from planfile.workspace.saving import save, text_to_save
from planfile.workspace.stamps import noted_edits, stamp_of
from planfile.workspace.workspace import Workspace

Outcome = Literal["approved", "invalid", "stale", "unconfirmed", "declined", "replanned"]


class Gate(Model):
    """What the gate saw and how it ended.

    `question` is set while the stale question is unanswered, and `questions` are those to put
    before acting. `drift` lists the files that changed in plan mode or, for an amended plan,
    since its last approval; `amendment` is that plan's difference. `mode` is the task's
    afterwards, and `model` the one configured for acting if that is `act`, else for planning.
    `warning` says that the plan has landed already, or names no file. `overlaps` are the other
    open tasks that change the same files.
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
    overlaps: list[TaskOverlap] = Field(default_factory=list)

    @property
    def can_rebase(self) -> bool:
        """Whether `rebase` is an answer to the stale question."""
        is_clean = self.staleness is not None and self.staleness.advice != "replan"
        return is_clean and self.plan.dialect == NATIVE


def questions(plan: Plan, *, explicit: bool = False) -> list[str]:
    """What to ask before acting: the first two open questions, or else whether the goal is right.

    After an `explicit` go, nothing is asked.
    """
    if explicit:
        return []
    return list(plan.open_questions[:2]) or [f"Is this the goal? {plan.goal or plan.title}"]


def inspect(space: Workspace, file: PlanFile, yes: bool = True, with_diff: bool = False) -> Gate:
    """All that a person should see before answering. It is `ok` if there is nothing to answer."""
    task = space.task_for(file.path)
    facts: dict[str, Any] = {"path": file.path, "slug": file.plan.slug, "plan": file.plan}
    facts |= _mode_and_model(space, file.path)
    judge = Judge(space, diff=with_diff)
    facts["diagnostics"] = []
    if task and task.is_approved:
        verdict = _verdict_since_approval(space, judge, file, task)
        if how_stale(space, verdict) == "no":
            return Gate(**facts, ok=True, outcome="approved", questions=[])
    else:
        if file.has_rules:
            checked = check_plan(space, file)
            facts["diagnostics"] = checked.diagnostics
            if not checked.ok:
                return Gate(**facts, outcome="invalid", questions=[])
        else:
            facts["diagnostics"] = mistakes_in(space, file)
        verdict = judge.plan(file)
        facts["overlaps"] = find_overlaps(space, file.plan, file.path)
        if task:
            facts |= _changes_since_mode_was_entered(space, task)
    return Gate(
        **facts,
        outcome="unconfirmed",
        staleness=verdict,
        warning=_landed_warning(space, verdict) or _files_warning(file),
        question=None if how_stale(space, verdict) == "no" else STALE_QUESTION,
        questions=questions(file.plan, explicit=yes),
    )


def how_stale(space: Workspace, verdict: Staleness | None) -> Stale:
    if verdict is None or not (verdict.fails(space.config.ask_when) or verdict.advice == "replan"):
        return "no"
    return "harmless" if verdict.advice == "proceed" else "serious"


def offer_of(space: Workspace, text: str, verdict: Staleness | None, *, asked: bool) -> Offer:
    """A plan as it stands. If it is stale, the person is `asked` about that with it, or later."""
    stale = how_stale(space, verdict)
    return Offer(text, space.snapshot(), space.caller, stale, asked and stale != "no")


def approval_input(space: Workspace, task: Task, file: PlanFile, word: Word, now: Offer) -> Approve:
    """The input for a yes to this plan. Only the task's lifecycle says whether that counts."""
    earlier = task.approval
    if task.policy.follows_file:
        text = text_to_save(space, file, mode="act")
        texts = approvals.read_texts(space.root, file.path, file.other_parts(), text)
        is_amended = approvals.is_amended(space.git, task)
    else:
        texts = {file.path: file.text}
        is_amended = earlier is not None and digest(earlier.texts[task.plan]) != digest(file.text)
    approval = Approval(
        texts=texts,
        planned=sorted({change.path for change in file.plan.changes}),
        baseline=approval_baseline(space, file.plan, task.baseline, now.tree),
        binds=file.approval_binds,
        amended=is_amended or (earlier is not None and earlier.amended),
    )
    return Approve(word, now, approval, by=space.caller)


def pass_gate(space: Workspace, task: Task, file: PlanFile, *events: Input) -> list[Effect]:
    """Step a task, under the lock. If its plan is approved, the plan's header says so first."""
    after, effects = steps(task, *events)
    if Approved() in effects and after.policy.follows_file:
        save(space, file, mode="act")
    return space.tasks.change(task, *events)


def require_open(task: Task | None, file: PlanFile) -> None:
    """Ticking the last box closes another tool's plan, but does not end its task."""
    if not (task and task.is_under_way and file.approval_binds == "files"):
        refuse_if_closed(file.plan)


def require_approval(space: Workspace, file: PlanFile, alternative: str = "") -> None:
    """Refuse any text but the approved one. `alternative` ends the hint, with another way on."""
    refuse_if_closed(file.plan)
    task = space.task_for(file.path)
    approved = task.approval.texts[file.path] if task and task.approval else ""
    if task and task.is_approved and digest(approved) == digest(file.text):
        return
    why = "was edited after it was approved" if task and task.is_under_way else "is not approved"
    hint = f"A person approves it with `planfile act {file.path}`, or by telling the agent `go`."
    raise Refusal("not-approved", f"{file.path} {why}", hint + alternative)


def finish(space: Workspace, gate: Gate, outcome: Outcome, said: str | None, by: str) -> Gate:
    """Log how the gate ended."""
    details = log_details(gate.staleness)
    details.update(answer=said, answers=gate.answers, amended=bool(gate.amendment))
    space.log("gate", gate.plan, outcome=outcome, by=by, **details)
    ending: dict[str, Any] = {"ok": outcome == "approved", "outcome": outcome}
    if outcome == "approved":
        ending["question"] = None
    return gate.model_copy(update=ending | _mode_and_model(space, gate.path))


def _landed_warning(space: Workspace, verdict: Staleness) -> str | None:
    """A task that goes on is not doing its work again."""
    task = space.tasks.find(verdict.path)
    if verdict.work != "landed" or (task and task.approval):
        return None
    state = "has landed" if verdict.landing and verdict.landing.exact else "looks landed"
    return f"this plan {state} already, so acting on it would do the work again"


def _files_warning(file: PlanFile) -> str | None:
    if file.knows_its_changes():
        return None
    return "this plan names no file to change, so the work cannot be compared with it"


def _verdict_since_approval(
    space: Workspace, judge: Judge, file: PlanFile, task: Task
) -> Staleness:
    """What was accepted for this very text is not asked about again."""
    stamp, approval = stamp_of(space, file), task.entered
    if stamp.generated is None or stamp.generated.timestamp() > approval.time:  # Rebased since.
        return judge.plan(file)
    baseline = replace(looked_up(space.git, approval), dirty=noted_edits(space, file.path, stamp))
    return judge.drifts([Drift(file, baseline)])[0]


def _changes_since_mode_was_entered(space: Workspace, task: Task) -> dict[str, Any]:
    changed = changed_since(space.git, task.entered).keys() - {task.plan, *task.parts}
    drift = sorted(path for path in changed if not space.plans.includes(path))
    amendment = ""
    if task.approval and approvals.is_amended(space.git, task):
        for path, text in approvals.read_texts(space.root, task.plan, task.parts).items():
            amendment += unified(path, task.approval.texts.get(path, "").encode(), text.encode())
    return {"drift": drift, "amendment": amendment}


def _mode_and_model(space: Workspace, path: str) -> dict[str, Any]:
    mode = space.mode_of(path)
    model = space.config.act_model if mode == "act" else space.config.plan_model
    return {"mode": mode, "model": model}
