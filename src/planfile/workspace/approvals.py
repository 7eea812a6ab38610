"""Whether an approval still holds.

That of planfile's own plan is bound to its text. That of another tool's is bound to the files that
it changes and how, since such plans also serve as a log of the work.
"""

import os

from planfile.base.errors import PlanfileError
from planfile.base.git import Git
from planfile.task.task import Task


def holds(git: Git, task: Task) -> bool:
    return task.acting and not is_amended(git, task)


def is_amended(git: Git, task: Task) -> bool:
    """Whether the plan on disk is no longer what was last approved."""
    if task.approved is None:
        return False
    try:
        today = task.read_texts(git.root)
    except PlanfileError:
        return True
    if task.is_only_ticked(today):
        return False
    return not (task.is_foreign and has_same_changes(git, task, today))


def has_same_changes(git: Git, task: Task, texts: dict[str, str]) -> bool:
    """Whether these texts of another tool's plan change the same files as the approved ones."""
    # Both are read against today's files, which decide how a partial name is completed.
    return _changes(git, task.plan, texts) == _changes(git, task.plan, task.approved_texts)


def _changes(git: Git, path: str, texts: dict[str, str]) -> set[tuple[str, str]]:
    from planfile.formats.foreign.plan import ForeignPlan

    repository = os.path.basename(git.root)
    plan = ForeignPlan(texts[path], path, "", git.files, texts.get, repository).plan
    return {(change.path, change.action) for change in plan.changes}
