"""What has happened to the files that plans change or cite. Git is asked about all plans at once."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from planfile.drift.base import Base
from planfile.drift.worktree import Changes, Happening
from planfile.edits.matching import Target
from planfile.edits.merge import Carry, settle
from planfile.files import read_bytes
from planfile.formats.patterns import Patterns, is_glob, with_parents
from planfile.paths import resolved, why_unsafe
from planfile.workspace.loading import Loaded, is_file, mentioned
from planfile.workspace.stamping import noted_edits
from planfile.workspace.workspace import Workspace

_MOST_RENAME_CANDIDATES = 500


@dataclass
class Affected:
    """A watched file that is not as it was. `exact` is false if only a folder or glob named it."""

    happened: Happening
    role: Literal["changes", "cites"]
    exact: bool = True
    renamed_to: str | None = None
    before: bytes | None = None


@dataclass
class Evidence:
    loaded: Loaded
    base: Base
    names_files: bool = False
    committed: dict[str, str] = field(default_factory=dict)
    affected: dict[str, Affected] = field(default_factory=dict)
    carries: dict[str, Carry] = field(default_factory=dict)


def gather(space: Workspace, cases: Sequence[Evidence], *, contents: bool) -> None:
    """Fill in each case. With `contents`, `before` is read for every affected file."""
    known = [case for case in cases if not case.base.missing]
    differences = space.git.differences({case.base.commit for case in known})
    for case in known:
        case.committed = differences[case.base.commit]
        _watch(space, case)
    _read_bases(space, known, contents)
    _follow_renames(space, known)
    for case in cases:
        for change in case.loaded.plan.changes:
            if change.blocks:
                file = case.affected.get(change.path)
                then = Target(file.before) if file else None
                now = Target(current(space, (file and file.renamed_to) or change.path))
                case.carries[change.path] = Carry(change.blocks, then, now)
    settle([carry for case in cases for carry in case.carries.values()])
    for case in cases:
        for path, carry in case.carries.items():
            if carry.is_own_work() and not case.affected[path].renamed_to:
                del case.affected[path]


def current(space: Workspace, path: str) -> bytes | None:
    return None if why_unsafe(space.root, path) else read_bytes(space.absolute(path))


def _watch(space: Workspace, case: Evidence) -> None:
    changes = Changes(space.git, case.committed, noted_edits(space, case.loaded.plan))
    case.affected = {
        path: file
        for path, file in _affected(space, case, changes)
        if path != case.loaded.path
        and not (space.is_plan(path) and not (file.exact and file.role == "changes"))
    }


def _affected(space: Workspace, case: Evidence, changes: Changes) -> Iterator[tuple[str, Affected]]:
    planned = [change.path for change in case.loaded.plan.changes]
    cited = mentioned(space, case.loaded)
    case.names_files = bool(planned) or any(is_file(space, path) for path in cited)
    for path in cited:
        happened = None if path.endswith("/") else _happened(space, changes, path)
        if happened and happened != "added":
            case.names_files = True
            yield path, Affected(happened, "cites")
    wide = [
        path
        for path in planned
        if path.endswith("/") or is_glob(path) or os.path.isdir(space.absolute(path))
    ]
    if wide:
        patterns = Patterns(wide)
        yield from (
            (p, Affected(how, "changes", exact=False))
            for p, how in changes.all().items()
            if patterns.match(p)
        )
    for path in planned:
        if happened := _happened(space, changes, path):
            yield path, Affected(happened, "changes")


def _happened(space: Workspace, changes: Changes, path: str) -> Happening | None:
    """Git reports a change behind a symbolic link under the real name, and one inside a submodule
    only as a change to the submodule."""
    direct = changes.of(path)
    if direct or not os.path.isfile(space.absolute(path)):
        return direct
    return (
        "modified" if any(map(changes.of, with_parents(resolved(space.root, path) or ""))) else None
    )


def _read_bases(space: Workspace, cases: Sequence[Evidence], everything: bool) -> None:
    wanted = []
    for case in cases:
        with_blocks = {change.path for change in case.loaded.plan.changes if change.blocks}
        for path, file in case.affected.items():
            if case.base.commit and (
                everything or path in with_blocks or file.happened == "deleted"
            ):
                wanted.append(((case.base.commit, path), file))
    blobs = space.git.blobs({place for place, _ in wanted})
    for place, file in wanted:
        file.before = blobs.get(place)


def _follow_renames(space: Workspace, cases: Sequence[Evidence]) -> None:
    gone = [
        (case, path, file)
        for case in cases
        for path, file in case.affected.items()
        if file.happened == "deleted"
    ]
    committed = space.git.renames(
        {case.base.commit for case, path, _ in gone if path in case.committed}
    )
    fresh: dict[str, Counter[bytes]] | None = None
    for case, path, file in gone:
        name = committed.get(case.base.commit, {}).get(path, path)
        if name != path and os.path.lexists(space.absolute(name)):
            file.renamed_to = name
        elif name in space.git.dirty and file.before:
            fresh = _fresh_files(space) if fresh is None else fresh
            file.renamed_to = _likest(Counter(file.before.splitlines()), fresh)


def _fresh_files(space: Workspace) -> dict[str, Counter[bytes]]:
    """The lines of the files that HEAD does not have. Git cannot see a rename until it is staged."""
    paths = [
        path for path, in_head in space.git.dirty.items() if not in_head and not space.is_plan(path)
    ]
    small = (
        path
        for path in paths
        if is_file(space, path) and os.path.getsize(space.absolute(path)) < 2**22
    )
    chosen = [path for path, _ in zip(small, range(_MOST_RENAME_CANDIDATES), strict=False)]
    return {path: Counter((current(space, path) or b"").splitlines()) for path in chosen}


def _likest(old: Counter[bytes], candidates: dict[str, Counter[bytes]]) -> str | None:
    """As for git, a file has moved if another has at least half its content."""

    def size(lines: Counter[bytes]) -> int:
        return sum((len(line) + 1) * times for line, times in lines.items())

    likeness = {
        path: size(old & new) / max(size(old), size(new)) for path, new in candidates.items()
    }
    return max(
        (path for path in likeness if likeness[path] >= 0.5), key=likeness.__getitem__, default=None
    )
