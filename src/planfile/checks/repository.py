"""The rules that hold a plan's paths and blocks against the repository."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from planfile.checks.near_miss import NearMisses
from planfile.drift.baselines import plan_baselines
from planfile.edits.matching import FileText, Mismatch
from planfile.edits.mismatch import explain
from planfile.edits.state import is_applied
from planfile.files import read_bytes
from planfile.formats.model import Change, Finding
from planfile.formats.patterns import is_glob, with_parents
from planfile.formats.protocol import PlanFile
from planfile.formats.rules import Rule, Violation
from planfile.paths import why_unsafe
from planfile.text import excerpt
from planfile.workspace.workspace import Workspace

_MAX_SUGGESTIONS = 20  # In one file.


class _Mismatched(NamedTuple):
    """A change whose blocks do not all apply today."""

    file: PlanFile
    change: Change
    now: FileText
    mismatches: list[Mismatch]


def repository_violations(
    space: Workspace, files: Sequence[PlanFile]
) -> dict[str, list[Violation]]:
    """Git is asked only if some block does not apply, and then once for all plans."""
    violations: dict[str, list[Violation]] = {}
    near_misses = NearMisses(space.root)
    mismatched = []
    for file in files:
        found = violations[file.path] = []
        entries: list[Change | Finding] = [*file.plan.changes, *file.plan.findings]
        for entry in entries:
            wrong_path = list(_path_violations(space, entry, near_misses))
            found += wrong_path
            usable = all(violation.rule is Rule.NEAR_MISS for violation in wrong_path)
            if usable and isinstance(entry, Change) and entry.blocks:
                now = FileText(read_bytes(space.absolute(entry.path)))
                mismatches = now.mismatches(entry.blocks)
                if mismatches:
                    mismatched.append(_Mismatched(file, entry, now, mismatches))
    if mismatched:
        for path, violation in _block_violations(space, mismatched):
            violations[path].append(violation)
    return violations


def _path_violations(
    space: Workspace, entry: Change | Finding, near_misses: NearMisses
) -> Iterator[Violation]:
    index, path, name = entry.at.line - 1, entry.path, f"`{excerpt(entry.path)}`"
    why = why_unsafe(space.root, path)
    if why:
        hint = "Name a file of the work tree, by its path from the root."
        yield Violation(Rule.UNSAFE_PATH, index, f"{name} {why}", hint, path)
        return
    meant = None if is_glob(path) else near_misses.of(path)
    if meant:
        hint = f"Did you mean `{meant}`? If it is a new file, leave it."
        yield Violation(Rule.NEAR_MISS, index, f"{name} does not exist", hint, path)
    if isinstance(entry, Change) and entry.blocks:
        why = _why_not_a_file(space, path)
        if why:
            hint = "A block needs the path of a file."
            yield Violation(Rule.FILE_EXISTS, index, f"{name} {why}", hint, path)


def _why_not_a_file(space: Workspace, path: str) -> str | None:
    if os.path.isfile(space.absolute(path)):
        return None
    if path.endswith("/") or os.path.isdir(space.absolute(path)):
        return "is a folder"
    for folder in with_parents(path):
        if os.path.isfile(space.absolute(folder)):
            return f"lies below the file `{excerpt(folder)}`"
    return None


def _block_violations(
    space: Workspace, mismatched: list[_Mismatched]
) -> Iterator[tuple[str, Violation]]:
    """Each violation, after the path of its plan."""
    baselines = plan_baselines(space, [item.file for item in mismatched])
    places = [(baselines[item.file.path].head or "", item.change.path) for item in mismatched]
    blobs = space.git.blobs({(commit, path) for commit, path in places if commit})
    for item, place in zip(mismatched, places, strict=True):
        unknown = baselines[item.file.path].missing or (place not in blobs and space.git.partial)
        for violation in _wrong_at_base(item, FileText(blobs.get(place)), unknown):
            yield item.file.path, violation


def _wrong_at_base(item: _Mismatched, base: FileText, unknown: bool) -> Iterator[Violation]:
    """A block that was right at the base is no error of the plan's: `stale` reports that."""
    wrong = {mismatch.block for mismatch in base.mismatches(item.change.blocks)}
    edited = base.lines != item.now.lines
    for number, mismatch in enumerate(item.mismatches):
        if mismatch.block not in wrong and not unknown:
            continue
        if edited and is_applied(mismatch.block, item.now, base):
            continue
        found = explain(mismatch, item.change.path, item.now, suggest=number < _MAX_SUGGESTIONS)
        if unknown and mismatch.why != "overlap":
            message = f"{found.message}, and this clone lacks the file as it was at the plan's base"
            hint = "It may have been right then. `planfile stale` says how to fetch it."
            found = Violation(Rule.BLOCK_UNVERIFIED, found.index, message, hint)
        yield found
