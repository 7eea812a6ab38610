"""The line that ends a turn in act mode: what is done, missing and unplanned."""

import re
from contextlib import suppress

from planfile.base.errors import PlanfileError
from planfile.commands.done import done
from planfile.commands.verify import verify
from planfile.formats.protocol import PlanFile
from planfile.hook import notices
from planfile.hook.gate import ends_with_question
from planfile.hook.run import HookRun
from planfile.hosts import SILENCE, Reply
from planfile.judge.leftovers import Leftovers
from planfile.judge.pausing import set_aside
from planfile.judge.spans import Span
from planfile.judge.verify.comparison import Comparison, compare
from planfile.task.task import Task
from planfile.workspace import approvals
from planfile.workspace.loading import load_approved
from planfile.workspace.workspace import Workspace, open_workspace

# What an agent asks when it has finished.
_PARTING_OFFER = re.compile(r"(?i)\b(?:anything else|commit|push|pull request|PR)\b")


def give_account(run: HookRun, space: Workspace, task: Task) -> Reply:
    file, result, has_begun = _compare(space, task)
    line = notices.account(file, result)
    if task.hosted:
        return _of_hosted_task(run, space, task, line, result)
    if not has_begun:
        return SILENCE
    # Only `verify` runs the validators, so only the agent or the person closes this task.
    return _once(run, task, f"{line} {notices.STILL_OPEN}")


def move_on(run: HookRun, task: Task) -> None:
    """End a hosted task that has had its account: closed if its files match, or else paused."""
    space = open_workspace(run.root)
    _, result, _ = _compare(space, task)
    if _matches(result):
        _close(run, space, task)
    _pause(space, task)


def _compare(space: Workspace, task: Task) -> tuple[PlanFile, Comparison, bool]:
    """The approved plan, how the work compares with it, and whether there is any."""
    assert task.baseline
    file = load_approved(space, task)
    leftovers = Leftovers(space, remember=False).paths
    span = Span(task.baseline, "approval", task=task)
    work = span.work(space, file, leftovers)
    result = compare(space, file, work, None, span.unapplied(space, file, None))
    return file, result, bool(work.paths)


def _matches(result: Comparison) -> bool:
    return bool(result.done) and not result.missing and result.in_scope


def _of_hosted_task(
    run: HookRun, space: Workspace, task: Task, line: str, result: Comparison
) -> Reply:
    """Close it if all matches. Otherwise it rests, and is silent until more of it is done."""
    talk = task.talk
    has_progressed = bool(set(result.done) - set(talk.done))
    has_strayed = bool(set(result.unplanned) - set(talk.unplanned))
    # An agent that ends on a question may be halfway, until a turn does no more of the plan.
    asks = _asks_about_work(run.event.last_words or "")
    is_halfway = asks and (has_progressed or not talk.last_line)

    if _matches(result) and not is_halfway:
        return _once(run, task, f"{line} {_close(run, space, task)}")
    if talk.resting and not has_progressed:
        if has_strayed:
            run.change_task(task, lambda latest: latest.note(turned_away=True))
        return SILENCE
    if is_halfway and not (result.done or result.unplanned):
        return SILENCE

    notes = {"resting": not is_halfway, "done": result.done, "unplanned": result.unplanned}
    run.change_task(task, lambda latest: latest.note(turned_away=False, **notes))
    outlook = notices.MAY_GO_ON if _matches(result) else notices.STILL_OPEN
    reply = _once(run, task, f"{line} {outlook}")
    if reply.notice:
        _log_verify(run, space, task)
    return reply


def _asks_about_work(last_words: str) -> bool:
    last_sentence = re.split(r"[.!?]\s|\n", last_words[-500:].strip())[-1]
    return ends_with_question(last_words) and not _PARTING_OFFER.search(last_sentence)


def _close(run: HookRun, space: Workspace, task: Task) -> str:
    """Returns how that went."""
    _log_verify(run, space, task)
    try:
        return notices.closed(done(task.plan, by="matching work", cwd=space.root).warning)
    except PlanfileError as error:
        return notices.not_closed(error.message)


def _pause(space: Workspace, task: Task) -> None:
    with space.lock():
        latest = space.task_for(task.plan)
        if latest:
            set_aside(space, latest)


def _once(run: HookRun, task: Task, line: str) -> Reply:
    if line == task.talk.last_line:
        return SILENCE
    run.change_task(task, lambda latest: latest.note(last_line=line))
    return Reply(notice=line)


def _log_verify(run: HookRun, space: Workspace, task: Task) -> None:
    """`verify` reads the plan on disk, which says nothing of this work if it was changed."""
    if approvals.holds(space.git, task):
        with suppress(PlanfileError):
            verify(run=False, by=f"end of a turn in {run.host.name}", cwd=space.root)
