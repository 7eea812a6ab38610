"""Where the work tree is, and what lies inside it."""

import os

from planfile.base.errors import PlanfileError

STATE_DIR = ".planfile"
PathLike = str | os.PathLike[str]


def find_root(start: str) -> str | None:
    """The work tree that holds `start`. In a linked worktree or a submodule, `.git` is a file."""
    folder = os.path.realpath(start)
    while not (os.path.isfile(f"{folder}/.git") or os.path.exists(f"{folder}/.git/HEAD")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def require_root(cwd: PathLike | None) -> str:
    start = os.path.realpath(cwd or os.curdir)
    root = find_root(start)
    if root is None or not os.path.isdir(start):
        hint = "Change into one, or run `git init`."
        raise PlanfileError("no-repository", f"{start} is not in a git repository", hint)
    return root


def relative(root: str, path: str) -> str | None:
    """An absolute, normalised `path` as seen from `root`, or None if it lies outside."""
    if path == root:
        return os.curdir
    folder = os.path.join(root, "")
    return path.removeprefix(folder) if path.startswith(folder) else None


def path_from_root(root: str, file: str) -> str:
    """A path that a person gave, as seen from `root`. It stays absolute if it never gets there.

    Links are followed only as far as the root, so that those of the repository can be checked.
    """
    names = file.split("/")
    for count in range(1, len(names) + 1):
        inside = relative(root, os.path.realpath("/".join(names[:count]) or "/"))
        if inside:
            return os.path.normpath(os.path.join(inside, *names[count:]))
    return file


def resolved(root: str, path: str) -> str | None:
    """Where a path from `root` leads once its links are followed, or None if that is outside."""
    place = root
    for name in path.split("/"):  # `root` has no links in it, and most paths have none either.
        place += f"/{name}"
        if name in ("", ".", "..") or os.path.islink(place):
            return relative(root, os.path.realpath(os.path.join(root, path)))
    return path


def respelt(root: str, path: str) -> str | None:
    """A path as the disk spells it, if it finds it, or a folder of it, only by ignoring case."""
    names: list[str] = []
    for name in path.split("/"):
        names.append(_spelling(os.path.join(root, *names), name))
    spelling = "/".join(names)
    return None if spelling == path else spelling


def _spelling(folder: str, name: str) -> str:
    from unicodedata import normalize  # The hook seldom needs it.

    is_found_anyhow = all(os.path.lexists(f"{folder}/{each}") for each in (name, name.swapcase()))
    if not is_found_anyhow or not os.access(folder, os.R_OK):
        return name
    wanted = normalize("NFC", name)
    listed = [normalize("NFC", each) for each in os.listdir(folder)]
    alike = [each for each in listed if each.casefold() == wanted.casefold()]
    return alike[0] if alike and wanted not in alike else name


def why_unsafe(root: str, path: str) -> str | None:
    """Why a plan may not touch `path`, following symbolic links; None if it may."""
    if os.path.isabs(path) or path.startswith("~/") or path[1:3] == ":/" or "\0" in path:
        return "is not relative to the repository"
    inside = resolved(root, path)
    if inside is None:
        return "is outside the repository"
    parts = f"{path}/{inside}".lower().split("/")
    for name in (".git", STATE_DIR):
        if name in parts:
            return f"is inside {name}"
    return None
