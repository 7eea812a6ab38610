"""Walking the disk for plans, without leaving the repository or walking for ever."""

import glob
import os
from collections import deque
from collections.abc import Iterable, Iterator

from planfile.base.errors import PlanfileError
from planfile.base.trust import why_refused

_MOST_STEPS = 300_000  # One for each folder that is searched, and each name that matches.
_STEPS_FOR_A_REFUSAL = 500  # Git may have been asked.
_MOST_FOLDERS = 5000  # Within each folder at the top, the nearest first.
_SKIPPED = {"node_modules", "site-packages", "__pycache__"}
# A folder with one of these is a project or a tool's, and any plans below it are not ours.
_SIGNS_OF_ANOTHER_TREE = {
    *(".git", ".hg", "pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"),
    *("pyproject.toml", "package.json", "Cargo.toml", "go.mod"),
}


def expand(root: str, patterns: Iterable[str]) -> set[str]:
    """The paths that match. As in a shell, `**` follows no link."""
    found: set[str] = set()
    waiting = deque(("", *os.path.normpath(pattern).split("/")) for pattern in patterns)
    followed = set()
    steps = 0
    while waiting and steps < _MOST_STEPS:
        folder, name, *rest = waiting.popleft()
        steps += 1
        if name == "**":
            waiting.append((folder, *(rest or ["*"])))
            waiting += [(inner, name, *rest) for inner in _folders_in(root, folder)]
            continue
        for match in glob.glob(name, root_dir=os.path.join(root, folder), include_hidden=True):
            path = os.path.join(folder, match)
            place = os.path.join(root, path)
            steps += 1
            if rest and os.path.islink(place):  # Links may run in circles.
                link = os.path.realpath(place), *rest
                if link in followed:
                    continue
                followed.add(link)
            if why_refused(root, path):
                steps += _STEPS_FOR_A_REFUSAL * os.path.isdir(place)
            elif not rest:
                found.add(path)
            elif os.path.isdir(place):
                waiting.append((path, *rest))
    if waiting:
        message = f"the search for plans reached its limit of {_MOST_STEPS:,} folders and files"
        raise PlanfileError("bad-config", message, "Make the globs in `plans` narrower.")
    return found


def _folders_in(root: str, folder: str) -> Iterator[str]:
    for entry in _entries_of(os.path.join(root, folder)):
        if entry.is_dir(follow_symlinks=False) and entry.name != ".git":
            yield os.path.join(folder, entry.name)


def plans_below(root: str, folder: str) -> Iterator[str]:
    """Each `plan.md` in a folder within `folder`, which may also hold checkouts and the like."""
    if why_refused(root, folder):
        return
    for entry in _entries_of(os.path.join(root, folder)):
        path = f"{folder}/{entry.name}"
        if os.path.isdir(entry) and not (entry.is_symlink() and why_refused(root, path)):
            yield from _plans_in(root, path)


def _plans_in(root: str, top: str) -> Iterator[str]:
    waiting = deque([top])
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return
        folder = waiting.popleft()
        entries = _entries_of(os.path.join(root, folder))
        names = {entry.name for entry in entries}
        is_another_tree = not _SIGNS_OF_ANOTHER_TREE.isdisjoint(names)
        if "plan.md" in names and (folder == top or not is_another_tree):
            yield f"{folder}/plan.md"
        if not is_another_tree and os.path.basename(folder) not in _SKIPPED:
            inner = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
            waiting += (f"{folder}/{name}" for name in sorted(inner))


def _entries_of(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return list(found)
    except OSError:
        return []
