"""`.planfile/task.json`: the little that the hook needs of each active task for an ordinary call.

It is derived from the tasks' own records. A task that it does not list is paused, so deleting it
lifts every restriction. This module needs only the standard library.
"""

import json
import os
import time
import zlib
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from planfile.base.files import read_bytes
from planfile.base.paths import STATE_DIR
from planfile.base.system import is_running
from planfile.base.trust import is_marked
from planfile.base.work_trees import work_trees

INDEX = "task.json"
_KEPT = "kept-"
# How long a conversation counts as alive if its process is not known and it has not said goodbye.
_TRUSTED_SECONDS = 24 * 3600
_RENEWED_SECONDS = 3600


class Entry(NamedTuple):
    id: str
    slug: str
    plans: list[str]  # The plan's path, then those of its parts.
    # The hook's shell line searches the record for `"mode": "plan"`. A resting task's is `off`.
    mode: Literal["plan", "act", "off"]
    is_idle: bool
    listens: bool  # Any message matters to it.
    closes_itself: bool
    planned: list[str]  # While it is idle, only those that are left.
    session: str  # Empty for the terminal's task.
    process: int | None
    since: float
    checksum: int | None  # Of the plan's files, if an edit to them changes the mode.
    notes_read: int  # In bytes.

    def is_left_behind(self, session: str) -> bool:
        """Whether it binds a later conversation only once that takes it up."""
        can_rest = self.closes_itself or (self.is_idle and bool(self.session))
        return can_rest and session not in ("", self.session)


def has_tasks(root: str) -> bool:
    return bool(root) and os.path.lexists(os.path.join(root, STATE_DIR, INDEX))


def read(root: str) -> list[Entry] | None:
    """The entries, or None unless the record is plainly planfile's own and up to date."""
    if not has_tasks(root):
        return []
    file = os.path.join(root, STATE_DIR, INDEX)
    try:
        if not is_marked(file) or os.path.realpath(file) != file:
            return None
        entries = [Entry(**each) for each in json.loads(read_bytes(file) or "")["tasks"]]
        return entries if all(_is_current(root, entry) for entry in entries) else None
    except (OSError, ValueError, TypeError, KeyError):
        return None


def _is_current(root: str, entry: Entry) -> bool:
    notes = os.path.join(root, STATE_DIR, notes_name(entry.id))
    if os.path.exists(notes) and os.path.getsize(notes) != entry.notes_read:
        return False
    return entry.checksum is None or entry.checksum == checksum(root, entry.plans)


def checksum(root: str, plans: Iterable[str]) -> int:
    return zlib.crc32(b"\0".join(read_bytes(os.path.join(root, path)) or b"" for path in plans))


def removal_command(root: str) -> str:
    """A shell command that pauses every task, and needs no planfile, lock or disk space."""
    import shlex  # The hook seldom needs it.

    folder = os.path.join(root, STATE_DIR)
    if os.access(folder, os.W_OK | os.X_OK):
        return shlex.join(["rm", "-f", os.path.join(folder, INDEX)])
    return shlex.join(["mv", folder, f"{folder}.old-{os.urandom(3).hex()}"])


def notes_name(task_id: str) -> str:
    return f"inputs-{task_id}.jsonl"


def kept_name(task_id: str) -> str:
    """That of the main tree's copy of a linked tree's task."""
    return f"{_KEPT}{task_id}.json"


def strays(root: str) -> list[str]:
    """The names of the copies whose tasks are no longer active in any tree."""
    folder = os.path.join(root, STATE_DIR)
    names = os.listdir(folder) if os.path.isdir(folder) else []
    ids = [name[len(_KEPT) :].removesuffix(".json") for name in names if name.startswith(_KEPT)]
    trees = work_trees(root)[1:] if ids else []
    return [kept_name(id) for id in ids if not any(mentions(tree, id) for tree in trees)]


def is_alive(process: int | None, since: float) -> bool:
    """Whether a task's conversation is still open."""
    if not since:
        return False
    return time.time() - since < _TRUSTED_SECONDS if process is None else is_running(process)


def is_due_for_renewal(process: int | None, since: float) -> bool:
    """Whether a conversation that speaks should say again that it is open."""
    return not since or (process is None and time.time() - since > _RENEWED_SECONDS)


def mentions(root: str, id: str) -> bool:
    """Whether it lists a conversation or a task."""
    return os.fsencode(f'"{id}"') in (read_bytes(os.path.join(root, STATE_DIR, INDEX)) or b"")


def holding(entries: Sequence[Entry], session: str) -> list[Entry]:
    """The tasks that apply to a conversation, the one that counts first.

    That is its own task. One that has none is held by the terminal's, and by those whose
    conversations have ended. An event that names no conversation may be from any.
    """
    own = [entry for entry in entries if session and entry.session == session]
    free = [each for each in entries if not (session and is_alive(each.process, each.since))]
    free.reverse()  # The latest first.
    return own or sorted(free, key=lambda each: (each.mode != "plan", each.is_left_behind(session)))
