"""What has changed in a work tree since some moment, committed or not."""

from __future__ import annotations

import hashlib
import os
import re
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from planfile.git import Git

if TYPE_CHECKING:
    from planfile.task.task import Snapshot

_CREATES = re.compile(
    r"commit|cherry-pick|revert|am:|[^:]* \((?:pick|continue|reword|edit|squash|fixup)\):|.*: Merge made by"
)
Happening = Literal["added", "modified", "deleted"]


def snapshot(git: Git) -> Snapshot:
    dirty = {path: fingerprint(os.path.join(git.root, path)) for path in git.dirty}
    return {"time": time.time(), "head": git.head, "dirty": dirty}


def since(git: Git, then: Snapshot) -> dict[str, Happening]:
    return Changes(git, git.differences([then["head"]])[then["head"]], then["dirty"]).all()


def made_here(git: Git, then: Snapshot) -> frozenset[str]:
    """The commits that were created in this work tree since then, as opposed to those that were pulled."""
    made = set()
    for move in git.reflog:
        if move.time < int(then["time"]) or (
            move.commit == then["head"] and move.why.startswith("commit")
        ):
            break
        if _CREATES.match(move.why):
            made.add(move.commit)
    return frozenset(made)


class Changes:
    """A base against the files on disk. `committed` is the base's entry of `Git.differences`, and
    `noted` holds the edits that were there already, which do not count."""

    def __init__(self, git: Git, committed: Mapping[str, str], noted: Mapping[str, str]) -> None:
        self._git, self._committed, self._noted = git, committed, noted

    def all(self) -> dict[str, Happening]:
        paths = sorted({*self._committed, *self._git.dirty, *self._noted})
        return {path: happened for path in paths if (happened := self.of(path))}

    def of(self, path: str) -> Happening | None:
        on_disk = os.path.join(self._git.root, path)
        if path in self._noted:
            existed, same = bool(self._noted[path]), fingerprint(on_disk) == self._noted[path]
        elif path in self._committed:
            old = self._committed[path]
            existed = bool(old)
            same = path in self._git.dirty and fingerprint(on_disk, sha256=len(old) == 64) == old
        elif path in self._git.dirty:
            existed, same = self._git.dirty[path], False
        else:
            return None
        if same:
            return None
        if os.path.lexists(on_disk):
            return "modified" if existed else "added"
        return "deleted" if existed else None


def fingerprint(path: str, *, sha256: bool = False) -> str:
    """The id that git would give a file's bytes, or "" where there is no file."""
    digest = hashlib.sha256() if sha256 else hashlib.sha1(usedforsecurity=False)
    try:
        if os.path.islink(path):
            target = os.fsencode(os.readlink(path))
            digest.update(b"blob %d\0%s" % (len(target), target))
        elif os.path.isfile(path):
            digest.update(b"blob %d\0" % os.path.getsize(path))
            with open(path, "rb") as file:
                hashlib.file_digest(file, lambda: digest)
        elif os.path.isdir(path):  # A submodule.
            for name in sorted(set(os.listdir(path)) - {".git"}):
                digest.update(os.fsencode(f"{name}\0{fingerprint(os.path.join(path, name))}"))
        else:
            return ""
    except PermissionError:
        return f"unreadable since {os.lstat(path).st_ctime_ns}"
    return digest.hexdigest()


def fingerprint_of(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content), usedforsecurity=False).hexdigest()
