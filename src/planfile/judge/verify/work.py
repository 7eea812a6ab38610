"""The work that `verify` holds to a plan: what changed since a baseline, and is nobody else's."""

import os
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from planfile.base.file_kinds import is_planning
from planfile.base.git import Base, Git
from planfile.formats.foreign.places import is_document
from planfile.formats.model import protected
from planfile.formats.patterns import Patterns
from planfile.formats.protocol import PlanFile
from planfile.judge.authorship import Authorship, Origin
from planfile.judge.changes.ignored_files import touched_since
from planfile.judge.changes.work_tree import FileStatus, changed_in_submodules, changed_since
from planfile.task.task import Baseline, Task
from planfile.workspace.workspace import Workspace


class Work(NamedTuple):
    paths: list[str]
    not_own: dict[str, Origin]  # These changed too.
    by_validators: frozenset[str] = frozenset()  # Of `paths`. They can be blamed, but do no work.
    reverted: frozenset[str] = frozenset()  # Of `paths`: an edit from before is gone, no more.
    unclaimed: frozenset[str] = frozenset()  # Of `paths`: another task may have changed them.
    files: frozenset[str] | None = None  # All that there were at its end, unless that is today.
    moves: Mapping[str, str] = {}  # The planned files that others have renamed.


def find_work(
    space: Workspace,
    file: PlanFile,
    baseline: Baseline,
    task: Task | None,
    leftovers: Collection[str] = (),
) -> Work:
    """Only a task can tell whose a change is. Plans and `leftovers` count only if planned."""
    out = protected(file.plan)
    counts = work_filter(space, file, leftovers)
    changes = changed_since(space.git, baseline)
    changed = set(filter(counts, changes)) - _only_converted(space.git, baseline, changes)
    others: dict[str, Origin] = {}
    unclaimed: set[str] = set()
    moves: dict[str, str] = {}
    if task:
        authorship = Authorship(space, task)
        others = authorship.not_own(changed)
        moves = authorship.moved_by_others([change.path for change in file.plan.changes])
        edited = {
            new for old, new in moves.items() if any(map(authorship.has_worked_on, (old, new)))
        }
        others = others | dict.fromkeys(moves.values(), "pulled")
        changed = changed - others.keys() - moves.keys() | edited
        others = {path: origin for path, origin in others.items() if path not in edited}
        touched = touched_since(space, out, baseline.time, authorship.other_windows.own)
        unnoted = set(filter(counts, touched - baseline.dirty.keys()))
        changed |= unnoted - authorship.edited_by_others(unnoted).keys()
        unclaimed = authorship.other_windows.unclaimed(changed)
    if out:
        inner = changed_in_submodules(space.git, baseline, changed)
        changed.update(filter(Patterns(out).match, inner))
    reverted = _reverted(space.git, baseline, changed)
    return Work(
        sorted(changed), others, reverted=reverted, unclaimed=frozenset(unclaimed), moves=moves
    )


def committed_work(
    space: Workspace, file: PlanFile, base: Base, until: str, commits: Collection[str] = ()
) -> Work:
    """What changed from one commit to another; with `commits`, only what those changed."""
    then = space.git.at(until)
    changed = set(then.differences([base])[base])
    if commits:
        between = then.history([until], base)
        changed &= {path for id in commits for path in between[id].paths}
        # Other plans often arrive with the work.
        documents = {path for path in changed if is_planning(path) and is_document(path)}
        changed -= documents - {each.path for each in file.plan.changes}
    return Work(sorted(filter(work_filter(space, file, ()), changed)), {}, files=then.files)


def work_filter(
    space: Workspace, file: PlanFile, leftovers: Collection[str]
) -> Callable[[str], bool]:
    """Tells whether a change to a path can be work."""
    planned = {change.path for change in file.plan.changes}
    planned.update(criterion.path for criterion in file.plan.criteria)
    forbidden = Patterns(protected(file.plan))

    def counts(path: str) -> bool:
        if path in planned:
            return path != file.path
        if path in leftovers:
            return bool(forbidden.match(path))
        return not (path == file.path or space.plans.includes(path) or file.has_document(path))

    return counts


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
    unchanged = edited - git.line_counts(baseline.head, None).keys()
    return {path for path in unchanged if os.path.isfile(os.path.join(git.root, path))}
