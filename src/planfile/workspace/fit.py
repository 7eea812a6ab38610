"""The rules that hold a plan against the repository."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from planfile.drift.base import find_bases
from planfile.edits.matching import Mismatch, Target
from planfile.edits.mismatch import explain
from planfile.files import read_bytes
from planfile.formats.model import Change, Finding
from planfile.formats.patterns import is_glob, with_parents
from planfile.formats.rules import Rule, Violation
from planfile.paths import why_unsafe
from planfile.text import excerpt
from planfile.workspace.loading import Loaded
from planfile.workspace.near_miss import NearMisses
from planfile.workspace.workspace import Workspace

_MOST_SEARCHES = 20  # For the nearest text, in one file.


class _Suspect(NamedTuple):
    """A file whose blocks do not all apply today."""

    loaded: Loaded
    change: Change
    now: Target
    mismatches: list[Mismatch]


def fit_faults(space: Workspace, plans: Sequence[Loaded]) -> dict[str, list[Violation]]:
    """Git is asked only if some block does not apply, and then once for all of them."""
    faults: dict[str, list[Violation]] = {loaded.path: [] for loaded in plans}
    near_misses, suspects = NearMisses(space.root), []
    for loaded in plans:
        entries: list[Change | Finding] = [*loaded.plan.changes, *loaded.plan.findings]
        for entry in entries:
            index, path = entry.at.line - 1, entry.path
            if why := why_unsafe(space.root, path):
                hint = "Name a file of the work tree, by its path from the root."
                faults[loaded.path].append(
                    Violation(Rule.UNSAFE_PATH, index, f"`{excerpt(path)}` {why}", hint, path)
                )
                continue
            if not is_glob(path) and (meant := near_misses.of(path)):
                hint = f"Did you mean `{meant}`? If it is a new file, leave it."
                faults[loaded.path].append(
                    Violation(
                        Rule.NEAR_MISS, index, f"`{excerpt(path)}` does not exist", hint, path
                    )
                )
            if isinstance(entry, Change) and entry.blocks:
                now = Target(read_bytes(space.absolute(path)))
                if now.content is None and (why := _in_the_way(space, path)):
                    fault = Violation(
                        Rule.FILE_EXISTS, index, why, "A block needs the path of a file.", path
                    )
                    faults[loaded.path].append(fault)
                    continue
                if mismatches := now.mismatches(entry.blocks):
                    suspects.append(_Suspect(loaded, entry, now, mismatches))
    if suspects:
        bases = find_bases(
            space, list({suspect.loaded.path: suspect.loaded for suspect in suspects}.values())
        )
        places = [
            (bases[suspect.loaded.path].commit or "", suspect.change.path) for suspect in suspects
        ]
        blobs = space.git.blobs({place for place in places if place[0]})
        for suspect, place in zip(suspects, places, strict=True):
            unknown = bases[suspect.loaded.path].missing or (
                place not in blobs and space.git.partial
            )
            faults[suspect.loaded.path] += _judge(suspect, Target(blobs.get(place)), unknown)
    return faults


def _in_the_way(space: Workspace, path: str) -> str | None:
    if path.endswith("/") or os.path.isdir(space.absolute(path)):
        return f"`{excerpt(path)}` is a folder"
    file = next(
        (folder for folder in with_parents(path) if os.path.isfile(space.absolute(folder))), None
    )
    return file and f"`{excerpt(path)}` lies below the file `{excerpt(file)}`"


def _judge(suspect: _Suspect, then: Target, unknown: bool) -> Iterator[Violation]:
    """A block that was right at the base is no fault of the plan's: that is news for `stale`."""
    wrong_then = {mismatch.block for mismatch in then.mismatches(suspect.change.blocks)}
    edited = then.lines != suspect.now.lines
    for number, mismatch in enumerate(suspect.mismatches):
        block = mismatch.block
        if (block not in wrong_then and not unknown) or (edited and suspect.now.shows(block)):
            continue
        fault = explain(mismatch, suspect.change.path, suspect.now, search=number < _MOST_SEARCHES)
        if unknown and mismatch.why != "overlap":
            message = f"{fault.message}, and this clone lacks the file as it was at the plan's base"
            hint = "It may have been right then. `planfile stale` says how to fetch it."
            fault = Violation(Rule.BLOCK_UNVERIFIED, fault.index, message, hint)
        yield fault
