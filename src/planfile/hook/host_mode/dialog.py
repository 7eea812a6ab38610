"""A host's own plan mode, from the first prompt to the answer in its dialog.

The plan leads to a new task (`new_task.py`), unless a task is waiting for its plan already
(`approving.py`). Whatever fails here, the host goes on as it would without planfile.
"""

from collections.abc import Callable
from dataclasses import replace

from planfile.base.errors import PlanfileError, Refusal
from planfile.commands.gate import inspect, offer_of
from planfile.formats.header import Header
from planfile.hook import approving, quick, to_agent, to_person, user_state
from planfile.hook.conversation import Conversation
from planfile.hook.host_mode import drafts, new_task
from planfile.hook.host_mode.drafts import Dialog, Draft
from planfile.hook.host_mode.new_task import Showing
from planfile.hook.host_mode.plan_note import without_note, write_note
from planfile.hosts import SILENCE, Approval, Reply
from planfile.task.inputs import Dismiss, Present, SendBack
from planfile.task.task import Offer, Task, digest


def safely(action: Callable[[], Reply | None]) -> Reply | None:
    """If the action fails, the person is told and the host goes on."""
    try:
        return action()
    except (PlanfileError, OSError) as error:
        return Reply(notice=to_person.not_tracked(error))


def waiting_task(chat: Conversation, text: str) -> Task | None:
    """The task that a plan is for. One that an earlier conversation left must be its title."""
    task = chat.task
    if task is None or task.mode != "plan":
        return None
    is_other_work = chat.has_inherited(task) and Header(text).slug != task.slug
    return None if is_other_work else task


def _is_turned_off(chat: Conversation) -> bool:
    return chat.space.config.host_plans == "off"


def begin(chat: Conversation, *, is_on: bool | None) -> Reply:
    """Note what the plan is made against. If the mode is unknown, any prompt may be the start."""
    if is_on:
        return safely(lambda: _begin(chat)) or SILENCE
    draft = drafts.load(chat)
    if draft and is_on is None and not draft.is_fading:
        safely(replace(draft, is_fading=True).save)
        return SILENCE
    if draft:
        safely(draft.drop)
    if is_on is None:
        quick.mark_prompt(chat.run, chat.space.git.head or "")
    return SILENCE


def _begin(chat: Conversation) -> Reply:
    task = waiting_task(chat, "")
    if task:
        return Reply(context=f"planfile: {to_agent.both_modes(chat.host, task.plan)}")
    if _is_turned_off(chat):
        return SILENCE
    drafts.load_or_begin(chat).save()
    return Reply(context=to_agent.any_form(chat.host))


def present(chat: Conversation) -> Reply | None:
    """Have planfile's say before the dialog opens. None if the event presents no plan."""
    return safely(lambda: _present(chat))


def _present(chat: Conversation) -> Reply | None:
    proposal = chat.host.proposal(chat.event)
    if proposal is None:
        return None
    text = without_note(proposal.text)
    task = waiting_task(chat, text)
    if task is None and _is_turned_off(chat):
        return None
    draft = drafts.load_or_begin(chat)
    # A new summary would get a yes for the plan that was turned down.
    if text == draft.shown and draft.summary not in ("", proposal.summary):
        replace(draft, summary="").save()
        return Reply(refusal=to_agent.ONLY_THE_SUMMARY)
    if task:
        showing = _show_task(chat, draft, task, text)
    else:
        showing = new_task.show(chat, draft, text, is_in_sight=not proposal.summary)
    draft = replace(showing.draft, summary=proposal.summary)
    if showing.refusal:
        draft.save()
        return Reply(refusal=showing.refusal, notice=showing.notice)

    notice = f"{showing.notice}\n{to_person.STALE_IN_DIALOG}" if showing.stale else showing.notice
    file = proposal.note_file
    draft = replace(draft, dialog=Dialog(file, task.plan if task else ""))
    draft.save()  # First, so that the note is never left behind.
    is_in_file = bool(file) and write_note(file, text, notice, showing.appendix)
    offer = showing.offer
    if offer and file and not is_in_file:  # The notice will be seen only after the answer.
        offer = None if showing.appendix else replace(offer, asked=False)
    if task:
        chat.note(task, Present(offer, by=chat.session) if offer else Dismiss(by=chat.session))
    if task or offer is None:
        offer = Offer(text, draft.task.entered)
    draft.after(Present(offer))[0].save()
    if is_in_file:
        return SILENCE
    return Reply(notice="\n".join(filter(None, [showing.appendix, notice])))


def _show_task(chat: Conversation, draft: Draft, task: Task, text: str) -> Showing:
    """The plan is still the task's file, and still has to pass `check`."""
    space = chat.space
    draft, is_copy = copy_to_task(chat, draft, task, text)
    file = approving.load_to_show(space, task)
    gate = inspect(space, file)
    if gate.outcome == "invalid":
        is_first_time = chat.note(task, SendBack(digest(file.text), by=chat.session))
        refusal = to_agent.invalid_in_dialog(chat.host, gate) if is_first_time else ""
        return Showing(draft, to_person.outcome(gate), refusal=refusal)
    fault = approving.send_back_for(file, gate.diagnostics)
    if fault and chat.note(task, fault):
        sent_back = approving.for_mistakes(gate.diagnostics)
        return Showing(draft, sent_back.notice, refusal=sent_back.refusal)
    offer = offer_of(space, file.full_text(), gate.staleness, asked=True)
    appendix = "" if is_copy else to_person.whole_plan(file)
    stale = gate.staleness if offer.asked else None
    notice = to_person.gate(gate, approving.changes_in(space, task, file, task.last_offer))
    return Showing(draft, notice, offer, stale, appendix)


def copy_to_task(chat: Conversation, draft: Draft, task: Task, text: str) -> tuple[Draft, bool]:
    is_copy = approving.copy(chat.space, task, text, is_new=digest(text) != draft.copied)
    return replace(draft, copied=digest(text)) if is_copy else draft, is_copy


def answer(chat: Conversation) -> Reply | None:
    """Act on a yes in the dialog. None if the event is no such yes."""
    return safely(lambda: _approve(chat, chat.host.approval(chat.event)))


def carry_over(chat: Conversation) -> Reply:
    """Act on a yes that had to wait, or that began a cleared conversation with no event."""

    def action() -> Reply | None:
        # Under the lock, so that a call that runs beside this one waits for the outcome.
        with drafts.user_store():
            if not user_state.has(chat.run, "yes"):
                return None
            kept = user_state.read(chat.run, "yes")
            try:
                approval = Approval(kept, True) if kept else chat.host.carried_approval(chat.event)
                return _approve(chat, approval)
            finally:
                if chat.space.store.waits:  # Or else the lock was busy, and the yes is kept.
                    user_state.take(chat.run, "yes")

    return (safely(action) if user_state.has(chat.run, "yes") else None) or SILENCE


def _approve(chat: Conversation, approval: Approval | None) -> Reply | None:
    if approval is None:
        return None
    latest = None if approval.text is None else without_note(approval.text)
    draft = _draft_for(chat, approval, latest)
    opened = draft.dialog if draft else None
    shown = draft.shown if draft and opened else None
    text = latest if shown is None or approval.edited else shown
    if text is None:
        return None
    task = chat.space.task_for(opened.plan) if opened else waiting_task(chat, text)
    if task is None and _is_turned_off(chat):
        return None
    draft = (draft or drafts.load_or_begin(chat)).without_note()
    try:
        with chat.space.lock():
            draft.drop()
            edited = None if text == shown else text
            reply = _approve_task(chat, task, edited) if task else new_task.start(chat, draft, text)
    except PlanfileError as error:
        if error.code != "locked":
            raise
        user_state.take(chat.run, "yes")  # The host goes on, so the person cannot be asked again.
        user_state.add(chat.run, "yes", text)
        return Reply(notice=to_person.delayed(error))
    if latest is None or latest.split() == text.split():
        return reply
    return reply.then(Reply(context=to_agent.FILE_CHANGED, notice=to_person.FILE_CHANGED))


def _approve_task(chat: Conversation, task: Task, edited: str | None) -> Reply:
    """The dialog may have an `edited` text, which planfile has not shown."""
    if task.is_anothers(chat.session):
        return Reply(context=to_agent.TAKEN_OVER, notice=to_person.lost(task))
    if edited is not None and not approving.copy(chat.space, task, edited, is_new=True):
        chat.note(task, Dismiss(by=chat.session))
        edited = None
    return approving.approve(chat, task.plan, "choice", asks="open", in_one_step=edited is not None)


def _draft_for(chat: Conversation, approval: Approval, text: str | None) -> Draft | None:
    """After a clearing, only its text tells which conversation's plan it was."""
    if not approval.cleared:
        return drafts.load(chat)
    candidates = drafts.all_open(chat)
    same = [each for each in candidates if (each.shown or "").split() == (text or "").split()]
    if candidates and not same:
        message = "it is not the text that was shown, and planfile cannot tell who changed it"
        raise Refusal("changed", message)
    return max(same, key=lambda draft: draft.task.entered.time, default=None)


def close_dialog(chat: Conversation) -> bool:
    """Note that the conversation has gone on without a yes. False if no dialog was open."""
    draft = drafts.load(chat)
    if draft is None or draft.dialog is None:
        return False
    safely(draft.dismissed().save)
    return True


def not_heard(chat: Conversation) -> Reply:
    """For a turn that has left plan mode after a dialog, though no hook has told of a yes."""
    if not chat.host.present_plan_tool or chat.host.in_plan_mode(chat.event) is not False:
        return SILENCE
    return Reply(notice=to_person.not_heard(chat.host.name))


def leave(chat: Conversation) -> None:
    """A draft is kept: the conversation may be resumed, or go on in a cleared window."""
    user_state.take(chat.run, "prompt")
    draft = drafts.load(chat)
    if draft and draft.is_fading:
        safely(draft.drop)
    elif draft and draft.dialog:
        safely((draft.without_note() if chat.event.cleared else draft.dismissed()).save)
