"""A plan as typed values. Positions are kept, but are no part of a plan's JSON."""

from datetime import datetime
from typing import Literal, NamedTuple

from pydantic import Field

from planfile.base.model import Model

Kind = Literal["implement", "review", "fix"]
Status = Literal["open", "done", "abandoned"]
Action = Literal["create", "modify", "delete"]
Form = Literal["has", "no longer has", "changes", "is unchanged", "passes"]
NATIVE = "native"


class Position(NamedTuple):
    """Where something starts in the plan's text, counted from 1."""

    line: int = 1
    column: int = 1


class Placed(Model):
    """An entry with a position, which is ignored when entries are compared."""

    at: Position = Field(default=Position(), exclude=True, repr=False)

    def _value(self) -> tuple[object, ...]:
        return type(self), *(value for name, value in vars(self).items() if name != "at")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Placed) and self._value() == other._value()

    def __hash__(self) -> int:
        return hash(self._value())


class Block(Placed):
    """Whole lines, each ending in a line feed. An empty `search` creates the file."""

    search: str
    replace: str


class Bullet(Placed):
    """An entry of a list. `ticked` is None if it has no checkbox."""

    ticked: bool | None = None


class Change(Bullet):
    """What happens to one file in one phase.

    A move is a `delete` with `moved_to`, followed by a `create` with `moved_from`.
    `phase` counts from 1, and is None if the plan has no phases.
    """

    path: str
    summary: str = ""
    blocks: tuple[Block, ...] = ()
    action: Action = "modify"
    moved_to: str | None = None
    moved_from: str | None = None
    phase: int | None = None

    def is_due(self, phase: int | None) -> bool:
        """Whether it is expected by the end of a phase, or with None of the plan."""
        return phase is None or (self.phase or 1) <= phase


class Risk(Bullet):
    risk: str
    mitigation: str


class Validator(Bullet):
    name: str
    command: str


class ManualCheck(Bullet):
    """A check for a person. It is never run."""

    text: str


class Criterion(Bullet):
    """A statement under `Done when`. One with no `form` is for a person to judge.

    `value` is its text, its name or its command. `phases` are those that it may belong to.
    """

    text: str
    form: Form | None = None
    path: str = ""
    value: str = ""
    phases: tuple[int, ...] = ()

    @property
    def meaning(self) -> tuple[str, str, str]:
        """What is the same whatever its labels and its checkbox."""
        return self.form or self.text, self.path, self.value

    @property
    def asks_for_an_edit(self) -> bool:
        return self.form in ("has", "no longer has", "changes")

    def is_due(self, phase: int | None) -> bool:
        """Whether it must hold by the end of a phase, or with None of the plan."""
        if phase is None or self.form == "is unchanged":
            return True
        return bool(self.phases) and max(self.phases) <= phase


class Finding(Bullet):
    """A remark on a line, on a file (no `line`), or on the whole change (an empty `path`)."""

    path: str = ""
    line: int | None = None
    severity: str
    text: str


class Scope(Model):
    """Paths, folders, globs or prose. `in_` is `in` in JSON."""

    in_: tuple[str, ...] = Field(default=(), validation_alias="in", serialization_alias="in")
    out: tuple[str, ...] = ()


class Progress(Model):
    """Ticked checkboxes, and all of them."""

    done: int = 0
    total: int = 0


class Plan(Model):
    """What could be read of a plan, valid or not.

    `head` is a commit id, "none" before the first commit, and None where the plan does not say.
    `phases` are the phases' titles. `question_ticks` has the `ticked` of each open question, and is
    empty if none has a checkbox.
    Only `show` looks up `cites`, the existing files that the text mentions.
    `unresolved` are the paths that another tool's plan changes without creating them, and that fit
    no file of the repository, or several. `deviations` has the author's reason for each path.
    """

    path: str = ""
    slug: str
    title: str = ""
    dialect: str = NATIVE
    kind: Kind = "implement"
    status: Status = "open"
    mode: Literal["plan", "act"] = "plan"
    generated: datetime | None = None
    head: str | None = None
    branch: str | None = None
    model: str | None = None
    goal: str = ""
    scope: Scope = Field(default_factory=Scope)
    approach: str = ""
    changes: tuple[Change, ...] = ()
    phases: tuple[str, ...] = ()
    risks: tuple[Risk, ...] = ()
    validators: tuple[Validator, ...] = ()
    manual_checks: tuple[ManualCheck, ...] = ()
    rollback: str = ""
    findings: tuple[Finding, ...] = ()
    open_questions: tuple[str, ...] = ()
    question_ticks: tuple[bool | None, ...] = ()
    other_sections: dict[str, str] = Field(default_factory=dict)
    cites: tuple[str, ...] = ()
    progress: Progress = Field(default_factory=Progress)
    unresolved: tuple[str, ...] = ()
    criteria: tuple[Criterion, ...] = ()
    deviations: dict[str, str] = Field(default_factory=dict)


def last_phase(plan: Plan) -> int:
    """A plan without phases has one."""
    return max(1, len(plan.phases), *(phase for each in plan.criteria for phase in each.phases))


def if_early(plan: Plan, phase: int | None) -> int | None:
    """The end of the last phase is that of the plan."""
    return phase if phase and phase < last_phase(plan) else None


def commands(plan: Plan, phase: int | None = None) -> list[Validator]:
    """All that `verify` runs: the validators, then the commands of the criteria that are due."""
    known = {validator.command for validator in plan.validators}
    phase = if_early(plan, phase)
    due = [each.value for each in plan.criteria if each.form == "passes" and each.is_due(phase)]
    further = [command for command in dict.fromkeys(due) if command not in known]
    return [*plan.validators, *(Validator(name="done when", command=each) for each in further)]


def is_checkable(plan: Plan) -> bool:
    """Whether it has a criterion that planfile can check."""
    return any(criterion.form for criterion in plan.criteria)


def protected(plan: Plan) -> list[str]:
    """The paths, folders and globs that the work must leave alone."""
    unchanged = [each.path for each in plan.criteria if each.form == "is unchanged"]
    return [*plan.scope.out, *unchanged]


def blocks_by_file(plan: Plan) -> dict[str, list[Block]]:
    """The blocks of each file that has any. They are applied together, whatever their phases."""
    found: dict[str, list[Block]] = {}
    for change in plan.changes:
        if change.blocks:
            found.setdefault(change.path, []).extend(change.blocks)
    return found
