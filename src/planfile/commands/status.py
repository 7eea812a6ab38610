"""`status`: the mode, the active task, and where each plan stands."""

from collections import defaultdict

from pydantic import Field

from planfile.checks.diagnostics import check_plans
from planfile.drift.model import Advice, Reason, Staleness
from planfile.drift.verdicts import Judge
from planfile.formats.model import Progress, Status
from planfile.formats.protocol import PlanFile
from planfile.model import Model
from planfile.paths import PathLike
from planfile.task.log import Mode
from planfile.task.task import paused_record
from planfile.workspace.finding import Unlisted, name_of
from planfile.workspace.loading import LoadedPlans, load_all
from planfile.workspace.workspace import open_workspace

_FROM_PLAN = ("slug", "dialect", "status", "progress")
_FROM_VERDICT = ("age_seconds", "stale", "reasons", "advice", "error")


class PlanStatus(Model):
    """`valid` is None for another tool's plan, and a closed plan has no staleness.

    A plan is `paused` from a `cancel` after its approval until its task is resumed.
    """

    path: str
    slug: str
    dialect: str | None
    status: Status
    valid: bool | None
    progress: Progress
    age_seconds: int | None = None
    stale: bool | None = None
    reasons: list[Reason] = Field(default_factory=list)
    advice: Advice | None = None
    error: str | None = None
    paused: bool = False


class Overlap(Model):
    """A file that several open plans mean to change."""

    path: str
    plans: list[str]


class StatusReport(Model):
    """`active` is the active task's slug, and `active_path` its plan."""

    mode: Mode
    active: str | None
    active_path: str | None
    plans: list[PlanStatus]
    overlaps: list[Overlap]
    unlisted: Unlisted | None


def status(*plans: PathLike, closed: bool = False, cwd: PathLike | None = None) -> StatusReport:
    """Report on the plans named, or every open one; with `closed`, on the closed ones too."""
    space = open_workspace(cwd)
    loaded = load_all(space, space.plans.select(plans), closed=closed or bool(plans))
    task = space.task
    if task and not plans and task.plan not in loaded.paths:  # It is gone, or lies elsewhere.
        loaded.add(space, task.plan, closed=True)
    native = loaded.where(lambda file: file.is_native)
    still_open = loaded.where(lambda file: file.plan.status == "open")
    valid = {result.path: result.ok for result in check_plans(space, native)}
    verdicts = {verdict.path: verdict for verdict in Judge(space).plans(still_open)}
    rows = [
        _row(path, loaded.files.get(path), valid.get(path), verdicts.get(path))
        for path in loaded.paths
    ]
    for number, row in enumerate(rows):
        if row.status == "open" and space.store.has(paused_record(row.path)):
            rows[number] = row.model_copy(update={"paused": True})
    return StatusReport(
        mode=space.mode,
        active=task.slug if task else None,
        active_path=task.plan if task else None,
        plans=rows,
        overlaps=_overlaps(still_open),
        unlisted=None if plans or native.paths else space.plans.unlisted(),
    )


def _row(
    path: str, file: PlanFile | None, valid: bool | None, verdict: Staleness | None
) -> PlanStatus:
    row = PlanStatus(
        path=path, slug=name_of(path), dialect=None, status="open", valid=valid, progress=Progress()
    )
    if file:
        row = row.model_copy(update={name: getattr(file.plan, name) for name in _FROM_PLAN})
    if verdict:
        row = row.model_copy(update={name: getattr(verdict, name) for name in _FROM_VERDICT})
    return row


def _overlaps(loaded: LoadedPlans) -> list[Overlap]:
    claims = defaultdict(list)
    for file in loaded.files.values():
        for path in {change.path for change in file.plan.changes}:
            claims[path].append(file.plan.slug)
    shared = sorted(path for path in claims if len(claims[path]) > 1)
    return [Overlap(path=path, plans=claims[path]) for path in shared]
