"""The tasks of a work tree, as they are stored in `.planfile/`.

Each has a record, which is replaced under the lock. A note, which is an input that approves nothing
and ends nothing, is appended beside it without the lock. Whoever loads the task takes it in.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from glob import glob

from planfile.base.errors import PlanfileError, Refusal
from planfile.base.files import read_bytes
from planfile.base.store import Store, record_name, validate
from planfile.task import calls, index
from planfile.task.calls import Call
from planfile.task.index import INDEX, Entry
from planfile.task.inputs import Close, Edit, Effect, Input, Leave, Note, NotYours, Pause
from planfile.task.lifecycle import step, steps
from planfile.task.task import Closed, Idle, Owner, Paused, Task

_WAY_OUT = (
    "Run `planfile done`, or tell the agent `cancel`: that sets it aside and leaves the mode."
)


@dataclass(frozen=True)
class Index:
    tasks: list[Entry]


@dataclass(frozen=True)
class Stored:
    task: Task
    notes_read: int = 0  # In bytes.


@dataclass(frozen=True)
class _Line:
    note: Note


def record_of(plan: str) -> str:
    return record_name("task-", plan)


class Tasks:
    """`is_amended` tells whether a task's plan on disk is no longer the approved one."""

    def __init__(self, store: Store, is_amended: Callable[[Task], bool]) -> None:
        self._store = store
        self._is_amended = is_amended
        self._notes_read: dict[str, int] = {}  # By the task's id, as are these two.
        self._checksums: dict[str, int] = {}
        self._calls: dict[str, list[Call]] = {}

    # Reading.

    @property
    def active(self) -> list[Task]:
        return list(self._active.values())

    def get(self, plan: str) -> Task | None:
        """A plan's task, if that is active."""
        return self._active.get(plan)

    def find(self, plan: str) -> Task | None:
        """A plan's task, active or paused."""
        if plan in self._active:
            return self._active[plan]
        task = self._read(plan, "Delete it, and the task starts over.")
        paused = step(task, Pause())[0] if task else None
        return paused if paused and isinstance(paused.state, Paused) else None

    def is_paused(self, plan: str) -> bool:
        with suppress(PlanfileError):  # Resuming it reports the damage.
            return plan not in self._active and self.find(plan) is not None
        return True

    def paused(self) -> list[Task]:
        """All but the damaged ones."""
        found = []
        for file in sorted(glob("task-*.json", root_dir=self._store.folder)):
            with suppress(PlanfileError):
                stored = self._store.read(file, Stored)
                if stored and stored.task.plan not in self._active:
                    found.append(self.find(stored.task.plan))
        return list(filter(None, found))

    def holding(self, session: str) -> list[Task]:
        """The tasks that apply to a conversation, the one that counts first."""
        return [self._active[entry.plans[0]] for entry in index.holding(self.entries, session)]

    @property
    def entries(self) -> list[Entry]:
        return [self.entry(task) for task in self.active]

    def calls(self, task: Task) -> list[Call]:
        if task.id not in self._calls:
            self._calls[task.id] = calls.read(self._store.root, task.id)
        return self._calls[task.id]

    @cached_property
    def _listed(self) -> list[Entry]:
        listed = self._store.read(INDEX, Index, _WAY_OUT)
        return listed.tasks if listed else []

    @cached_property
    def _active(self) -> dict[str, Task]:
        found = [self._read(entry.plans[0], _WAY_OUT) for entry in self._listed]
        return {task.plan: task for task in found if task and task.is_active}

    def _read(self, plan: str, way_out: str) -> Task | None:
        stored = self._store.read(record_of(plan), Stored, way_out)
        if stored is None:
            return None
        task = stored.task
        unread = (read_bytes(self._notes_file(task)) or b"")[stored.notes_read :]
        unread = unread[: unread.rfind(b"\n") + 1]  # The rest is still being written.
        self._notes_read[task.id] = stored.notes_read + len(unread)
        notes = calls.records(unread, lambda fields: validate(_Line, fields).note)
        return steps(self._as_it_stands(task), *notes)[0]

    def _as_it_stands(self, task: Task) -> Task:
        """The task, after what happens without a hook: a window is killed, or a file is edited."""
        if task.owner and not index.is_alive(task.owner.process, task.owner.since):
            task, _ = step(task, Leave())
        if task.is_under_way and task.policy.follows_file:
            # First, so that an edit made meanwhile leaves the checksum out of date.
            self._checksums[task.id] = index.checksum(self._store.root, [task.plan, *task.parts])
            task, _ = step(task, Edit(self._is_amended(task)))
        return task

    def entry(self, task: Task) -> Entry:
        owner = task.owner or Owner("")
        planned = task.approval.planned if task.approval else []
        if isinstance(task.state, Idle):
            planned = task.summary.left or [
                path for path in planned if path not in task.summary.done
            ]
        is_watched = task.is_under_way and task.policy.follows_file
        return Entry(
            id=task.id,
            slug=task.slug,
            plans=[task.plan, *task.parts],
            mode="off" if task.is_resting else task.mode,
            is_idle=isinstance(task.state, Idle),
            listens=bool(task.offer or task.questions),
            closes_itself=task.policy.closes_itself,
            planned=planned,
            session=owner.session,
            process=owner.process,
            since=owner.since,
            checksum=self._checksums.get(task.id, 0) if is_watched else None,
            notes_read=self._notes_read.get(task.id, 0),
        )

    def _notes_file(self, task: Task) -> str:
        return self._store.path(index.notes_name(task.id))

    # Changing.

    def change(self, task: Task, *events: Input) -> list[Effect]:
        """Step a task and save it, under the lock that it was loaded with."""
        changed, effects = steps(task, *events)
        if NotYours() in effects:
            raise not_yours(task)
        self._save(changed)
        return effects

    def _save(self, task: Task) -> None:
        assert self._store.locked
        self._active[task.plan] = self._as_it_stands(task)
        if isinstance(task.state, Paused):
            with suppress(PlanfileError):  # On a full disk, it is enough that it is not listed.
                self._write(task)
        elif task.is_active:
            self._write(task)
        if not task.is_active:
            del self._active[task.plan]
        self._write_index()
        if isinstance(task.state, Closed):
            self.calls(task)  # The log still needs them.
            for name in (record_of(task.plan), calls.name(task.id), index.notes_name(task.id)):
                self._store.remove(name)

    def _write(self, task: Task) -> None:
        self._store.write(record_of(task.plan), Stored(task, self._notes_read.get(task.id, 0)))

    def _write_index(self) -> None:
        self._listed = self.entries
        if self._listed:
            self._store.write(INDEX, {"tasks": [entry._asdict() for entry in self._listed]})
        else:
            self._store.remove(INDEX)

    def forget(self, plan: str) -> None:
        """Delete a plan's paused task, even if its record is damaged."""
        with suppress(PlanfileError):
            paused = self.find(plan)
            if paused:
                self.change(paused, Close())
        self._store.remove(record_of(plan))

    def replace_all(self, task: Task) -> None:
        """Make this the only active task, whatever the index holds."""
        self._active = {}
        self._save(task)

    def note(self, task: Task, note: Note) -> list[Effect]:
        """Step a task without the lock. The note is kept even if another process holds that."""
        task = self._active.get(task.plan, task)
        if self._store.locked:
            return self.change(task, note)
        changed, effects = step(task, note)
        if changed != task:
            try:
                calls.append_line(self._notes_file(task), {"note": asdict(note)})
            except OSError as error:
                raise self._store.cannot_write(error) from error
            self._active[task.plan] = changed
        return effects

    @property
    def is_settled(self) -> bool:
        """Whether the hook can go by the index."""
        return self.entries == self._listed and (
            not self._listed or index.read(self._store.root) is not None
        )

    def settle(self) -> None:
        """Bring the records and the index up to date, under the lock."""
        for task in self.active:
            self._write(task)
        self._write_index()

    def set_aside_damaged(self) -> str | None:
        """Rename the records that cannot be read, under the lock. Returns what there is to say."""
        said = self._set_aside(INDEX, Index)
        for entry in self._listed:
            said = self._set_aside(record_of(entry.plans[0]), Stored) or said
        if said:
            self.settle()
        return said

    def _set_aside(self, name: str, kind: type[object]) -> str | None:
        try:
            self._store.read(name, kind)
        except PlanfileError as error:
            if error.code != "damaged-state":
                raise
            kept = f"{name}.damaged-{os.urandom(3).hex()}"
            self._store.rename(name, kept)
            where = os.path.relpath(self._store.path(kept), self._store.root)
            return f"{error.message}; it is kept as {where}"
        return None


def not_yours(task: Task) -> Refusal:
    message = f"the task `{task.slug}` belongs to another window, and is unchanged"
    return Refusal("busy", message, "Ask there, or run this at a terminal.")
