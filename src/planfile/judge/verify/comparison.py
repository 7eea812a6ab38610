"""How the files that were changed compare with what a plan says will happen to them."""

import os
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from planfile.base.file_kinds import is_built, manifests_of
from planfile.base.paths import resolved, respelt
from planfile.formats.foreign.places import is_workflow_document
from planfile.formats.model import Change, is_checkable, protected
from planfile.formats.patterns import Patterns, is_glob, with_parents
from planfile.formats.protocol import PlanFile
from planfile.judge.verify.work import Work
from planfile.workspace.host_plans import is_host_plan
from planfile.workspace.workspace import Workspace

TOLERATED = "tolerated: "
_CHANGED_BY_OTHERS = {
    "pulled": "changed only by others' commits",
    "paused": "changed only while the task was paused",
    "elsewhere": "changed only in another window",
}


class Comparison(NamedTuple):
    """The lists of a `Verification`, and the reason for each finding."""

    done: list[str]
    missing: list[str]
    unplanned: list[str]
    forbidden: list[str]
    tolerated: list[str]
    reasons: dict[str, str]


def compare(
    space: Workspace,
    file: PlanFile,
    work: Work,
    phase: int | None,
    unapplied: Mapping[str, str] | None = None,
) -> Comparison:
    """With `phase`, the changes of later phases may be there or not.

    A file with an `unapplied` block is missing, whatever else has changed in it.
    """
    plan = file.plan
    missing = _Expectations(space, file, work, phase).missing()
    missing |= {path: why for path, why in (unapplied or {}).items() if path not in missing}
    paths = [work.moves.get(change.path, change.path) for change in plan.changes]
    listed = {name for path in paths for name in _names(space, path)}
    edited = [each.path for each in plan.criteria if each.asks_for_an_edit]
    listed.update(filter(space.is_file, edited))
    planned = Patterns(listed)
    parents = {folder for name in listed for folder in with_parents(name)}
    scope_in, scope_out = Patterns(plan.scope.in_), Patterns(plan.scope.out)
    is_protected = Patterns(protected(plan)).match

    in_doubt = sorted(filter(planned.match, work.unclaimed - missing.keys()))
    missing |= dict.fromkeys(in_doubt, "changed, but another task may have done that")

    result = Comparison([], list(missing), [], [], [], dict(missing))
    for path in work.paths:
        if path in missing:
            continue
        if scope_out.match(path):
            result.forbidden.append(path)
            result.reasons[path] = f"scope.out has {scope_out.match(path)}"
        elif planned.match(path) or path in parents:  # A submodule changes with its files.
            result.done.append(path)
        elif plan.kind != "review" and scope_in.match(path) and not is_protected(path):
            result.unplanned.append(path)
            result.tolerated.append(path)
            result.reasons[path] = f"{TOLERATED}within scope.in"
        else:
            result.unplanned.append(path)
            is_there = space.exists(path) if work.files is None else path in work.files
            verb = "changed" if is_there else "deleted"
            result.reasons[path] = f"{verb}, but not in the plan"
        if path in work.by_validators and path in result.reasons:
            result.reasons[path] += "; a validator did that"
        elif path in work.unclaimed and path in result.reasons:
            result.reasons[path] += "; no task can claim that"
    return result


def is_optional(file: PlanFile, path: str) -> bool:
    """Prose names what tools make, and the workflow's notes, though those are not the work."""
    is_a_note = is_workflow_document(path) and not file.lists(path)
    is_incidental = manifests_of(path) or is_built(path) or is_a_note
    return file.is_inferred and bool(is_incidental or not file.requires(path))


def known_missing(space: Workspace, file: PlanFile, comparison: Comparison) -> list[str]:
    """Another tool's list binds only if a person has approved it, or it was made to be checked."""
    is_binding = (
        not file.is_inferred
        or is_checkable(file.plan)
        or is_host_plan(file)
        or bool((task := space.task_for(file.path)) and task.approval)
    )
    return list(filter(file.lists, comparison.missing)) if is_binding else []


def _names(space: Workspace, path: str) -> set[str]:
    """Git knows a file by the name that its links lead to."""
    if not space.is_file(path):
        return {path}
    return {path, resolved(space.root, path) or path, respelt(space.root, path) or path}


class _Expectations:
    """Holds the work to the action of each change."""

    def __init__(self, space: Workspace, file: PlanFile, work: Work, phase: int | None) -> None:
        self._space = space
        self._file = file
        self._changes = [
            each.model_copy(update={"path": work.moves.get(each.path, each.path)})
            for each in file.plan.changes
        ]
        self._work = work
        self._phase = phase
        self._changed = set(work.paths) - work.by_validators - work.reverted
        self._touched = {name for path in self._changed for name in with_parents(path)}

    @cached_property
    def _names_at_end(self) -> set[str]:
        return {name for path in self._work.files or () for name in with_parents(path)}

    def missing(self) -> dict[str, str]:
        """Each planned path that is not as planned, and why."""
        by_path: dict[str, list[Change]] = {}
        for change in self._changes:
            by_path.setdefault(change.path, []).append(change)
        whys = {path: self._why_missing(changes) for path, changes in by_path.items()}
        return {path: why for path, why in whys.items() if why}

    def _why_missing(self, changes: Sequence[Change]) -> str | None:
        """A file is as the last phase that is due leaves it, or as a later one does."""
        due = sum(change.is_due(self._phase) for change in changes)
        path = changes[0].path
        if not (due and self._is_required(path)):
            return None
        is_temporary = changes[0].action == "create" and changes[-1].action == "delete"
        if is_temporary and not self._is_there(path) and self._has_reached(changes[-1]):
            return None
        whys = [self._why_not_done(change) for change in changes[due - 1 :]]
        return whys[0] if all(whys) else None

    def _is_required(self, path: str) -> bool:
        """Only a task can see a change to a file that git ignores."""
        if not self._file.is_inferred:
            return True
        is_seen = self._file.lists(path) and self._space.task_for(self._file.path) is not None
        return not is_optional(self._file, path) and (is_seen or path not in self._ignored)

    @cached_property
    def _ignored(self) -> set[str]:
        git = self._space.git
        unknown = {change.path for change in self._changes} - self._changed - git.files
        return git.ignored(unknown) if unknown else set()

    def _has_reached(self, change: Change) -> bool:
        """Whether this change is due, or another of its phase is done."""
        if change.is_due(self._phase):
            return True
        same_phase = [each for each in self._changes if each.phase == change.phase]
        return not all(map(self._why_not_done, same_phase))

    def _why_not_done(self, change: Change) -> str | None:
        path = change.path
        names = _names(self._space, path)
        if change.action == "delete" and self._is_there(path):
            fate = f"moved to {change.moved_to}" if change.moved_to else "deleted"
            return f"planned to be {fate}, but still there"
        if change.action == "create" and not self._is_there(path):
            if change.moved_from:
                return f"planned to be moved from {change.moved_from}, but not there"
            return "planned to be created, but not there"
        if not self._is_changed(names):
            if names & self._work.by_validators:
                return "changed only by a validator"
            if names & self._work.reverted:
                return "the only change undoes an edit from before the work began"
            old, new = change.moved_from or path, change.moved_to or path
            if respelt(self._space.root, old) == new and old in self._space.git.files:
                return "renamed only on the disk, which ignores letter case; use `git mv`"
            origins = [self._work.not_own[name] for name in names if name in self._work.not_own]
            return _CHANGED_BY_OTHERS[origins[0]] if origins else "planned, but not changed"
        # Prose often says only that a file is concerned.
        must_stay = change.action == "modify" and not self._file.is_inferred
        if must_stay and path in self._changed and not self._is_there(path):
            return "planned to be modified, but deleted; to delete it, write `(delete)`"
        return None

    def _is_changed(self, names: Collection[str]) -> bool:
        if any(name.rstrip("/") in self._touched for name in names):
            return True
        globs = [name for name in names if is_glob(name)]
        return bool(globs) and any(map(Patterns(globs).match, self._changed))

    def _is_there(self, path: str) -> bool:
        """A folder or a glob is there while it has a file that git does not ignore."""
        space = self._space
        if self._work.files is not None:
            if path.rstrip("/") in self._names_at_end:
                return True
            return is_glob(path) and any(map(Patterns([path]).match, self._work.files))
        place = space.absolute(path)
        if os.path.islink(place) or os.path.isfile(place):
            return not respelt(space.root, path)
        if not os.path.isdir(place) and not is_glob(path):
            return path in space.git.skipped
        return any(map(space.exists, filter(Patterns([path]).match, space.git.files)))
