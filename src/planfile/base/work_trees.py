"""The work trees of one repository, read from git's own files, since the hook runs no git."""

import os
from contextlib import suppress

from planfile.base.files import read_bytes

_FOR_A_BARE_REPOSITORY = "planfile"


def work_trees(root: str) -> list[str]:
    """This one, then the others that are still where git knows them to be."""
    common = _common_folder(root)
    found = [root, _main_tree(common)]
    with suppress(OSError):
        for name in sorted(os.listdir(f"{common}/worktrees")):
            tree = os.path.dirname(_follow(f"{common}/worktrees/{name}/gitdir"))
            found.append(tree if tree and _common_folder(tree) == common else "")
    return list(filter(None, dict.fromkeys(found)))


def is_linked(root: str) -> bool:
    """Whether it was made by `git worktree add`, and so may soon be removed."""
    return _common_folder(root) != _own_folder(root)


def made_at(linked: str) -> float:
    return os.path.getmtime(f"{linked}/.git")


def home_of(root: str) -> str:
    """A folder that outlives a work tree: the main one, or else one within the repository."""
    if not is_linked(root):
        return root
    common = _common_folder(root)
    return _main_tree(common) or f"{common}/{_FOR_A_BARE_REPOSITORY}"


def _own_folder(root: str) -> str:
    return _follow(f"{root}/.git") or f"{root}/.git"


def _common_folder(root: str) -> str:
    own = _own_folder(root)
    return _follow(f"{own}/commondir") or own


def _main_tree(common: str) -> str:
    """A bare repository has no index, and so no main tree."""
    folder, name = os.path.split(common)
    return folder if name == ".git" and os.path.exists(f"{common}/index") else ""


def _follow(file: str) -> str:
    """The path that one of git's small files holds. Empty if there is no such file."""
    path = os.fsdecode(read_bytes(file) or b"").removeprefix("gitdir: ").rstrip("\r\n")
    return os.path.realpath(os.path.join(os.path.dirname(file), path)) if path else ""
