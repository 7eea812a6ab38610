"""What has changed in a work tree since a baseline, committed or not."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Literal

from planfile.base.fingerprints import fingerprint, still_has
from planfile.base.git import Git
from planfile.task.task import Baseline

FileStatus = Literal["added", "modified", "deleted"]
_SHA256_DIGITS = 64


def changed_since(git: Git, baseline: Baseline) -> dict[str, FileStatus]:
    committed = git.differences([baseline.head])[baseline.head]
    return Changes(git, baseline, committed).all()


def changed_in_submodules(git: Git, baseline: Baseline, changed: Collection[str]) -> list[str]:
    """The files behind those of the changed paths that are submodules. Git names only these."""
    found = []
    for path in changed:
        folder = os.path.join(git.root, path)
        if os.path.islink(folder) or not os.path.exists(os.path.join(folder, ".git")):
            continue
        inner, head = Git(folder), git.submodule_commit(path, baseline.head)
        if inner.lacks(head):
            head = inner.head
        noted = [name for name in baseline.dirty if name.startswith(f"{path}/")]
        dirty = {name.removeprefix(f"{path}/"): baseline.dirty[name] for name in noted}
        then = replace(baseline, head=head, dirty=dirty)
        names = list(changed_since(inner, then))
        names += changed_in_submodules(inner, then, names)
        found += [f"{path}/{name}" for name in names]
    return found


class Changes:
    """A baseline against the files on disk. `committed` is its entry of `Git.differences`."""

    def __init__(self, git: Git, baseline: Baseline, committed: Mapping[str, str]) -> None:
        self._git = git
        self._baseline = baseline
        self.committed = committed

    def all(self) -> dict[str, FileStatus]:
        noted = self._baseline.dirty
        unchanged = {path for path, now in self._git.crowd.items() if noted.get(path) == now}
        found = {}
        for path in sorted({*self.committed, *self._git.dirty, *noted} - unchanged):
            status = self.of(path)
            if status:
                found[path] = status
        return found

    def of(self, path: str) -> FileStatus | None:
        """None if the file is as it was."""
        on_disk = os.path.join(self._git.root, path)
        if path in self._baseline.dirty:
            old = self._baseline.dirty[path]
            if still_has(self._git.root, path, old):
                return None
            existed = bool(old)
        elif path in self.committed:
            old = self.committed[path]
            algorithm = "sha256" if len(old) == _SHA256_DIGITS else "sha1"
            if path in self._git.dirty and fingerprint(on_disk, algorithm) == old:
                return None
            existed = bool(old)
        elif path in self._git.dirty:
            existed = self._git.dirty[path]
        else:
            return None
        if os.path.lexists(on_disk):
            return "modified" if existed else "added"
        if path not in self._git.dirty and path in self._git.skipped:
            return "modified" if existed else "added"
        return "deleted" if existed else None
