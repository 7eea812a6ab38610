"""How many lines a branch adds to each file, and removes."""

from collections.abc import Collection

from planfile.base.errors import PlanfileError
from planfile.judge.branch.branch import Branch
from planfile.judge.branch.model import Size

_SNIFFED_BYTES = 8000  # Git calls a file binary if it has a NUL this early.


def find_sizes(branch: Branch, paths: Collection[str]) -> dict[str, Size]:
    """There are none in a partial clone that lacks the old content."""
    space = branch.space
    try:
        counts = space.git.line_counts(branch.fork, branch.span.until)
    except PlanfileError:
        if space.git.partial:
            return {}
        raise
    sizes = {}
    for path in sorted(paths):
        if path in counts:
            added, removed = counts[path]
            sizes[path] = Size(added=added, removed=removed)
        elif path in branch.changed and space.is_file(path):
            sizes[path] = _untracked_size(space.absolute(path))
    return sizes


def _untracked_size(path: str) -> Size:
    with open(path, "rb") as file:
        if b"\0" in file.read(_SNIFFED_BYTES):
            return Size(added=None, removed=None)
        file.seek(0)
        return Size(added=sum(1 for _ in file), removed=0)
