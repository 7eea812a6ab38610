"""A plan in the making, in a host's own plan mode. On the hook's path.

A draft is no task. It guards nothing, and is kept outside the repository.
"""

from __future__ import annotations

import os

from planfile.agent.user_state import open_for_writing, record_for, user_store
from planfile.errors import PlanfileError
from planfile.record import Record
from planfile.task.task import BASELINE_SHAPE, Baseline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from planfile.agent.run import HookRun

_SHAPE = {
    "root": str,
    "start": BASELINE_SHAPE,
    "is_certain": bool,
    "sent_back": bool,
    "shown": str | None,
    "is_open": bool,
    "note_file": str,
    "asked": (type(None), BASELINE_SHAPE),
}


class Draft(Record):
    name: str  # The record's.
    root: str
    start: Baseline  # The work tree that it is made against.
    is_certain: bool  # False while the host may not be in plan mode at all.
    sent_back: bool = False  # For naming no file.
    shown: str | None = None  # The text that was last put to the person.
    is_open: bool = False  # Nothing has happened since then.
    note_file: str = ""  # The host's plan file, while planfile's note stands in it.
    asked: Baseline | None = None  # The work tree, if the stale question was shown with that text.

    def save(self) -> None:
        fields = {key: getattr(self, key) for key in _SHAPE}
        baselines = {key: vars(fields[key]) for key in ("start", "asked") if fields[key]}
        open_for_writing().write(self.name, fields | baselines)

    def close(self) -> Draft:
        """Take the note out of the host's file, now that the dialog has gone."""
        if self.note_file:
            from planfile.agent.margin import erase_note

            erase_note(self.note_file)
        return self._replace(is_open=False, note_file="")

    def drop(self) -> None:
        self.close()
        user_store().remove(self.name)


def begin(run: HookRun, *, is_certain: bool) -> Draft:
    from planfile.git import Git
    from planfile.workspace.snapshots import snapshot

    start = snapshot(Git(run.root))
    return Draft(name=record_for("draft", run), root=run.root, start=start, is_certain=is_certain)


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


def expect_carried_approval(run: HookRun) -> None:
    """Mark a conversation that may have begun with a yes to the dialog of the one before."""
    open_for_writing().write(record_for("cleared", run), {})


def take_mark(run: HookRun) -> bool:
    """Whether the conversation has that mark. Only the first to ask is told so."""
    try:
        os.unlink(user_store().path(record_for("cleared", run)))
    except OSError:
        return False
    return True
