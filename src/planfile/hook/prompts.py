"""What a person's message does to the task of their conversation."""

from planfile.base.errors import PlanfileError
from planfile.commands.done import cancel
from planfile.commands.plan import plan
from planfile.commands.rebase import rebase
from planfile.guard.messages import Message, read_message
from planfile.hook import approving, resuming, to_agent, to_person, user_state
from planfile.hook.conversation import Conversation
from planfile.hook.host_mode import dialog, no_dialog
from planfile.hook.skills import run_skill
from planfile.hosts import SILENCE, Reply
from planfile.task.index import is_due_for_renewal
from planfile.task.inputs import Dismiss
from planfile.task.log import Answer
from planfile.task.task import Task
from planfile.workspace.loading import load, load_approved
from planfile.workspace.workspace import Workspace


def on_prompt(chat: Conversation) -> Reply:
    if not chat.event.by_person:
        return SILENCE
    if not user_state.read(chat.run, "yes"):  # It is asked something, so it began with no approval.
        user_state.take(chat.run, "yes")
    return dialog.carry_over(chat).then(_on_message(chat))


def _on_message(chat: Conversation) -> Reply:
    approved = dialog.answer(chat)
    if approved is not None:
        return approved
    was_dismissed = dialog.close_dialog(chat)
    message = read_message(chat.event.prompt, chat.host)
    if message.skill and not chat.host.is_guarded:
        return Reply(refusal=to_person.cannot_guard(chat.host.title))
    try:
        return _hear(chat, message, was_dismissed)
    except (PlanfileError, OSError) as error:
        if message.intent == "cancel":
            return _cancel_anyway(chat, error)
        failure = to_agent.failure(error, chat.run.root)
        if message.skill:  # If its prompt went on, the agent would start work with no guard.
            return Reply(refusal=failure)
        return Reply(context=failure, notice=failure)


def _hear(chat: Conversation, message: Message, was_dismissed: bool) -> Reply:
    reply = SILENCE
    if not chat.host.has_dialog:
        answered = no_dialog.hear(chat, message)
        if answered is not None:
            return answered
        reply = no_dialog.dismiss(chat, message)
    if message.skill:
        return reply.then(run_skill(chat, message))

    task = chat.task
    if not (was_dismissed or chat.host.in_plan_mode(chat.event) or _is_for_gate(chat, message)):
        taken_up = resuming.on_message(chat, message.text)
        if taken_up:
            return reply.then(taken_up)
    owner = task.owner if task and task.is_owned_by(chat.session) else None
    if task and owner and is_due_for_renewal(owner.process, owner.since):
        chat.claim(task.plan)
    reply = reply.then(_to_task(chat, task, message) if task else _to_others(chat, message))
    is_on = chat.host.in_plan_mode(chat.event)
    if was_dismissed and not reply.notice and message.meaning != "other":
        reply = reply.then(Reply(notice=to_person.only_the_dialog(has_left=is_on is False)))
    return reply.then(dialog.begin(chat, is_on=is_on))


def _is_for_gate(chat: Conversation, message: Message) -> bool:
    task = chat.task
    if task is None or chat.is_left_behind(task):
        return False
    return bool(task.offer and message.could_approve) or (
        task.policy.read_only and message.approves
    )


def _to_others(chat: Conversation, message: Message) -> Reply:
    """A word that could be meant for another window's task is answered, and changes nothing."""
    for task in chat.others:
        is_approval = task.mode == "plan" and message.meaning != "other"
        if is_approval or message.intent in ("cancel", "replan"):
            text = to_person.not_yours(task, chat.host.sigil)
            is_plain = message.meaning in ("approval", "other")
            return Reply(context=f"{text} {to_agent.NOT_YOURS}", notice=text if is_plain else "")
    return SILENCE


def _to_task(chat: Conversation, task: Task, message: Message) -> Reply:
    space, path = chat.space, chat.space.absolute(task.plan)
    if message.intent == "cancel":
        closing = cancel(path, by=chat.by, cwd=space)
        return Reply(context=to_agent.cancelled(closing), notice=to_person.cancelled(closing))
    if chat.is_left_behind(task) and message.intent not in ("replan", "rebase"):
        return SILENCE
    if task.policy.closes_itself and not (task.offer and message.could_approve):
        return _to_watched_task(chat, task, message)
    if message.intent == "replan":
        entered = plan(path, by=chat.by, cwd=space)
        return Reply(context=to_agent.planning(entered, load(space, task.plan), chat.run))
    if message.intent == "rebase":
        result = rebase(path, by=chat.by, cwd=space)
        return Reply(context=to_agent.rebased(result, space.mode_of(task.plan)))

    is_waiting = task.mode == "plan" or task.offer is not None
    if message.approves or (is_waiting and message.could_approve):
        return _approve(chat, task, message)
    if task.questions and not message.text.startswith("<"):
        answers = [Answer(question=question, answer=message.text) for question in task.questions]
        space.log("answer", load_approved(space, task).plan, by=chat.by, answers=answers)
    if task.offer or not message.text.startswith("<"):
        chat.note(task, Dismiss(by=chat.session))
    if is_waiting and message.meaning == "near":
        return Reply(context=to_agent.near_miss(task.mode), notice=to_person.NEAR_MISS)
    return SILENCE


def _approve(chat: Conversation, task: Task, message: Message) -> Reply:
    """As a new conversation's prompt, `go` approves a plan that it was not shown itself."""
    tasks = chat.space.tasks
    earlier = [call for call in tasks.calls(task) if call.session == chat.session != ""]
    is_new = all(call.kind == "start" for call in earlier) and not tasks.holding(chat.session)[1:]
    word = approving.word_of(message)
    if task.offer and task.offer.to != chat.session and not is_new:
        word = "approval"  # It may be meant for something else, so this plan is shown first.
    is_headless = message.approves and is_new and task.last_offer is None
    asks: approving.Asks = "nothing" if message.approves else "open"
    said = message.text
    return approving.approve(chat, task.plan, word, asks=asks, said=said, in_one_step=is_headless)


def _to_watched_task(chat: Conversation, task: Task, message: Message) -> Reply:
    """The person has learnt no words for such a task. To them, `rebase` is a matter of git."""
    if message.intent == "replan":
        closing = cancel(chat.space.absolute(task.plan), by=chat.by, cwd=chat.space)
        return Reply(context=to_agent.PLAN_AGAIN, notice=to_person.cancelled(closing))
    chat.note(task, Dismiss(by=chat.session))
    return SILENCE


def _cancel_anyway(chat: Conversation, error: PlanfileError | OSError) -> Reply:
    """`cancel` must work whatever else is broken, such as the task's record."""
    root = chat.run.root
    if not (isinstance(error, PlanfileError) and error.code == "locked"):
        try:
            space = Workspace(root, caller=chat.session)
            closing = cancel(by=chat.by, cwd=space)
            if closing.warning and not closing.path and space.task:
                text = to_person.still_holds(closing.warning, space.task)
                return Reply(context=text, notice=text)
            return Reply(context=to_agent.cancelled(closing), notice=to_person.cancelled(closing))
        except (PlanfileError, OSError) as second:
            error = second
    failure = to_agent.failure(error, root, stops_cancel=True)
    return Reply(context=failure, notice=failure)
