"""Copies of a linked work tree's plans and tasks, in a place that outlives it.

A plan's copy lies where the plan does, in a folder that git ignores, so that it is in the way of no
merge. Its `.gitignore` says whose copy it is. One that somebody has edited or committed is left be.
"""

import os
from dataclasses import dataclass

from planfile.base.files import read_bytes, write_text
from planfile.base.fingerprints import fingerprint_bytes
from planfile.base.trust import is_tracked, safe_path
from planfile.task.task import Task

IGNORE_ALL = "*\n"


@dataclass(frozen=True)
class Kept:
    tree: str
    task: Task


def is_copy(home: str, path: str, task: Task) -> bool:
    """Whether a plan there is this task's, as planfile has left it."""
    file = safe_path(home, path)
    if read_bytes(ignore_file(home, path)) != _label(task, read_bytes(file) or b"").encode():
        return False
    return not (os.path.lexists(f"{home}/.git") and is_tracked(file))


def mark_as_copy(home: str, path: str, task: Task) -> None:
    """A `.gitignore` of the user's own stays, and then the plan is no copy."""
    old = read_bytes(ignore_file(home, path))
    if old is None or old == IGNORE_ALL.encode() or task.id.encode() in old:
        content = read_bytes(safe_path(home, path)) or b""
        write_text(ignore_file(home, path), _label(task, content))


def keep_plan(home: str, places: list[str], task: Task, text: str, *, may_be_new: bool) -> None:
    """Bring a task's copy up to date, or else write it to the first of the places that is free."""
    own = [path for path in places if is_copy(home, path, task)]
    free = [path for path in places if not os.path.lexists(os.path.dirname(f"{home}/{path}"))]
    for path in (own + free * may_be_new)[:1]:
        if read_bytes(safe_path(home, path)) != text.encode():
            write_text(safe_path(home, path), text, private=True)
            mark_as_copy(home, path, task)


def is_shared(root: str, other_root: str, path: str) -> bool:
    """Whether two trees have the very same file there, as through a link to one folder."""
    return os.path.realpath(f"{root}/{path}") == os.path.realpath(f"{other_root}/{path}")


def ignore_file(root: str, plan: str) -> str:
    return safe_path(root, f"{os.path.dirname(plan)}/.gitignore")


def _label(task: Task, content: bytes) -> str:
    return f"{IGNORE_ALL}# planfile's copy for the task {task.id}: {fingerprint_bytes(content)}\n"
