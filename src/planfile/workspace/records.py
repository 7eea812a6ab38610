"""The record of a task, as `done` writes it into the plan."""

from datetime import UTC, datetime

from planfile.formats.native.record import Amended, LastVerify, TaskRecord, record_keys
from planfile.formats.protocol import PlanFile
from planfile.task.task import Task, is_same_plan


def closing_keys(file: PlanFile, task: Task | None) -> dict[str, str | None]:
    """The record's keys for a plan that is being closed. Another tool's plan gets none."""
    if not file.is_native:
        return {}
    if task is None and file.plan.status != "open":  # It has the record of its first closing.
        return {}
    return record_keys(file.native().document.header, _record_of(file, task))


def _record_of(file: PlanFile, task: Task | None) -> TaskRecord | None:
    if task is None or task.baseline is None:
        return None
    return TaskRecord(
        approved_at=datetime.fromtimestamp(task.baseline.time, UTC),
        amended=_amended(file, task),
        last_verify=_last_verify(task),
    )


def _amended(file: PlanFile, task: Task) -> Amended | None:
    if not is_same_plan(file.text, task.approved):
        return "unapproved"
    if task.amended is None:
        return None
    return "yes" if task.amended else "no"


def _last_verify(task: Task) -> LastVerify | None:
    if task.verified is None:  # An earlier release may have verified it, and not noted that.
        return None if task.amended is None else "none"
    if task.verified == "passed" and task.validators_skipped:
        return "compared"
    return task.verified
