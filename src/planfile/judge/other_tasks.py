"""The open tasks, in any work tree, that are to change the same files as a plan."""

from collections.abc import Callable
from contextlib import suppress

from planfile.base.errors import PlanfileError
from planfile.base.model import Model
from planfile.base.text import listing
from planfile.formats.model import Plan
from planfile.formats.patterns import Patterns
from planfile.judge.authorship import Authorship
from planfile.workspace.workspace import Workspace


class TaskOverlap(Model):
    """Another task, by its slug, with its work tree and the files that both plans change."""

    task: str
    tree: str
    branch: str | None
    paths: list[str]


def find_overlaps(
    space: Workspace, plan: Plan, own_plan: str, since: float = 0
) -> list[TaskOverlap]:
    """`own_plan` is the path of the task that the plan is for, if it has one yet.

    Only tasks that were approved `since` count.
    """
    ours = list(dict.fromkeys(change.path for change in plan.changes))
    is_ours = Patterns(ours).match
    found = []
    for tree, task in space.tasks_everywhere():
        is_own = tree is space and task.plan == own_plan
        if is_own or task.approval is None or task.approval.baseline.time < since:
            continue
        theirs = task.approval.planned
        with suppress(PlanfileError):
            theirs = [*theirs, *Authorship(tree, task).moved_by_others(theirs).values()]
        paths = sorted({*filter(Patterns(theirs).match, ours), *filter(is_ours, theirs)})
        if paths:
            root, branch = tree.root, tree.git.branch
            found.append(TaskOverlap(task=task.slug, tree=root, branch=branch, paths=paths))
    return found


def describe_overlap(overlap: TaskOverlap, quote: Callable[[str], str]) -> str:
    place = f"on {quote(overlap.branch)}" if overlap.branch else f"in {quote(overlap.tree)}"
    paths = listing([quote(path) for path in overlap.paths])
    return f"the open task {quote(overlap.task)}, {place}, also changes {paths}"
