"""`act`: the gate into act mode. It takes a valid plan, an answer if it is stale, and an OK."""

from collections.abc import Callable
from typing import Literal, get_args

from planfile.base.errors import Refusal, require_choice
from planfile.base.model import Model
from planfile.base.paths import PathLike
from planfile.commands.gate import (
    Gate,
    approval_input,
    finish,
    inspect,
    offer_of,
    pass_gate,
    require_open,
)
from planfile.commands.moving import where_it_runs
from planfile.commands.plan import plan as replan
from planfile.commands.rebase import rebase
from planfile.commands.switching import beginning, refuse_if_busy, turn_away
from planfile.task.inputs import Input, Present
from planfile.task.lifecycle import steps
from planfile.task.log import Answer
from planfile.task.replies import may_answer, read_reply
from planfile.task.task import Offer
from planfile.task.words import APPROVALS, STALE_QUESTION, normalize
from planfile.workspace.saving import load_for_gate
from planfile.workspace.workspace import Workspace, open_workspace

IfStale = Literal["ask", "proceed", "replan", "fail"]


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
    space, plan = where_it_runs(open_workspace(cwd), plan)
    with space.lock():
        path = space.plan_path(plan)
        refuse_if_busy(space, path)
        file = load_for_gate(space, path)
    require_open(space.task_for(path), file)
    gate = inspect(space, file, yes, with_diff=ask is not None)
    if gate.ok:  # It was approved before, and nothing has happened since.
        return gate
    if gate.outcome == "invalid":
        return finish(space, gate, "invalid", None, by)
    shown = offer_of(space, file.full_text(), gate.staleness, asked=True)

    said = None
    if gate.question:
        said = _stale_answer(gate, if_stale, ask)
        if said in (None, "fail"):
            return finish(space, gate, "stale", said, by)
        gate = gate.model_copy(update={"question": None})
        if said == "rebase" and rebase(space.absolute(path), by=by, cwd=space).ok:
            return act(space.absolute(path), yes=yes, ask=ask, by=by, cwd=space)
        if said == "replan":
            replan(space.absolute(path), by=by, cwd=space)
            return finish(space, gate, "replanned", said, by)
        if said != "proceed":
            return finish(space, gate, "declined", said, by)

    if not yes:
        if ask is None:
            return finish(space, gate, "unconfirmed", said, by)
        says_yes, gate = _interview(gate, ask)
        if not says_yes:
            return finish(space, gate, "declined", "no", by)
    _approve(space, gate, shown)
    return finish(space, gate, "approved", said or "yes", by)


def _stale_answer(gate: Gate, if_stale: IfStale, ask: Ask | None) -> str | None:
    """None if there is nobody to ask."""
    if if_stale != "ask":
        return if_stale
    if ask is None:
        return None
    said = ask(Question(kind="stale", text=STALE_QUESTION, gate=gate))
    return normalize(said).replace("re-plan", "replan")


def _interview(gate: Gate, ask: Ask) -> tuple[bool, Gate]:
    """Put the open questions, then ask for the OK. Where none is open, the OK confirms the goal."""
    kind: Literal["open", "approve"] = "open" if gate.plan.open_questions else "approve"
    for text in gate.questions:
        said = ask(Question(kind=kind, text=text, gate=gate))
        answers = [*gate.answers, Answer(question=text, answer=said)]
        gate = gate.model_copy(update={"answers": answers})
        if normalize(said) == "cancel":
            return False, gate
        if normalize(said) in APPROVALS and kind == "open" and not may_answer(said, text):
            return True, gate
    if kind == "open":
        said = ask(Question(kind="approve", text="Approve this plan?", gate=gate))
    return read_reply(said) in ("approval", "yes"), gate


def _approve(space: Workspace, gate: Gate, shown: Offer) -> None:
    """Nothing is stored until the person has answered, so the offer and its answer are one step."""
    with space.lock():
        refuse_if_busy(space, gate.path)
        file = load_for_gate(space, gate.path)
        now = offer_of(space, file.full_text(), gate.staleness, asked=True)
        if not shown.covers(now):
            what = "the plan" if shown.tree.head == now.tree.head else "HEAD"
            message = f"{what} changed while waiting for approval"
            raise Refusal("changed", message, "Run `planfile act` again.")
        task = space.task_for(gate.path)
        events: list[Input] = [Present(shown, by=space.caller)]
        if task is None:
            task, begin = beginning(space, file)
            events.insert(0, begin)
        events.append(approval_input(space, steps(task, *events)[0], file, "choice", now))
        if not task.is_active:
            turn_away(space)
        pass_gate(space, task, file, *events)
