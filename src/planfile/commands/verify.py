"""`verify`: the comparison, then the validators."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from datetime import UTC, datetime

from planfile import config
from planfile.commands.apply import require_approval
from planfile.commands.log import record
from planfile.drift import worktree
from planfile.drift.base import Clue
from planfile.drift.comparison import Since, compare, pulled_in, starting_point, unapplied
from planfile.errors import Refusal
from planfile.formats.model import Plan, Validator
from planfile.formats.native.lint import lint
from planfile.formats.native.parser import Document
from planfile.formats.native.sections import CHANGES, REQUIRED, VALIDATORS
from planfile.formats.rules import Rule
from planfile.git import Git
from planfile.model import Model
from planfile.workspace.loading import load
from planfile.workspace.validators import ValidatorRun, run_validator, tests_named_after
from planfile.workspace.workspace import PathLike, Workspace

_UNREAD = (
    Rule.EMPTY_SECTION,
    Rule.PLACEHOLDER,
    Rule.MALFORMED_SCOPE,
    Rule.MALFORMED_CHANGE,
    Rule.NO_COMMAND,
    Rule.QUOTED_FILE_LIST,
)


class Verification(Model):
    """Each path is in one of `done`, `missing`, `unplanned` and `forbidden`. `tolerated` repeats those
    unplanned ones that `scope.in` covers, which do not fail. `pulled` were changed by others' commits alone, and
    `unapplied` have a block still to apply. The work is counted from the commit `base`, which `since` names."""

    ok: bool
    path: str
    base: str | None
    since: Since
    inferred_from: Clue | None
    done: list[str]
    missing: list[str]
    unplanned: list[str]
    forbidden: list[str]
    tolerated: list[str]
    pulled: list[str]
    unapplied: list[str]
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
        raise Refusal(
            "unknown-files", f"which files {loaded.path} changes is unknown: it names none", hint
        )
    if loaded.document:
        if run and not yes:
            require_approval(
                space, loaded, " `--no-run` only compares; `--yes` runs its validators anyway."
            )
        _require_readable(
            loaded.document, ("scope", CHANGES, VALIDATORS) if run else ("scope", CHANGES)
        )
    start = starting_point(space, loaded, base)
    planned = {change.path for change in loaded.plan.changes}
    changed = [
        path
        for path in worktree.since(space.git, start.tree)
        if path != loaded.path
        and (path in planned or not (space.is_plan(path) or loaded.has_companion(path)))
    ]
    pulled = (
        pulled_in(space.git, start.tree, sorted(set(changed) - planned))
        if start.since == "approval"
        else []
    )
    changed = sorted(set(changed) - set(pulled))
    lists = compare(space, loaded.plan, changed)
    in_scope = not lists["forbidden"] and lists["unplanned"] == lists["tolerated"]
    runs = _validate(space, loaded.plan, changed, limit, progress) if run else []
    passed = all(not result.exit_code for result in runs)
    ok = in_scope and passed and not lists["missing"]
    if (task := space.task_for(loaded.path)) and task.baseline:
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
    return Verification(
        ok=ok,
        path=loaded.path,
        base=start.tree["head"],
        since=start.since,
        inferred_from=start.clue,
        pulled=pulled,
        unapplied=unapplied(space, loaded.plan),
        validators=runs,
        **lists,
    )


def _require_readable(document: Document, names: Collection[str]) -> None:
    """What was not read of these sections would pass unseen."""
    plan, used = document.plan, [section for section in document.sections if section.name in names]
    if missing := sorted({*names} & {*REQUIRED[plan.kind]} - {section.name for section in used}):
        raise Refusal(
            "invalid", f"{plan.path} has no `{missing[0]}`", "Mend what `planfile check` reports."
        )
    for fault in (*document.faults, *lint(document, datetime.now(UTC))):
        if fault.rule in _UNREAD and any(
            section.index <= fault.index < section.end for section in used
        ):
            raise Refusal("invalid", f"{plan.path}:{fault.index + 1}: {fault.message}", fault.hint)


def _validate(
    space: Workspace,
    plan: Plan,
    changed: list[str],
    limit: float,
    progress: Callable[[Validator], None] | None,
) -> list[ValidatorRun]:
    existing = [path for path in changed if os.path.isfile(space.absolute(path))]
    tests = [
        path
        for path in tests_named_after(changed, space.git.files)
        if os.path.isfile(space.absolute(path))
    ]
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
