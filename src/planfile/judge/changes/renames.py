"""Finding where a deleted file went. Git cannot see a rename until it is staged."""

import os
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from itertools import islice

from planfile.base.git import Base, Git
from planfile.judge.changes.history import History
from planfile.workspace.workspace import Workspace

_MAX_CANDIDATES = 500
_MAX_BYTES = 4 * 1024 * 1024
_MIN_SIMILARITY = 0.5  # As for git.

Place = tuple[Base, str]  # A path in a commit.


def find_renames(
    space: Workspace, gone: Collection[Place], history: History | None = None
) -> dict[Place, str]:
    """Today's name for each file of a commit that has gone, if it has moved.

    Whole trees are compared, as in a merge. With a `history`, only the commits that deleted the
    files are, as in `git log --follow`. For many old bases that is far quicker.
    """
    git = space.git
    committed = _by_commits(git, gone, history) if history else _by_trees(git, gone)
    old = git.blobs({(base, path) for base, path in gone if base and git.dirty})
    uncommitted = _UncommittedRenames(space)
    found = {}
    for base, path in gone:
        name_in_head = committed[base, path]
        content = old.get((base or "", path))
        is_there = space.exists(name_in_head) or name_in_head in git.skipped
        if name_in_head != path and is_there:
            found[base, path] = name_in_head
        elif name_in_head in git.dirty and content and (new := uncommitted.find(content)):
            found[base, path] = new
    return found


def _by_trees(git: Git, gone: Collection[Place]) -> dict[Place, str]:
    renames = git.renames({(base, git.head) for base, _ in gone})
    return {(base, path): renames[base, git.head].get(path, path) for base, path in gone}


def _by_commits(git: Git, gone: Collection[Place], history: History) -> dict[Place, str]:
    """Each round follows the files that are still gone through one more rename."""
    names = {(base, path): [path] for base, path in gone}  # All that each has had.
    later = {(base, path): history.since(base) for base, path in gone}
    while later:
        deletions = [
            (place, (commit.parents[0], commit.id))
            for place, among in later.items()
            for commit in history.touching([names[place][-1]], among)
            if commit.parents and not commit.ids_of(names[place][-1])[1]
        ]
        renames = git.renames({pair for _, pair in deletions})
        moved: dict[Place, str] = {}
        for place, (parent, commit) in deletions:
            new_name = renames[parent, commit].get(names[place][-1])
            if new_name and new_name not in names[place] and place not in moved:
                names[place].append(new_name)
                moved[place] = commit
        later = {
            place: history.since(commit)
            for place, commit in moved.items()
            if names[place][-1] not in git.files
        }
    return {place: names[place][-1] for place in gone}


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
