"""Which of a branch's files are plans."""

import re
from functools import cached_property

from planfile.formats.foreign.places import home_of
from planfile.formats.protocol import PlanFile
from planfile.judge.branch import unchanged_plans
from planfile.judge.branch.branch import Branch
from planfile.judge.branch.versions import Versions
from planfile.workspace.finding import name_of

_DATE_PREFIX = re.compile(r"^\d{4}-?\d\d-?\d\d[-_]")  # An archive may put one before the name.


class BranchPlans:
    """The plans that the settings include, and those in other tools' usual places."""

    def __init__(self, branch: Branch) -> None:
        self._branch = branch

    @cached_property
    def changed(self) -> list[str]:
        """Those that the branch adds or changes, be it only in a part such as `tasks.md`."""
        branch = self._branch
        plans = branch.space.plans.among(branch.files)
        return [path for path in plans if not branch.changed.isdisjoint(parts_of(path))]

    @cached_property
    def all(self) -> list[str]:
        """The target's plans are many, so they are read only for a branch that has no other."""
        found = [*self.changed, *unchanged_plans.from_plan_mode(self._branch)]
        return found or unchanged_plans.from_the_target(self._branch)

    @cached_property
    def gone(self) -> list[str]:
        """Those that were there at the fork or since, and are not at the end."""
        branch = self._branch
        touched = branch.changed.union(*(commit.paths for commit in branch.commits))
        return branch.space.plans.among(touched - branch.files)

    def versions(self, file: PlanFile) -> Versions:
        """It may have been moved, as into an archive."""
        name = name_of(file.path)
        old_names = {name, _DATE_PREFIX.sub("", name)}
        old_paths = [old for old in self.gone if name_of(old) in old_names]
        return Versions(self._branch, file, [file.path, *old_paths])


def parts_of(path: str) -> set[str]:
    """The files that are read as this plan."""
    return {path, *home_of(path).parts}
