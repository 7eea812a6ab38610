"""The decision log: one line of JSON for each decision, only ever appended to."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from pydantic import Field

from planfile.base.files import read_bytes
from planfile.base.model import Model
from planfile.base.store import Store, dumps, refuse_if_later
from planfile.base.trust import mark
from planfile.task.task import Mode

_FILE = "log.jsonl"
Event = Literal[
    "plan", "replan", "rebase", "gate", "answer", "apply", "rollback", "verify", "done", "cancel"
]


class Answer(Model):
    question: str
    answer: str


class Decision(Model):
    """One line of the log.

    `mode` is the mode after the decision. `model` is the one known to have run in that mode, and
    `plan_model` the one that planned. `by` is how the decision arrived, and `user` is git's
    `user.name`. `amended` says at the gate whether the plan differs from the last approved one.
    """

    time: datetime
    event: Event
    plan: str
    slug: str
    kind: str | None = None
    task: str | None = None
    mode: Mode
    model: str | None = None
    plan_model: str | None = None
    stale: bool | None = None
    reasons: list[str] = Field(default_factory=list)
    advice: str | None = None
    answer: str | None = None
    answers: list[Answer] = Field(default_factory=list)
    by: str | None = None
    user: str | None = None
    outcome: str | None = None
    amended: bool | None = None
    in_scope: bool | None = None
    validators_passed: bool | None = None


def append_decision(store: Store, decision: Decision) -> None:
    _append(store, dumps(decision.model_dump() | {"time": decision.time.isoformat()}))


def keep_log(store: Store, home: Store) -> None:
    """Copy the decisions that `home` lacks."""
    new = _lines(store) - _lines(home)
    if new:
        _append(home, b"".join(line + b"\n" for line in new.elements()).decode(errors="replace"))


def _lines(store: Store) -> Counter[bytes]:
    content = read_bytes(store.path(_FILE)) if store.has(_FILE) else None
    return Counter(line for line in (content or b"").split(b"\n") if line.endswith(b"}"))


def _append(store: Store, lines: str) -> None:
    with store:
        if not store.has(_FILE):
            store.write_text(_FILE, lines)
            return
        with open(store.path(_FILE), "ab+") as file:
            file.seek(max(file.tell() - 1, 0))
            if file.read() not in (b"", b"\n"):  # A line that a crash cut short spoils no other.
                lines = f"\n{lines}"
            file.write(lines.encode())
            os.fchmod(file.fileno(), 0o600)
        mark(store.path(_FILE))


class Decisions:
    """The decisions, oldest first. Each pass reads the file again, a line at a time."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.damaged = 0  # The lines that the last pass has skipped.

    @property
    def is_blocked(self) -> bool:
        """Whether a file that came with the repository stands in the log's place."""
        return os.path.lexists(self._store.path(_FILE)) and not self._store.has(_FILE)

    def __iter__(self) -> Iterator[Decision]:
        self.damaged = 0
        path = self._store.path(_FILE)
        if not os.path.isfile(path) or not self._store.has(_FILE):
            return
        with open(path, "rb") as file:
            for line in file:
                try:
                    record = json.loads(line)
                    refuse_if_later(_FILE, record)
                    yield Decision.model_validate(record)
                except (ValueError, RecursionError):
                    self.damaged += 1
