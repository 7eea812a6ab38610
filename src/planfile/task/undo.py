"""The undo data: what `apply` changed for one plan."""

from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from planfile.edits.state import AppliedFile
from planfile.errors import PlanfileError
from planfile.formats.model import Block
from planfile.paths import STATE_DIR
from planfile.store import Store, dumps

_RECORD = "undo.json"
UNDO_PATH = f"{STATE_DIR}/{_RECORD}"
_FILE_SHAPE = {"before": str | None, "after": str, "blocks": [[str]]}
_SHAPE = {"plan": str, "files": {str: _FILE_SHAPE}, "folders": [str]}


@dataclass
class Undo:
    plan: str
    files: dict[str, AppliedFile] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)  # Those that `apply` created.

    @classmethod
    def load(cls, store: Store, plan: str) -> Self:
        record = store.read(_RECORD, _SHAPE)
        if record is None or record["plan"] != plan:
            return cls(plan)
        try:
            files = {path: _decode(file) for path, file in record["files"].items()}
        except ValueError as error:
            hint = "Move it out of the way."
            raise PlanfileError("damaged-state", f"{UNDO_PATH} is damaged", hint) from error
        return cls(plan, files, record["folders"])

    def to_bytes(self) -> bytes:
        """The record, which is written in one transaction with the files that it describes."""
        files = {path: _encode(file) for path, file in self.files.items()}
        return dumps({"plan": self.plan, "files": files, "folders": self.folders}).encode()


def can_undo(store: Store, plan: str) -> bool:
    with suppress(PlanfileError):
        return bool(Undo.load(store, plan).files)
    return False


def forget_undo(store: Store, plan: str) -> None:
    if can_undo(store, plan):
        store.remove(_RECORD)


def _encode(file: AppliedFile) -> dict[str, Any]:
    before = None if file.original is None else b64encode(file.original).decode()
    blocks = [[block.search, block.replace] for block in file.blocks]
    return {"before": before, "after": file.fingerprint, "blocks": blocks}


def _decode(record: dict[str, Any]) -> AppliedFile:
    original = None if record["before"] is None else b64decode(record["before"], validate=True)
    blocks = [Block(search=search, replace=replace) for search, replace in record["blocks"]]
    return AppliedFile(original, record["after"], blocks)
