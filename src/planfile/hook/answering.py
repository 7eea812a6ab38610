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
    run = HookRun(host, event, _work_tree(host, event), " ".join(arguments))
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


def _work_tree(host: Host, event: Event) -> str:
    """The work tree, preferring one with the conversation's task: it cannot shed that with `cd`."""
    folders = (event.cwd, os.environ.get(host.project_variable, ""), os.curdir)
    roots = list(dict.fromkeys(filter(None, map(find_root, filter(os.path.isdir, folders)))))
    with_tasks = list(filter(index.has_tasks, roots))
    with_own = [
        root for root in with_tasks if with_tasks[1:] and index.mentions(root, event.session)
    ]
    return next(iter(with_own + with_tasks + roots), "")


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
