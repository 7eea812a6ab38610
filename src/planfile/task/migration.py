"""Turning the state of format 1 into that of format 2. No other code knows the old shapes.

Each new record is written before its old one goes, and `task.json` is replaced last. So a
migration that is interrupted starts again, with nothing lost.
"""

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from planfile.base.errors import PlanfileError
from planfile.base.store import Store, record_name
from planfile.task import calls
from planfile.task.calls import Call
from planfile.task.index import INDEX
from planfile.task.log import Decisions
from planfile.task.task import (
    GUARDED,
    WATCHED,
    Approval,
    Baseline,
    Drafting,
    Idle,
    Offer,
    Outcome,
    Owner,
    Paused,
    Pauses,
    Result,
    State,
    Summary,
    Task,
    Working,
)
from planfile.task.tasks import Stored, Tasks, record_of

_UNDO, _SETTINGS_CACHE, _PAUSED = "undo.json", "settings.json", "paused-"


@dataclass
class _Pauses:
    files: dict[str, str] = field(default_factory=dict)
    commits: list[str] = field(default_factory=list)
    own_paths: list[str] = field(default_factory=list)
    own_commits: list[str] | None = None


@dataclass
class _Talk:
    presented: str | None = None
    written: list[str] = field(default_factory=list)
    written_elsewhere: list[str] = field(default_factory=list)
    resting: bool = False
    turned_away: bool = False
    last_line: str = ""
    done: list[str] = field(default_factory=list)
    unplanned: list[str] = field(default_factory=list)


@dataclass
class _Task:
    id: str
    plan: str
    slug: str
    stamp: dict[str, str]
    entered: Baseline
    acting: bool
    approved: str | None
    baseline: Baseline | None
    questions: list[str]
    models: dict[str, str]
    pauses: _Pauses = field(default_factory=_Pauses)
    verified: Outcome | None = None
    amended: bool | None = None
    parts: dict[str, str] | None = None
    planned: list[str] = field(default_factory=list)
    blank: str | None = None
    hosted: bool = False
    owner: Owner | None = None
    talk: _Talk = field(default_factory=_Talk)


def migrate(store: Store) -> None:
    """Do nothing unless there is state of format 1. A damaged record stays where it is."""
    if not _old_records(store):
        return
    with store:
        for name in _old_records(store):
            if name == _UNDO:
                _move_undo_data(store)
            elif name.startswith(_PAUSED):
                _convert_paused(store, name)
            elif name == INDEX:
                _convert_active(store)
            if name != INDEX:
                store.remove(name)


def _old_records(store: Store) -> list[str]:
    names = sorted(os.listdir(store.folder)) if os.path.isdir(store.folder) else []
    kinds: dict[str, Any] = {name: _Task for name in names if name.startswith(_PAUSED)}
    kinds |= {_UNDO: _Undo, _SETTINGS_CACHE: dict, INDEX: _Task}
    return [name for name in kinds if name in names and _holds(store, name, kinds[name])]


def _holds(store: Store, name: str, kind: type[object]) -> bool:
    with suppress(PlanfileError):
        record = store.read(name, dict)
        return bool(record and record.get("format") == 1 and store.read(name, kind))
    return False


@dataclass
class _AppliedFile:
    before: str | None
    after: str
    blocks: list[list[str]]
    round: dict[str, Any] = field(default_factory=dict)


@dataclass
class _Undo:
    plan: str
    files: dict[str, _AppliedFile]
    folders: list[str]


def _move_undo_data(store: Store) -> None:
    """One plan's was kept apart from the others'. A file with no `round` has had just one."""
    undo = store.read(_UNDO, _Undo)
    assert undo
    for file in undo.files.values():
        file.round = {"written": file.after, "base": None, "settled": []} | file.round
    name = record_name("undo/", undo.plan)
    if not store.has(name):
        store.write(name, undo)


def _convert_paused(store: Store, name: str) -> None:
    old = store.read(name, _Task)
    assert old
    task = _converted(store, old, Paused(old.pauses.own_commits))
    store.write(record_of(task.plan), Stored(task))


def _convert_active(store: Store) -> None:
    old = store.read(INDEX, _Task)
    assert old
    # Whoever loads the task next holds its plan to the approval.
    Tasks(store, is_amended=lambda _: False).replace_all(_converted(store, old, _state(old)))


def _state(old: _Task) -> State:
    talk = old.talk
    summary = Summary(talk.last_line, talk.done, talk.unplanned)
    if old.acting:
        return Idle(summary, talk.turned_away) if talk.resting else Working(summary, old.questions)
    # Nothing says on which commit the plan was shown, so it is shown again.
    return Drafting(Offer(talk.presented, old.entered) if talk.presented else None)


def _converted(store: Store, old: _Task, state: State) -> Task:
    _write_calls(store, old)
    approval = None
    if old.approved is not None and old.baseline:
        texts = {old.plan: old.approved, **(old.parts or {})}
        approval = Approval(texts, old.planned, old.baseline, amended=_was_amended(store, old))
        if old.parts is not None:
            approval = replace(approval, binds="files")
    return Task(
        plan=old.plan,
        slug=old.slug,
        entered=old.entered,
        state=state,
        id=old.id,
        policy=WATCHED if old.hosted else GUARDED,
        owner=old.owner,
        parts=list(old.parts or ()),
        stamp=old.stamp,
        blank=old.blank or "",
        approval=approval,
        pauses=Pauses(old.pauses.files, old.pauses.commits, old.pauses.own_paths),
        verified=Result(old.verified, tree="") if old.verified else None,  # It holds for no tree.
    )


def _was_amended(store: Store, old: _Task) -> bool:
    approvals = (each for each in Decisions(store) if each.outcome == "approved")
    return old.amended or any(each.amended for each in approvals if each.task == old.id)


def _write_calls(store: Store, old: _Task) -> None:
    now = old.entered.time
    made = [Call("read", now, "", old.id, mode, model) for mode, model in old.models.items()]
    made.append(Call("write", now, "", old.id, "act", paths=old.talk.written))
    if old.talk.written_elsewhere:
        made.append(Call("write", now, "another", "another", paths=old.talk.written_elsewhere))
    store.remove(calls.name(old.id))
    for call in made:
        calls.append_line(store.path(calls.name(old.id)), call._asdict())
