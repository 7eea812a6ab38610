"""The untracked files that validators leave behind, such as caches. They are not work."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass

from planfile.base.children import touch_at_the_end
from planfile.base.errors import PlanfileError
from planfile.workspace.workspace import Workspace

_RECORD = "leftovers.json"


@dataclass
class _Record:
    files: dict[str, str]
    # While validators run: the untracked files that were no leftovers at their start.
    before: list[str] | None


class Leftovers:
    """`paths` are those known so far."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self.paths: set[str] = set()
        with suppress(PlanfileError):  # At worst, a cache is reported.
            self.paths = self._recall()

    @contextmanager
    def watching(self, *, remember: bool) -> Iterator[None]:
        """Take whatever appears meanwhile for a leftover, even if this process is killed.

        Unless `remember` is set, no state is written.
        """
        before = self._untracked() - self.paths
        is_saved = remember and self._save(list(before))
        with touch_at_the_end(self._space.store.path(_RECORD)) if is_saved else nullcontext():
            yield
        self._space.look_again()
        self.paths = self._untracked() - before
        if remember:
            self._save(None)

    def _recall(self) -> set[str]:
        space = self._space
        record = space.store.read(_RECORD, _Record)
        if record is None:
            return set()
        untracked, files = self._untracked(), record.files
        found = {path for path in untracked & set(files) if space.fingerprint(path) == files[path]}
        if record.before is not None:  # The validators were interrupted.
            ended = os.stat(space.store.path(_RECORD)).st_mtime_ns
            for path in untracked - set(record.before):
                if os.lstat(space.absolute(path)).st_ctime_ns <= ended:
                    found.add(path)
        return found

    def _untracked(self) -> set[str]:
        space = self._space
        return {path for path, old in space.git.dirty.items() if not old and space.exists(path)}

    def _save(self, before: list[str] | None) -> bool:
        files = {path: self._space.fingerprint(path) for path in self.paths}
        try:
            self._space.store.write(_RECORD, _Record(files, before))
        except PlanfileError:  # `verify` warns of that when it notes its outcome.
            return False
        return True
