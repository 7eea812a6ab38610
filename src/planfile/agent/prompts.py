"""A person's message. An ordinary one is dealt with here, without git or a parser."""

from __future__ import annotations

from planfile.agent import drafts, plan_mode, windows
from planfile.agent.run import HookRun, mode_of
from planfile.errors import PlanfileError
from planfile.guard.messages import Message, read_message
from planfile.hosts._events import SILENCE, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from planfile.task.task import Task

_LIKE_APPROVAL = ("approval", "yes", "remark")


def on_prompt(run: HookRun) -> Reply:
    if not run.event.by_person:
        return SILENCE
    drafts.take_mark(run)  # A conversation that is asked something did not begin with an approval.
    approved = plan_mode.answer(run)
    if approved is not None:
        return approved
    dismissed = plan_mode.close_dialog(run)

    message = read_message(run.event.prompt, run.host)
    try:
        task = run.load_task()
    except PlanfileError:  # The conversation reports it, and `cancel` sets it aside.
        return _converse(run, message)
    reply = SILENCE
    if task:
        task, reply = windows.arrive(run, task)
    if message.skill:
        return _converse(run, message)

    is_on = run.host.in_plan_mode(run.event)
    if task and windows.is_visitor(run, task):
        reply = reply.then(_to_visitor(run, task, message))
    elif task:
        reply = _during_task(run, task, message)
    if dismissed and not reply.notice and message.meaning in _LIKE_APPROVAL:
        reply = reply.then(plan_mode.not_approved(is_on))
    return reply.then(plan_mode.begin(run, run.load_task(), is_on=is_on))


def _converse(run: HookRun, message: Message) -> Reply:
    from planfile.agent.conversation import Conversation

    return Conversation(run).hear(message)


def _to_visitor(run: HookRun, task: Task, message: Message) -> Reply:
    """A word that could be meant for the other window's task is answered, and changes nothing."""
    if task.talk.resting:
        return SILENCE
    awaits_approval = mode_of(task, run.root) == "plan"
    is_approval = awaits_approval and message.meaning in _LIKE_APPROVAL
    if not is_approval and message.intent not in ("cancel", "replan"):
        return SILENCE
    text = windows.not_yours(run, task)
    context = f"{text} Take the message as one about your own work, and leave that plan alone."
    is_bare_yes = message.meaning in ("yes", "remark")
    return Reply(context=context, notice="" if is_bare_yes else text)


def _during_task(run: HookRun, task: Task, message: Message) -> Reply:
    if task.hosted:
        return _during_hosted_task(run, task, message)
    is_planning = mode_of(task, run.root) == "plan"
    awaits_word = is_planning or task.asked is not None
    if message.intent != "other" or task.questions or (awaits_word and message.meaning != "other"):
        return _converse(run, message)
    if task.talk.yes_is_clear:  # This turn may be cut off, and its last words never be known.
        run.change_task(task, lambda latest: latest.note(yes_is_clear=False))
    return SILENCE


def _during_hosted_task(run: HookRun, task: Task, message: Message) -> Reply:
    """The person has learnt no words for such a task. To them, `rebase` is a matter of git."""
    if message.intent in ("cancel", "replan"):
        return _converse(run, message)
    if task.talk.resting and not windows.is_owner(run, task):
        from planfile.agent.host_tasks import move_on

        move_on(run)
    elif task.talk.resting and message.could_approve:  # Such as `keep going`.
        run.change_task(task, lambda latest: latest.note(resting=False))
    return SILENCE
