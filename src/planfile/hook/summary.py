"""The line that ends a turn of work: what is done, missing and unplanned."""

import re
from contextlib import suppress
from dataclasses import replace

from planfile.base.errors import PlanfileError
from planfile.commands.done import done
from planfile.commands.switching import pause
from planfile.commands.verify import verify
from planfile.hook import approving, to_person
from planfile.hook.conversation import Conversation
from planfile.hosts import SILENCE, Reply
from planfile.judge.leftovers import Leftovers
from planfile.judge.spans import Span
from planfile.judge.verify.comparison import compare
from planfile.task.inputs import EndTurn, Present, Summarise
from planfile.task.lifecycle import step
from planfile.task.task import Summary, Task
from planfile.workspace.loading import load_approved
from planfile.workspace.workspace import Workspace

# What an agent asks when it has finished.
_PARTING_OFFER = re.compile(r"(?i)\b(?:anything else|commit|push|pull request|PR)\b")


def end_turn(chat: Conversation, task: Task, last_words: str | None) -> Reply:
    if task.policy.closes_itself and chat.has_inherited(task):
        return SILENCE
    if task.offer:
        offer = approving.after_words(task.offer, task.offer, last_words)
        chat.note(task, Present(offer, by=chat.session))
    summary = _summarise(chat.space, task)
    ended = EndTurn(summary, _asks_about_work(last_words or ""), by=chat.session)
    outlook = to_person.STILL_OPEN
    if not step(task, ended)[0].is_active:
        try:
            return Reply(notice=f"{summary.line} {to_person.closed(_close(chat, task))}")
        except PlanfileError as error:
            outlook = to_person.not_closed(error.message)
            ended = replace(ended, summary=replace(summary, matches=False))
    elif task.policy.closes_itself and summary.matches:
        outlook = to_person.MAY_GO_ON
    if Summarise() not in chat.note(task, ended):
        return SILENCE
    if task.policy.closes_itself:
        _log_verify(chat, task)
    return Reply(notice=f"{summary.line} {outlook}")


def move_on(chat: Conversation, task: Task) -> None:
    """End a task that its conversation has left: closed if its files match, or else paused."""
    space = chat.space
    if task.summary.line and _summarise(space, task).matches:
        with suppress(PlanfileError):
            _close(chat, task)
    with space.lock():
        latest = space.task_for(task.plan)
        if latest:
            pause(space, latest, by="moving on")
            chat.tell_owner(task, to_person.paused_meanwhile(task, chat.host.sigil))


def _summarise(space: Workspace, task: Task) -> Summary:
    assert task.baseline
    file = load_approved(space, task)
    span = Span(task.baseline, "approval", task=task)
    work = span.work(space, file, Leftovers(space, remember=False).paths)
    result = compare(space, file, work, None, span.unapplied(space, file, None))
    return Summary(
        line=to_person.summary(file, result, work.unclaimed),
        done=result.done,
        strayed=[*result.unplanned, *result.forbidden],
        has_begun=bool(work.paths),
        matches=bool(result.done) and not result.missing and result.in_scope,
    )


def _asks_about_work(last_words: str) -> bool:
    last_sentence = re.split(r"[.!?]\s|\n", last_words[-500:].strip())[-1]
    return approving.ends_with_question(last_words) and not _PARTING_OFFER.search(last_sentence)


def _close(chat: Conversation, task: Task) -> str | None:
    """Returns what was amiss, if anything."""
    _log_verify(chat, task)
    return done(chat.space.absolute(task.plan), by="matching work", cwd=chat.space).warning


def _log_verify(chat: Conversation, task: Task) -> None:
    by = f"end of a turn in {chat.host.name}"
    with suppress(PlanfileError):
        verify(chat.space.absolute(task.plan), run=False, by=by, cwd=chat.space)
