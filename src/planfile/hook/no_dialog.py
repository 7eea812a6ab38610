"""A host's own plan mode that has no dialog: the plan is a reply, and the yes is a message.

Not every reply in such a mode is a plan. One counts if it is laid out as one and names files to
change. A yes counts only straight after planfile has said what it would cover.
"""

from __future__ import annotations

import re

from planfile.hook import drafts, plan_mode
from planfile.hosts import SILENCE, Approval, Reply
from planfile.task.words import STALE_QUESTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from planfile.guard.messages import Message
    from planfile.hook.drafts import Draft
    from planfile.hook.notices import Showing
    from planfile.hook.run import HookRun
    from planfile.task.task import Task

_HEADING = r"(?m)^ {0,3}#{1,6} "
_LAYOUT = r"(?m)^ {0,3}(?:#{1,6} |[-*+] |\d{1,3}[.)] |\||\*\*)"  # A heading, a list or a table.

_STILL_STANDS = "That reply does not look like a plan, so these files are from the previous one."
_REPLACES = "It replaces the previous plan. If it should not, ask for that plan again."
_UNDONE = "planfile: not approved yet, since the last plan was undone."
_NOT_COMPARED = "Work that is done now is not compared with it."
_ONLY_PROCEED = f"planfile: not approved yet: {STALE_QUESTION} Only `proceed` approves it as it is."
_ASK_IF_STALE = (
    "planfile: the code has changed since the plan was started, so make no change yet. "
    f"Stop with exactly this question: {STALE_QUESTION}"
)
_ASK_TO_START = (
    "planfile: that may be meant for something else, so the plan is not approved yet. "
    "Make no change. Ask whether to carry out the plan, and stop."
)


def present(run: HookRun) -> Reply | None:
    """The agent has ended a turn in that mode. None if there is no plan to tell of."""
    return plan_mode.safely(lambda: _present(run, run.event.last_words or ""))


def _present(run: HookRun, text: str) -> Reply | None:
    from planfile.hook import host_tasks
    from planfile.task.replies import other_question

    task = run.load_task()
    if task and plan_mode.awaits_plan(run, task):
        return _present_during(run, task, text)
    draft = drafts.load(run)
    if draft is None:
        return None
    if _is_laid_out(text, draft.shown) and host_tasks.names_files(run, text):
        remark = _REPLACES if draft.shown not in (None, text) else ""
        awaits = "approval" if other_question(text) else "yes"
        draft = draft._replace(replied_at=run.event.replied_at)
    elif draft.shown:
        text, remark, awaits = draft.shown, _STILL_STANDS, "approval"
    else:
        return None

    showing = host_tasks.present(run, draft, text)
    if showing.is_blocked:
        draft._replace(shown=text, awaits="showing").save()
        return Reply(notice=showing.notice)
    how = f"To approve it, {run.host.how_to_approve}."
    return Reply(notice=_offer(showing, text, awaits, remark, how))


def _is_laid_out(text: str, earlier_plan: str | None) -> bool:
    """After a plan with headings, a mere list is an answer about that plan."""
    needs_heading = re.search(_HEADING, earlier_plan or "")
    return bool(re.search(_HEADING if needs_heading else _LAYOUT, text))


def _offer(showing: Showing, text: str, awaits: str, *remarks: str) -> str:
    """Wait for the answer to a plan. Returns what the person is to see with it."""
    from planfile.hook import notices

    stale = showing.stale
    if stale and stale.advice != "proceed":
        awaits = "proceed"
    showing.draft._replace(shown=text, awaits=awaits).save()
    question = notices.stale_question(stale) if stale else ""
    return "\n".join(filter(None, [showing.notice, *remarks, question]))


def _present_during(run: HookRun, task: Task, text: str) -> Reply | None:
    """A task is waiting for its plan. With None, its gate takes it from here."""
    from planfile.hook import dialog, notices

    if not dialog.is_for_other_work(run, task, text):
        dialog.copy(run, text)
    elif re.search(_LAYOUT, text):
        session = run.event.session
        run.change_task(task, lambda latest: latest.note(presented=None, other_plan_in=session))
        return Reply(notice=notices.in_the_way(task))
    return None


def after_undo(run: HookRun, message: Message) -> Reply | None:
    """Forget a plan that the person has undone. A yes gets the one that is left shown first."""
    draft = _open_draft(run)
    if draft is None or run.event.replied_at >= draft.replied_at:
        return None
    failure = plan_mode.safely(draft._replace(shown=None, awaits="", replied_at=0).save)
    offer = failure or present(run)
    if offer is None or not message.could_approve:
        return failure
    return Reply(context=_ASK_TO_START, notice=_UNDONE).then(offer)


def answer(run: HookRun, message: Message) -> Reply | None:
    """Take a yes from a person who has left that mode. None if the message is no such yes."""
    draft = _open_draft(run)
    if draft is None or not draft.awaits or run.host.in_plan_mode(run.event):
        return None
    if not message.could_approve:
        return None
    return plan_mode.safely(lambda: _answer(run, draft, message))


def _answer(run: HookRun, draft: Draft, message: Message) -> Reply | None:
    from planfile.hook import host_tasks, notices

    text = draft.shown or ""
    showing = host_tasks.present(run, draft, text)
    if showing.is_blocked:
        draft.drop()
        return Reply(notice=showing.notice)
    if draft.awaits == "showing":
        how = "Say `go` to approve it."
        return Reply(context=_ASK_TO_START, notice=_offer(showing, text, "approval", how))
    asked = showing.draft.asked
    if showing.stale and asked and not draft.was_asked_at(asked.head):
        return Reply(context=_ASK_IF_STALE, notice=_offer(showing, text, "yes"))
    if draft.awaits == "proceed" and not message.says_proceed:
        return Reply(context=_ASK_IF_STALE, notice=_ONLY_PROCEED)
    if draft.awaits == "approval" and message.meaning == "yes":
        notice = notices.not_approved("it may be an answer to something else")
        return Reply(context=_ASK_TO_START, notice=notice)
    return plan_mode.approve(run, Approval(text=text))


def not_approved(run: HookRun, message: Message) -> Reply:
    """Take any other message, after which the plan no longer waits for a yes."""
    draft = _open_draft(run)
    if draft is None:
        return SILENCE
    if message.skill or (draft.shown and message.intent in ("cancel", "replan")):
        return plan_mode.safely(draft.drop) or SILENCE
    if not run.host.in_plan_mode(run.event):
        return _left_behind(draft, message)
    if draft.awaits and message.could_approve:
        how = run.host.how_to_approve
        return Reply(notice=f"planfile: not approved yet. To approve the plan, {how}.")
    # The end of the turn offers the plan again. If the turn is cut off, nothing does.
    return plan_mode.safely(draft._replace(awaits="").save) or SILENCE


def _left_behind(draft: Draft, message: Message) -> Reply:
    if draft.awaits:
        why = "that is not a clear yes to the plan"
    elif draft.shown:
        why = "the plan is not approved, since the last turn on it was interrupted"
    elif message.meaning == "approval":
        why = "found no plan to track"
    else:
        return SILENCE
    return Reply(notice=f"planfile: {why}. {_NOT_COMPARED}")


def _open_draft(run: HookRun) -> Draft | None:
    """A task that is waiting for its plan comes first."""
    draft = drafts.load(run)
    return None if draft is None or plan_mode.awaits_plan(run, run.load_task()) else draft
