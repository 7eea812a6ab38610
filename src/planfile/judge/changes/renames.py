"""Finding where a deleted file went. Git cannot see a rename until it is staged."""

import os
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from itertools import islice

from planfile.base.git import Base
from planfile.workspace.workspace import Workspace

_MAX_CANDIDATES = 500
_MAX_BYTES = 4 * 1024 * 1024
_MIN_SIMILARITY = 0.5  # As for git.


def find_renames(
    space: Workspace, gone: Collection[tuple[Base, str]]
) -> dict[tuple[Base, str], str]:
    """Today's name for each file of a commit that has gone, if it has moved."""
    git = space.git
    committed = git.renames({base for base, _ in gone})
    old = git.blobs({(base, path) for base, path in gone if base and git.dirty})
    uncommitted = _UncommittedRenames(space)
    found = {}
    for base, path in gone:
        name_in_head = committed[base].get(path, path)
        content = old.get((base or "", path))
        is_there = space.exists(name_in_head) or name_in_head in git.skipped
        if name_in_head != path and is_there:
            found[base, path] = name_in_head
        elif name_in_head in git.dirty and content and (new := uncommitted.find(content)):
            found[base, path] = new
    return found


class _UncommittedRenames:
    def __init__(self, space: Workspace) -> None:
        self._space = space

    def find(self, content: bytes) -> str | None:
        """The new file that is most like this content, if any is like it."""
        old = Counter(content.splitlines())
        scores = {path: _similarity(old, new) for path, new in self._new_files.items()}
        similar = [path for path in scores if scores[path] >= _MIN_SIMILARITY]
        return max(similar, key=scores.__getitem__, default=None)

    @cached_property
    def _new_files(self) -> dict[str, Counter[bytes]]:
        """The lines of the files that HEAD does not have."""
        paths = islice(filter(self._is_candidate, self._space.git.dirty), _MAX_CANDIDATES)
        return {path: Counter((self._space.read(path) or b"").splitlines()) for path in paths}

    def _is_candidate(self, path: str) -> bool:
        space = self._space
        if space.git.dirty[path] or space.plans.includes(path) or not space.is_file(path):
            return False
        return os.path.getsize(space.absolute(path)) < _MAX_BYTES


def _similarity(old: Counter[bytes], new: Counter[bytes]) -> float:
    return _size(old & new) / max(_size(old), _size(new))


def _size(lines: Counter[bytes]) -> int:
    return sum((len(line) + 1) * times for line, times in lines.items())
