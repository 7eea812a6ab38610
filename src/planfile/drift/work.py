"""The work that `verify` holds to a plan: what changed since a baseline, and is nobody else's."""

import os
from collections.abc import Collection, Mapping
from typing import NamedTuple

from planfile.drift.authorship import Authorship, Origin
from planfile.drift.changes import FileStatus, changed_in_submodules, changed_since
from planfile.formats.patterns import Patterns
from planfile.formats.protocol import PlanFile
from planfile.git import Git
from planfile.task.task import Baseline, Task
from planfile.workspace.workspace import Workspace


class Work(NamedTuple):
    paths: list[str]
    not_own: dict[str, Origin]  # These changed too.
    by_validators: frozenset[str] = frozenset()  # Of `paths`. They can be blamed, but do no work.
    reverted: frozenset[str] = frozenset()  # Of `paths`: an edit from before is gone, no more.

    def after(self, earlier: "Work") -> "Work":
        """This work, given how it stood before the validators ran."""
        return self._replace(by_validators=frozenset(self.paths) - set(earlier.paths))


def find_work(
    space: Workspace,
    file: PlanFile,
    baseline: Baseline,
    task: Task | None,
    leftovers: Collection[str] = (),
) -> Work:
    """Only a task can tell whose a change is. Plans and `leftovers` count only if planned."""
    planned = {change.path for change in file.plan.changes}
    forbidden = Patterns(file.plan.scope.out)

    def counts(path: str) -> bool:
        if path in planned:
            return path != file.path
        if path in leftovers:
            return bool(forbidden.match(path))
        return not (path == file.path or space.plans.includes(path) or file.has_companion(path))

    changes = changed_since(space.git, baseline)
    changed = set(filter(counts, changes)) - _only_converted(space.git, baseline, changes)
    others = Authorship(space.git, task).not_own(changed) if task else {}
    changed -= others.keys()
    if file.plan.scope.out:
        inner = changed_in_submodules(space.git, baseline, changed)
        changed.update(path for path in inner if forbidden.match(path))
    return Work(sorted(changed), others, reverted=_reverted(space.git, baseline, changed))


def _reverted(git: Git, baseline: Baseline, changed: set[str]) -> frozenset[str]:
    clean = {path for path in changed & baseline.dirty.keys() if path not in git.dirty}
    if not clean:
        return frozenset()
    committed = git.differences([baseline.head])[baseline.head]
    return frozenset((clean & git.files) - committed.keys())


def _only_converted(git: Git, baseline: Baseline, changes: Mapping[str, FileStatus]) -> set[str]:
    """The files that git would store as they were, such as an `eol=crlf` one put back."""
    edited = {
        path
        for path, status in changes.items()
        if status == "modified" and git.dirty.get(path) and path not in baseline.dirty
    }
    if not edited or baseline.head is None or git.partial:
        return set()
    unchanged = edited - git.differing(baseline.head)
    return {path for path in unchanged if os.path.isfile(os.path.join(git.root, path))}
