"""Comparing the work with the plan."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from planfile import config, worktree
from planfile.document.lint import lint
from planfile.document.model import Plan, Validator
from planfile.document.patterns import Patterns, is_glob, lineage
from planfile.errors import PlanfileError, Refusal
from planfile.git import Git
from planfile.model import Model
from planfile.plans.base import find_bases
from planfile.plans.loading import Loaded, is_file, load
from planfile.plans.stamping import noted_edits, with_own_stamp
from planfile.plans.workspace import PathLike, Workspace
from planfile.run.apply import require_approval
from planfile.run.log import record
from planfile.run.validators import ValidatorRun, run_validator, tests_named_after
from planfile.staleness.verdict import unusable_stamp

if TYPE_CHECKING:
    from planfile.task import Snapshot


class Verification(Model):
    """Each path is in one of `done`, `missing`, `unplanned` and `forbidden`. `tolerated` repeats those
    unplanned ones that `scope.in` covers, which do not fail. `since` says what the work is counted from."""

    ok: bool
    path: str
    base: str | None
    since: str
    done: list[str]
    missing: list[str]
    unplanned: list[str]
    forbidden: list[str]
    tolerated: list[str]
    validators: list[ValidatorRun]


def verify(
    plan: PathLike | None = None,
    *,
    run: bool = True,
    base: str | None = None,
    yes: bool = False,
    timeout: str | None = None,
    progress: Callable[[Validator], None] | None = None,
    by: str = "library",
    cwd: PathLike | None = None,
) -> Verification:
    """Compare the work since approval (or since `base`) with the plan, and run its validators.

    They run only from an approved plan, or with `yes`. `progress` hears of each before it starts.
    """
    space = Workspace(cwd)
    loaded = load(space, space.target(plan))
    limit = config.seconds(timeout or space.config.timeout)
    if loaded.document is None and not loaded.plan.changes:
        hint = "Convert it with `planfile new SLUG --from PATH`, and list them."
        raise Refusal("unknown-files", f"which files {loaded.path} changes is unknown: it names none", hint)
    if run and loaded.document:
        _require_consent(space, loaded, yes)
    then, since = _starting_point(space, loaded, base)
    planned = {change.path for change in loaded.plan.changes}
    changed = [
        path
        for path in worktree.since(space.git, then)
        if path != loaded.path and (path in planned or not space.is_plan(path))
    ]
    lists = _compare(space, loaded.plan, changed)
    in_scope = not lists["forbidden"] and lists["unplanned"] == lists["tolerated"]
    runs = _validate(space, loaded.plan, changed, limit, progress) if run else []
    passed = all(not result.exit_code for result in runs)
    ok = in_scope and passed and not lists["missing"]
    if space.task_for(loaded.path):
        ran = any(result.exit_code is not None for result in runs)
        outcome = "passed" if ok else "failed"
        record(
            space,
            "verify",
            loaded.plan,
            by=by,
            outcome=outcome,
            in_scope=in_scope,
            validators_passed=passed if ran else None,
        )
    return Verification(ok=ok, path=loaded.path, base=then["head"], since=since, validators=runs, **lists)


def _require_consent(space: Workspace, loaded: Loaded, yes: bool) -> None:
    if not yes:
        require_approval(space, loaded, " `--no-run` only compares; `--yes` runs its validators anyway.")
    document = loaded.native()
    lines = {validator.at.line - 1 for validator in loaded.plan.validators}
    for fault in (*document.faults, *lint(document, datetime.now(UTC))):
        if fault.index in lines and fault.rule.severity == "error":
            raise Refusal("invalid", f"{loaded.path}:{fault.index + 1}: {fault.message}", fault.hint)


def _starting_point(space: Workspace, loaded: Loaded, ref: str | None) -> tuple[Snapshot, str]:
    git, task = space.git, space.task_for(loaded.path)
    if ref is not None:
        commit = git.resolve(ref)
        # Where the branches parted, so that what landed on `ref` since is not blamed on this work.
        fork = git.merge_base([commit, git.head]) if commit and git.head else None
        if fork is None:
            why = f"`{ref}` and HEAD have no common commit" if commit else f"`{ref}` names no commit"
            raise PlanfileError("no-base", f"{why} in this clone", "Fetch it; in CI, use `fetch-depth: 0`.")
        return {"time": 0, "head": fork, "dirty": {}}, ref
    if task and task.baseline:
        return task.baseline, "the approval"
    loaded = with_own_stamp(space, loaded, task)
    if error := unusable_stamp(loaded):
        raise Refusal("invalid", f"{loaded.path}: {error.message}", error.hint)
    base = find_bases(space, [loaded])[loaded.path]
    if base.missing:
        raise PlanfileError("no-base", "the plan's base is not in this clone", "Fetch it, or pass `--base REF`.")
    since = f"the plan's base, inferred from {base.clue}" if base.clue else "the plan's base"
    return {"time": base.time, "head": base.commit, "dirty": noted_edits(space, loaded.plan)}, since


def _compare(space: Workspace, plan: Plan, changed: Collection[str]) -> dict[str, list[str]]:
    # Git knows a file by the name that its links lead to.
    entries = {
        os.path.relpath(os.path.realpath(space.absolute(path)), space.root) if is_file(space, path) else path: path
        for path in (change.path for change in plan.changes)
    }
    touched = {name for path in changed for name in lineage(path)}
    globs = {name: Patterns([name]) for name in entries if is_glob(name)}
    missing = [
        path
        for name, path in entries.items()
        if touched.isdisjoint([name.rstrip("/"), path]) and not (name in globs and any(map(globs[name].match, changed)))
    ]
    wanted, allowed, banned = (
        Patterns({*entries, *entries.values()}),
        Patterns(plan.scope.in_),
        Patterns(plan.scope.out),
    )
    holders = {folder for name in entries for folder in lineage(name)}  # A submodule changes with its files.
    forbidden = [path for path in changed if banned.match(path)]
    rest = sorted(set(changed) - set(forbidden))
    unplanned = [path for path in rest if not wanted.match(path) and path not in holders]
    return {
        "done": sorted(set(rest) - set(unplanned)),
        "missing": missing,
        "unplanned": unplanned,
        "forbidden": forbidden,
        "tolerated": [path for path in unplanned if plan.kind != "review" and allowed.match(path)],
    }


def _validate(
    space: Workspace,
    plan: Plan,
    changed: list[str],
    limit: float,
    progress: Callable[[Validator], None] | None,
) -> list[ValidatorRun]:
    existing = [path for path in changed if os.path.isfile(space.absolute(path))]
    tests = [path for path in tests_named_after(changed, space.git.files) if os.path.isfile(space.absolute(path))]
    lists = {"changed": existing, "affected": list(dict.fromkeys([*existing, *tests]))}
    runs = []
    for validator in plan.validators:
        if progress:
            progress(validator)
        runs.append(run_validator(validator, lists, space.root, limit))
    if runs:
        _excuse_litter(space, plan, changed)
    return runs


def _excuse_litter(space: Workspace, plan: Plan, changed: list[str]) -> None:
    """What validators leave behind, such as caches, must not be blamed on the work next time."""
    with space.store:
        del space.task  # It was read before the validators ran.
        task = space.task_for(plan.path)
        if task and task.baseline:
            git, own = Git(space.root), {*changed, *(change.path for change in plan.changes)}
            for path in worktree.since(git, task.baseline).keys() - own:
                if git.dirty.get(path) is False:
                    task.baseline["dirty"][path] = worktree.fingerprint(space.absolute(path))
            task.save(space.store)
