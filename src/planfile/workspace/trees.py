"""The files among which a plan is read: those on disk, or those of a commit."""

import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from planfile.base.errors import PlanfileError
from planfile.base.files import decode
from planfile.base.git import Git
from planfile.workspace.plan_files import read_document
from planfile.workspace.workspace import Workspace


class Tree(NamedTuple):
    """`read` gives None if there is no such file, and raises if it is there but cannot be read."""

    files: frozenset[str]
    read: Callable[[str], str | None]


def disk_tree(space: Workspace) -> Tree:
    return Tree(space.git.files, partial(_read_file, space))


def commit_tree(git: Git) -> Tree:
    """The tree of the commit that `git` looks at."""
    return Tree(git.files, partial(_read_blob, git))


def _read_file(space: Workspace, path: str) -> str | None:
    return read_document(space.root, path) if os.path.isfile(space.absolute(path)) else None


def _read_blob(git: Git, path: str) -> str | None:
    if git.head is None or path not in git.files:
        return None
    place = (git.head, path)
    content = git.blobs([place]).get(place)
    if content is None:
        hint = "Run `git fetch --refetch --no-filter`." if git.partial else ""
        raise PlanfileError("unreadable", f"cannot read {path} in {git.head[:10]}", hint)
    return decode(content, os.path.basename(path))
