"""What the report says of one plan."""

from collections.abc import Collection
from typing import Any

from planfile.formats.protocol import PlanFile
from planfile.judge.branch.model import PlanReport
from planfile.judge.branch.target import OnTarget
from planfile.judge.branch.versions import Versions
from planfile.judge.branch.widening import find_widening
from planfile.workspace.host_plans import is_private_plan
from planfile.workspace.workspace import Workspace


def report_plan(space: Workspace, file: PlanFile, **history: Any) -> PlanReport:
    """What its own text says, and any further fields."""
    plan = file.plan
    return PlanReport(
        path=file.path,
        slug=plan.slug,
        dialect=plan.dialect,
        status=plan.status,
        title=plan.title,
        goal=plan.goal,
        lines={change.path: change.at.line for change in reversed(plan.changes)},
        risks=list(plan.risks),
        manual_checks=list(plan.manual_checks),
        record=file.record(),
        private=is_private_plan(space, file),
        **history,
    )


def report_with_history(versions: Versions, work: Collection[str], target: OnTarget) -> PlanReport:
    """`work` are the files that may be the plan's work."""
    begun = bool(target.earlier or target.settled)
    history = find_widening(versions, work, begun=begun)._asdict()
    notes = [note for note in (history.pop("note"), target.note) if note]
    space = versions.branch.space
    return report_plan(space, versions.file, moved=target.moved, notes=notes, **history)
