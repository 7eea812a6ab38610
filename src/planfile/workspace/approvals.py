"""Whether a plan on disk is still the one that was approved.

The approval of planfile's own plan is bound to its text. That of another tool's is bound to the
files that it changes and how, since such plans also serve as a log of the work.
"""

import os

from planfile.base.errors import PlanfileError
from planfile.base.files import read_text
from planfile.base.git import Git
from planfile.base.trust import plan_place
from planfile.task.task import Task, digest


def is_amended(git: Git, task: Task) -> bool:
    if task.approval is None:
        return False
    approved = task.approval.texts
    try:
        today = read_texts(git.root, task.plan, list(approved.keys() - {task.plan}))
    except PlanfileError:
        return True
    if today == approved or all(digest(today[path]) == digest(approved[path]) for path in today):
        return False
    # Both are read against today's files, which decide how a partial name is completed.
    is_by_text = task.approval.binds == "text"
    return is_by_text or _changes(git, task.plan, today) != _changes(git, task.plan, approved)


def read_texts(root: str, plan: str, parts: list[str], text: str | None = None) -> dict[str, str]:
    """A plan and its parts as they are today, by path. A part that is not there is empty."""
    texts = {plan: read_text(plan_place(root, plan)) if text is None else text}
    for part in parts:
        file = plan_place(root, part)
        texts[part] = read_text(file) if os.path.isfile(file) else ""
    return texts


def _changes(git: Git, path: str, texts: dict[str, str]) -> set[tuple[str, str]]:
    from planfile.formats.foreign.plan import ForeignPlan  # Most commands need no prose reader.

    repository = os.path.basename(git.root)
    plan = ForeignPlan(texts[path], path, "", git.files, texts.get, repository).plan
    return {(change.path, change.action) for change in plan.changes}
