"""The untracked files that validators leave behind, such as caches. They are not work."""

import os
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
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
    """`paths` are those known so far. Unless `remember` is set, no state is written."""

    def __init__(self, space: Workspace, *, remember: bool) -> None:
        self._space = space
        self._remember = remember
        self.paths: set[str] = set()
        with suppress(PlanfileError):  # At worst, a cache is reported.
            self.paths = self._recall()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Take whatever appears meanwhile for a leftover, even if this process is killed."""
        before = self._untracked() - self.paths
        with ExitStack() as stack:
            if self._save(before):
                stack.enter_context(touch_at_the_end(self._space.store.path(_RECORD)))
            yield
        self._space.look_again()
        self.paths = self._untracked() - before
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

    def _save(self, before: Collection[str] | None) -> bool:
        if not self._remember:
            return False
        files = {path: self._space.fingerprint(path) for path in self.paths}
        record = _Record(files, None if before is None else list(before))
        try:
            self._space.store.write(_RECORD, record)
        except PlanfileError:  # `verify` warns of that when it notes its outcome.
            return False
        return True
