"""The active task of a work tree, and the mode that follows from it. On the hook's path."""

from __future__ import annotations

import os

from planfile.errors import PlanfileError
from planfile.files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, TypedDict

    from planfile.store import Store

    class Snapshot(TypedDict):
        """A work tree at one moment: HEAD, and a fingerprint of each uncommitted file."""

        time: float
        head: str | None
        dirty: dict[str, str]


RECORD = "task.json"
_SNAPSHOT = {"time": int | float, "head": str | None, "dirty": {str: str}}
_SHAPE = {
    "id": str,
    "plan": str,
    "slug": str,
    "stamp": {str: str},
    "entered": _SNAPSHOT,
    "acting": bool,
    "approved": str | None,
    "baseline": (type(None), _SNAPSHOT),
    "asked": str | None,
    "questions": [str],
    "models": {str: str},
}


class Task:
    def __init__(
        self,
        id: str,
        plan: str,
        slug: str,
        stamp: dict[str, str],
        entered: Snapshot,
        acting: bool = False,
        approved: str | None = None,
        baseline: Snapshot | None = None,
        asked: str | None = None,
        questions: list[str] | None = None,
        models: dict[str, str] | None = None,
    ) -> None:
        self.id = id
        self.plan = plan
        self.slug = slug
        self.stamp = stamp  # Kept here as well, where the agent cannot lose or freshen it.
        self.entered = entered  # When plan mode was last entered.
        self.acting = acting
        self.approved = approved  # The plan's text at the last approval.
        self.baseline = baseline  # At the first approval: all that follows is the task's work.
        self.asked = asked  # Identifies the situation that the stale question was last put about.
        self.questions = questions or []  # Put by the agent, and not answered yet.
        self.models = models or {}  # For each mode, the model that was seen to run in it.

    @staticmethod
    def load(store: Store) -> Task | None:
        way_out = "Run `planfile done`, or tell the agent `cancel`: that sets it aside and leaves the mode."
        record = store.read(RECORD, _SHAPE, way_out)
        return Task(**record) if record else None

    def save(self, store: Store) -> None:
        store.write(RECORD, vars(self))

    def saw_model(self, store: Store, mode: str, model: str) -> None:
        """Keep the first model seen in each mode: a skill sets the model for its own turn only."""
        if model and mode not in self.models:
            with store:
                if latest := Task.load(store):
                    latest.models[mode] = model
                    latest.save(store)

    def mode(self, root: str) -> Literal["plan", "act"]:
        """Derived and not stored, so that an edit to the plan voids the approval however it was made."""
        try:
            return "act" if self.approves(read_text(os.path.join(root, self.plan))) else "plan"
        except PlanfileError:
            return "plan"

    def approves(self, text: str) -> bool:
        if not self.acting or self.approved is None:
            return False
        from planfile.formats.lexer import without_progress

        return text == self.approved or without_progress(text) == without_progress(self.approved)
