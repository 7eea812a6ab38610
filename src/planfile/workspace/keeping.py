"""Copies of a linked work tree's plans, in a place that outlives it.

A copy lies where the plan does, in a folder that git ignores, so that it is in the way of no merge.
Its `.gitignore` says whose copy it is. One that somebody has edited is never written over.
"""

import os

from planfile.base.files import read_bytes, write_text
from planfile.base.fingerprints import fingerprint_bytes
from planfile.base.trust import safe_path
from planfile.task.task import Task


def is_copy(home: str, path: str, task: Task) -> bool:
    """Whether a plan there is this task's, as planfile has left it."""
    content = read_bytes(safe_path(home, path)) or b""
    return read_bytes(_label_file(home, path)) == _label(task, content).encode()


def mark_as_copy(home: str, path: str, task: Task) -> None:
    content = read_bytes(safe_path(home, path)) or b""
    write_text(_label_file(home, path), _label(task, content))


def keep_plan(home: str, places: list[str], task: Task, text: str, *, may_be_new: bool) -> None:
    """Bring a task's copy up to date, or else write it to the first of the places that is free."""
    own = [path for path in places if is_copy(home, path, task)]
    free = [path for path in places if not os.path.lexists(os.path.dirname(f"{home}/{path}"))]
    for path in (own + free * may_be_new)[:1]:
        if read_bytes(safe_path(home, path)) != text.encode():
            write_text(safe_path(home, path), text, private=True)
            mark_as_copy(home, path, task)


def _label_file(home: str, path: str) -> str:
    return safe_path(home, f"{os.path.dirname(path)}/.gitignore")


def _label(task: Task, content: bytes) -> str:
    return f"*\n# planfile's copy for the task {task.id}: {fingerprint_bytes(content)}\n"
