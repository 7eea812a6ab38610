"""A host's own plan mode, from the first prompt to the answer in its dialog.

The plan leads to a new task (`host_tasks.py`), unless a task is waiting for its plan already
(`dialog.py`). Whatever fails here, the host goes on as it would without planfile.
"""

from __future__ import annotations

from planfile.base import config
from planfile.base.errors import PlanfileError, Refusal
from planfile.base.text import one_line
from planfile.hook import drafts, user_state
from planfile.hook.mode import mode_of
from planfile.hook.planning_hints import LIST_THE_FILES, both_modes
from planfile.hook.run import HookRun
from planfile.hook.windows import is_visitor
from planfile.hosts import SILENCE, Approval, Proposal, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from planfile.hook.drafts import Draft
    from planfile.task.task import Task

_ONLY_THE_SUMMARY = (
    "planfile: the summary has changed, but the plan's file has not, and the file is what the user "
    "approves. If the plan has changed, update the file. Then present it again."
)


def safely(step: Callable[[], Reply | None]) -> Reply | None:
    """Take a step. If it fails, the person is told and the host goes on."""
    try:
        return step()
    except PlanfileError as error:
        cause = f"{error.message}. {error.hint}".rstrip()
    except OSError as error:
        cause = f"{error}."
    return Reply(notice=one_line(f"planfile: this plan is not tracked: {cause}"))


def awaits_plan(run: HookRun, task: Task | None) -> bool:
    return task is not None and not is_visitor(run, task) and mode_of(task, run.root) == "plan"


def _is_turned_off(run: HookRun) -> bool:
    return config.load(run.root).host_plans == "off"


def begin(run: HookRun, task: Task | None, *, is_on: bool | None) -> Reply:
    """Note what the plan is made against. If the mode is unknown, any prompt may be the start."""
    if is_on:
        return safely(lambda: _begin(run, task)) or SILENCE
    draft = drafts.load(run)
    can_start = task is None or task.hosted
    if is_on is None and can_start:
        safely(lambda: _begin_perhaps(run, draft))
    elif draft:
        safely(draft.drop)
    return SILENCE


def _begin(run: HookRun, task: Task | None) -> Reply:
    if task and awaits_plan(run, task):
        return Reply(context=f"planfile: {both_modes(run, task.plan)}")
    if _is_turned_off(run):
        return SILENCE
    draft = drafts.load(run) or drafts.begin(run, is_certain=True)
    draft._replace(is_certain=True).save()
    context = f"planfile: write the plan in any form. {LIST_THE_FILES}"
    if not run.host.has_dialog:
        context += " Whenever the plan changes, give all of it again."
    return Reply(context=context)


def _begin_perhaps(run: HookRun, draft: Draft | None) -> None:
    """A draft that is known to be one lasts for one more message."""
    if draft and draft.is_certain:
        draft._replace(is_certain=False).save()
    elif not _is_turned_off(run):
        drafts.begin(run, is_certain=False).save()


def present(run: HookRun) -> Reply | None:
    """Have planfile's say before the dialog opens. None if the event presents no plan."""

    def step() -> Reply | None:
        proposal = run.host.proposal(run.event)
        return _present(run, proposal) if proposal else None

    return safely(step)


def _present(run: HookRun, proposal: Proposal) -> Reply | None:
    from planfile.hook import dialog, host_tasks, notices, plan_note

    is_for_task = awaits_plan(run, run.load_task())
    if not is_for_task and _is_turned_off(run):
        return None
    text = plan_note.without_note(proposal.text)
    draft = (drafts.load(run) or drafts.begin(run, is_certain=True)).with_edits()
    if _hides_old_plan(draft, proposal):
        draft._replace(summary="").save()
        return Reply(refusal=_ONLY_THE_SUMMARY)
    show = dialog.present if is_for_task else host_tasks.present
    showing = show(run, draft, text)
    draft = showing.draft._replace(is_certain=True, summary=proposal.summary)
    if showing.refusal:
        draft.close().save()
        return Reply(refusal=showing.refusal, notice=showing.notice)

    notice = f"{showing.notice}\n{notices.STALE_IN_DIALOG}" if showing.stale else showing.notice
    file = proposal.note_file
    draft = draft._replace(shown=text, is_open=True, note_file=file, awaits="")
    draft.save()
    if file and plan_note.write_note(file, text, notice, showing.appendix):
        return SILENCE
    if file:  # The notice will be seen only after the answer.
        draft._replace(asked=None).save()
        if showing.appendix:
            dialog.forget_showing(run)
    return Reply(notice="\n".join(filter(None, [showing.appendix, notice])))


def _hides_old_plan(draft: Draft, proposal: Proposal) -> bool:
    """Whether a new summary would get a yes for the plan that was turned down."""
    is_same_plan = proposal.text == draft.shown
    return is_same_plan and draft.summary not in ("", proposal.summary)


def answer(run: HookRun) -> Reply | None:
    """Act on a yes in the dialog. None if the event is no such yes."""

    def step() -> Reply | None:
        approval = run.host.approval(run.event)
        return approve(run, approval) if approval else None

    return safely(step)


def carry_over(run: HookRun) -> Reply:
    """The agent is at work in a cleared conversation, though nobody has asked it anything."""

    def step() -> Reply | None:
        # Under the lock, so that a call that runs beside this one waits for the outcome.
        with user_state.open_for_writing():
            if not user_state.is_marked_cleared(run):
                return None
            try:
                approval = run.host.carried_approval(run.event)
                return approve(run, approval) if approval else None
            finally:
                user_state.unmark_cleared(run)

    return safely(step) or SILENCE


def approve(run: HookRun, approval: Approval) -> Reply | None:
    from planfile.hook.plan_note import without_note

    latest = None if approval.text is None else without_note(approval.text)
    draft = _draft_for(run, approval, latest)
    shown = draft.shown if draft and draft.is_open else None
    text = latest if shown is None or approval.edited else shown
    is_for_task = awaits_plan(run, run.load_task())
    if text is None or (not is_for_task and _is_turned_off(run)):
        return None
    if draft:
        draft.drop()

    from planfile.hook import dialog, host_tasks

    start = dialog.approve if is_for_task else host_tasks.approve
    reply = start(run, draft, text)
    if latest is None or latest.split() == text.split():
        return reply
    changed = "planfile: the plan's file changed while the dialog was open."
    return reply.then(
        Reply(
            context=f"{changed} The user has not seen that change: follow the text saved here.",
            notice=f"{changed} What counts as approved is the text that you saw.",
        )
    )


def _draft_for(run: HookRun, approval: Approval, text: str | None) -> Draft | None:
    """After a clearing, only its text tells which conversation's plan it was."""
    if not approval.cleared:
        draft = drafts.load(run)
        return draft.with_edits() if draft else None
    candidates = drafts.all_open(run)
    same = [each for each in candidates if (each.shown or "").split() == (text or "").split()]
    if candidates and not same:
        message = "it is not the text that was shown, and planfile cannot tell who changed it"
        raise Refusal("changed", message)
    return max(same, key=lambda draft: draft.start.time, default=None)


def close_dialog(run: HookRun) -> bool:
    """Note that the conversation has gone on without a yes. False if no dialog was open."""
    draft = drafts.load(run)
    if draft is None or not draft.is_open:
        return False
    safely(draft.close().save)
    return True


def not_approved(is_on: bool | None) -> Reply:
    """The answer to words of approval that follow a dismissed dialog."""
    text = "planfile: that plan is not approved yet; only a yes in its dialog starts a task."
    if is_on is False:
        return Reply(notice=f"{text} Work that is done now is not compared with it.")
    return Reply(notice=text)


def not_heard(run: HookRun) -> Reply:
    """For a turn that has left plan mode after a dialog, as it does under an older install."""
    if not run.host.present_plan_tool or run.host.in_plan_mode(run.event) is not False:
        return SILENCE
    return Reply(
        notice=(
            "planfile: saw no approval of that plan, so the work was not compared with it. "
            f"If you gave one, run `planfile init --agent {run.host.name} --check`."
        )
    )


def leave(run: HookRun) -> None:
    """A real draft is kept: the conversation may be resumed, or go on in a cleared window."""
    draft = drafts.load(run)
    if draft is None:
        return
    if not draft.is_certain:
        safely(draft.drop)
    else:
        safely(draft.close()._replace(is_open=draft.is_open and run.event.cleared).save)
