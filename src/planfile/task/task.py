"""The active task of a work tree, and every way in which it can change. On the hook's path.

A task is frozen. To change it, take the lock, load it, and save what a transition returns.
"""

from __future__ import annotations

import os

from planfile.errors import PlanfileError
from planfile.files import read_text
from planfile.record import Record
from planfile.store import record_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Set
    from typing import Any, Literal

    from planfile.store import Store

    # How the last `verify` ended. It is `partly` if it passed for the first phases alone.
    Verified = Literal["passed", "partly", "differs", "validator-failed"]

RECORD = "task.json"
_BASELINE = {"time": int | float, "head": str | None, "dirty": {str: str}}
_PAUSES = {
    "files": {str: str},
    "commits": [str],
    "own_paths": [str],
    "own_commits": (type(None), [str]),
}
_SHAPE = {
    "id": str,
    "plan": str,
    "slug": str,
    "stamp": {str: str},
    "entered": _BASELINE,
    "acting": bool,
    "approved": str | None,
    "baseline": (type(None), _BASELINE),
    "asked": str | None,
    "questions": [str],
    "models": {str: str},
    "pauses": _PAUSES,
    "verified": str | None,
}
_WAY_OUT = (
    "Run `planfile done`, or tell the agent `cancel`: that sets it aside and leaves the mode."
)


class Baseline(Record):
    """A work tree at one moment, from which changes are counted."""

    time: float
    head: str | None  # None before the first commit, or if a missing commit cannot be named.
    dirty: dict[str, str]  # The fingerprint of each uncommitted file.
    # Only for the baseline of a plan, which is looked up and never stored:
    missing: bool = False  # This clone lacks the commit.
    inferred_from: Literal["generated", "added", "saved"] | None = None

    def with_files(self, fingerprints: dict[str, str]) -> Baseline:
        """This baseline, as if these files had been so at the time."""
        return self._replace(dirty=self.dirty | fingerprints)


class Pauses(Record):
    """What tells a task's work from that which was done while it was paused."""

    files: dict[str, str]  # The fingerprint that a pause left each file with.
    commits: list[str]  # Made during a pause.
    own_paths: list[str]  # With uncommitted work of the task's when a pause began.
    own_commits: list[str] | None  # Made before the present pause. None unless it is paused.


_NEVER_PAUSED = Pauses(files={}, commits=[], own_paths=[], own_commits=None)


def paused_record(plan: str) -> str:
    """Where a plan's task is kept while it is paused. A new folder would need disk space."""
    return record_name("paused-", plan)


class Task(Record):
    """The work on one plan, from plan mode to `done`."""

    id: str
    plan: str  # The plan's path.
    slug: str
    stamp: dict[str, str]  # The plan's, kept where the agent cannot lose or renew it.
    entered: Baseline  # When the present mode was entered.
    acting: bool  # Approved, and not re-planned since.
    approved: str | None  # The plan's text at the last approval.
    baseline: Baseline | None  # At the first approval: all that follows is the task's work.
    asked: str | None  # Identifies the plan and HEAD that the stale question was put about.
    questions: list[str]  # Put by the agent, and not answered yet.
    models: dict[str, str]  # For each mode, the model that was seen to run in it.
    pauses: Pauses
    verified: Verified | None

    @staticmethod
    def load(store: Store, name: str = RECORD) -> Task | None:
        defaults = {"pauses": vars(_NEVER_PAUSED), "verified": None}
        way_out = _WAY_OUT if name == RECORD else "Delete it, and the task starts afresh."
        record = store.read(name, _SHAPE, way_out, defaults)
        if record is None:
            return None
        for key, kind in (("entered", Baseline), ("baseline", Baseline), ("pauses", Pauses)):
            if record[key]:
                record[key] = kind(**record[key])
        return Task(**record)

    def save(self, store: Store) -> None:
        assert store.locked, "a task is loaded and saved under one lock"
        record: dict[str, Any] = dict(vars(self))
        for key, value in record.items():
            if isinstance(value, Record):
                record[key] = vars(value)
        store.write(RECORD, record)

    def mode(self, root: str) -> Literal["plan", "act"]:
        """Derived and not stored, so that any edit to the plan voids the approval."""
        try:
            text = read_text(os.path.join(root, self.plan))
        except PlanfileError:
            return "plan"
        return "act" if self.approves(text) else "plan"

    def approves(self, text: str) -> bool:
        return self.acting and self.approved is not None and not self.is_amended(text)

    def is_amended(self, text: str) -> bool:
        """Whether a text differs from the last approved one by more than progress."""
        if self.approved in (None, text):
            return False
        from planfile.formats.lexer import without_progress

        return without_progress(text) != without_progress(self.approved)

    # The transitions.

    @staticmethod
    def start(plan: str, slug: str, stamp: dict[str, str], now: Baseline) -> Task:
        return Task(
            id=os.urandom(6).hex(),
            plan=plan,
            slug=slug,
            stamp=stamp,
            entered=now,
            acting=False,
            approved=None,
            baseline=None,
            asked=None,
            questions=[],
            models={},
            pauses=_NEVER_PAUSED,
            verified=None,
        )

    def replan(self, now: Baseline) -> Task:
        if not self.acting:  # An edit made in plan mode is still one after a re-plan.
            earlier = self.entered.dirty
            now = now._replace(dirty={path: earlier[path] for path in earlier if path in now.dirty})
        return self._replace(entered=now, acting=False, asked=None, questions=[])

    def restamp(self, stamp: dict[str, str]) -> Task:
        return self._replace(stamp=stamp)

    def approve(self, text: str, now: Baseline, baseline: Baseline) -> Task:
        return self._replace(approved=text, acting=True, entered=now, baseline=baseline, asked=None)

    def await_answers(self, questions: list[str], stale_question: str | None = None) -> Task:
        """Note what the person's next message may be an answer to."""
        return self._replace(questions=questions, asked=stale_question)

    def pause(self, now: Baseline, own_paths: Set[str], own_commits: Set[str]) -> Task:
        pauses = self.pauses._replace(
            own_paths=sorted({*self.pauses.own_paths, *own_paths}), own_commits=sorted(own_commits)
        )
        return self._replace(entered=now, acting=False, pauses=pauses)

    def resume(
        self, now: Baseline, own_paths: Set[str], files: dict[str, str], commits: Set[str]
    ) -> Task:
        """`files` and `commits` are what happened during the pause."""
        pauses = Pauses(
            files=self.pauses.files | files,
            commits=sorted({*self.pauses.commits, *commits}),
            own_paths=sorted(own_paths),
            own_commits=None,
        )
        return self._replace(entered=now, pauses=pauses)

    def note_verified(self, outcome: Verified) -> Task:
        return self._replace(verified=outcome)

    def note_model(self, mode: str, model: str) -> Task:
        """Keep the first model seen in each mode: a skill sets the model for its own turn only."""
        return self._replace(models={mode: model} | self.models)
