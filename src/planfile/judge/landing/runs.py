"""A run of commits that may be a plan's work, and what it has of the plan."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from planfile.judge.landing.search import Search
from planfile.judge.landing.traces import Trace

_MANY_LINES = 5  # Fewer may only be what a plan quotes of the code that is there.
_FEW = 2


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
        self.has_title = any(trace.has_title for trace in traces)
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
        if self.is_earlier and not self.created.isdisjoint(self.search.clues.expected):
            return False  # The plan is a follow-up.
        if self.has_title:
            return True
        if self.files and self.files == self.created and not self.as_promised:
            return False  # The plan builds on it.
        if self.is_earlier:
            return len(self.lines) >= _MANY_LINES or len(self.as_promised) > 1
        return self.with_plan or len(self.names) > 1 or len(self.lines) > 1

    @cached_property
    def signs(self) -> dict[str, float]:
        """How strong each is: from 0 to 1, or to -1 if it speaks against the run."""
        traces, clues, unkept = self.traces, self.search.clues, self.search.unkept
        touched = sum(len(trace.files) for trace in traces)
        size = sum(trace.size for trace in traces)
        # For a plan that lists no file, its new names stand in.
        wanted = len(clues.required) or len(self.names) + len(unkept.names)
        reached = len(self.files & clues.required if clues.required else self.names)
        said_to_exist = self.created - set(self.as_promised)
        return {
            "title": max(trace.title for trace in traces),
            "echo": fmean(trace.echo for trace in traces),
            "focus": min(touched / (size or 1), 1),
            "files": reached / (wanted or 1),
            "marked": self.marked or bool(self.messages),
            "with_plan": self.with_plan,
            "closed": clues.is_closed,
            "as_promised": _share(len(self.as_promised), len(set(unkept.files) - self.files)),
            "names": _share(len(self.names), len(unkept.names)),
            "lines": _share(len(self.lines), unkept.lines),
            "for_another": -fmean(trace.for_another for trace in traces),
            "builds": -len(said_to_exist) / (len(self.files) or 1),
        }


def _share(kept: int, unkept: int) -> float:
    """Of the promises of one kind. Small counts are trusted less."""
    return kept / (kept + unkept + _FEW)
