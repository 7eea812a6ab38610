"""A plan of a branch, as it stood in any commit."""

from collections.abc import Sequence
from functools import cached_property

from planfile.formats.model import Plan
from planfile.formats.protocol import PlanFile
from planfile.judge.branch.branch import Branch


class Versions:
    """`file` is the last, and `names` are the paths that it has had."""

    def __init__(self, branch: Branch, file: PlanFile, names: Sequence[str]) -> None:
        self.branch = branch
        self.file = file
        self.names = names
        self.edits = [each for each in branch.commits if not set(names).isdisjoint(each.paths)]

    def at(self, commit: str | None) -> PlanFile | None:
        """A plan that this one replaced on the target is no version of it."""
        file = self._read(commit) if commit else None
        if file and self._replaced and not _is_replaced(self._replaced, file.plan):
            return None
        return file

    @cached_property
    def _replaced(self) -> Plan | None:
        theirs = self._read(self.branch.fork)
        return theirs.plan if theirs and _is_replaced(theirs.plan, self.file.plan) else None

    def _read(self, commit: str) -> PlanFile | None:
        return next(filter(None, (self.branch.plan(name, commit) for name in self.names)), None)


def _is_replaced(old: Plan, new: Plan) -> bool:
    """Whether `new` is another task's plan. Some tools write every plan to the same file."""
    has_other_aim = _aim(old) != _aim(new)
    if old.status == "open":
        return has_other_aim and not _listed(old) <= _listed(new)
    if old.generated or new.generated:
        return old.generated != new.generated
    return has_other_aim and _listed(old) != _listed(new)


def _aim(plan: Plan) -> tuple[str, str]:
    """A title that is only the plan's name says nothing, and changes when it is archived."""
    title = "" if plan.title == plan.slug else plan.title
    return title, plan.goal


def _listed(plan: Plan) -> set[str]:
    return {change.path for change in plan.changes}
