"""Which conversation has run a command."""

import os
import time
from collections.abc import Sequence

from planfile.base.system import processes
from planfile.task.calls import LONGEST_CALL, Call
from planfile.task.tasks import Tasks

_SIDE_BY_SIDE = 1  # Calls that are no more seconds apart may be running together.


def find_caller(tasks: Tasks) -> str | None:
    """Its session, "" for a terminal, or None if it may be any of several.

    Some hosts put the session into their shell's environment. For the others, the hook has just
    seen the command.
    """
    seen = [call for task in tasks.active for call in tasks.calls(task) if call.session]
    hosts: dict[str, int | None] = {call.session: call.process for call in seen if call.process}
    hosts |= {task.owner.session: task.owner.process for task in tasks.active if task.owner}
    sessions = {call.session for call in seen} | hosts.keys()
    found = sessions.intersection(os.environ.values()) or {
        session
        for session in sessions
        if _has_just_called([call for call in seen if call.session == session])
        and _may_run_below(hosts.get(session))
    }
    return None if len(found) > 1 else "".join(found)


def _has_just_called(calls: Sequence[Call]) -> bool:
    ends = [call.time for call in calls if call.kind in ("prompt", "stop")]
    others = [call.time - _SIDE_BY_SIDE for call in calls if call.kind in ("shell", "write")]
    since = max([time.time() - LONGEST_CALL, *ends, *others])
    return any(call.kind == "planfile" and call.time > since for call in calls)


def _may_run_below(host: int | None) -> bool:
    """Where the host's process is unknown, or a sandbox hides it, a terminal is a person's."""
    running = processes()
    return host in ancestors(running) if host in running else not os.isatty(0)


def ancestors(running: dict[int, tuple[int, str]]) -> list[int]:
    """The processes above this one, the nearest first."""
    found: list[int] = []
    process = os.getppid()
    while process in running and process not in found:
        found.append(process)
        process, _ = running[process]
    return found
