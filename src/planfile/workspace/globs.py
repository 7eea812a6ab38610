"""Expanding the globs that name plans, without leaving the repository or walking for ever."""

import glob
import os
from collections.abc import Iterable, Iterator

from planfile.errors import PlanfileError
from planfile.trust import why_refused

_MOST_FOLDERS = 200_000


def expand(root: str, patterns: Iterable[str]) -> set[str]:
    """The paths that match. As in a shell, `**` follows no link."""
    found: set[str] = set()
    waiting = [("", *os.path.normpath(pattern).split("/")) for pattern in patterns]
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return found
        folder, name, *rest = waiting.pop()
        if name == "**":
            waiting.append((folder, *(rest or ["*"])))
            waiting += [(inner, name, *rest) for inner in _folders_in(root, folder)]
        elif rest:
            waiting += [(path, *rest) for path in _matches(root, folder, name)]
        else:
            found.update(_matches(root, folder, name))
    message = f"the search for plans reached its limit of {_MOST_FOLDERS:,} folders"
    raise PlanfileError("bad-config", message, "Make the globs in `plans` narrower.")


def _matches(root: str, folder: str, pattern: str) -> list[str]:
    names = glob.glob(pattern, root_dir=os.path.join(root, folder), include_hidden=True)
    paths = [os.path.join(folder, name) for name in names]
    return [path for path in paths if not why_refused(root, path)]


def _folders_in(root: str, folder: str) -> Iterator[str]:
    for entry in entries_of(os.path.join(root, folder)):
        if entry.is_dir(follow_symlinks=False) and entry.name != ".git":
            yield os.path.join(folder, entry.name)


def entries_of(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return list(found)
    except OSError:
        return []
