"""The undo data: what `apply` changed, with one record for each plan."""

import os
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from planfile.base.errors import PlanfileError
from planfile.base.paths import STATE_DIR
from planfile.base.store import Store, dumps, record_name
from planfile.edits.resolve import AppliedFile, Round
from planfile.formats.model import Block

_FIRST_RECORD = "undo.json"
_FOLDER = "undo"  # For further plans, while one has the first record.
_FILE_SHAPE = {"before": str | None, "after": str, "blocks": [[str]]}
_SHAPE = {"plan": str, "files": {str: _FILE_SHAPE}, "folders": [str]}


@dataclass
class Undo:
    plan: str
    name: str  # The record's.
    files: dict[str, AppliedFile] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)  # Those that `apply` created.

    @classmethod
    def load(cls, store: Store, plan: str) -> Self:
        own_name = record_name(f"{_FOLDER}/", plan)
        found = cls._read(store, own_name) or cls._read(store, _FIRST_RECORD)
        if found is None:
            return cls(plan, _FIRST_RECORD)
        return found if found.plan == plan else cls(plan, own_name)

    @classmethod
    def _read(cls, store: Store, name: str) -> Self | None:
        record = store.read(name, _SHAPE)
        if record is None:
            return None
        try:
            files = {path: _decode(file) for path, file in record["files"].items()}
        except (ValueError, TypeError, KeyError) as error:
            hint = "Move it out of the way."
            raise PlanfileError("damaged-state", f"{STATE_DIR}/{name} is damaged", hint) from error
        return cls(record["plan"], name, files, record["folders"])

    @property
    def path(self) -> str:
        return f"{STATE_DIR}/{self.name}"

    def to_bytes(self) -> bytes | None:
        """The record, which is written in one transaction with the files that it describes."""
        if not self.files:
            return None
        files = {path: _encode(file) for path, file in self.files.items()}
        return dumps({"plan": self.plan, "files": files, "folders": self.folders}).encode()


def all_undo_data(store: Store) -> dict[str, dict[str, AppliedFile]]:
    """The files of each plan that has any. Damaged records are left for `apply` to report."""
    names = [_FIRST_RECORD]
    if os.path.isdir(store.path(_FOLDER)) and not os.path.islink(store.path(_FOLDER)):
        names += [f"{_FOLDER}/{name}" for name in os.listdir(store.path(_FOLDER))]
    found = {}
    for name in names:
        with suppress(PlanfileError):
            undo = Undo._read(store, name)
            if undo:
                found[undo.plan] = undo.files
    return found


def can_undo(store: Store, plan: str) -> bool:
    with suppress(PlanfileError):
        return bool(Undo.load(store, plan).files)
    return False


def forget_undo(store: Store, plan: str) -> None:
    if can_undo(store, plan):
        store.remove(Undo.load(store, plan).name)


def _encode(file: AppliedFile) -> dict[str, Any]:
    last = file.last
    extra = {"written": last.written, "base": last.base, "settled": _pairs(last.settled)}
    if last.start != file.original:
        extra["start"] = _to_text(last.start)
    return {
        "before": _to_text(file.original),
        "after": file.fingerprint,
        "blocks": _pairs(file.blocks),
        "round": extra,
    }


def _decode(record: dict[str, Any]) -> AppliedFile:
    """A record with no `round` has had one, from `before` to `after`."""
    defaults = {"start": record["before"], "written": record["after"], "base": None, "settled": []}
    extra = defaults | record.get("round", {})
    last = Round(
        _to_bytes(extra["start"]), extra["written"], extra["base"], _blocks(extra["settled"])
    )
    return AppliedFile(
        _to_bytes(record["before"]), record["after"], _blocks(record["blocks"]), last
    )


def _pairs(blocks: Sequence[Block]) -> list[list[str]]:
    return [[block.search, block.replace] for block in blocks]


def _blocks(pairs: list[list[str]]) -> list[Block]:
    return [Block(search=search, replace=replace) for search, replace in pairs]


def _to_text(content: bytes | None) -> str | None:
    return None if content is None else b64encode(content).decode()


def _to_bytes(text: str | None) -> bytes | None:
    return None if text is None else b64decode(text, validate=True)
