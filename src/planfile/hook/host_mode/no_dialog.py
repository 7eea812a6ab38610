"""A host's own plan mode that has no dialog: the plan is a reply, and the yes is a message.

Not every reply in such a mode is a plan. One counts if it is laid out as one and names files to
change.
"""

import re
from dataclasses import replace

from planfile.guard.messages import Message
from planfile.hook import approving, to_agent, to_person
from planfile.hook.conversation import Conversation
from planfile.hook.host_mode import dialog, drafts, new_task
from planfile.hook.host_mode.drafts import Draft
from planfile.hook.host_mode.new_task import Showing
from planfile.hosts import SILENCE, Reply
from planfile.task.inputs import Dismiss, Present

_HEADING = r"(?m)^ {0,3}#{1,6} "
_LAYOUT = r"(?m)^ {0,3}(?:#{1,6} |[-*+] |\d{1,3}[.)] |\||\*\*)"  # A heading, a list or a table.


def end_turn(chat: Conversation) -> Reply | None:
    """None if there is no plan to tell of, or if a task's own gate takes it from here."""
    return dialog.safely(lambda: _end_turn(chat, chat.event.last_words or ""))


def _end_turn(chat: Conversation, reply: str) -> Reply | None:
    draft = drafts.load(chat)
    if not chat.host.in_plan_mode(chat.event):
        offer = draft.task.offer if draft else None
        if draft is None or offer is None:
            return None
        draft.after(Present(approving.after_words(offer, offer, reply)))[0].save()
        return SILENCE
    return _present(chat, draft, reply)


def _present(chat: Conversation, draft: Draft | None, reply: str) -> Reply | None:
    task = dialog.waiting_task(chat, reply)
    if task:
        dialog.copy_to_task(chat, drafts.load_or_begin(chat), task, reply)[0].save()
    if task or draft is None:
        return None
    is_plan = _is_laid_out(reply, draft.shown) and new_task.names_files(chat, reply)
    if is_plan:
        text, remark = reply, to_person.REPLACES if draft.shown not in (None, reply) else ""
        draft = replace(draft, replied_at=chat.event.replied_at)
    elif draft.shown:
        text, remark = draft.shown, to_person.STILL_STANDS
    else:
        return None
    is_new = is_plan and chat.event.kind == "stop"
    may_send_back = is_new and not chat.event.again
    showing = new_task.show(chat, draft, text, is_in_sight=is_new, may_send_back=may_send_back)
    if showing.offer is None:
        showing.draft.save()
        return Reply(refusal=showing.refusal, notice=showing.notice)
    offer = approving.after_words(showing.offer, None, reply)
    offer = replace(offer, takes_yes=offer.takes_yes and is_plan)
    showing.draft.after(Present(offer))[0].save()
    return Reply(notice=_notice(showing, remark, f"To approve it, {chat.host.how_to_approve}."))


def _is_laid_out(text: str, earlier_plan: str | None) -> bool:
    """After a plan with headings, a mere list is an answer about that plan."""
    needs_heading = re.search(_HEADING, earlier_plan or "")
    return bool(re.search(_HEADING if needs_heading else _LAYOUT, text))


def _notice(showing: Showing, *remarks: str) -> str:
    question = to_person.stale_question(showing.stale) if showing.stale else ""
    return "\n".join(filter(None, [showing.notice, *remarks, question]))


def hear(chat: Conversation, message: Message) -> Reply | None:
    """Answer a yes to the plan. None for any other message."""
    draft = _open_draft(chat)
    if draft is None:
        return None
    if chat.event.replied_at < draft.replied_at:
        return dialog.safely(lambda: _after_undo(chat, draft, message))
    if draft.shown is None or not message.could_approve:
        return None
    if chat.host.in_plan_mode(chat.event):
        return Reply(notice=to_person.must_switch(chat.host.how_to_approve))
    return dialog.safely(lambda: _approve(chat, draft, draft.shown or "", message))


def _after_undo(chat: Conversation, draft: Draft, message: Message) -> Reply | None:
    """Forget a plan that the person has undone. A yes gets the one that is left shown first."""
    draft = replace(draft, task=drafts.blank_task(draft.task.entered), replied_at=0)
    draft.save()
    shown = _present(chat, draft, chat.event.last_words or "")
    if shown is None or not message.could_approve:
        return None
    return Reply(context=to_agent.ASK_TO_START, notice=to_person.UNDONE).then(shown)


def _approve(chat: Conversation, draft: Draft, text: str, message: Message) -> Reply:
    refusal = new_task.hear(chat, draft, approving.word_of(message), message.text)
    if refusal is None:
        return new_task.start(chat, draft, text)
    if refusal.why == "ambiguous":
        return Reply(context=to_agent.ASK_TO_START, notice=to_person.AMBIGUOUS)
    showing = new_task.show(chat, draft, text, is_in_sight=False, may_send_back=False)
    if showing.stale:
        return Reply(context=to_agent.ASK_IF_STALE, notice=_notice(showing))
    notice = _notice(showing, to_person.how_to_answer())
    return Reply(context=to_agent.ASK_TO_START, notice=f"{to_person.UNSEEN}\n{notice}")


def dismiss(chat: Conversation, message: Message) -> Reply:
    """Take any other message, after which the plan no longer waits for a yes."""
    draft = _open_draft(chat)
    if draft is None:
        return SILENCE
    if message.skill or (draft.shown and message.intent in ("cancel", "replan")):
        return dialog.safely(draft.drop) or SILENCE
    if chat.host.in_plan_mode(chat.event):  # The end of the turn offers the plan again.
        return dialog.safely(draft.after(Dismiss())[0].save) or SILENCE
    if draft.shown:
        return Reply(notice=to_person.NO_CLEAR_YES)
    return Reply(notice=to_person.NO_PLAN_FOUND if message.meaning == "approval" else "")


def _open_draft(chat: Conversation) -> Draft | None:
    """A task that is waiting for its plan comes first, unless another plan has been shown."""
    draft = drafts.load(chat)
    if draft is None or (draft.shown and dialog.waiting_task(chat, draft.shown) is None):
        return draft
    return None if chat.task and chat.task.mode == "plan" else draft
