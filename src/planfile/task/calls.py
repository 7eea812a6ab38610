"""What the conversations of a work tree have done during a task, one line of JSON each time.

The hook appends to the file of each active task. That needs no lock, so no call is ever left out.
The files are named at random, so no clone can bring one. This module needs only the standard
library.
"""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple, TypeVar

from planfile.base.files import read_bytes
from planfile.base.paths import STATE_DIR

Record = TypeVar("Record")
LONGEST_CALL = 600  # In seconds, with any dialog. No event tells that a turn was cut off.

# A `write` is a file tool's, and may yet be refused. `planfile` is a shell command that names it,
# `shell` any other call that may change files, and `read` one that cannot. With `left`, another
# task ends and leaves its files behind. The end of a conversation is a `stop` too.
Kind = Literal["write", "shell", "planfile", "read", "start", "prompt", "stop", "left"]


class Call(NamedTuple):
    kind: Kind
    time: float
    session: str
    task: str = ""  # The id of the task that it was made for.
    mode: str = ""  # That task's.
    model: str = ""
    paths: Sequence[str] = ()
    fingerprints: Sequence[str] = ()  # Of the paths that are `left`.
    process: int | None = None  # At a `start`, the host's.


def name(task_id: str) -> str:
    return f"calls-{task_id}.jsonl"


def add(root: str, task_id: str, call: Call) -> None:
    """On a full disk the call goes ahead, and what it changes is held to the plan all the same."""
    with suppress(OSError):
        append_line(os.path.join(root, STATE_DIR, name(task_id)), call._asdict())


def read(root: str, task_id: str) -> list[Call]:
    content = read_bytes(os.path.join(root, STATE_DIR, name(task_id))) or b""
    return list(records(content, lambda fields: Call(**fields)))


def written(calls: Sequence[Call], task_id: str) -> set[str]:
    """The paths that a task's own file tools were given."""
    return {path for call in calls if call.task == task_id for path in call.paths}


def has_other_work(calls: Sequence[Call], task_id: str, session: str) -> bool:
    """Whether a conversation has been at work beside a task, and not for it."""
    own = (call for call in calls if call.session == session and call.kind != "start")
    return bool(session) and any(call.task != task_id for call in own)


def models(calls: Sequence[Call], task_id: str) -> dict[str, str]:
    """The first model seen in each mode: a skill sets the model for its own turn only."""
    return {call.mode: call.model for call in calls[::-1] if call.model and call.task == task_id}


def append_line(file: str, record: Mapping[str, object]) -> None:
    """One write, which the system keeps whole among others. A line cut short spoils no other."""
    descriptor = os.open(file, os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    with open(descriptor, "wb", buffering=0) as stream:
        stream.write(f"\n{json.dumps(record)}\n".encode())


def records(content: bytes, make: Callable[[Any], Record]) -> Iterator[Record]:
    """What the lines hold. A damaged one is passed over."""
    for line in filter(None, content.split(b"\n")):
        with suppress(ValueError, TypeError):
            yield make(json.loads(line))
