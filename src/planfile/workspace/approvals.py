"""Whether an approval still holds.

That of planfile's own plan is bound to its text. That of another tool's is bound to the files that
it changes and how, since such plans also serve as a log of the work.
"""

import os
from contextlib import suppress

from planfile.errors import PlanfileError
from planfile.git import Git
from planfile.store import Store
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
    if not task.is_foreign:
        return True
    # Both are read against today's files, which decide how a partial name is completed.
    return _changes(git, task.plan, today) != _changes(git, task.plan, task.approved_texts)


def _changes(git: Git, path: str, texts: dict[str, str]) -> set[tuple[str, str]]:
    from planfile.formats.foreign.plan import ForeignPlan

    repository = os.path.basename(git.root)
    plan = ForeignPlan(texts[path], path, "", git.files, texts.get, repository).plan
    return {(change.path, change.action) for change in plan.changes}


def renew(root: str, task: Task) -> bool:
    """As `holds`. Today's text is then taken for the approved one, which spares the next look."""
    try:
        texts = task.read_texts(root)
    except PlanfileError:
        return False
    if not holds(Git(root), task):
        return False
    with suppress(PlanfileError), Store(root, wait=False) as store:
        latest = Task.load(store)
        is_current = latest and latest.approved_texts == task.approved_texts
        if latest and is_current and latest.read_texts(root) == texts:
            latest.accept(texts).save(store)
    return True
