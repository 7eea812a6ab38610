"""Local state: the JSON records in `.planfile/`, at the root of a work tree, and their lock.

A file there that came with the repository, or that a link leads to, is no record. It is not read,
changed or removed.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from typing import Any, Self, TypeVar

from pydantic import TypeAdapter

from planfile.base import files, lock, trust
from planfile.base.errors import PlanfileError
from planfile.base.paths import STATE_DIR, resolved
from planfile.base.system import require_posix

Record = TypeVar("Record")

FORMAT = 2
_WAY_OUT = "Move it out of the way; your plans and files are not affected."


class Store:
    """`with store:` holds the lock, and may be nested.

    Only writers need the lock, since each record is replaced whole. `folder` is for records that
    are kept outside any work tree.
    """

    def __init__(self, root: str, *, folder: str = STATE_DIR) -> None:
        require_posix()
        self.root = root
        self.folder = os.path.join(root, folder)
        self._name = folder
        self._is_in_work_tree = folder == STATE_DIR  # Then git may have put files there.
        self.waits = True  # Otherwise a lock that is held is an error at once.
        self._lock = -1
        self._depth = 0

    @property
    def locked(self) -> bool:
        return self._depth > 0

    def __enter__(self) -> Self:
        if not self.locked:
            self._acquire()
        self._depth += 1
        return self

    def __exit__(self, *error: object) -> None:
        self._depth -= 1
        if not self.locked:
            lock.release(self._lock)

    def _acquire(self) -> None:
        for name in (".", ".gitignore"):
            if self._is_behind_link(name):
                raise self._not_ours(name)
        try:
            if b"*" not in (files.read_bytes(self.path(".gitignore")) or b"").split():
                self.require_writable(".gitignore")  # Or the records would get committed.
            os.makedirs(self.folder, exist_ok=True)
            self._lock = lock.acquire(self.path("lock"), wait=self.waits)
        except OSError as error:
            raise self.cannot_write(error) from error
        except PlanfileError:
            self.waits = False  # One command waits in vain only once.
            raise
        if not os.path.lexists(self.path(".gitignore")):
            with suppress(PlanfileError):  # Leaving the mode must work on a full disk.
                files.write_text(self.path(".gitignore"), "*\n")

    def cannot_write(self, error: OSError) -> PlanfileError:
        message = f"cannot write {self._name}/: {error.strerror}"
        return PlanfileError("unwritable", message, files.how_to_fix(error, self.folder))

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def has(self, name: str) -> bool:
        file = self.path(name)
        try:
            if not os.path.lexists(file) or self._is_behind_link(name):
                return False
            return not (self._is_in_work_tree and trust.came_from_git(file))
        except FileNotFoundError:  # Another process has just removed it.
            return False

    def _is_behind_link(self, name: str) -> bool:
        """Whether a link lies on the way. The user may have made the folder itself one."""
        folder = self.folder
        if os.path.islink(folder):
            if self._is_in_work_tree and not trust.is_own_folder_link(folder):
                return True
            folder = os.path.realpath(folder)
        return name != "." and resolved(folder, name) != name

    def require_writable(self, name: str) -> str:
        """A record's path, unless a link or a committed file is in its place."""
        file = self.path(name)
        if self._is_behind_link(name):
            raise self._not_ours(name)
        is_in_doubt = self._is_in_work_tree and os.path.lexists(file) and not trust.is_marked(file)
        if is_in_doubt and trust.is_tracked(file):
            raise self._not_ours(name)
        return file

    def _not_ours(self, name: str) -> PlanfileError:
        path = os.path.normpath(f"{self._name}/{name}")
        message = f"{path} is committed or is behind a link, so planfile keeps no state there"
        return PlanfileError("unwritable", message, f"Remove it, as with `git rm -r {self._name}`.")

    def read(self, name: str, kind: type[Record], way_out: str = _WAY_OUT) -> Record | None:
        """A record as a value of this type, or None if there is none."""
        try:
            content = files.read_bytes(self.path(name)) if self.has(name) else None
            if content is None:
                return None
            record = json.loads(content)
            refuse_if_later(name, record)
            return validate(kind, record)
        except OSError as error:
            message = f"cannot read {self._name}/{name}: {error.strerror}"
            raise PlanfileError("damaged-state", message, way_out) from error
        except (ValueError, RecursionError) as error:
            message = f"{self._name}/{name} is damaged"
            raise PlanfileError("damaged-state", message, way_out) from error

    def write(self, name: str, record: object) -> None:
        self.write_text(name, dumps(record))

    def write_text(self, name: str, text: str) -> None:
        """It is private, since most records quote a plan."""
        with self:
            try:
                files.replace(self.require_writable(name), text.encode(), private=True)
                trust.mark(self.path(name))
            except OSError as error:
                raise self.cannot_write(error) from error

    def remove(self, name: str) -> None:
        try:
            if self.has(name):
                files.remove(self.path(name))
        except OSError as error:
            raise self.cannot_write(error) from error

    def rename(self, name: str, new_name: str) -> None:
        try:
            os.replace(self.path(name), self.require_writable(new_name))
        except OSError as error:
            raise self.cannot_write(error) from error


def record_name(prefix: str, plan: str) -> str:
    """The name of a plan's record, among those that have one for each plan."""
    return f"{prefix}{sha256(os.fsencode(plan)).hexdigest()[:16]}.json"


def refuse_if_later(name: str, record: object) -> None:
    version = record.get("format") if isinstance(record, dict) else None
    if isinstance(version, int) and version > FORMAT:
        message = f"{STATE_DIR}/{name} was written by a newer version of planfile"
        raise PlanfileError("later-state", message, "Upgrade planfile.")


def dumps(record: Any) -> str:
    """A dataclass or a dict, as a line. Unlike pydantic, `json` keeps a path that is not UTF-8."""
    fields = record if isinstance(record, dict) else vars(record)
    return json.dumps({"format": FORMAT} | fields, default=vars) + "\n"


def validate(kind: type[Record], value: object) -> Record:
    record: Record = _adapter(kind).validate_python(value)
    return record


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
