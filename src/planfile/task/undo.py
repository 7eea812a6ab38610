"""The undo data: what `apply` changed, with one record for each plan."""

import os
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self

from pydantic import Field

from planfile.base.errors import PlanfileError
from planfile.base.paths import STATE_DIR
from planfile.base.store import Store, dumps, record_name
from planfile.edits.resolve import AppliedFile, Round
from planfile.formats.model import Block

_FOLDER = "undo"
_BASE64 = r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?$"
_Content = Annotated[str, Field(pattern=_BASE64)] | None


@dataclass
class _Round:
    written: str
    base: str | None
    settled: list[tuple[str, str]]
    start: _Content | Literal[False] = False  # False if it is the same as `before`.


@dataclass
class _File:
    before: _Content
    after: str
    blocks: list[tuple[str, str]]
    round: _Round


@dataclass
class _Record:
    plan: str
    files: dict[str, _File]
    folders: list[str]


@dataclass
class Undo:
    plan: str
    files: dict[str, AppliedFile] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)  # Those that `apply` created.

    @classmethod
    def load(cls, store: Store, plan: str) -> Self:
        return cls._read(store, _name(plan)) or cls(plan)

    @classmethod
    def _read(cls, store: Store, name: str) -> Self | None:
        record = store.read(name, _Record)
        if record is None:
            return None
        files = {path: _decode(file) for path, file in record.files.items()}
        return cls(record.plan, files, record.folders)

    @property
    def path(self) -> str:
        return f"{STATE_DIR}/{_name(self.plan)}"

    def to_bytes(self) -> bytes | None:
        """The record, which is written in one transaction with the files that it describes."""
        if not self.files:
            return None
        files = {path: _encode(file) for path, file in self.files.items()}
        return dumps(_Record(self.plan, files, self.folders)).encode()


def all_undo_data(store: Store) -> dict[str, dict[str, AppliedFile]]:
    """The files of each plan that has any. Damaged records are left for `apply` to report."""
    found = {}
    for name in os.listdir(store.path(_FOLDER)) if os.path.isdir(store.path(_FOLDER)) else ():
        with suppress(PlanfileError):
            undo = Undo._read(store, f"{_FOLDER}/{name}")
            if undo:
                found[undo.plan] = undo.files
    return found


def can_undo(store: Store, plan: str) -> bool:
    with suppress(PlanfileError):
        return bool(Undo.load(store, plan).files)
    return False


def forget_undo(store: Store, plan: str) -> None:
    if can_undo(store, plan):
        store.remove(_name(plan))


def _name(plan: str) -> str:
    return record_name(f"{_FOLDER}/", plan)


def _encode(file: AppliedFile) -> _File:
    last = _Round(file.last.written, file.last.base, _pairs(file.last.settled))
    if file.last.start != file.original:
        last.start = _to_text(file.last.start)
    return _File(_to_text(file.original), file.fingerprint, _pairs(file.blocks), last)


def _decode(file: _File) -> AppliedFile:
    start = file.before if file.round.start is False else file.round.start
    last = Round(_to_bytes(start), file.round.written, file.round.base, _blocks(file.round.settled))
    return AppliedFile(_to_bytes(file.before), file.after, _blocks(file.blocks), last)


def _pairs(blocks: Sequence[Block]) -> list[tuple[str, str]]:
    return [(block.search, block.replace) for block in blocks]


def _blocks(pairs: list[tuple[str, str]]) -> list[Block]:
    return [Block(search=search, replace=replace) for search, replace in pairs]


def _to_text(content: bytes | None) -> str | None:
    return None if content is None else b64encode(content).decode()


def _to_bytes(text: str | None) -> bytes | None:
    return None if text is None else b64decode(text)
