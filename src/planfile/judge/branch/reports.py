"""What the report says of one plan."""

from collections.abc import Collection

from planfile.formats.protocol import PlanFile
from planfile.judge.branch.model import PlanReport
from planfile.judge.branch.target import OnTarget
from planfile.judge.branch.versions import Versions
from planfile.judge.branch.widening import find_widening
from planfile.workspace.host_plans import is_private_plan
from planfile.workspace.workspace import Workspace


def report_plan(space: Workspace, file: PlanFile) -> PlanReport:
    """What its own text says."""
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
    )


def report_with_history(versions: Versions, work: Collection[str], target: OnTarget) -> PlanReport:
    """`work` are the files that may be the plan's work."""
    begun = bool(target.earlier or target.settled)
    widening = find_widening(versions, work, begun=begun)
    history = {
        "widened": widening.widened,
        "files_added": list(widening.files_added),
        "scope_in_added": list(widening.scope_in_added),
        "scope_out_removed": list(widening.scope_out_removed),
        "criteria_removed": list(widening.criteria_removed),
        "moved": target.moved,
        "notes": [note for note in (widening.note, target.note) if note],
    }
    return report_plan(versions.branch.space, versions.file).model_copy(update=history)
