"""What came with a repository, and so may be anybody's. On the hook's path.

Git is asked only about a link that leads out, or a record that planfile has not marked.
"""

import os
import time
from contextlib import suppress

from planfile.base.errors import Refusal
from planfile.base.paths import find_root, why_unsafe

_SECOND = 1_000_000_000
_MARK = 271_000  # The nanoseconds in the time of a marked file.
_OWN_LINKS = (
    "A link may lead out only to a folder, and only if git does not track it. If you made it, "
    "`git rm --cached` it and have git ignore it."
)


def safe_path(root: str, path: str) -> str:
    """Where to open a path that state, settings or a template gave, unless it is unsafe."""
    why = why_refused(root, path)
    if why:
        raise Refusal("unsafe-path", f"{path} {why}", _OWN_LINKS)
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
    return _is_in_git(file, or_once=False)


def mark(file: str) -> None:
    """Give a file a time that shows planfile to have written it. Git cannot choose a file's."""
    second = time.time_ns() // _SECOND * _SECOND
    with suppress(PermissionError):  # Then git is asked about it.
        os.utime(file, ns=(second, second + _MARK))


def is_marked(file: str) -> bool:
    return os.lstat(file).st_mtime_ns % _SECOND == _MARK


def came_from_git(file: str) -> bool:
    """Whether it is tracked, or is a committed file that `git rm --cached` has left behind."""
    return not is_marked(file) and _is_in_git(file, or_once=True)


def _is_in_git(file: str, *, or_once: bool) -> bool:
    """Git starts at the root: a committed folder may pose as a repository, with settings."""
    from planfile.base.git import Git  # Too slow for each call of the hook.

    folder, name = os.path.split(file)
    root = find_root(folder)
    if root is None:
        return False
    git, path = Git(root), os.path.relpath(os.path.join(os.path.realpath(folder), name), root)
    return git.tracks(path) or (or_once and git.once_had(path))
