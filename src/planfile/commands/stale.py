"""`stale`: say whether plans are stale, and whether that matters."""

from datetime import datetime
from typing import get_args

from planfile.drift.model import FailOn, Staleness
from planfile.drift.verdicts import Judge
from planfile.errors import require_choice
from planfile.model import Model
from planfile.paths import PathLike
from planfile.workspace.finding import Unlisted
from planfile.workspace.loading import load_all
from planfile.workspace.workspace import open_workspace


class StaleReport(Model):
    """`stale` is true if any plan is. `ok` follows `fail_on` and `require_plan`."""

    ok: bool
    stale: bool
    plans: list[Staleness]
    unlisted: Unlisted | None = None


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
    space = open_workspace(cwd)
    loaded = load_all(space, space.plans.select(plans), closed=bool(plans))
    verdicts = Judge(space, max_age=max_age, diff=diff, now=now).plans(loaded)
    failed = any(verdict.fails(fail_on) for verdict in verdicts)
    return StaleReport(
        ok=not failed and (bool(verdicts) or not require_plan),
        stale=any(verdict.stale for verdict in verdicts),
        plans=verdicts,
        unlisted=None if plans or loaded.errors or loaded.native() else space.plans.unlisted(),
    )
