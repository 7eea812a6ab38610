"""`verify`: compare the work with the plan, then run its validators."""

from collections.abc import Callable
from typing import Literal

from planfile import config
from planfile.checks.validators import ValidatorRun, file_lists, run_validator
from planfile.drift.authorship import pulled_paths
from planfile.drift.baselines import plan_baseline, ref_baseline
from planfile.drift.changes import changed_since
from planfile.drift.comparison import compare, unapplied
from planfile.drift.model import InferredFrom
from planfile.errors import PlanfileError, Refusal
from planfile.formats.model import Plan, Validator
from planfile.formats.protocol import PlanFile
from planfile.model import Model
from planfile.paths import PathLike
from planfile.task.task import Baseline
from planfile.workspace.loading import load
from planfile.workspace.modes import require_approval
from planfile.workspace.stamps import require_stamp
from planfile.workspace.workspace import Workspace, open_workspace

Since = Literal["approval", "ref", "base"]


class Verification(Model):
    """How the work compares with the plan.

    Each path is in one of `done`, `missing`, `unplanned` and `forbidden`. `tolerated` repeats
    those unplanned ones that `scope.in` covers, which do not fail. `pulled` were changed only by
    others' commits, and `unapplied` have a block still to apply. The work is counted from the
    commit `base`, which `since` names.
    """

    ok: bool
    path: str
    base: str | None
    since: Since
    inferred_from: InferredFrom | None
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
    space = open_workspace(cwd)
    file = load(space, space.plan_path(plan))
    seconds = config.seconds(timeout or space.config.timeout)
    _require_verifiable(space, file, run, yes)

    baseline, since = _baseline(space, file, base)
    changed, pulled = _work_since(space, file, baseline, since)
    comparison = compare(space, file.plan, changed)

    runs = []
    if run and file.plan.validators:
        lists = file_lists(space, changed)
        for validator in file.plan.validators:
            if progress:
                progress(validator)
            runs.append(run_validator(validator, lists, space.root, seconds))
        _excuse_leftovers(space, file.plan, changed)
    statuses = [result.exit_code for result in runs if result.exit_code is not None]
    ok = comparison.in_scope and not comparison.missing and not any(statuses)

    task = space.task_for(file.path)
    if task and task.baseline:
        space.log(
            "verify",
            file.plan,
            by=by,
            outcome="passed" if ok else "failed",
            in_scope=comparison.in_scope,
            validators_passed=not any(statuses) if statuses else None,
        )
    return Verification(
        ok=ok,
        path=file.path,
        base=baseline.head,
        since=since,
        inferred_from=baseline.inferred_from,
        pulled=pulled,
        unapplied=unapplied(space, file),
        validators=runs,
        **comparison._asdict(),
    )


def _require_verifiable(space: Workspace, file: PlanFile, run: bool, yes: bool) -> None:
    if not file.knows_its_changes():
        message = f"which files {file.path} changes is unknown: it names none"
        hint = "Convert it with `planfile new SLUG --from PATH`, and list them."
        raise Refusal("unknown-files", message, hint)
    if file.is_native:  # Another tool's plan has no validators.
        if run and not yes:
            alternative = " `--no-run` only compares; `--yes` runs its validators anyway."
            require_approval(space, file, alternative)
        file.native().require_readable_entries(validators=run)


def _baseline(space: Workspace, file: PlanFile, ref: str | None) -> tuple[Baseline, Since]:
    if ref is not None:
        return ref_baseline(space.git, ref), "ref"
    task = space.task_for(file.path)
    if task and task.baseline:
        return task.baseline, "approval"
    require_stamp(space, file)
    baseline = plan_baseline(space, file)
    if baseline.missing:
        hint = "Fetch it, or pass `--base REF`."
        raise PlanfileError("no-base", "the plan's base is not in this clone", hint)
    return baseline, "base"


def _work_since(
    space: Workspace, file: PlanFile, baseline: Baseline, since: Since
) -> tuple[list[str], list[str]]:
    """The paths that count as the work, and those that were pulled. Plans count only if planned."""
    planned = {change.path for change in file.plan.changes}
    changed = changed_since(space.git, baseline).keys() - {file.path}
    others = [
        path
        for path in sorted(changed - planned)
        if not space.plans.includes(path) and not file.has_companion(path)
    ]
    pulled = pulled_paths(space.git, baseline, others) if since == "approval" else []
    return sorted((changed & planned) | (set(others) - set(pulled))), pulled


def _excuse_leftovers(space: Workspace, plan: Plan, changed: list[str]) -> None:
    """What validators leave behind, such as caches, must not be blamed on the work next time."""
    work = {*changed, *(change.path for change in plan.changes)}
    with space.lock():
        task = space.task_for(plan.path)
        if task and task.baseline:
            appeared = changed_since(space.git, task.baseline).keys() - work
            untracked = [path for path in appeared if space.git.dirty.get(path) is False]
            space.save_task(task.excuse({path: space.fingerprint(path) for path in untracked}))
