"""Whether a task is in plan or act mode, found without git if it can be. On the hook's path."""

from planfile.base.errors import PlanfileError
from planfile.base.store import Store
from planfile.task.task import Task


def mode_of(task: Task, root: str) -> str:
    """Progress is saved to the task, so the plan is parsed only once after each such edit."""
    if task.hosted:
        return "act"
    if not task.acting:
        return "plan"
    try:
        texts = task.read_texts(root)
    except PlanfileError:
        return "plan"
    if texts == task.approved_texts:
        return "act"
    if not _is_progress(task, root, texts):
        return "plan"
    _save_as_approved(task, root, texts)
    return "act"


def _is_progress(task: Task, root: str, texts: dict[str, str]) -> bool:
    if task.is_only_ticked(texts):
        return True
    if not task.is_foreign:
        return False
    from planfile.base.git import Git
    from planfile.workspace.approvals import has_same_changes

    return has_same_changes(Git(root), task, texts)


def _save_as_approved(task: Task, root: str, texts: dict[str, str]) -> None:
    """Take today's text for the approved one, unless either has changed meanwhile."""
    from contextlib import suppress

    with suppress(PlanfileError), Store(root, wait=False) as store:
        latest = Task.load(store)
        is_current = latest and latest.approved_texts == task.approved_texts
        if latest and is_current and latest.read_texts(root) == texts:
            latest.accept(texts).save(store)
