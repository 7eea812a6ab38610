"""Judging the plans of a work tree."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from typing import get_args

from planfile.drift.base import find_bases
from planfile.drift.evidence import Evidence
from planfile.drift.judge import Judge
from planfile.drift.model import FailOn, Staleness, StaleReport
from planfile.errors import PlanfileError, require_choice
from planfile.workspace.loading import Loaded, load_each
from planfile.workspace.stamping import unusable_stamp, with_own_stamp
from planfile.workspace.workspace import PathLike, Workspace


def stale(
    *plans: PathLike,
    max_age: str | None = None,
    fail_on: FailOn = "stale",
    require_plan: bool = False,
    diff: bool = False,
    now: datetime | None = None,
    cwd: PathLike | None = None,
) -> StaleReport:
    """Judge the plans named, or every open one. `diff` adds what changed in the affected files."""
    require_choice("fail_on", fail_on, get_args(FailOn))
    space = Workspace(cwd)
    found = load_each(space, plans)
    verdicts = judge_each(space, found, max_age=max_age, diff=diff, now=now)
    any_native = any(isinstance(item, PlanfileError) or item.document for item in found.values())
    return StaleReport(
        ok=not any(verdict.fails(fail_on) for verdict in verdicts)
        and (bool(verdicts) or not require_plan),
        stale=any(verdict.stale for verdict in verdicts),
        plans=verdicts,
        unlisted=None if plans or any_native else space.unlisted(),
    )


def judge_each(
    space: Workspace,
    found: Mapping[str, Loaded | PlanfileError],
    *,
    max_age: str | None = None,
    diff: bool = False,
    now: datetime | None = None,
) -> list[Staleness]:
    verdicts: dict[str, Staleness] = {}
    plans = []
    for path, item in found.items():
        if isinstance(item, Loaded):
            item = with_own_stamp(space, item, space.task_for(path))
            item = unusable_stamp(item) or item
        if isinstance(item, Loaded):
            plans.append(item)
        else:
            slug = space.name_of(path)
            verdicts[path] = Staleness(
                path=path, slug=slug, stale=True, error=item.message, hint=item.hint or None
            )
    bases = find_bases(space, plans)
    cases = [Evidence(loaded, bases[loaded.path]) for loaded in plans]
    verdicts |= {
        verdict.path: verdict for verdict in Judge(space, cases, max_age, diff, now).verdicts()
    }
    return [verdicts[path] for path in found]


def judge_one(space: Workspace, loaded: Loaded, *, diff: bool = False) -> Staleness:
    return judge_each(space, {loaded.path: loaded}, diff=diff)[0]
