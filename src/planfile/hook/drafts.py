"""A plan in the making, in a host's own plan mode. On the hook's path.

A draft is no task. It guards nothing, and is kept outside the repository.
"""

from __future__ import annotations

import os
import time

from planfile.base.errors import PlanfileError
from planfile.base.files import read_bytes
from planfile.base.record import Record
from planfile.hook.user_state import open_for_writing, record_for, user_store
from planfile.task.task import BASELINE_SHAPE, Baseline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from planfile.hook.run import HookRun

_SHAPE = {
    "root": str,
    "start": BASELINE_SHAPE,
    "is_certain": bool,
    "knows_edits": bool,
    "sent_back": bool,
    "shown": str | None,
    "summary": str,
    "is_open": bool,
    "note_file": str,
    "awaits": str,
    "replied_at": int,
    "asked": (type(None), BASELINE_SHAPE),
}


class Draft(Record):
    name: str  # The record's.
    root: str
    start: Baseline  # The work tree that it is made against.
    is_certain: bool  # False while the host may not be in plan mode at all.
    knows_edits: bool  # Whether `start` has the uncommitted edits.
    sent_back: bool = False  # For naming no file.
    shown: str | None = None  # The text that was last put to the person.
    summary: str = ""  # What the dialog showed in its place.
    is_open: bool = False  # Nothing has happened since then.
    note_file: str = ""  # The host's plan file, while planfile's note stands in it.
    # With no dialog, the least that approves that text: "yes", "approval" or "proceed". It is
    # "showing" while nothing does, because another task kept planfile from showing its files.
    awaits: str = ""
    replied_at: int = 0  # When the reply that holds that text began.
    asked: Baseline | None = None  # The work tree, if the stale question was shown with that text.

    def was_asked_at(self, head: str | None) -> bool:
        """Whether the person saw the stale question, with nothing committed since."""
        return self.asked is not None and self.asked.head == head

    def with_edits(self) -> Draft:
        if self.knows_edits:
            return self
        from planfile.base.git import Git
        from planfile.workspace.snapshots import edits_before

        edits = edits_before(Git(self.root), self.start.time)
        return self._replace(start=self.start.with_files(edits), knows_edits=True)

    def save(self) -> None:
        fields = {key: getattr(self, key) for key in _SHAPE}
        baselines = {key: vars(fields[key]) for key in ("start", "asked") if fields[key]}
        open_for_writing().write(self.name, fields | baselines)

    def close(self) -> Draft:
        """Take the note out of the host's file, now that the dialog has gone."""
        if self.note_file:
            from planfile.hook.plan_note import erase_note

            erase_note(self.note_file)
        return self._replace(is_open=False, note_file="")

    def drop(self) -> None:
        self.close()
        user_store().remove(self.name)


def begin(run: HookRun, *, is_certain: bool) -> Draft:
    """A prompt that may have nothing to do with planning is spared a look at the work tree."""
    if is_certain:
        from planfile.base.git import Git
        from planfile.workspace.snapshots import snapshot

        start = snapshot(Git(run.root))
    else:
        start = Baseline(time=time.time(), head=_head(run.root), dirty={})
    name = record_for("draft", run)
    return Draft(
        name=name, root=run.root, start=start, is_certain=is_certain, knows_edits=is_certain
    )


def _head(root: str) -> str | None:
    """A branch's commit usually stands in a file, which is quicker to read than git is to start."""
    pointer = os.fsdecode(read_bytes(f"{root}/.git/HEAD") or b"").strip()
    if pointer.startswith("ref: "):
        commit = (read_bytes(f"{root}/.git/{pointer.removeprefix('ref: ')}") or b"").strip()
        if commit.isalnum():
            return commit.decode()
    from planfile.base.git import Git

    return Git(root).head


def load(run: HookRun) -> Draft | None:
    return _read(record_for("draft", run), run.root)


def all_open(run: HookRun) -> list[Draft]:
    """The drafts of this host and work tree whose dialog has had no known answer."""
    folder = user_store().folder
    names = os.listdir(folder) if os.path.isdir(folder) else []
    ours = [name for name in names if name.startswith(f"draft-{run.host.name}-")]
    found = [_read(name, run.root) for name in sorted(ours)]
    return [draft for draft in found if draft and draft.is_open]


def _read(name: str, root: str) -> Draft | None:
    try:
        record = user_store().read(name, _SHAPE)
    except PlanfileError:  # The next one replaces it.
        return None
    if record is None or record["root"] != root:
        return None
    record |= {key: Baseline(**record[key]) for key in ("start", "asked") if record[key]}
    return Draft(name=name, **record)
