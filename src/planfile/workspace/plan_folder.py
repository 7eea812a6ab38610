"""Walking the plans' folder, which may also hold checkouts, virtualenvs and other large trees."""

import os
from collections import deque
from collections.abc import Iterator

from planfile.base.trust import why_refused
from planfile.workspace.globs import entries_of

_PLAN = "plan.md"
_MOST_FOLDERS = 5000  # Within each folder at the top, the nearest first.
_SKIPPED = {"node_modules", "site-packages", "__pycache__"}
# A folder with one of these is a project or a tool's, and any plans below it are not ours.
_SIGNS_OF_ANOTHER_TREE = {
    *(".git", ".hg", "pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"),
    *("pyproject.toml", "package.json", "Cargo.toml", "go.mod"),
}


def plans_below(root: str, folder: str) -> Iterator[str]:
    """Each `plan.md` in a folder within `folder`, at any depth, as a path from `root`."""
    if why_refused(root, folder):
        return
    for entry in entries_of(os.path.join(root, folder)):
        path = f"{folder}/{entry.name}"
        if os.path.isdir(entry) and not (entry.is_symlink() and why_refused(root, path)):
            yield from _plans_in(root, path)


def _plans_in(root: str, top: str) -> Iterator[str]:
    waiting = deque([top])
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return
        folder = waiting.popleft()
        entries = entries_of(os.path.join(root, folder))
        names = {entry.name for entry in entries}
        is_another_tree = not _SIGNS_OF_ANOTHER_TREE.isdisjoint(names)
        if _PLAN in names and (folder == top or not is_another_tree):
            yield f"{folder}/{_PLAN}"
        if not is_another_tree and os.path.basename(folder) not in _SKIPPED:
            inner = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
            waiting += (f"{folder}/{name}" for name in sorted(inner))
