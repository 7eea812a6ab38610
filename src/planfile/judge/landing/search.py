"""Gathering the evidence on many plans at once. Git is asked once for all their files."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from planfile.formats import wording
from planfile.judge.changes.drift import Drift
from planfile.judge.landing import tokens
from planfile.judge.landing.clues import Clues
from planfile.judge.landing.timeline import LARGEST_FILE, LOOK_BACK, Timeline
from planfile.judge.landing.traces import Trace, find_traces, read_contents
from planfile.workspace.workspace import Workspace


class Unkept(NamedTuple):
    """The promises of which neither today's code nor any commit has a sign."""

    files: Collection[str]  # To be created.
    names: set[bytes]
    lines: int


class Search(NamedTuple):
    """All that is known of one plan."""

    clues: Clues
    traces: Sequence[Trace]
    unkept: Unkept
    written: int  # The number of the first commit after it.


def search_all(
    space: Workspace, timeline: Timeline, drifts: Sequence[Drift]
) -> dict[Drift, Search]:
    found = []
    for drift in drifts:
        clues = Clues.of(drift.file)
        written = timeline.first_after(drift.baseline)
        is_recorded = not drift.baseline.missing and not drift.baseline.inferred_from
        start = written if is_recorded else written - LOOK_BACK
        found.append((clues, find_traces(timeline, clues, drift, start), written))
    read_contents(timeline, [(clues, traces) for clues, traces, _ in found])

    @cache
    def today(path: str) -> tuple[set[bytes], set[bytes]]:
        text = (space.read(path) or b"")[:LARGEST_FILE]
        return wording.words(text), tokens.lines_in(text)

    def unkept(drift: Drift, clues: Clues, traces: list[Trace]) -> Unkept:
        names, lines = set(clues.names), set(clues.lines)
        for trace in traces:
            names -= trace.names | trace.removed
            lines -= trace.lines | trace.removed
        for path in [*clues.files, *drift.file.plan.cites]:
            if traces and (names or lines):
                names, lines = names - today(path)[0], lines - today(path)[1]
        to_create = [path for path in clues.required if clues.files[path] == "create"]
        return Unkept([path for path in to_create if not space.exists(path)], names, len(lines))

    return {
        drift: Search(clues, traces, unkept(drift, clues, traces), written)
        for drift, (clues, traces, written) in zip(drifts, found, strict=True)
    }
