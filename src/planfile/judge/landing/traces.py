"""The traces of a plan in the commits that could have carried it out."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from planfile.formats import wording
from planfile.judge.changes.drift import Drift
from planfile.judge.landing import tokens
from planfile.judge.landing.clues import Clues
from planfile.judge.landing.timeline import Timeline

_ON_TOPIC = 0.45  # A message with more of the title than this is about the plan.
_HINT_OF_TITLE = 0.3
_TALKS_OF_PLANS = re.compile(
    r"^docs|\b(?:plans?|planning|specs?|proposal|research|design|track)\b", re.I
)
_MOST_CANDIDATES = 30  # The commits whose contents are read for one plan.
_MOST_UNPLANNED_FILES = 20  # Read in one commit.


@dataclass(eq=False)
class Trace:
    """What one commit has of a plan."""

    number: int
    files: dict[str, str] = field(default_factory=dict)  # The real path for each planned one.
    created: set[str] = field(default_factory=set)  # Planned paths.
    deleted: set[str] = field(default_factory=set)
    texts: dict[str, tuple[bytes, bytes]] = field(default_factory=dict)  # Before it and after.
    names: set[bytes] = field(default_factory=set)  # Brought, or removed as planned.
    lines: set[bytes] = field(default_factory=set)  # Brought.
    removed: set[bytes] = field(default_factory=set)  # The plan's names and lines, planned or not.
    title: float = 0  # How much of the plan's title its message has.
    messages: set[str] = field(default_factory=set)
    marked: bool = False  # Its message has the plan's name or number.
    with_plan: bool = False  # It also adds or edits the plan.
    echo: float = 0  # How much of its subject the plan's headings and tasks have.
    for_another: bool = False  # It has the number of another plan, or edits only others.
    numbered_otherwise: bool = False
    size: int = 0  # How many files of code it changes.

    @property
    def is_focused(self) -> bool:
        """Whether half of the commit or more is in planned files."""
        return 2 * len(self.files) >= (self.size or 1)

    @property
    def has_title(self) -> bool:
        return self.title > _ON_TOPIC

    @property
    def names_the_plan(self) -> bool:
        """Whether it is worth a look even beyond the planned files."""
        return self.title > _HINT_OF_TITLE or self.marked or self.with_plan or bool(self.messages)


class _Traces(dict[int, Trace]):
    """The traces of one plan, by commit. One is made when it is first asked for."""

    def __init__(self, timeline: Timeline, plan_path: str, start: int) -> None:
        self._timeline = timeline
        self._plan_path = plan_path
        self.start = start

    def at(self, numbers: Iterable[int]) -> list[Trace]:
        return [self[number] for number in numbers if number >= self.start]

    def __missing__(self, number: int) -> Trace:
        code = self._timeline.code[number]  # A plan in an unusual place is taken for code there.
        self[number] = Trace(number, size=len(code) - (self._plan_path in code))
        return self[number]


def find_traces(timeline: Timeline, clues: Clues, drift: Drift, start: int) -> list[Trace]:
    """The likeliest commits from `start` on, by what needs no file's content."""
    traces = _Traces(timeline, drift.file.path, start)
    _note_files(traces, timeline, clues, drift)
    for trace in traces.at(timeline.by_plan.get(clues.key, ())):
        trace.with_plan = True
    for trace in traces.at(timeline.by_path.get(drift.file.path, ())):
        trace.with_plan = trace.number != timeline.today
    _note_titles(traces, timeline, clues)
    for trace in traces.values():
        _note_message(trace, timeline, clues)

    def promise(trace: Trace) -> float:
        files = (len(trace.files) + len(trace.created)) / (len(clues.files) + 1)
        ties = trace.title + trace.marked + bool(trace.messages) + trace.with_plan / 2
        return files + ties - (trace.number - start) / 1000

    likely = [each for each in traces.values() if each.files or (each.size and each.names_the_plan)]
    likely = [each for each in likely if each.number not in timeline.undone]
    likely = sorted(likely, key=promise, reverse=True)[:_MOST_CANDIDATES]
    return sorted(likely, key=lambda trace: trace.number)


def _note_files(traces: _Traces, timeline: Timeline, clues: Clues, drift: Drift) -> None:
    for planned in clues.files:
        for real in timeline.real_paths(planned):
            numbers = set(timeline.by_path[real])
            if timeline.today in numbers and not timeline.is_edited_since(drift.baseline, real):
                numbers.discard(timeline.today)
            for trace in traces.at(numbers):
                old, new = timeline.ids(trace.number, real)
                if not new and planned in clues.expected:  # To delete a file is not to edit it.
                    continue
                trace.files[planned] = real
                if not old:
                    trace.created.add(planned)
                if not new:
                    trace.deleted.add(planned)


def _note_titles(traces: _Traces, timeline: Timeline, clues: Clues) -> None:
    for title in clues.titles:
        said = Counter(chain.from_iterable(timeline.by_stem.get(stem, ()) for stem in title))
        shares = {}
        for number, times in said.items():
            if number < traces.start:
                continue
            # One shared word says little, unless the message has no other.
            length = len(title) if times > 1 else max(len(title), len(timeline.stems[number]))
            shares[number] = times / (length + 0.5)
        for trace in traces.at(n for n in shares if n in traces or shares[n] > _HINT_OF_TITLE):
            # The commit that adds a plan has its title too.
            subject = timeline.commits[trace.number].subject
            is_about_plan = trace.with_plan and _TALKS_OF_PLANS.search(subject)
            trace.title = max(trace.title, shares[trace.number] / (2 if is_about_plan else 1))


def _note_message(trace: Trace, timeline: Timeline, clues: Clues) -> None:
    said, stems = timeline.subjects[trace.number].lower(), timeline.stems[trace.number]
    trace.marked = bool(clues.mark and clues.mark.search(said))
    trace.messages = {message for message in clues.messages if message in said}
    trace.echo = len(stems & clues.topics) / (len(stems) + 1)
    trace.numbered_otherwise = bool(clues.rival and clues.rival.search(said)) and not trace.marked
    edits_other_plans = trace.number in timeline.edits_plans and not trace.with_plan
    trace.for_another = trace.numbered_otherwise or (edits_other_plans and not trace.marked)


class _Edit(NamedTuple):
    """What a commit did to one file's text."""

    added_names: set[bytes]
    removed_names: set[bytes]
    added_lines: set[bytes]
    removed_lines: set[bytes]


def read_contents(timeline: Timeline, searches: Collection[tuple[Clues, list[Trace]]]) -> None:
    """Add the names and the lines that each commit brought or removed. Each file is read once."""
    readers = defaultdict(list)
    for clues, traces in searches:
        for trace in traces:
            for path in _paths_to_read(timeline, trace):
                readers[timeline.ids(trace.number, path)].append((clues, trace, path))
    blobs = timeline.read({id for pair in readers for id in pair})
    blobs[""] = b""
    lines = lru_cache(maxsize=4)(lambda id: set(blobs[id].split(b"\n")))

    def turn(ids: tuple[str, str]) -> tuple[str, int]:
        """A file's versions come in order, so the lines after a commit serve for the next too."""
        _, trace, path = readers[ids][0]
        return path, trace.number

    for old_id, new_id in sorted(readers, key=turn):
        old, new = blobs.get(old_id), blobs.get(new_id)
        if old is None or new is None or b"\0" in old or b"\0" in new:
            continue
        edit = _edit(lines(old_id), lines(new_id))
        for clues, trace, path in readers[old_id, new_id]:
            dropped = {name for name in edit.removed_names & clues.names if name not in new}
            trace.texts[path] = old, new
            trace.lines |= edit.added_lines & clues.lines
            trace.removed |= dropped | (edit.removed_lines & clues.lines)
            trace.names.update(name for name in edit.added_names & clues.names if name not in old)
            trace.names |= clues.to_remove(dropped)


def _paths_to_read(timeline: Timeline, trace: Trace) -> set[str]:
    paths = set(trace.files.values())
    if trace.names_the_plan:
        # A document that describes the work has its names too, and the plan has them all.
        code = [path for path in timeline.code[trace.number] if not path.endswith(".md")]
        paths.update(code[:_MOST_UNPLANNED_FILES])
    return paths


def _edit(old_lines: set[bytes], new_lines: set[bytes]) -> _Edit:
    added, removed = b"\n".join(new_lines - old_lines), b"\n".join(old_lines - new_lines)
    came, went = tokens.lines_in(added), tokens.lines_in(removed)
    return _Edit(wording.words(added), wording.words(removed), came - went, went - came)
