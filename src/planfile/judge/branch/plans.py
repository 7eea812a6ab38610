"""Which of a branch's files are plans."""

import re
from functools import cached_property

from planfile.formats.foreign.places import home_of
from planfile.judge.branch.branch import Branch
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
    def gone(self) -> list[str]:
        """Those that were there at the fork or since, and are not at the end."""
        branch = self._branch
        touched = branch.changed.union(*(commit.paths for commit in branch.commits))
        return branch.space.plans.among(touched - branch.files)

    def names_of(self, path: str) -> list[str]:
        """A plan's path, then any that it had before it was moved, as into an archive."""
        name = name_of(path)
        old_names = {name, _DATE_PREFIX.sub("", name)}
        return [path, *(old for old in self.gone if name_of(old) in old_names)]


def parts_of(path: str) -> set[str]:
    """The files that are read as this plan."""
    return {path, *home_of(path).parts}
