"""The files that git ignores and `scope.out` protects, such as `.env`. Git tells nothing of them.

An ignored folder counts only if `scope.out` names it, since most are caches. So are most ignored
files that merely lie in a protected folder: of those, only text that was there already counts.
"""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from planfile.formats.patterns import Patterns
from planfile.paths import STATE_DIR
from planfile.task.task import Baseline
from planfile.workspace.workspace import Workspace

_MOST_NOTED = 1000  # The hook reads these before each call. The others are judged by their time.
_SNIFFED_BYTES = 8000


def protected_fingerprints(
    space: Workspace, out: Sequence[str], baseline: Baseline
) -> dict[str, str]:
    """Of those that have not changed since the baseline."""
    ignored = _ignored(space) if out else []
    forbidden = Patterns(out)
    texts = (path for path in ignored if forbidden.match(path) and _is_text(space, path))
    paths = dict.fromkeys([*texts, *_named(space, out, ignored)])
    older = (path for path in paths if not was_touched(space, path, baseline.time))
    return {path: space.fingerprint(path) for path in islice(older, _MOST_NOTED)}


def changed_unnoted(
    space: Workspace, out: Sequence[str], baseline: Baseline, written: Collection[str]
) -> set[str]:
    """Those that have changed, and that the baseline lacks. A file tool has `written` some."""
    if not out:
        return set()
    by_tool = space.git.ignored([path for path in written if Patterns(out).match(path)])
    paths = {*_named(space, out, _ignored(space)), *by_tool} - baseline.dirty.keys()
    return {path for path in paths if was_touched(space, path, baseline.time)}


def was_touched(space: Workspace, path: str, since: float) -> bool:
    with suppress(OSError):
        return os.lstat(space.absolute(path)).st_ctime > since
    return False


def _ignored(space: Workspace) -> list[str]:
    """A folder that ignores itself, as a virtualenv does, is one entry too."""
    entries = space.git.ignored_entries()
    whole = tuple(
        path.removesuffix(".gitignore") for path in entries if path.endswith("/.gitignore")
    )
    loose = [path for path in entries if not path.startswith(whole)]
    return [path for path in (*loose, *whole) if path != f"{STATE_DIR}/"]


def _named(space: Workspace, out: Sequence[str], ignored: list[str]) -> Iterator[str]:
    forbidden = Patterns(out)
    for path in ignored:
        folder, name = os.path.split(path.rstrip("/"))
        if not path.endswith("/"):
            if forbidden.match(path) and not forbidden.covers(os.path.join(folder, "*")):
                yield path
        elif naming := [entry for entry in out if name in entry.partition(" ")[0].split("/")]:
            yield from filter(Patterns(naming).match, _files_in(space, path))


def _files_in(space: Workspace, folder: str) -> Iterator[str]:
    for place, _, names in os.walk(space.absolute(folder)):
        inner = os.path.relpath(place, space.root)
        yield from (f"{inner}/{name}" for name in names)


def _is_text(space: Workspace, path: str) -> bool:
    with suppress(OSError):
        if space.is_file(path):
            with open(space.absolute(path), "rb") as file:
                return b"\0" not in file.read(_SNIFFED_BYTES)
    return False
