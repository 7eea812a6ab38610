"""Which conversation a task belongs to, when several share a work tree. On the hook's path."""

from __future__ import annotations

import os
import time

from planfile.hosts import SILENCE, Reply
from planfile.task.talk import Owner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from planfile.hook.run import HookRun
    from planfile.hosts import Host
    from planfile.task.task import Task

# How long an owner counts as alive if its process is not known and it has not said goodbye.
_TRUSTED_SECONDS = 24 * 3600
_LEADING_WORDS = 3  # As in `node --option program`.


def is_visitor(run: HookRun, task: Task) -> bool:
    """Whether the task belongs to another conversation, which is still alive."""
    if task.owner is None or not run.event.session or is_owner(run, task):
        return False
    return _is_alive(task.owner)


def is_owner(run: HookRun, task: Task) -> bool:
    return task.owner is not None and task.owner.session == run.event.session


def _is_alive(owner: Owner) -> bool:
    if not owner.since:
        return False
    if owner.process is None:
        return time.time() - owner.since < _TRUSTED_SECONDS
    from planfile.base.system import is_running

    return is_running(owner.process)


def owned(run: HookRun, task: Task) -> Task:
    """The task as this conversation's."""
    if not run.event.session:
        return task
    from planfile.base.system import processes

    process = _own_process(run.host, processes())
    if process is None and "end" not in run.host.events.values():  # Nothing would tell of its end.
        return _ownerless(task)
    owner = Owner(session=run.event.session, host=run.host.name, process=process, since=time.time())
    return task.belong_to(owner)


def _ownerless(task: Task) -> Task:
    return task.belong_to(task.owner._replace(since=0)) if task.owner else task


def leave(run: HookRun, task: Task) -> None:
    if is_owner(run, task):
        run.change_task(task, _ownerless)


def arrive(run: HookRun, task: Task) -> tuple[Task, Reply]:
    """Take note of a conversation that starts or speaks. A visitor is told of the task once."""
    if is_owner(run, task):
        assert task.owner
        if run.event.kind == "start" or not _is_alive(task.owner):  # It was resumed.
            run.change_task(task, lambda latest: owned(run, latest))
        return task, SILENCE
    if not is_visitor(run, task) or run.event.session in task.talk.visitors:
        return task, SILENCE

    from planfile.base.system import processes

    running = processes()
    process = _own_process(run.host, running)
    if _has_replaced_owner(run, task, process) or _has_lost_its_process(task, running):
        run.change_task(task, _ownerless)
        return _ownerless(task), SILENCE
    visitor = {run.event.session: process}
    run.change_task(task, lambda latest: latest.note(visitors=latest.talk.visitors | visitor))
    return task, SILENCE if task.talk.resting else _introduction(task)


def _has_replaced_owner(run: HookRun, task: Task, process: int | None) -> bool:
    """Not every host says goodbye when a window is cleared. One process may serve several."""
    assert task.owner
    is_same = (run.host.name, process) == (task.owner.host, task.owner.process)
    return run.event.cleared and is_same and process not in task.talk.visitors.values()


def _has_lost_its_process(task: Task, running: dict[int, tuple[int, str]]) -> bool:
    """After a restart, some other program may have the owner's process id."""
    assert task.owner
    return task.owner.process in running and task.owner.host not in running[task.owner.process][1]


def _own_process(host: Host, running: dict[int, tuple[int, str]]) -> int | None:
    """The nearest process above the hook that is the host."""
    process = os.getppid()
    while process > 0 and process in running:
        parent, line = running[process]
        names = {name for word in line.split()[:_LEADING_WORDS] for name in word.split("/")}
        if names.intersection(host.programs) and "planfile-hook" not in line:
            return process
        process = parent
    return None


def _introduction(task: Task) -> Reply:
    from planfile.base.text import one_line

    fact = f"planfile: another window is working on {one_line(task.plan)} in this checkout."
    return Reply(
        context=(
            f"{fact} That task does not apply to you: go on with what the user asks. "
            "Leave that plan alone, and do not run `planfile act` or `planfile done`."
        ),
        notice=f"{fact} It is not enforced in this window.",
    )


def not_yours(run: HookRun, task: Task) -> str:
    """Why a visitor's word has no effect, and what would."""
    from planfile.base.text import one_line

    text = (
        f"planfile: the task `{one_line(task.slug)}` belongs to another window, and is unchanged."
    )
    skill = f"{run.host.sigil}planfile-implement --from-plan {one_line(task.plan)}"
    return f"{text} Answer there, run `planfile done --pause`, or take it over: `{skill}`."
