"""Local state: the JSON records in `.planfile/`, at the root of a work tree, and their lock.

A file there that came with the repository, or that a link leads to, is no record. It is not read,
changed or removed.
"""

from __future__ import annotations

import os

from planfile.base import files, quick_json, trust
from planfile.base.errors import PlanfileError
from planfile.base.paths import STATE_DIR, resolved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 1
_WAY_OUT = "Move it out of the way; your plans and files are not affected."


class Store:
    """`with store:` holds the lock, and may be nested.

    Only writers need the lock, since each record is replaced whole. Without `wait`, a lock that is
    held is an error at once. `folder` is for records that are kept outside any work tree.
    """

    def __init__(self, root: str, *, wait: bool = True, folder: str = STATE_DIR) -> None:
        if wait:  # The hook's decision does not wait, and is spared this import.
            from planfile.base.system import require_posix

            require_posix()
        self.root = root
        self.folder = os.path.join(root, folder)
        self._name = folder
        self._is_in_work_tree = folder == STATE_DIR  # Then git may have put files there.
        self._wait = wait
        self._lock = -1
        self._depth = 0

    @property
    def locked(self) -> bool:
        return self._depth > 0

    def __enter__(self) -> Store:
        if not self.locked:
            self._acquire()
        self._depth += 1
        return self

    def __exit__(self, *error: object) -> None:
        from planfile.base import lock

        self._depth -= 1
        if not self.locked:
            lock.release(self._lock)

    def _acquire(self) -> None:
        from contextlib import suppress

        from planfile.base import lock

        for name in (".", ".gitignore"):
            if self._is_behind_link(name):
                raise self._not_ours(name)
        try:
            if b"*" not in (files.read_bytes(self.path(".gitignore")) or b"").split():
                self.require_writable(
                    ".gitignore"
                )  # A committed one would get the records committed.
            os.makedirs(self.folder, exist_ok=True)
            self._lock = lock.acquire(self.path("lock"), wait=self._wait)
        except OSError as error:
            raise self._cannot_write(error) from error
        except PlanfileError:
            self._wait = False  # One command waits in vain only once.
            raise
        if not os.path.lexists(self.path(".gitignore")):
            with suppress(PlanfileError):  # Leaving the mode must work on a full disk.
                files.write_text(self.path(".gitignore"), "*\n")

    def _cannot_write(self, error: OSError) -> PlanfileError:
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

    def read(
        self,
        name: str,
        shape: dict[str, Any],
        way_out: str = _WAY_OUT,
        defaults: dict[str, Any] | None = None,
    ) -> dict[str, Any] | None:
        """A record whose keys hold what `shape` says (see `_fits`), or None if there is none.

        `defaults` are for the keys that an earlier release did not write.
        """
        try:
            content = files.read_bytes(self.path(name)) if self.has(name) else None
            if content is None:
                return None
            record = quick_json.loads(content)
        except OSError as error:
            message = f"cannot read {self._name}/{name}: {error.strerror}"
            raise PlanfileError("damaged-state", message, way_out) from error
        except (ValueError, RecursionError):
            record = None
        refuse_if_later(name, record)
        if defaults and isinstance(record, dict):
            record = defaults | record
        if not _fits(record, {"format": int} | shape):
            raise PlanfileError("damaged-state", f"{self._name}/{name} is damaged", way_out)
        return {key: record[key] for key in shape}

    def write(self, name: str, record: dict[str, Any]) -> None:
        self.write_text(name, dumps(record))

    def write_text(self, name: str, text: str) -> None:
        """It is private, since most records quote a plan."""
        with self:
            try:
                files.replace(self.require_writable(name), text.encode(), private=True)
                trust.mark(self.path(name))
            except OSError as error:
                raise self._cannot_write(error) from error

    def remove(self, name: str) -> None:
        try:
            if self.has(name):
                files.remove(self.path(name))
        except OSError as error:
            raise self._cannot_write(error) from error

    def rename(self, name: str, new_name: str) -> None:
        try:
            os.replace(self.path(name), self.require_writable(new_name))
        except OSError as error:
            raise self._cannot_write(error) from error

    def removal_command(self, name: str) -> str:
        """A shell command that gets rid of a record, and needs no planfile, lock or disk space."""
        from shlex import join

        if os.access(self.folder, os.W_OK | os.X_OK):
            return join(["rm", "-f", self.path(name)])
        return join(["mv", self.folder, f"{self.folder}.old-{os.urandom(3).hex()}"])


def record_name(prefix: str, plan: str) -> str:
    """The name of a plan's record, among those that have one for each plan."""
    from hashlib import sha256

    return f"{prefix}{sha256(os.fsencode(plan)).hexdigest()[:16]}.json"


def refuse_if_later(name: str, record: Any) -> None:
    if _fits(record, {"format": int}) and record["format"] > FORMAT:
        message = f"{STATE_DIR}/{name} was written by a newer version of planfile"
        raise PlanfileError("later-state", message, "Upgrade planfile.")


def dumps(record: dict[str, Any]) -> str:
    return quick_json.dumps({"format": FORMAT} | record) + "\n"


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
