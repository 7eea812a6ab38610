"""Decode an event, decide, and encode the answer.

`quick.py` answers an ordinary call with the standard library alone. Only an event that needs more
loads `events.py`, and with it the rest of planfile.
"""

import json
import os
from collections.abc import Callable

from planfile import hosts
from planfile.base.errors import PlanfileError
from planfile.base.paths import find_root
from planfile.base.text import one_line
from planfile.base.work_trees import work_trees
from planfile.hook import quick, user_state
from planfile.hook.run import HookRun
from planfile.hosts import Event, HookOutput, Host, Reply
from planfile.task import index


def answer(arguments: list[str], read_input: Callable[[], bytes]) -> HookOutput:
    name, *flags = arguments or [""]
    if name not in hosts.NAMES or flags not in ([], ["--user"], ["--local"]):
        return _usage(arguments)
    payload = _read_payload(read_input)
    host = hosts.load(name).caller(payload)
    event = host.decode(payload)
    root, here = _work_trees(host, event)
    run = HookRun(host, event, root, " ".join(arguments), here)
    try:
        reply = quick.respond(run)
        if reply is None:
            from planfile.hook import events

            reply = events.respond(run)
        news = user_state.take(run, "news") if event.kind == "prompt" and event.by_person else ""
        return host.encode(event, Reply(news.strip(), news.strip()).then(reply))
    except Exception as error:  # A crash would let the call through.
        return _failure(run, error)


def _usage(arguments: list[str]) -> HookOutput:
    names = "|".join(hosts.NAMES)
    usage = f"usage: planfile-hook {names} [--user | --local] < event.json\n"
    usage += "`planfile init` installs it.\n"
    if arguments in (["-h"], ["--help"]):
        return HookOutput(stdout=usage)
    return HookOutput(stderr=usage, status=1)  # Not 2, which would deny.


def _read_payload(read_input: Callable[[], bytes]) -> dict[str, object]:
    """Input that cannot be read is empty, and so a call to no known tool."""
    try:
        payload = json.loads(read_input())
    except (OSError, ValueError, RecursionError):
        return {}
    return payload if isinstance(payload, dict) else {}


def _work_trees(host: Host, event: Event) -> tuple[str, str]:
    """That of the conversation's task, which it cannot shed with `cd`, and that where it stands."""
    folders = (event.cwd, os.environ.get(host.project_variable, ""), os.curdir)
    roots = list(dict.fromkeys(filter(None, map(find_root, filter(os.path.isdir, folders)))))
    if not roots:
        return "", ""
    here, *siblings = work_trees(roots[0])
    with_tasks = list(filter(index.has_tasks, dict.fromkeys([*roots, *siblings])))
    if with_tasks in ([], [here]):
        return here, here
    with_own = [
        root for root in with_tasks if event.session and index.mentions(root, event.session)
    ]
    held = [
        root
        for root in with_tasks
        if root in roots and (root not in siblings or _holds(root, event))
    ]
    root = next(iter(with_own + held), here)
    return root, here if root in siblings else root


def _holds(root: str, event: Event) -> bool:
    entries = index.read(root)
    held = index.holding(entries or [], event.session)
    return entries is None or any(not each.is_left_behind(event.session) for each in held)


def _failure(run: HookRun, error: Exception) -> HookOutput:
    """An error denies a tool call if a read-only task may hold. Any other event goes on."""
    text = f"planfile: {error!r}."
    if isinstance(error, PlanfileError):
        text = f"planfile: {error.message}. {error.hint}".rstrip()
    if index.has_tasks(run.root):
        can_cancel = isinstance(error, PlanfileError) and error.code != "later-state"
        if can_cancel and run.event.kind == "tool":
            text += " The user can say `cancel`, or run `planfile done` at a terminal, to leave."
        else:
            removal = index.removal_command(run.root)
            text += f" To leave the mode, the user can run `{removal}` at a terminal."
    entries = index.read(run.root)
    task = quick.holder(run, entries or [])
    if run.event.kind == "tool" and (entries is None or (task and task.mode == "plan")):
        return run.host.deny(one_line(text))
    return run.host.report(run.event, one_line(text))
