"""A run of commits that may be a plan's work, and what it has of the plan."""

from collections.abc import Collection, Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from planfile.judge.landing.clues import Clues
from planfile.judge.landing.traces import ON_TOPIC, Trace
from planfile.judge.landing.weighing import Signs

_MANY_LINES = 5  # Fewer may only be what a plan quotes of the code that is there.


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


class Run:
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
        lacks_all_names = not self.names and len(self.search.unkept.names) > 1
        keeps_promises = bool(self.as_promised) and not lacks_all_names
        is_confirmed = self.search.clues.is_closed and self.files >= self.search.clues.required
        return len(self.files) > 1 and (keeps_promises or is_confirmed)

    @cached_property
    def signs(self) -> Signs:
        traces, clues, unkept = self.traces, self.search.clues, self.search.unkept
        touched = sum(len(trace.files) for trace in traces)
        size = sum(trace.size for trace in traces)
        # For a plan that lists no file, its new names stand in.
        wanted = len(clues.required) or len(self.names) + len(unkept.names)
        reached = len(self.files & clues.required if clues.required else self.names)
        return Signs(
            title=self.title,
            echo=fmean(trace.echo for trace in traces),
            focus=min(touched / (size or 1), 1),
            files=reached / (wanted or 1),
            marked=self.marked or bool(self.messages),
            with_plan=self.with_plan,
            closed=clues.is_closed,
            for_another=fmean(trace.for_another for trace in traces),
            builds=len(self.created - set(self.as_promised)) / (len(self.files) or 1),
            as_promised=len(self.as_promised),
            names=len(self.names),
            lines=len(self.lines),
            unkept_files=len(set(unkept.files) - self.files),
            unkept_names=len(unkept.names),
            unkept_lines=unkept.lines,
        )
