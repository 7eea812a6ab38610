"""A host's own plan mode that has no dialog: the plan is a reply, and the yes is a message.

Not every reply in such a mode is a plan. One counts if it is laid out as one and names files to
change, and the person is then told what a yes would cover.
"""

from __future__ import annotations

import re

from planfile.agent import drafts, plan_mode
from planfile.hosts import SILENCE, Approval, Reply
from planfile.task.words import STALE_QUESTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from planfile.agent.drafts import Draft
    from planfile.agent.run import HookRun
    from planfile.guard.messages import Message
    from planfile.task.task import Task

_LAYOUT = r"(?m)^ {0,3}(?:#{1,6} |[-*+] |\d{1,3}[.)] |\||\*\*)"  # A heading, a list or a table.
_ONLY_PROCEED = f"planfile: not approved yet: {STALE_QUESTION} Only `proceed` approves it as it is."
_ASK_AGAIN = (
    "planfile: the code has moved since the plan was begun, so make no change yet. "
    f"Stop with exactly this question: {STALE_QUESTION}"
)
_NOT_COMPARED = "Work that is done now is not compared with it."


def present(run: HookRun) -> Reply | None:
    """The agent has ended a turn in that mode. None if its reply is no new plan."""
    return plan_mode.safely(lambda: _present(run, run.event.last_words or ""))


def _present(run: HookRun, text: str) -> Reply | None:
    from planfile.agent import host_tasks, notices
    from planfile.task.last_words import asks_something_else

    task = run.load_task()
    if task and plan_mode.awaits_plan(run, task):
        return _present_during(run, task, text)
    draft = drafts.load(run)
    if draft is None:
        return None
    if not re.search(_LAYOUT, text) or not host_tasks.names_files(run, text):
        if draft.awaits == "yes":  # That could now be an answer to this reply.
            draft._replace(awaits="approval").save()
        return None

    showing = host_tasks.present(run, draft, text)
    stale = showing.stale
    lines = [showing.notice, f"To approve it, {run.host.how_to_approve}."]
    awaits = "approval" if asks_something_else(text) else "yes"
    if stale:
        lines.append(notices.stale_question(stale))
    if stale and stale.advice != "proceed":
        awaits = "proceed"
    showing.draft._replace(shown=text, awaits=awaits).save()
    return Reply(notice="\n".join(lines))


def _present_during(run: HookRun, task: Task, text: str) -> Reply | None:
    """A task is waiting for its plan. With None, its gate takes it from here."""
    from planfile.agent import dialog, notices

    if not dialog.is_for_other_work(run, task, text):
        dialog.copy(run, text)
    elif re.search(_LAYOUT, text):
        session = run.event.session
        run.change_task(task, lambda latest: latest.note(presented=None, other_plan_in=session))
        return Reply(notice=notices.in_the_way(task))
    return None


def answer(run: HookRun, message: Message) -> Reply | None:
    """Start the task if the person has left that mode and says yes. None if they have not."""
    draft = _open_draft(run)
    if draft is None or not draft.awaits or run.host.in_plan_mode(run.event):
        return None
    if not message.could_approve or (message.meaning, draft.awaits) == ("yes", "approval"):
        return None
    if draft.awaits == "proceed" and not message.says_proceed:
        return Reply(context=_ASK_AGAIN, notice=_ONLY_PROCEED)
    return plan_mode.safely(lambda: plan_mode.approve(run, Approval(text=draft.shown)))


def not_approved(run: HookRun, message: Message) -> Reply:
    """Why a message that follows a plan, or looks like a yes to one, has started no task."""
    draft = _open_draft(run)
    if draft is None:
        return SILENCE
    if run.host.in_plan_mode(run.event):
        if draft.awaits and message.could_approve:
            how = run.host.how_to_approve
            return Reply(notice=f"planfile: not approved yet. To approve the plan, {how}.")
    elif draft.shown:
        return Reply(notice=f"planfile: that is not a plain yes to the plan. {_NOT_COMPARED}")
    elif message.meaning == "approval":
        return Reply(notice=f"planfile: found no plan that lists its files. {_NOT_COMPARED}")
    return SILENCE


def _open_draft(run: HookRun) -> Draft | None:
    """A task that is waiting for its plan comes first."""
    draft = drafts.load(run)
    return None if draft is None or plan_mode.awaits_plan(run, run.load_task()) else draft
