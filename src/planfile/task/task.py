"""The active task of a work tree, and every way in which it can change. On the hook's path.

A task is frozen. To change it, take the lock, load it, and save what a transition returns.
"""

from __future__ import annotations

import os

from planfile.base.errors import PlanfileError
from planfile.base.files import read_text
from planfile.base.record import Record
from planfile.base.store import Store, record_name
from planfile.base.trust import plan_place
from planfile.task.talk import NO_TALK, OWNER_SHAPE, TALK_SHAPE, Owner, Talk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Set
    from typing import Any, Literal

    # How the last `verify` ended. It is `partly` if it passed for the first phases alone.
    Verified = Literal["passed", "partly", "differs", "validator-failed"]

RECORD = "task.json"
BASELINE_SHAPE = {"time": int | float, "head": str | None, "dirty": {str: str}}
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
    "entered": BASELINE_SHAPE,
    "acting": bool,
    "approved": str | None,
    "baseline": (type(None), BASELINE_SHAPE),
    "asked": str | None,
    "questions": [str],
    "models": {str: str},
    "pauses": _PAUSES,
    "verified": str | None,
    "validators_skipped": bool,
    "amended": bool | None,
    "parts": (type(None), {str: str}),
    "planned": [str],
    "blank": str | None,
    "hosted": bool,
    "owner": (type(None), OWNER_SHAPE),
    "talk": TALK_SHAPE,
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
# The keys that an earlier release did not write.
_LATER_KEYS: dict[str, Any] = {
    "pauses": _NEVER_PAUSED,
    "verified": None,
    "validators_skipped": False,
    "amended": None,
    "parts": None,
    "planned": [],
    "blank": None,
    "hosted": False,
    "owner": None,
    "talk": NO_TALK,
}
_NESTED = {
    "entered": Baseline,
    "baseline": Baseline,
    "pauses": Pauses,
    "owner": Owner,
    "talk": Talk,
}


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
    validators_skipped: bool  # By the last `verify`.
    amended: bool | None  # Approved again with another text. None if an earlier release began it.
    # For another tool's plan, the text of each further file that it may have, such as `tasks.md`.
    parts: dict[str, str] | None
    planned: list[str]  # The paths that the approved plan changes.
    blank: str | None  # The template that the plan was created as.
    hosted: bool  # Approved in a host's own plan mode. Such a task is always in act mode.
    owner: Owner | None  # None if it was started at a terminal.
    talk: Talk

    @staticmethod
    def load(store: Store, name: str = RECORD) -> Task | None:
        way_out = _WAY_OUT if name == RECORD else "Delete it, and the task starts over."
        record = store.read(name, _SHAPE, way_out, _as_json(_LATER_KEYS))
        if record is None:
            return None
        for key, kind in _NESTED.items():
            if record[key]:
                record[key] = kind(**record[key])
        return Task(**record)

    def save(self, store: Store) -> None:
        assert store.locked, "a task is loaded and saved under one lock"
        store.write(RECORD, _as_json(vars(self)))

    @property
    def is_foreign(self) -> bool:
        return self.parts is not None

    def read_texts(self, root: str) -> dict[str, str]:
        """The plan and its parts as they are today, by path. A part that is not there is empty."""
        texts = {self.plan: read_text(plan_place(root, self.plan))}
        for part in self.parts or ():
            file = plan_place(root, part)
            texts[part] = read_text(file) if os.path.isfile(file) else ""
        return texts

    @property
    def approved_texts(self) -> dict[str, str]:
        return {self.plan: self.approved or "", **(self.parts or {})}

    def is_only_ticked(self, texts: dict[str, str]) -> bool:
        """Whether these texts differ from the approved ones by no more than progress."""
        approved = self.approved_texts
        return all(is_same_plan(text, approved[path]) for path, text in texts.items())

    def approves(self, text: str) -> bool:
        return self.acting and is_same_plan(text, self.approved)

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
            **_LATER_KEYS,
        )._replace(amended=False)

    def with_parts(self, parts: list[str]) -> Task:
        """The task of another tool's plan, which may have these further files."""
        return self._replace(parts=dict.fromkeys(parts, "") | (self.parts or {}))

    def from_template(self, blank: str) -> Task:
        return self._replace(blank=blank)

    def replan(self, now: Baseline) -> Task:
        if not self.acting:  # An edit made in plan mode is still one after a re-plan.
            earlier = self.entered.dirty
            now = now._replace(dirty={path: earlier[path] for path in earlier if path in now.dirty})
        return self._replace(entered=now, acting=False, asked=None, questions=[], hosted=False)

    def restamp(self, stamp: dict[str, str]) -> Task:
        return self._replace(stamp=stamp)

    def approve(
        self, texts: dict[str, str], planned: list[str], now: Baseline, baseline: Baseline
    ) -> Task:
        task = self.accept(texts).note(pending_warnings=[], resting=False, last_line="")
        return task._replace(
            planned=planned, acting=True, entered=now, baseline=baseline, asked=None, blank=None
        )

    def amend(self) -> Task:
        return self._replace(amended=True)

    def accept(self, texts: dict[str, str]) -> Task:
        """Take these texts for the approved ones."""
        parts = None if self.parts is None else {part: texts[part] for part in self.parts}
        return self._replace(approved=texts[self.plan], parts=parts)

    def follow_host(self) -> Task:
        return self._replace(hosted=True)

    def belong_to(self, owner: Owner) -> Task:
        return self._replace(owner=owner)

    def note(self, **talk: object) -> Task:
        """Change what is known of the conversations."""
        return self._replace(talk=self.talk._replace(**talk))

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
        talk = NO_TALK._replace(
            written=self.talk.written, written_elsewhere=self.talk.written_elsewhere
        )
        return self._replace(entered=now, pauses=pauses, talk=talk, owner=None)

    def note_verified(self, outcome: Verified, *, validators_skipped: bool = False) -> Task:
        return self._replace(verified=outcome, validators_skipped=validators_skipped)

    def note_model(self, mode: str, model: str) -> Task:
        """Keep the first model seen in each mode: a skill sets the model for its own turn only."""
        return self._replace(models={mode: model} | self.models)


def is_same_plan(text: str, other: str | None) -> bool:
    """Whether two texts differ by no more than progress."""
    if other is None or text == other:
        return text == other
    from planfile.formats.lexer import without_progress

    return without_progress(text) == without_progress(other)


def _as_json(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: vars(each) if isinstance(each, Record) else each for key, each in fields.items()}


def has_task(root: str) -> bool:
    try:
        return bool(root) and Store(root, wait=False).has(RECORD)
    except PlanfileError:  # Git cannot say whose it is. Loading it reports that.
        return True
