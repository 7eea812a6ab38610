"""A run of commits that may be a plan's work: what it has of the plan, and how much that weighs."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from planfile.drift.landing.clues import Clues
from planfile.drift.landing.kinds import may_be_left
from planfile.drift.landing.traces import ON_TOPIC, Trace

# What each sign is worth at full strength. They were fitted on labelled plans, and rounded.
_FOR = {
    "title": 3.2,
    "created": 2.9,
    "messages": 2.7,
    "marked": 2.6,
    "closed": 2.0,
    "together": 2.0,
    "names": 1.5,
    "focus": 1.4,
    "lines": 1.3,
    "faithful": 1.2,
    "echo": 1.1,
    "with_plan": 0.6,
}
_AGAINST = {"for_another": 1.7, "builds": 1.5, "earlier": 0.8}
_UNKEPT = {"lines": 1.5, "names": 1.3, "files": 1.0}
_SHARE = 5.8
ENOUGH = 0.7  # The share that remains when a plan loses what plans usually do.
_MOST = 0.8
_MANY_LINES = 5  # Fewer may only be what a plan quotes of the code that is there.


class Unkept(NamedTuple):
    """The promises of which neither today's code nor any commit has a sign."""

    files: Collection[str]  # To be created.
    names: int
    lines: int


class Search(NamedTuple):
    """All that is known of one plan."""

    clues: Clues
    traces: Sequence[Trace]
    unkept: Unkept
    written: int  # The number of the first commit after it.


def _strength(amount: float, half: float) -> float:
    """From 0 towards 1, which is half reached at `half`. Small counts are trusted less."""
    return amount / (amount + half)


class Run:
    """Two questions are kept apart: whether it belongs to the plan, and how much of it it has."""

    def __init__(self, search: Search, traces: Sequence[Trace]) -> None:
        self.search = search
        self.traces = sorted(traces, key=lambda trace: trace.number)
        self.first, self.last = self.traces[0].number, self.traces[-1].number
        self.files = {path for trace in traces for path in trace.files}
        self.created = {path for trace in traces for path in trace.created}
        self.names = {name for trace in traces for name in trace.names}
        self.lines = {line for trace in traces for line in trace.lines}
        self.messages = {message for trace in traces for message in trace.messages}
        self.title = max(trace.title for trace in traces)
        self.marked = any(trace.marked for trace in traces)
        self.with_plan = any(trace.with_plan for trace in traces)
        self.is_earlier = self.first < search.written

    @cached_property
    def as_promised(self) -> list[str]:
        """The files that it created or deleted, as the plan says."""
        deleted = {path for trace in self.traces for path in trace.deleted}
        done = {"create": self.created, "delete": deleted, "modify": ()}
        return [path for path, action in self.search.clues.files.items() if path in done[action]]

    @cached_property
    def never_created(self) -> set[str]:
        return set(self.search.unkept.files) - self.files

    @cached_property
    def share_of_files(self) -> float:
        """A file that was to be created, and never was, counts twice."""
        weights = self.search.clues.weights
        kept = sum(weights[path] for path in self.files)
        absent = sum(weights[path] for path in self.never_created)
        return kept / (sum(weights.values()) + absent) if weights else 0

    @cached_property
    def share(self) -> float:
        """Of the plan's files, new names and new lines. With few of these, it stays near a half."""
        clues, unkept = self.search.clues, self.search.unkept
        all_names = len(self.names) + unkept.names
        all_lines = len(self.lines) + unkept.lines / 2  # A plan's code is often only a sketch.
        shares_and_weights = [
            (self.share_of_files, 2 * _strength(len(clues.files), 2)),
            (len(self.names) / (all_names or 1), 2 * _strength(all_names, 6)),
            (len(self.lines) / (all_lines or 1), _strength(all_lines, 10)),
            (0.5, 0.8),
        ]
        total = sum(weight for _, weight in shares_and_weights)
        return sum(share * weight for share, weight in shares_and_weights) / total

    @cached_property
    def is_tied(self) -> bool:
        """Whether anything but its files points to the plan. Those alone fit others' work too."""
        if all(trace.numbered_otherwise and not trace.with_plan for trace in self.traces):
            return False
        if self.marked or self.messages:
            return True
        has_its_code = len(self.lines) >= _MANY_LINES
        if self.is_earlier and not self.created.isdisjoint(self.search.clues.expected):
            return has_its_code and self.search.clues.is_closed  # Else the plan is a follow-up.
        if self.title > ON_TOPIC:
            return True
        if self.files and self.files == self.created and not self.as_promised:
            return self.with_plan and has_its_code  # Else the plan builds on it.
        if self.is_earlier:
            return has_its_code or len(self.as_promised) > 1
        return self.with_plan or self._has_its_content or self._has_its_shape

    @property
    def _has_its_content(self) -> bool:
        has_only_name = bool(self.names) and not self.search.unkept.names
        return has_only_name or len(self.names) > 1 or len(self.lines) > 1

    @property
    def _has_its_shape(self) -> bool:
        """Whether several files changed, and more than that agrees with the plan."""
        lacks_all_names = not self.names and self.search.unkept.names > 1
        keeps_promises = bool(self.as_promised) and not lacks_all_names
        is_confirmed = self.search.clues.is_closed and self.share_of_files == 1
        return len(self.files) > 1 and (keeps_promises or is_confirmed)

    @cached_property
    def has_all_code(self) -> bool:
        return all(map(may_be_left, self.search.clues.files.keys() - self.files))

    @property
    def _is_faithful(self) -> bool:
        """Whether it came after the plan, and did all that the plan spells out."""
        shows_it = bool(self.as_promised) or len(self.names) > 1
        builds = self.created - set(self.as_promised)
        lacks = self.search.unkept.names or not self.has_all_code
        return shows_it and len(self.files) > 1 and not (self.is_earlier or builds or lacks)

    @property
    def _brings_its_names(self) -> bool:
        """Whether it came after the plan, with most of its files and most of its new names."""
        has_names = len(self.names) >= _MOST * (len(self.names) + self.search.unkept.names)
        has_files = self.share_of_files >= ENOUGH or not self.search.clues.files
        return has_names and has_files and len(self.names) > 2 and not self.is_earlier

    @property
    def _edited_with_plan(self) -> int:
        """How many planned files the plan's own commit edits, if it has most, and a new name."""
        weights = self.search.clues.weights
        for trace in self.traces:
            has_most = sum(map(weights.__getitem__, trace.files)) >= _MOST * sum(weights.values())
            if trace.with_plan and trace.names and has_most and len(trace.files) > 1:
                return len(trace.files.keys() - trace.created)
        return 0

    @cached_property
    def belonging(self) -> float:
        """How surely it is work on this plan, however much of that."""
        traces, clues = self.traces, self.search.clues
        touched = sum(len(trace.files) for trace in traces)
        size = sum(trace.size for trace in traces)
        fit = (1 + self.share_of_files) / 2 if clues.files else 1
        strengths = {
            "title": self.title**2 * fit,
            "created": _strength(len(self.as_promised), 1.5),
            "messages": _strength(len(self.messages), 0.5),
            "marked": self.marked,
            "closed": clues.is_closed,
            "together": _strength(self._edited_with_plan, 2),
            "names": _strength(len(self.names), 4) * self._brings_its_names,
            "focus": min(touched / (size or 1), 1),
            "lines": _strength(len(self.lines), 10),
            "faithful": self._is_faithful,
            "echo": sum(trace.echo for trace in traces) / len(traces),
            "with_plan": self.with_plan,
        }
        doubts = {
            "for_another": sum(trace.for_another for trace in traces) / len(traces),
            "builds": len(self.created - set(self.as_promised)) / (len(self.files) or 1),
            "earlier": self.is_earlier,
        }
        return _weighed(strengths, _FOR) - _weighed(doubts, _AGAINST)

    @cached_property
    def score(self) -> float:
        """How surely it is all of the plan's work."""
        unkept = {
            "lines": _strength(self.search.unkept.lines, 30),
            "names": _strength(self.search.unkept.names, 10),
            "files": _strength(len(self.never_created), 2),
        }
        return self.belonging + _SHARE * self.share - _weighed(unkept, _UNKEPT)


def _weighed(strengths: dict[str, float], weights: dict[str, float]) -> float:
    return sum(strengths[sign] * weights[sign] for sign in weights)
