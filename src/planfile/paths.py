"""Where the work tree is, and what lies inside it. On the hook's path: standard library only."""

from __future__ import annotations

import os

from planfile.errors import PlanfileError

STATE_DIR = ".planfile"


def find_root(start: str) -> str | None:
    """The work tree that holds `start`. In a linked worktree or a submodule, `.git` is a file."""
    folder = os.path.realpath(start)
    while not (
        os.path.isfile(marker := os.path.join(folder, ".git")) or os.path.exists(f"{marker}/HEAD")
    ):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def require_root(cwd: str | os.PathLike[str] | None) -> str:
    start = os.path.realpath(cwd or os.curdir)
    root = find_root(start) if os.path.isdir(start) else None
    if root is None:
        raise PlanfileError(
            "no-repository",
            f"{start} is not in a git repository",
            "Change into one, or run `git init`.",
        )
    return root


def relative(root: str, path: str) -> str | None:
    """An absolute, normalised `path` as seen from `root`, or None if it lies outside."""
    folder = os.path.join(root, "")
    return (
        os.curdir
        if path == root
        else path.removeprefix(folder)
        if path.startswith(folder)
        else None
    )


def resolved(root: str, path: str) -> str | None:
    """Where a path from `root` leads once its links are followed, or None if that is outside."""
    place = root
    for name in path.split("/"):  # `root` has no links in it, and most paths have none either.
        place += f"/{name}"
        if name in ("", ".", "..") or os.path.islink(place):
            return relative(root, os.path.realpath(os.path.join(root, path)))
    return path


def why_unsafe(root: str, path: str) -> str | None:
    """Why a plan may not touch `path`, following symbolic links; None if it may."""
    if os.path.isabs(path) or path.startswith("~/") or path[1:3] == ":/" or "\0" in path:
        return "is not relative to the repository"
    inside = resolved(root, path)
    if inside is None:
        return "leaves the repository"
    parts = f"{path}/{inside}".lower().split("/")
    return next((f"enters {name}" for name in (".git", STATE_DIR) if name in parts), None)
