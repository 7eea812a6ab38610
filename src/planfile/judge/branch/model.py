"""What the report on a branch says of a plan and of a file, as the library returns it."""

from pydantic import Field

from planfile.base.model import Model
from planfile.formats.model import ManualCheck, Risk, Status
from planfile.formats.native.record import TaskRecord


class Size(Model):
    """The lines added to a file and removed from it. Both are None if it is binary."""

    added: int | None
    removed: int | None


class PlanReport(Model):
    """One plan of a `Verification`. With an `error`, the work could not be compared with it.

    `dialect` and `status` are None if it could not be read at all.
    `lines` has the plan's line for each path that it lists. `widened` is whether `files_added`,
    `scope_in_added`, `scope_out_removed` or `criteria_removed` has anything since the work began.
    `moved` are the files that it changes or cites, and that the target has changed since it was
    made. Both are None without a target, and where that cannot be told; `notes` say why, if that
    can be helped. A `private` plan is from a host's plan mode, and git ignores it.
    """

    path: str
    slug: str
    dialect: str | None = None
    status: Status | None = None
    title: str = ""
    goal: str = ""
    error: str | None = None
    lines: dict[str, int] = Field(default_factory=dict)
    risks: list[Risk] = Field(default_factory=list)
    manual_checks: list[ManualCheck] = Field(default_factory=list)
    record: TaskRecord | None = None
    widened: bool | None = None
    files_added: list[str] = Field(default_factory=list)
    scope_in_added: list[str] = Field(default_factory=list)
    scope_out_removed: list[str] = Field(default_factory=list)
    criteria_removed: list[str] = Field(default_factory=list)
    moved: list[str] | None = None
    notes: list[str] = Field(default_factory=list)
    private: bool = False
