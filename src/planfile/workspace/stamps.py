"""A plan's stamp, and the note of the uncommitted edits that the plan was made on top of.

The active task keeps a copy of its plan's stamp. That copy counts, whatever the agent has since
written into the header. For another tool's plan it is the only one that a task writes.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple, Self

from planfile.base.errors import PlanfileError, Refusal
from planfile.base.store import record_name
from planfile.formats.header import format_time, parse_time
from planfile.formats.model import Plan
from planfile.formats.protocol import PlanFile
from planfile.task.task import Baseline
from planfile.workspace.workspace import Workspace


@dataclass
class _Note:
    stamp: dict[str, str]
    dirty: dict[str, str]


class Stamp(NamedTuple):
    """When a plan was made, and on which commit and branch."""

    generated: datetime | None
    head: str | None
    branch: str | None

    @classmethod
    def now(cls, space: Workspace) -> Self:
        return cls(datetime.now(UTC), space.git.head or "none", space.git.branch)

    @classmethod
    def at(cls, baseline: Baseline) -> Self:
        head = baseline.head or (None if baseline.missing else "none")
        return cls(datetime.fromtimestamp(baseline.time, UTC), head, None)

    @classmethod
    def in_header(cls, plan: Plan) -> Self:
        return cls(plan.generated, plan.head, plan.branch)

    @classmethod
    def from_record(cls, record: dict[str, str]) -> Self:
        generated = parse_time(record.get("generated", ""))
        return cls(generated, record.get("head") or None, record.get("branch") or None)

    def header_keys(self) -> dict[str, str | None]:
        generated = format_time(self.generated) if self.generated else None
        return {"generated": generated, "head": self.head, "branch": self.branch}

    def record(self) -> dict[str, str]:
        """The stamp as it is stored in `.planfile/`. Without a time, there is none."""
        if self.generated is None:
            return {}
        return {key: value or "" for key, value in self.header_keys().items()}


def stamp_of(space: Workspace, file: PlanFile) -> Stamp:
    """The stamp that counts."""
    kept = overwritten_stamp(space, file) if file.holds_stamp else _kept_stamp(space, file)
    return kept or Stamp.in_header(file.plan)


def _kept_stamp(space: Workspace, file: PlanFile) -> Stamp | None:
    """The stamp that its task has for another tool's plan, be that task active or paused."""
    task = space.task_for(file.path)
    if task:
        return Stamp.from_record(task.stamp) if task.stamp else None
    try:
        task = space.tasks.find(file.path)
    except PlanfileError:  # Resuming it reports that.
        return None
    stamp = Stamp.from_record(task.stamp if task else {})
    if stamp.generated is None:
        return None
    is_stamped_since = file.plan.generated and file.plan.generated > stamp.generated
    return None if is_stamped_since else stamp


def overwritten_stamp(space: Workspace, file: PlanFile) -> Stamp | None:
    """The task's stamp, if the plan's header no longer has it."""
    task = space.task_for(file.path) if file.holds_stamp else None
    if task and task.stamp and task.stamp != Stamp.in_header(file.plan).record():
        return Stamp.from_record(task.stamp)
    return None


def stamp_error(space: Workspace, file: PlanFile) -> PlanfileError | None:
    """Why a plan's time or base cannot be told, if it cannot."""
    if overwritten_stamp(space, file):
        return None
    return file.stamp_error()


def require_stamp(space: Workspace, file: PlanFile) -> None:
    error = stamp_error(space, file)
    if error:
        raise Refusal("invalid", f"{file.path}: {error.message}", error.hint)


def note_edits(space: Workspace, plan: Plan) -> None:
    """Note the uncommitted edits at the time of stamping, so that they are not drift later."""
    note_these_edits(space, plan.path, Stamp.in_header(plan), space.snapshot().dirty)


def note_these_edits(space: Workspace, plan: str, stamp: Stamp, edits: dict[str, str]) -> None:
    dirty = {path: edits[path] for path in edits if not space.plans.includes(path)}
    if dirty:
        space.store.write(record_name("notes/", plan), _Note(stamp.record(), dirty))
    else:
        space.store.remove(record_name("notes/", plan))


def noted_edits(space: Workspace, path: str, stamp: Stamp) -> dict[str, str]:
    """With no note for this very stamp there are none, and every edit counts."""
    try:
        note = space.store.read(record_name("notes/", path), _Note)
    except PlanfileError:
        return {}
    if note is None:
        return {}
    if any(note.stamp.get(key) != stamp.record().get(key) for key in ("generated", "head")):
        return {}
    return note.dirty
