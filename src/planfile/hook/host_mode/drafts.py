"""A plan in the making, in a host's own plan mode.

Its task guards nothing, and is kept outside the repository until the plan is approved.
"""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from planfile.base.errors import PlanfileError
from planfile.base.store import Store
from planfile.base.work_trees import work_trees
from planfile.hook import user_state
from planfile.hook.conversation import Conversation
from planfile.hook.host_mode.plan_note import erase_note
from planfile.task.inputs import Begin, Dismiss, Effect, Input
from planfile.task.lifecycle import step, steps
from planfile.task.task import WATCHED, Baseline, Task


@dataclass(frozen=True)
class Dialog:
    """A host's dialog that has had no known answer."""

    note_file: str = ""  # The host's plan file, while planfile's note stands in it.
    plan: str = ""  # That of the task which it is for, if one is waiting for its plan.


@dataclass(frozen=True)
class Draft:
    name: str  # The record's.
    root: str
    task: Task
    dialog: Dialog | None = None
    summary: str = ""  # What the last dialog showed in place of the text.
    copied: str = ""  # The digest of the text that was last copied to a waiting task's plan.
    replied_at: int = 0  # When the reply that holds the offered text began.
    is_fading: bool = False  # A message has followed, and the host does not tell its mode.

    @property
    def shown(self) -> str | None:
        """The text that was last put to the person."""
        return self.task.last_offer.text if self.task.last_offer else None

    def after(self, *events: Input) -> tuple[Self, list[Effect]]:
        task, effects = steps(self.task, *events)
        return replace(self, task=task), effects

    def without_note(self) -> Self:
        if self.dialog is None or not self.dialog.note_file:
            return self
        erase_note(self.dialog.note_file)
        return replace(self, dialog=replace(self.dialog, note_file=""))

    def dismissed(self) -> Self:
        draft, _ = self.without_note().after(Dismiss())
        return replace(draft, dialog=None)

    def save(self) -> None:
        user_store().write(self.name, self)

    def drop(self) -> None:
        self.without_note()
        user_store().remove(self.name)


def user_store() -> Store:
    with suppress(OSError):  # Writing to it says what is wrong.
        user_state.prepare()
    return _store()


def _store() -> Store:
    return Store(os.path.dirname(user_state.folder()), folder=user_state.folder())


def load_or_begin(chat: Conversation) -> Draft:
    """Where the host does not tell its mode, planning is taken to have begun at the last prompt."""
    draft = load(chat)
    if draft:
        return replace(draft, is_fading=False)
    mark = user_state.take(chat.run, "prompt").partition("\n")[0]  # Each install may add one.
    moment, _, head = mark.partition(" ")
    start = Baseline(float(moment), head or None, {}) if moment else chat.space.snapshot()
    return Draft(user_state.name(chat.run, "draft"), chat.run.root, blank_task(start))


def blank_task(start: Baseline) -> Task:
    return step(Task("", "", start), Begin(start, policy=WATCHED))[0]


def load(chat: Conversation) -> Draft | None:
    return _read(user_state.name(chat.run, "draft"), chat.run.root)


def all_open(chat: Conversation) -> list[Draft]:
    """The drafts of this host and work tree whose dialog has had no known answer."""
    names = os.listdir(user_state.folder()) if os.path.isdir(user_state.folder()) else []
    ours = [name for name in names if name.startswith(chat.host.name) and name.endswith(".draft")]
    found = [_read(name, chat.run.root) for name in sorted(ours)]
    return [draft for draft in found if draft and draft.dialog and draft.root == chat.run.root]


def _read(name: str, root: str) -> Draft | None:
    with suppress(PlanfileError):  # The next one replaces it.
        draft = _store().read(name, Draft)
        return draft if draft and draft.root in work_trees(root) else None
    return None
