"""Local state: the `.planfile/` folder at the root of a work tree.

The hook reads it before every tool call, so this module imports nothing slow at the top.
"""

from __future__ import annotations

import json
import os

from planfile.errors import PlanfileError
from planfile.files import read_bytes, write_text
from planfile.paths import STATE_DIR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 1


class Store:
    """`with store:` holds the lock. Writers take it; readers need not, since files are replaced whole."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._lock = -1
        self._depth = 0

    def path(self, name: str) -> str:
        return os.path.join(self.root, STATE_DIR, name)

    def __enter__(self) -> Store:
        import fcntl

        if not self._depth:
            try:
                os.makedirs(self.path(""), exist_ok=True)
                self._lock = os.open(self.path("lock"), os.O_RDWR | os.O_CREAT, 0o666)
            except OSError as error:
                raise PlanfileError(
                    "unwritable", f"cannot write {STATE_DIR}/: {error.strerror}"
                ) from error
            fcntl.flock(self._lock, fcntl.LOCK_EX)  # The kernel frees it if this process dies.
        self._depth += 1
        if not os.path.exists(self.path(".gitignore")):
            write_text(self.path(".gitignore"), "*\n")
        return self

    def __exit__(self, *error: object) -> None:
        self._depth -= 1
        if not self._depth:
            os.close(self._lock)

    def read(self, name: str, shape: dict[str, Any], way_out: str = "") -> dict[str, Any] | None:
        """A record whose keys hold what `shape` says (see `_fits`), or None if there is none."""
        try:
            content = read_bytes(self.path(name))
            if content is None:
                return None
            record = json.loads(content)
        except (OSError, ValueError, RecursionError):
            record = None
        refuse_if_later(name, record)
        if not _fits(record, {"format": int} | shape):
            hint = way_out or "Move it out of the way; your plans and files are not affected."
            raise PlanfileError("damaged-state", f"{STATE_DIR}/{name} is damaged", hint)
        return {key: record[key] for key in shape}

    def write(self, name: str, record: dict[str, Any]) -> None:
        with self:
            write_text(self.path(name), dumps(record))

    def remove(self, name: str) -> None:
        if os.path.exists(self.path(name)):
            os.unlink(self.path(name))


def refuse_if_later(name: str, record: Any) -> None:
    if _fits(record, {"format": int}) and record["format"] > FORMAT:
        raise PlanfileError(
            "later-state",
            f"{STATE_DIR}/{name} was written by a later planfile",
            "Upgrade planfile.",
        )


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
