"""A person's message. An ordinary one is dealt with here, without loading a parser."""

from __future__ import annotations

from planfile.base.errors import PlanfileError
from planfile.guard.messages import Message, read_message
from planfile.hook import plan_mode, user_state, windows
from planfile.hook.mode import mode_of
from planfile.hook.run import HookRun
from planfile.hosts import SILENCE, Reply
from planfile.task.words import normalize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from planfile.task.task import Task

_GOING_ON = ("continue", "please continue", "keep going", "go on", "carry on", "go", "proceed")
_LIKE_APPROVAL = ("approval", "yes", "near")


def on_prompt(run: HookRun) -> Reply:
    if not run.event.by_person:
        return SILENCE
    # A conversation that is asked something did not begin with an approval.
    user_state.unmark_cleared(run)
    approved = plan_mode.answer(run)
    if approved is not None:
        return approved
    dismissed = plan_mode.close_dialog(run)

    message = read_message(run.event.prompt, run.host)
    if message.skill and not run.host.is_guarded:
        from planfile.hook.notices import cannot_guard

        return Reply(refusal=cannot_guard(run.host.title))
    try:
        task = run.load_task()
    except PlanfileError:  # The conversation reports it, and `cancel` sets it aside.
        return _converse(run, message)
    if not run.host.has_dialog:
        return _without_dialog(run, task, message)
    return _hear(run, task, message, dismissed=dismissed)


def _without_dialog(run: HookRun, task: Task | None, message: Message) -> Reply:
    from planfile.hook import no_dialog

    answered = no_dialog.after_undo(run, message) or no_dialog.answer(run, message)
    if answered is not None:
        return answered
    why_not = no_dialog.not_approved(run, message)
    return why_not.then(_hear(run, task, message, dismissed=False))


def _hear(run: HookRun, task: Task | None, message: Message, *, dismissed: bool) -> Reply:
    """`dismissed` is whether the message follows a dialog that got no yes."""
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


def _converse(run: HookRun, message: Message, *, for_gate: bool = False) -> Reply:
    from planfile.hook.conversation import Conversation

    return Conversation(run).hear(message, for_gate=for_gate)


def _to_visitor(run: HookRun, task: Task, message: Message) -> Reply:
    """A word that could be meant for the other window's task is answered, and changes nothing."""
    if task.talk.resting:
        return SILENCE
    awaits_approval = mode_of(task, run.root) == "plan"
    is_approval = awaits_approval and message.meaning in _LIKE_APPROVAL
    if not is_approval and message.intent not in ("cancel", "replan"):
        return SILENCE
    text = windows.not_yours(run, task)
    context = f"{text} Treat the message as being about your own work, and leave that plan alone."
    is_bare_yes = message.meaning in ("yes", "near")
    return Reply(context=context, notice="" if is_bare_yes else text)


def _during_task(run: HookRun, task: Task, message: Message) -> Reply:
    if task.hosted:
        return _during_hosted_task(run, task, message)
    awaits_word = mode_of(task, run.root) == "plan" or task.asked is not None
    if message.approves or (awaits_word and message.meaning != "other"):
        return _converse(run, message, for_gate=True)
    if message.intent != "other" or task.questions:
        return _converse(run, message)
    if task.talk.awaits_yes is not None:  # This turn may be cut off, with its last words unknown.
        run.change_task(task, lambda latest: latest.note(awaits_yes=None))
    return SILENCE


def _during_hosted_task(run: HookRun, task: Task, message: Message) -> Reply:
    """The person has learnt no words for such a task. To them, `rebase` is a matter of git."""
    if message.intent in ("cancel", "replan"):
        return _converse(run, message)
    is_later_conversation = task.owner is not None and not windows.is_owner(run, task)
    if normalize(message.text) in _GOING_ON and not task.talk.turned_away:
        run.change_task(task, lambda latest: windows.owned(run, latest.note(resting=False)))
    elif is_later_conversation and task.talk.last_line:
        from planfile.hook.account import move_on

        move_on(run, task)
    elif is_later_conversation:  # The work was cut off, and may yet be taken up here.
        run.change_task(task, lambda latest: latest.note(resting=True))
    return SILENCE
