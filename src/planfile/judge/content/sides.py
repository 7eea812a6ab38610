"""A plan's files before its work and after it. Git is asked for all plans at once."""

import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from planfile.base.fingerprints import LARGE_BYTES
from planfile.base.paths import why_unsafe
from planfile.formats.patterns import Patterns, is_glob
from planfile.formats.protocol import PlanFile
from planfile.judge.changes.renames import find_renames
from planfile.judge.changes.work_tree import Changes, FileStatus
from planfile.judge.content.definitions import Outline
from planfile.judge.content.languages import language_of
from planfile.task.task import Baseline
from planfile.workspace.workspace import Workspace

MOST_FILES = 20_000  # For one folder or glob.


class CannotTell(Exception):
    """Its text says why."""


class Files:
    """The files at one moment: those on disk, but for the `others`.

    Each of those is its content, None if it was not there, or why it cannot be had. Without any
    `others`, it is a quick look that spares git, and misses what a sparse checkout leaves out.
    """

    def __init__(
        self,
        space: Workspace,
        file: PlanFile,
        others: Mapping[str, bytes | CannotTell | None] | None = None,
    ) -> None:
        self._space = space
        self._own = {file.path, *file.other_parts()}
        self._is_quick = others is None
        self._others = others or {}
        self._texts: dict[str, str | None] = {}
        self._outlines: dict[str, Outline | None] = {}
        self._matches: dict[str, list[str]] = {}

    def has(self, path: str) -> bool:
        """Whether there is such a file, or any in such a folder or glob."""
        try:
            return bool(self.matching(path))
        except CannotTell:
            return True

    def matching(self, entry: str) -> list[str]:
        """The files that a path, a folder or a glob stands for. A plan is in no folder."""
        if why := why_unsafe(self._space.root, entry):
            raise CannotTell(f"the path {why}")
        if self._is_file(entry):
            return [entry]
        if entry not in self._matches:
            self._matches[entry] = self._search(entry)
        return self._matches[entry]

    def _search(self, entry: str) -> list[str]:
        space, patterns = self._space, Patterns([entry])
        start = re.split(r"[*?\[{]", entry)[0].rpartition("/")[0] if is_glob(entry) else entry
        start = "" if start == "." else start
        is_folder = os.path.isdir(space.absolute(start))
        if self._is_quick and not is_folder:
            return []
        known = [path for path in self._known if path.startswith(start)]
        if is_folder and not known:
            raise CannotTell("git does not list the files there")
        found = [path for path in filter(patterns.match, known) if self._is_file(path)]
        if len(found) > MOST_FILES:
            raise CannotTell(f"it covers more than {MOST_FILES:,} files")
        return [path for path in found if path not in self._own and not space.plans.includes(path)]

    @cached_property
    def _known(self) -> list[str]:
        """Those that differ come first, as the likeliest to have a new text."""
        return list(dict.fromkeys([*self._others, *sorted(self._space.git.files)]))

    def _is_file(self, path: str) -> bool:
        if path in self._others:
            return self._others[path] is not None
        place = self._space.absolute(path)
        return os.path.isfile(place) or (not os.path.lexists(place) and self._is_left_out(path))

    def _is_left_out(self, path: str) -> bool:
        return not self._is_quick and path in self._space.git.skipped

    def text(self, path: str) -> str | None:
        """With plain line ends. None if there is no such file."""
        if path not in self._texts:
            self._texts[path] = self._read(path) if self._is_file(path) else None
        return self._texts[path]

    def _read(self, path: str) -> str:
        content = self._others.get(path)
        if isinstance(content, CannotTell):
            raise content
        if content is None and self._space.is_file(path):
            is_small = os.path.getsize(self._space.absolute(path)) <= LARGE_BYTES
            content = self._space.read(path) if is_small else None
        if content is None or b"\0" in content:
            raise CannotTell(f"{path} is binary, too large, or not in this checkout")
        return content.decode("utf-8-sig", "replace").replace("\r\n", "\n")

    def outline(self, path: str) -> Outline | None:
        """None if there is no such file, or its language is not known."""
        if path not in self._outlines:
            text = self.text(path)
            language = language_of(path, text or "")
            self._outlines[path] = (
                Outline(text, language) if language and text is not None else None
            )
        return self._outlines[path]


class Sides(NamedTuple):
    before: Files
    after: Files
    changed: Collection[str]  # The paths that differ between the first and the work tree.
    moves: dict[str, str]  # From a file's name before to its name after.

    def names(self, path: str) -> tuple[str, str]:
        """A file's name on each side, given either."""
        old = next((old for old, new in self.moves.items() if new == path), path)
        return old, self.moves.get(path, path) if not self.after.has(path) else path


@dataclass
class Wanted:
    """The files of a plan's criteria and any further `paths`, from `baseline` to `until`.

    `committed` is the baseline's entry of `Git.differences`, if that is at hand.
    """

    file: PlanFile
    baseline: Baseline
    until: str | None = None
    paths: Collection[str] = ()
    committed: Mapping[str, str] | None = None
    moves: dict[str, str] = field(default_factory=dict)


def read_sides(space: Workspace, wanted: Sequence[Wanted]) -> list[Sides]:
    git = space.git
    ends = [Baseline(0, each.until, {}) for each in wanted if each.until]
    starts = [each.baseline for each in wanted if each.committed is None]
    differences = git.differences({each.head for each in (*starts, *ends)})

    def statuses(baseline: Baseline, committed: Mapping[str, str] | None) -> dict[str, FileStatus]:
        committed = differences[baseline.head] if committed is None else committed
        return Changes(git, baseline, committed).all()

    moments = []
    for each in wanted:
        end = Baseline(0, each.until, {})
        then = statuses(each.baseline, each.committed)
        moments.append([(each.baseline, then), (end, statuses(end, None) if each.until else {})])
    _follow_moves(space, wanted, [pair[0][1] for pair in moments])

    filters = [_filter(each) for each in wanted]
    names = {
        f"{baseline.head}:{path}"
        for pair, is_wanted in zip(moments, filters, strict=True)
        for baseline, changed in pair
        for path, status in changed.items()
        if status != "added" and is_wanted(path)
    }
    blobs = git.small_blobs(names, LARGE_BYTES)
    found = []
    for each, pair in zip(wanted, moments, strict=True):
        before, after = (Files(space, each.file, _others(*moment, blobs)) for moment in pair)
        found.append(Sides(before, after, pair[0][1], each.moves))
    return found


def planned_moves(file: PlanFile) -> dict[str, str]:
    return {change.path: change.moved_to for change in file.plan.changes if change.moved_to}


def _follow_moves(
    space: Workspace, wanted: Sequence[Wanted], changed: Sequence[Mapping[str, FileStatus]]
) -> None:
    gone = []
    for each, statuses in zip(wanted, changed, strict=True):
        each.moves |= planned_moves(each.file)
        named = {criterion.path for criterion in each.file.plan.criteria} - each.moves.keys()
        gone += [(each, path) for path in sorted(named) if statuses.get(path) == "deleted"]
    renames = find_renames(space, [(each.baseline.head, path) for each, path in gone])
    for each, path in gone:
        if new := renames.get((each.baseline.head, path)):
            each.moves[path] = new


def _filter(wanted: Wanted) -> Callable[[str], object]:
    named = [criterion.path for criterion in wanted.file.plan.criteria if criterion.path]
    patterns, paths = Patterns(named), {*wanted.paths, *wanted.moves, *wanted.moves.values()}
    return lambda path: path in paths or patterns.match(path)


def _others(
    baseline: Baseline, changed: Mapping[str, FileStatus], blobs: Mapping[str, bytes]
) -> dict[str, bytes | CannotTell | None]:
    found: dict[str, bytes | CannotTell | None] = {}
    for path, status in changed.items():
        if status == "added":
            found[path] = None
        elif path in baseline.texts:
            found[path] = baseline.texts[path].encode()
        elif path in baseline.dirty or f"{baseline.head}:{path}" not in blobs:
            found[path] = CannotTell(f"this clone does not have {path} as it was")
        else:
            found[path] = blobs[f"{baseline.head}:{path}"]
    return found
