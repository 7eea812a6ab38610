"""`planfile-hook HOST [--user | --local]`: decode the event on stdin, decide, and answer.

It runs before every tool call, so an ordinary call loads only the standard library and runs no git.
The rest of planfile is imported when it is needed, such as for an edit outside the plan.
"""

from __future__ import annotations

import gc
import os
import sys

from planfile import hosts
from planfile.base import quick_json
from planfile.base.errors import PlanfileError
from planfile.base.paths import find_root
from planfile.base.store import Store
from planfile.hook.events import respond
from planfile.hook.run import HookRun
from planfile.hosts import Event, HookOutput, Host
from planfile.task.task import RECORD, has_task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_WAY_OUT = "The user can say `cancel`, or run `planfile done` at a terminal, to leave the mode."


def main() -> int:
    gc.disable()  # Importing makes many objects, and next to no cycles.
    output = answer(sys.argv[1:], _read_input)
    _send(1, output.stdout)
    _send(2, output.stderr)
    if output.linger:
        import time

        time.sleep(output.linger)
    gc.freeze()  # Spares the collection at exit.
    return output.status


def answer(arguments: list[str], read_input: Callable[[], bytes]) -> HookOutput:
    name, *flags = arguments or [""]
    if name not in hosts.NAMES or flags not in ([], ["--user"], ["--local"]):
        return _usage(arguments)
    payload = _read_payload(read_input)
    host = hosts.load(name).caller(payload)
    return _answer(host, host.decode(payload), install=" ".join(arguments))


def _read_input() -> bytes:
    return sys.stdin.buffer.read() if sys.stdin else b""


def _send(descriptor: int, text: str) -> None:
    """A stream that is closed, or that nobody reads, must not change the exit status."""
    data = text.encode(errors="backslashreplace")
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    except OSError:
        return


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
        payload = quick_json.loads(read_input())
    except (OSError, ValueError, RecursionError):
        return {}
    return payload if isinstance(payload, dict) else {}


def _answer(host: Host, event: Event, install: str) -> HookOutput:
    run = HookRun(host=host, event=event, root=_work_tree(host, event), install=install)
    try:
        return host.encode(event, respond(run))
    except PlanfileError as error:
        cancel_works = event.kind == "tool" and error.code != "later-state"
        return _failure(run, f"{error.message}. {error.hint}", cancel_works)
    except Exception as error:  # A crash would let the call through.
        return _failure(run, f"{error!r}.", cancel_works=False)


def _work_tree(host: Host, event: Event) -> str:
    """The work tree, preferring one with a task: an agent cannot shed its task with `cd`."""
    folders = (event.cwd, os.environ.get(host.project_variable, ""), os.curdir)
    first = ""
    for folder in filter(os.path.isdir, folders):
        root = find_root(folder) or ""
        if has_task(root):
            return root
        first = first or root
    return first


def _failure(run: HookRun, what: str, cancel_works: bool) -> HookOutput:
    """During a task, an error denies a tool call. Any other event goes on."""
    from planfile.base.text import one_line

    text = f"planfile: {what}".rstrip()
    if not has_task(run.root):
        return run.host.report(run.event, one_line(text))
    if cancel_works:
        text += f" {_WAY_OUT}"
    else:
        removal = Store(run.root, wait=False).removal_command(RECORD)
        text += f" To leave the mode, the user can run `{removal}` at a terminal."
    if run.event.kind == "tool":
        return run.host.deny(one_line(text))
    return run.host.report(run.event, one_line(text))
