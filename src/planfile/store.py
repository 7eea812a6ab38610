"""Local state: the JSON records in `.planfile/`, at the root of a work tree, and their lock."""

from __future__ import annotations

import json
import os

from planfile import files
from planfile.errors import PlanfileError
from planfile.paths import STATE_DIR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 1
_WAY_OUT = "Move it out of the way; your plans and files are not affected."


class Store:
    """`with store:` holds the lock, and may be nested.

    Only writers need the lock, since each record is replaced whole.
    """

    def __init__(self, root: str) -> None:
        self.root = root
        self._lock = -1
        self._depth = 0

    @property
    def locked(self) -> bool:
        return self._depth > 0

    def __enter__(self) -> Store:
        from planfile.system import lock_file

        if not self.locked:
            try:
                os.makedirs(self.path(""), exist_ok=True)
                self._lock = lock_file(self.path("lock"))
            except OSError as error:
                message = f"cannot write {STATE_DIR}/: {error.strerror}"
                raise PlanfileError("unwritable", message) from error
        self._depth += 1
        if not self.has(".gitignore"):
            files.write_text(self.path(".gitignore"), "*\n")
        return self

    def __exit__(self, *error: object) -> None:
        self._depth -= 1
        if not self.locked:
            os.close(self._lock)

    def path(self, name: str) -> str:
        return os.path.join(self.root, STATE_DIR, name)

    def has(self, name: str) -> bool:
        return os.path.lexists(self.path(name))

    def read(
        self, name: str, shape: dict[str, Any], way_out: str = _WAY_OUT
    ) -> dict[str, Any] | None:
        """A record whose keys hold what `shape` says (see `_fits`), or None if there is none."""
        try:
            content = files.read_bytes(self.path(name))
            if content is None:
                return None
            record = json.loads(content)
        except (OSError, ValueError, RecursionError):
            record = None
        refuse_if_later(name, record)
        if not _fits(record, {"format": int} | shape):
            raise PlanfileError("damaged-state", f"{STATE_DIR}/{name} is damaged", way_out)
        return {key: record[key] for key in shape}

    def write(self, name: str, record: dict[str, Any]) -> None:
        with self:
            files.write_text(self.path(name), dumps(record))

    def remove(self, name: str) -> None:
        files.remove(self.path(name))


def record_name(folder: str, plan: str) -> str:
    """The name of a plan's record, in a folder that has one for each plan."""
    from hashlib import sha256

    return f"{folder}/{sha256(os.fsencode(plan)).hexdigest()[:16]}.json"


def refuse_if_later(name: str, record: Any) -> None:
    if _fits(record, {"format": int}) and record["format"] > FORMAT:
        message = f"{STATE_DIR}/{name} was written by a later planfile"
        raise PlanfileError("later-state", message, "Upgrade planfile.")


def dumps(record: dict[str, Any]) -> str:
    return json.dumps({"format": FORMAT} | record) + "\n"


def _fits(value: Any, shape: Any) -> bool:
    """A shape is a type, a tuple of alternatives, `[shape]`, `{key: shape}` or `{str: shape}`."""
    if isinstance(shape, tuple):
        return any(_fits(value, option) for option in shape)
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    if not isinstance(shape, dict):
        return isinstance(value, shape)
    if not isinstance(value, dict):
        return False
    if str in shape:
        return all(_fits(item, shape[str]) for item in value.values())
    return all(key in value and _fits(value[key], inner) for key, inner in shape.items())
