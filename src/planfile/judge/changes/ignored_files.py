"""The files that git ignores and `scope.out` protects, such as `.env`. Git tells nothing of them.

Most ignored files are made by tools. Those count only if they are listed by path, or if the agent
has written them with a file tool.
"""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from planfile.base.file_kinds import is_tool_output
from planfile.base.paths import STATE_DIR, resolved
from planfile.formats.patterns import Patterns, is_glob
from planfile.task.task import Baseline
from planfile.workspace.workspace import Workspace

_MOST_NOTED = 1000  # The hook reads these before each call. The others are judged by their time.
_MOST_IN_A_FOLDER = 20_000


def protected_fingerprints(
    space: Workspace, out: Sequence[str], baseline: Baseline
) -> dict[str, str]:
    """Of those that have not changed since the baseline."""
    older = (path for path in _protected(space, out) if not was_touched(space, path, baseline.time))
    return {path: space.fingerprint(path) for path in islice(older, _MOST_NOTED)}


def touched_since(
    space: Workspace, out: Sequence[str], moment: float, written: Collection[str] = ()
) -> set[str]:
    """Those that were made or changed after a moment. A file tool has `written` some paths."""
    forbidden = Patterns(out)
    by_tool = [path for path in written if forbidden.match(path)]
    paths = {*_protected(space, out), *(space.git.ignored(by_tool) if by_tool else ())}
    return {path for path in paths if was_touched(space, path, moment)}


def was_touched(space: Workspace, path: str, since: float) -> bool:
    with suppress(OSError):
        return os.lstat(space.absolute(path)).st_ctime > since
    return False


def _protected(space: Workspace, out: Sequence[str]) -> Iterator[str]:
    """A link's target is protected with it."""
    forbidden = Patterns(out)
    for path in _candidates(space, out) if out else ():
        if path in out or (forbidden.match(path) and not is_tool_output(path)):
            yield path
            target = resolved(space.root, path)
            if (
                target
                and target != path
                and space.is_file(target)
                and target not in space.git.files
            ):
                yield target


def _candidates(space: Workspace, out: Sequence[str]) -> Iterator[str]:
    """The ignored files, but for those of folders in which `out` can match nothing."""
    entries = [path for path in space.git.ignored_entries() if not path.startswith(f"{STATE_DIR}/")]
    yield from (path for path in entries if not path.endswith("/"))
    starts = [_fixed_start(entry) for entry in out]
    for folder in entries:
        may_match = any(start.startswith(folder) or folder.startswith(start) for start in starts)
        if folder.endswith("/") and may_match:
            yield from islice(_files_in(space, folder), _MOST_IN_A_FOLDER)


def _fixed_start(entry: str) -> str:
    """How every path starts that an entry matches."""
    matches_anywhere = is_glob(entry) and "/" not in entry.strip("/")
    return "" if matches_anywhere else re.split(r"[*?\[{ ]", entry.lstrip("/"))[0]


def _files_in(space: Workspace, folder: str) -> Iterator[str]:
    for place, folders, names in os.walk(space.absolute(folder)):
        inner = os.path.relpath(place, space.root)
        is_work_tree = ".git" in (*folders, *names)
        if is_work_tree or is_tool_output(f"{inner}/"):
            folders.clear()
        if not is_work_tree:
            yield from (f"{inner}/{name}" for name in names)
