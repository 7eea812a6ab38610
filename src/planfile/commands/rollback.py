"""The record of what `apply` changed, and `rollback`, which plays it backwards."""

from __future__ import annotations

from base64 import b64decode, b64encode
from dataclasses import asdict, dataclass, field

from planfile.commands.log import record
from planfile.drift.worktree import fingerprint
from planfile.edits import transaction
from planfile.errors import PlanfileError, Refusal
from planfile.files import read_bytes
from planfile.formats.model import Plan
from planfile.model import Model
from planfile.paths import STATE_DIR, why_unsafe
from planfile.store import Store, dumps
from planfile.text import listing
from planfile.workspace.loading import load
from planfile.workspace.workspace import PathLike, Workspace

_RECORD = "undo.json"
PATH = f"{STATE_DIR}/{_RECORD}"
_SHAPE = {
    "plan": str,
    "files": {str: {"before": str | None, "after": str, "blocks": [[str]]}},
    "folders": [str],
}


@dataclass
class Applied:
    """One file: its bytes before the first `apply`, in base 64; its fingerprint after the last; and
    the [search, replace] pairs that are in it."""

    before: str | None
    after: str
    blocks: list[list[str]]

    @staticmethod
    def starting_from(content: bytes | None) -> Applied:
        return Applied(None if content is None else b64encode(content).decode(), "", [])

    @property
    def original(self) -> bytes | None:
        try:
            return None if self.before is None else b64decode(self.before, validate=True)
        except ValueError as error:
            raise PlanfileError(
                "damaged-state", f"{PATH} is damaged", "Move it out of the way."
            ) from error


@dataclass
class Undo:
    plan: str
    files: dict[str, Applied] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)  # Those that `apply` created.

    @staticmethod
    def load(store: Store, plan: str) -> Undo:
        stored = store.read(_RECORD, _SHAPE)
        if stored is None or stored["plan"] != plan:
            return Undo(plan)
        files = {
            path: Applied(f["before"], f["after"], f["blocks"])
            for path, f in stored["files"].items()
        }
        return Undo(plan, files, stored["folders"])

    def dump(self) -> bytes:
        return dumps(asdict(self)).encode()


class Rollback(Model):
    """`restored` is empty where `apply` left nothing to undo; `rollback` is the plan's own sentence."""

    path: str
    restored: list[str]
    rollback: str


def rollback(
    plan: PathLike | None = None, *, by: str = "library", cwd: PathLike | None = None
) -> Rollback:
    """Restore exactly what `apply` changed. If any of it was edited since, nothing is touched."""
    space = Workspace(cwd)
    with space.store:
        undo = Undo.load(space.store, space.target(plan))
        try:
            undone = load(space, undo.plan).plan
        except PlanfileError:  # The record is enough.
            undone = Plan(path=undo.plan, slug=space.name_of(undo.plan))
        restore = {
            path: applied.original
            for path, applied in undo.files.items()
            if read_bytes(space.absolute(path)) != applied.original
        }
        edited = [
            path
            for path in restore
            if why_unsafe(space.root, path)
            or fingerprint(space.absolute(path)) != undo.files[path].after
        ]
        if edited:
            hint = "Nothing was restored. Undo those edits and try again, or go back with git."
            raise Refusal("edited", f"edited since `apply`: {listing(edited)}", hint)
        if undo.files:
            transaction.commit(space.store, {**restore, PATH: None}, undo.folders)
            record(space, "rollback", undone, by=by)
    return Rollback(path=undo.plan, restored=list(restore), rollback=undone.rollback)


def can_undo(store: Store, plan: str) -> bool:
    try:
        return bool(Undo.load(store, plan).files)
    except PlanfileError:
        return False


def forget(store: Store, plan: str) -> None:
    if can_undo(store, plan):
        store.remove(_RECORD)
