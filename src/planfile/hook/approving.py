"""A task's own plan, as it is shown in a conversation and approved there."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from planfile.base.errors import PlanfileError
from planfile.base.files import require_readable
from planfile.commands.gate import (
    approval_input,
    finish,
    inspect,
    offer_of,
    pass_gate,
    questions,
    require_open,
)
from planfile.formats.model import is_checkable
from planfile.formats.native import draft as native
from planfile.formats.protocol import PlanFile
from planfile.formats.rules import Rule
from planfile.guard.messages import Message
from planfile.hook import to_agent, to_person
from planfile.hook.conversation import Conversation
from planfile.hook.revisions import revision
from planfile.hosts import SILENCE, Reply
from planfile.judge.check.diagnostics import Diagnostic, PlanCheck, mistakes_among, unreadable
from planfile.task.inputs import Dismiss, Input, NotApproved, Present, SendBack, Show, Word
from planfile.task.replies import invites_yes, other_question
from planfile.task.task import Offer, Task, digest
from planfile.workspace.approvals import is_amended
from planfile.workspace.loading import load, load_approved, parse_plan
from planfile.workspace.saving import keep_revision, load_for_gate, load_repaired
from planfile.workspace.stamps import Stamp, overwritten_stamp
from planfile.workspace.trees import Tree
from planfile.workspace.workspace import Workspace

# What the agent is to ask before it acts: nothing, the plan's open questions, or at least one.
Asks = Literal["nothing", "open", "any"]


def end_turn(chat: Conversation, task: Task, last_words: str | None) -> Reply:
    """Send an invalid plan back, once. Show a valid one, unless the person has just seen it."""
    space = chat.space
    try:
        file = load_to_show(space, task)
    except PlanfileError as error:
        return _send_back(chat, task, unreadable(task.plan, error), last_words or "")
    gate = inspect(space, file)
    if gate.outcome == "invalid":
        checked = PlanCheck(path=task.plan, ok=False, diagnostics=gate.diagnostics)
        return _send_back(chat, task, checked, last_words or "")
    fault = send_back_for(file, gate.diagnostics)
    if fault and not chat.event.again and chat.note(task, fault):
        return for_mistakes(gate.diagnostics)
    offer = offer_of(space, file.full_text(), gate.staleness, asked=False)
    offer = after_words(offer, task.last_offer, last_words)
    match chat.note(task, Present(offer, by=chat.session)):
        case [Show(earlier)]:
            shown = to_person.gate(gate, changes_in(space, task, file, earlier))
            return Reply(notice=f"{shown}\n{_how_to_answer(chat)}")
    return SILENCE


def send_back_for(file: PlanFile, diagnostics: list[Diagnostic]) -> SendBack | None:
    """A plan without criteria was not written to be checked, so its mistakes are only shown."""
    return SendBack("mistakes") if is_checkable(file.plan) and mistakes_among(diagnostics) else None


def for_mistakes(diagnostics: list[Diagnostic]) -> Reply:
    refusal = to_agent.mistakes(mistakes_among(diagnostics))
    return Reply(refusal=refusal, notice=to_person.HAS_MISTAKES)


def load_to_show(space: Workspace, task: Task) -> PlanFile:
    """The plan, with an overwritten stamp put back if it can be written."""
    file = load(space, task.plan)
    if overwritten_stamp(space, file):
        with suppress(PlanfileError), space.lock():
            return load_repaired(space, task.plan)
    return file


def after_words(offer: Offer, earlier: Offer | None, last_words: str | None) -> Offer:
    """An offer, given what the agent has just said. After an explanation, `ok` is no approval."""
    if last_words is None:
        return replace(offer, takes_yes=False)
    question = other_question(last_words)
    is_invited = not offer.repeats(earlier) or invites_yes(last_words)
    return replace(offer, question=question, takes_yes=is_invited and not question)


def _send_back(chat: Conversation, task: Task, checked: PlanCheck, last_words: str) -> Reply:
    chat.note(task, Dismiss(by=chat.session))
    unwritten = any(found.code == Rule.PLACEHOLDER.code for found in checked.diagnostics)
    asks_user = ends_with_question(last_words) or (unwritten and "?" in last_words)
    return SILENCE if chat.event.again or asks_user else Reply(refusal=to_agent.send_back(checked))


def ends_with_question(last_words: str) -> bool:
    return last_words.rstrip(" \n*_").endswith("?")


def changes_in(space: Workspace, task: Task, file: PlanFile, earlier: Offer | None) -> list[str]:
    """The difference from the approved plan comes before that from the one last shown."""
    if task.approval and not task.is_approved and is_amended(space.git, task):
        return revision(load_approved(space, task), file)
    if earlier is None or digest(earlier.text) == digest(file.full_text()):
        return []
    alone = Tree(space.git.files, lambda _: None)  # The text that was shown has all its parts.
    return revision(parse_plan(space, file.path, earlier.text, alone), file)


def _how_to_answer(chat: Conversation) -> str:
    must_switch = not chat.host.has_dialog and chat.host.in_plan_mode(chat.event)
    return to_person.how_to_answer(chat.host.how_to_approve if must_switch else "")


def word_of(message: Message) -> Word:
    if message.says_proceed:
        return "proceed"
    if message.approves:
        return "go"
    return "yes" if message.meaning == "yes" else "approval"


def approve(
    chat: Conversation,
    plan: str,
    word: Word,
    *,
    asks: Asks,
    said: str = "",
    in_one_step: bool = False,
) -> Reply:
    """Take a yes to a task's plan.

    `in_one_step`, it is presented and approved at once. Words cannot do that to an amendment.
    """
    space = chat.space
    with space.lock():
        task = space.task_for(plan)
        if task is None:
            return SILENCE
        file = load_for_gate(space, plan)
        require_open(task, file)
        gate = inspect(space, file)
        if gate.outcome == "invalid":
            gate = finish(space, gate, "invalid", None, chat.by)
        if gate.ok or gate.outcome == "invalid":
            return Reply(context=to_agent.gate(gate, []), notice=to_person.outcome(gate))

        is_explicit = asks == "nothing" or (asks == "open" and not gate.plan.open_questions)
        to_ask = questions(gate.plan, explicit=is_explicit)
        now = offer_of(space, file.full_text(), gate.staleness, asked=False)
        in_one_step &= word == "choice" or not gate.amendment
        events: list[Input] = [Present(now, by=chat.session)] if in_one_step else []
        events.append(
            replace(approval_input(space, task, file, word, now), said=said, questions=to_ask)
        )
        effects = pass_gate(space, task, file, *events)

    refusal = next((effect for effect in effects if isinstance(effect, NotApproved)), None)
    if refusal is None:
        chat.claim(plan)
        gate = finish(space, gate, "approved", "proceed" if gate.question else "yes", chat.by)
        context = to_agent.GO_ON if task.policy.closes_itself else to_agent.gate(gate, to_ask)
        return Reply(context=context, notice=to_person.outcome(gate))
    if refusal.why == "ambiguous":
        return Reply(context=to_agent.ambiguous(task.mode), notice=to_person.AMBIGUOUS)
    shown = to_person.gate(gate, changes_in(space, task, file, task.last_offer))
    if gate.question and gate.staleness:
        finish(space, gate, "stale", None, chat.by)
        question = to_person.stale_question(gate.staleness)
        return Reply(context=to_agent.gate(gate, []), notice=f"{shown}\n{question}")
    notice = f"{to_person.UNSEEN}\n{shown}\n{_how_to_answer(chat)}"
    return Reply(context=to_agent.unseen(gate), notice=notice)


def copy(space: Workspace, task: Task, text: str, *, is_new: bool) -> bool:
    """Take a host's plan for the task's, if it has the format. Returns whether they now agree.

    Unless the text `is_new`, the task's file may be the newer of the two.
    """
    if not native.is_native_body(text, space.added_sections):
        return False
    stamp = Stamp.from_record(task.stamp).header_keys()
    copied = native.with_header(text, task.slug, stamp, front_matter=False)
    require_readable(copied, "the plan")
    with space.lock():
        today = load(space, task.plan) if space.exists(task.plan) else None
        if today and not (is_new and today.has_rules):
            return digest(today.text) == digest(copied)
        if today and today.text not in (task.blank, copied):
            keep_revision(space, today)
        space.write_plan(task.plan, copied, private=True)
    return True
