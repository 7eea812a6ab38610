"""The mode, the active task, and where each plan stands."""

from __future__ import annotations

from collections import defaultdict
from typing import Literal

from pydantic import Field

from planfile.commands.check import check_each
from planfile.commands.stale import judge_each
from planfile.drift.model import Advice, Reason, Staleness
from planfile.errors import PlanfileError
from planfile.formats.model import Progress, Status
from planfile.model import Model
from planfile.workspace.loading import Loaded, load_each, load_paths
from planfile.workspace.workspace import PathLike, Unlisted, Workspace


class PlanStatus(Model):
    """`valid` is None for another tool's plan, and a closed plan has no staleness."""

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


class Overlap(Model):
    """A file that several open plans mean to change."""

    path: str
    plans: list[str]


class StatusReport(Model):
    """`active` is the active task's slug, and `active_path` its plan."""

    mode: Literal["plan", "act", "off"]
    active: str | None
    active_path: str | None
    plans: list[PlanStatus]
    overlaps: list[Overlap]
    unlisted: Unlisted | None


def status(*plans: PathLike, closed: bool = False, cwd: PathLike | None = None) -> StatusReport:
    """Report on the plans named, or every open one; with `closed`, on the closed ones too."""
    space = Workspace(cwd)
    found = load_each(space, plans, closed)
    if space.task and not plans and space.task.plan not in found:  # It is gone, or lies elsewhere.
        found |= load_paths(space, [space.task.plan], closed=True)
    own = {
        path: item
        for path, item in found.items()
        if isinstance(item, PlanfileError) or item.document
    }
    still_open = {
        path: item
        for path, item in found.items()
        if isinstance(item, PlanfileError) or item.plan.status == "open"
    }
    valid = {result.path: result.ok for result in check_each(space, own)}
    verdicts = {verdict.path: verdict for verdict in judge_each(space, still_open)}
    claims = defaultdict(list)
    for plan in (item.plan for item in still_open.values() if isinstance(item, Loaded)):
        for path in {change.path for change in plan.changes}:
            claims[path].append(plan.slug)
    task = space.task
    return StatusReport(
        mode=space.mode,
        active=task.slug if task else None,
        active_path=task.plan if task else None,
        plans=[
            _row(space, path, item, valid.get(path), verdicts.get(path))
            for path, item in found.items()
        ],
        overlaps=[
            Overlap(path=path, plans=slugs)
            for path, slugs in sorted(claims.items())
            if len(slugs) > 1
        ],
        unlisted=None if plans or own else space.unlisted(),
    )


def _row(
    space: Workspace,
    path: str,
    item: Loaded | PlanfileError,
    valid: bool | None,
    verdict: Staleness | None,
) -> PlanStatus:
    plan = item.plan if isinstance(item, Loaded) else None
    return PlanStatus(
        path=path,
        slug=plan.slug if plan else space.name_of(path),
        dialect=plan.dialect if plan else None,
        status=plan.status if plan else "open",
        valid=valid,
        progress=plan.progress if plan else Progress(),
        **(
            verdict.model_dump(include={"age_seconds", "stale", "reasons", "advice", "error"})
            if verdict
            else {}
        ),
    )
