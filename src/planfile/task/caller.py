"""Which conversation has run a command, among those that have a task."""

import os
import time

from planfile.base.system import processes
from planfile.task.task import Task
from planfile.task.tasks import Tasks

_LONGEST_COMMAND = 600  # In seconds, from the hook to planfile, with any dialog between.


def find_caller(tasks: Tasks) -> str:
    """Its session, or "" for a terminal and wherever that cannot be told.

    Some hosts put the session into their shell's environment. For the others, the hook has just
    seen the command.
    """
    owned = {task.owner.session: task for task in tasks.active if task.owner}
    values = set(os.environ.values())
    found = [session for session in owned if session in values]
    found = found or [each for each in owned if _has_just_called(tasks, owned[each], each)]
    return found[0] if len(found) == 1 else ""


def _has_just_called(tasks: Tasks, task: Task, session: str) -> bool:
    own = [call for call in tasks.calls(task) if call.session == session and call.kind != "read"]
    if not own or own[-1].kind != "planfile" or time.time() - own[-1].time > _LONGEST_COMMAND:
        return False
    running = processes()
    host = task.owner.process if task.owner else None
    return host not in running or host in ancestors(running)  # A sandbox may hide the host.


def ancestors(running: dict[int, tuple[int, str]]) -> list[int]:
    """The processes above this one, the nearest first."""
    found: list[int] = []
    process = os.getppid()
    while process in running and process not in found:
        found.append(process)
        process, _ = running[process]
    return found
