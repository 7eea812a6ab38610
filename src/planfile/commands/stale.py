"""`stale`: say whether plans are stale, and whether that matters."""

from datetime import datetime
from typing import get_args

from planfile.base.errors import require_choice
from planfile.base.model import Model
from planfile.base.paths import PathLike
from planfile.judge.branch.branch import Branch
from planfile.judge.branch.plans import BranchPlans
from planfile.judge.stale.model import FailOn, Staleness
from planfile.judge.stale.verdict import Judge
from planfile.workspace.finding import Unlisted
from planfile.workspace.loading import load_all
from planfile.workspace.workspace import Workspace, open_workspace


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
    base: str | None = None,
    cwd: PathLike | None = None,
) -> StaleReport:
    """Judge the plans named, or every open one. `diff` adds what changed in the affected files.

    With `base`, a plan that the branch adds or changes meets `require_plan` even if it is closed,
    and the branch's own changes are no reason to re-plan it.
    """
    require_choice("fail_on", fail_on, get_args(FailOn))
    space = open_workspace(cwd)
    loaded = load_all(space, space.plans.select(plans), closed=bool(plans))
    branch_work = {} if base is None else _branch_work(space, base)
    judge = Judge(space, max_age=max_age, diff=diff, now=now, branch_work=branch_work)
    verdicts = judge.plans(loaded)
    failed = any(verdict.fails(fail_on) for verdict in verdicts)
    return StaleReport(
        ok=not failed and (bool(verdicts or branch_work) or not require_plan),
        stale=any(verdict.stale for verdict in verdicts),
        plans=verdicts,
        unlisted=None if plans or loaded.errors or loaded.with_rules() else space.plans.unlisted(),
    )


def _branch_work(space: Workspace, base: str) -> dict[str, frozenset[str]]:
    """For each plan of the branch, the files that the branch changed."""
    branch = Branch(space, base, None)
    branch.require_history()
    return dict.fromkeys(BranchPlans(branch).changed, branch.changed)
