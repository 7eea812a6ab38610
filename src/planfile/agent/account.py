"""The line that ends a turn in act mode: what is done, missing and unplanned."""

from contextlib import suppress

from planfile.agent import notices
from planfile.agent.gate import ends_with_question
from planfile.agent.run import HookRun
from planfile.commands.done import done
from planfile.commands.verify import verify
from planfile.drift.comparison import Comparison, compare
from planfile.drift.leftovers import Leftovers
from planfile.drift.pausing import set_aside
from planfile.drift.work import find_work
from planfile.errors import PlanfileError
from planfile.formats.protocol import PlanFile
from planfile.hosts._events import SILENCE, Reply
from planfile.task.task import Task
from planfile.workspace import approvals
from planfile.workspace.loading import load_approved
from planfile.workspace.workspace import Workspace


def give_account(run: HookRun, space: Workspace, task: Task) -> Reply:
    assert task.baseline
    file = load_approved(space, task)
    leftovers = Leftovers(space, remember=False).paths
    result = compare(space, file, find_work(space, file, task.baseline, task, leftovers), None)
    if task.hosted:
        return _of_hosted_task(run, space, task, file, result)
    if not (result.done or result.unplanned or result.forbidden):
        return SILENCE
    # Only `verify` runs the validators, so only the agent or the person closes this task.
    return _once(run, task, f"{notices.account(file, result)} {notices.STILL_OPEN}")


def _of_hosted_task(
    run: HookRun, space: Workspace, task: Task, file: PlanFile, result: Comparison
) -> Reply:
    """Close it if all matches. Otherwise it rests, and is paused once the work turns elsewhere."""
    line = notices.account(file, result)
    if result.done and not result.missing and result.in_scope:
        _log_verify(run, space, task)
        warning = done(by="matching work", cwd=space.root).warning
        return Reply(notice=f"{line} {notices.closed(warning)}")

    talk = task.talk
    has_progressed = bool(set(result.done) - set(talk.done))
    has_strayed = bool(set(result.unplanned) - set(talk.unplanned))
    if talk.resting and not has_progressed:
        if has_strayed:
            with space.lock():
                if space.task_for(task.plan):
                    set_aside(space, task)
        return SILENCE

    has_turned_away = bool(talk.last_notice) and has_strayed and not has_progressed
    awaits_answer = bool(result.missing) and ends_with_question(run.event.last_words)
    resting = has_turned_away or not awaits_answer
    notes = {"resting": resting, "done": result.done, "unplanned": result.unplanned}
    run.change_task(task, lambda latest: latest.note(**notes))
    if awaits_answer and not (result.done or result.unplanned):
        return SILENCE
    reply = _once(run, task, line)
    if reply.notice:
        _log_verify(run, space, task)
    return reply


def _once(run: HookRun, task: Task, line: str) -> Reply:
    if line == task.talk.last_notice:
        return SILENCE
    run.change_task(task, lambda latest: latest.note(last_notice=line))
    return Reply(notice=line)


def _log_verify(run: HookRun, space: Workspace, task: Task) -> None:
    """`verify` reads the plan on disk, which says nothing of this work if it was changed."""
    if approvals.holds(space.git, task):
        with suppress(PlanfileError):
            verify(run=False, by=f"end of a turn in {run.host.name}", cwd=space.root)
