"""`planfile-hook HOST`: decode the event on stdin, decide, and encode the answer.

It never answers "allow", which would skip the host's own permission prompt. It runs before every
tool call, so that path loads only the standard library and runs no git. The rest of planfile is
imported for the events of a conversation.
"""

from __future__ import annotations

import json
import os
import sys

from planfile import hosts
from planfile.errors import PlanfileError
from planfile.guard.decide import decide
from planfile.hosts import Answer, Event, Host
from planfile.paths import find_root
from planfile.store import Store
from planfile.task.task import RECORD, Task

_NO_ANSWER = Answer()
_WAY_OUT = "The user can say `cancel`, or run `planfile done` at a terminal, to leave the mode."


def main() -> int:
    arguments = sys.argv[1:]
    if len(arguments) == 1 and arguments[0] in hosts.NAMES:
        host = hosts.load(arguments[0])
        answer = _answer(host, host.decode(_read_payload()))
    else:
        answer = _usage(arguments)
    _send(1, answer.stdout)
    _send(2, answer.stderr)
    return answer.status


def _send(descriptor: int, text: str) -> None:
    """A stream that is closed, or that nobody reads, must not change the exit status."""
    data = text.encode(errors="backslashreplace")
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    except OSError:
        return


def _usage(arguments: list[str]) -> Answer:
    names = "|".join(hosts.NAMES)
    usage = f"usage: planfile-hook {names} < event.json\n`planfile init` installs it.\n"
    if arguments in (["-h"], ["--help"]):
        return Answer(stdout=usage)
    return Answer(stderr=usage, status=1)  # Not 2, which would deny.


def _read_payload() -> dict[str, object]:
    """Input that cannot be read is empty, and so a call to no known tool."""
    if sys.stdin is None:
        return {}
    try:
        payload = json.loads(sys.stdin.buffer.read())
    except (OSError, ValueError, RecursionError):
        return {}
    return payload if isinstance(payload, dict) else {}


def _answer(host: Host, event: Event) -> Answer:
    root = _work_tree(host, event)
    if root is None or event.kind is None:
        return _NO_ANSWER
    if event.kind != "prompt" and not _has_task(root):
        return _NO_ANSWER
    try:
        if event.kind == "tool":
            return _guard(host, event, root)
        return _converse(host, event, root)
    except PlanfileError as error:
        cancel_works = event.kind == "tool" and error.code != "later-state"
        return _failure(host, event, root, f"{error.message}. {error.hint}", cancel_works)
    except Exception as error:  # A crash would let the call through.
        return _failure(host, event, root, f"{error!r}.", cancel_works=False)


def _work_tree(host: Host, event: Event) -> str | None:
    """The work tree, preferring one with a task: an agent cannot shed its task with `cd`."""
    folders = (event.cwd, os.environ.get(host.project_variable, ""), os.curdir)
    first = None
    for folder in filter(os.path.isdir, folders):
        root = find_root(folder)
        if root and _has_task(root):
            return root
        if first is None:
            first = root
    return first


def _has_task(root: str) -> bool:
    return Store(root, wait=False).has(RECORD)


def _guard(host: Host, call: Event, root: str) -> Answer:
    store = Store(root, wait=False)
    task = Task.load(store)
    if task is None:
        return _NO_ANSWER
    mode = task.mode(root)
    reason = decide(host, call, task, mode, root)
    if call.model and mode not in task.models and not call.in_subagent:
        _note_model(store, mode, call.model)
    return host.deny(reason) if reason else _NO_ANSWER


def _note_model(store: Store, mode: str, model: str) -> None:
    """If the lock is held or the disk is full, a later call notes it."""
    from contextlib import suppress

    with suppress(PlanfileError), store:
        task = Task.load(store)
        if task:
            task.note_model(mode, model).save(store)


def _converse(host: Host, event: Event, root: str) -> Answer:
    from planfile.guard.messages import read_message

    message = read_message(event.prompt, host)
    is_for_planfile = event.by_person and (message.skill or _has_task(root))
    if event.kind == "prompt" and not is_for_planfile:
        return _NO_ANSWER

    from planfile.agent.conversation import Conversation

    try:
        conversation = Conversation(host, root, event.cwd or root)
    except PlanfileError as error:  # The system is not supported.
        if message.skill:  # If its prompt went on, the agent would work with no guard.
            return host.block(error.message)
        return Answer(stderr=f"{error.message}\n", status=1)
    if event.kind == "prompt":
        reply = conversation.hear(message)
    elif event.kind == "start":
        reply = conversation.start()
    else:
        reply = conversation.stop(event.last_words, again=event.again)
    if reply is None:
        return _NO_ANSWER
    if reply.block:
        return host.block(reply.text)
    return host.inform(event, reply.text)


def _failure(host: Host, event: Event, root: str, what: str, cancel_works: bool) -> Answer:
    """An error denies a tool call, and lets any other event go on."""
    from planfile.text import one_line

    text = f"planfile: {what}"
    if cancel_works:
        text += f" {_WAY_OUT}"
    elif _has_task(root):
        removal = Store(root, wait=False).removal_command(RECORD)
        text += f" To leave the mode, the user can run `{removal}` at a terminal."
    text = one_line(text)
    if event.kind == "tool":
        return host.deny(text)
    return Answer(stderr=f"{text}\n", status=1)
