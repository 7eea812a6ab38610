"""Whether a plan on disk is still the one that was approved.

The approval of planfile's own plan is bound to its text. That of another tool's is bound to the
files that it changes and to its criteria, since such plans also serve as a log of the work.
"""

import os

from planfile.base.errors import PlanfileError
from planfile.base.files import read_text
from planfile.base.git import Git
from planfile.base.trust import plan_place
from planfile.task.task import Approval, Task, digest


def is_edited(root: str, task: Task) -> bool:
    """Whether the plan's files differ from the approved texts by more than progress."""
    if task.approval is None:
        return False
    today = _today(root, task, task.approval)
    return today is None or _differ(today, task.approval.texts)


def is_amended(git: Git, task: Task) -> bool:
    """Whether that difference needs a new approval."""
    if task.approval is None:
        return False
    approved, today = task.approval.texts, _today(git.root, task, task.approval)
    if today is None:
        return True
    if not _differ(today, approved):
        return False
    if task.approval.binds == "text":
        return True
    # Both are read against today's files, which decide how a partial name is completed.
    return _changes(git, task.plan, today) != _changes(git, task.plan, approved)


def _differ(today: dict[str, str], approved: dict[str, str]) -> bool:
    return today != approved and any(
        digest(today[path]) != digest(approved[path]) for path in today
    )


def _today(root: str, task: Task, approval: Approval) -> dict[str, str] | None:
    try:
        return read_texts(root, task.plan, list(approval.texts.keys() - {task.plan}))
    except PlanfileError:
        return None


def read_texts(root: str, plan: str, parts: list[str], text: str | None = None) -> dict[str, str]:
    """A plan and its parts as they are today, by path. A part that is not there is empty."""
    texts = {plan: read_text(plan_place(root, plan)) if text is None else text}
    for part in parts:
        file = plan_place(root, part)
        texts[part] = read_text(file) if os.path.isfile(file) else ""
    return texts


def _changes(git: Git, path: str, texts: dict[str, str]) -> set[tuple[str, ...]]:
    from planfile.formats.foreign.plan import ForeignPlan  # Most commands need no prose reader.

    repository = os.path.basename(git.root)
    plan = ForeignPlan(texts[path], path, "", git.files, texts.get, repository).plan
    criteria = {criterion.meaning for criterion in plan.criteria}
    return {(change.path, change.action) for change in plan.changes} | criteria
