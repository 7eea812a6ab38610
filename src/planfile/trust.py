"""What came with a repository, and so may be anybody's. On the hook's path.

Git is asked only about a link that leads out, or a record that planfile has not marked.
"""

import os
import time

from planfile.errors import Refusal
from planfile.paths import find_root, why_unsafe

_SECOND = 1_000_000_000
_MARK = 271_000  # The nanoseconds in the time of a marked file.
_OWN_LINKS = "planfile follows a link out of it only if it leads to a folder and is not committed."


def safe_path(root: str, path: str) -> str:
    """Where to open a path that state, settings or a template gave, unless it is unsafe."""
    why = why_refused(root, path)
    if why:
        raise Refusal("unsafe-path", f"{path} {why}", f"Keep it in the repository: {_OWN_LINKS}")
    return os.path.join(root, path)


def plan_place(root: str, path: str) -> str:
    """As `safe_path`. A plan's path is absolute only if a person named it so."""
    return path if os.path.isabs(path) else safe_path(root, path)


def why_refused(root: str, path: str) -> str | None:
    """As `why_unsafe`, but a folder that the user has linked in counts as a root of its own."""
    why = why_unsafe(root, path)
    names = path.split("/")
    if why is None or ".." in names or not names[0]:
        return why
    for count in range(1, len(names) + 1):
        place = os.path.join(root, *names[:count])
        if os.path.islink(place):
            rest = "/".join(names[count:])
            is_safe = not why_unsafe(os.path.realpath(place), rest) and is_own_folder_link(place)
            return None if is_safe else why
    return why


def is_own_folder_link(link: str) -> bool:
    return os.path.isdir(link) and not is_tracked(link)


def is_tracked(file: str) -> bool:
    """Whether the repository or submodule in which a file lies has it."""
    from planfile.git import Git

    folder, name = os.path.split(file)
    return find_root(folder) is not None and Git(folder).tracks(name)


def mark(file: str) -> None:
    """Give a file a time that shows planfile to have written it. Git cannot choose a file's."""
    second = time.time_ns() // _SECOND * _SECOND
    try:
        os.utime(file, ns=(second, second + _MARK))
    except PermissionError:  # Then git is asked about it.
        return


def is_marked(file: str) -> bool:
    return os.lstat(file).st_mtime_ns % _SECOND == _MARK


def came_from_git(file: str) -> bool:
    """Whether it is tracked, or is a committed file that `git rm --cached` has left behind."""
    if is_marked(file):
        return False
    from planfile.git import Git

    folder, name = os.path.split(file)
    return is_tracked(file) or (os.path.isfile(file) and Git(folder).once_had(name))
