"""Reading a file that has blocks. Matching them takes about 15 times its size in memory."""

import os
from collections.abc import Collection, Iterable

from planfile.base.errors import Refusal
from planfile.base.git import Git
from planfile.formats.model import Plan
from planfile.workspace.workspace import Workspace

_MOST_MIB = 64
_MOST_BYTES = _MOST_MIB * 1024 * 1024


def size_error(space: Workspace, paths: Iterable[str]) -> Refusal | None:
    """For the first of these files that is too large on disk."""
    for path in paths:
        if space.is_file(path) and os.path.getsize(space.absolute(path)) > _MOST_BYTES:
            return _too_large(f"`{path}`")
    return None


def paths_with_blocks(plan: Plan) -> list[str]:
    """A file that the plan moves may be under either name."""
    changes = [change for change in plan.changes if change.blocks]
    return [path for change in changes for path in (change.path, change.moved_to) if path]


def require_small(space: Workspace, paths: Iterable[str]) -> None:
    error = size_error(space, paths)
    if error:
        raise error


def read_committed(git: Git, places: Collection[tuple[str, str]]) -> dict[tuple[str, str], bytes]:
    """As `Git.blobs`."""
    for name, size in git.sizes([":".join(place) for place in places]).items():
        if size > _MOST_BYTES:
            commit, _, path = name.partition(":")
            raise _too_large(f"`{path}` in {commit[:10]}")
    return git.blobs(places)


def _too_large(name: str) -> Refusal:
    message = f"{name} is larger than the limit of {_MOST_MIB} MiB for a file with blocks"
    return Refusal("too-large", message, "Take its blocks out of the plan, and edit it by hand.")
