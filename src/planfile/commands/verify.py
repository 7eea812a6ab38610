"""`verify`: compare the work with the plan, then run its validators."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from pydantic import Field

from planfile import config
from planfile.checks.validators import ValidatorRun, file_lists, run_validator
from planfile.drift.comparison import Comparison, compare, unapplied
from planfile.drift.leftovers import Leftovers
from planfile.drift.model import InferredFrom
from planfile.drift.spans import Since, find_span
from planfile.errors import PlanfileError, Refusal
from planfile.formats.model import ManualCheck, Plan, Validator
from planfile.formats.protocol import PlanFile
from planfile.model import Model
from planfile.paths import PathLike
from planfile.task.task import Task
from planfile.text import count
from planfile.workspace.loading import load
from planfile.workspace.modes import require_approval
from planfile.workspace.workspace import Workspace, open_workspace

if TYPE_CHECKING:
    from planfile.task.task import Verified


class Verification(Model):
    """How the work compares with the plan.

    Each path is in one of `done`, `missing`, `unplanned` and `forbidden`, and `reasons` says why
    for the last three. `tolerated` repeats those unplanned ones that `scope.in` covers, which do
    not fail. Of the files that the plan does not list, `pulled` were changed only by others'
    commits, `during_pause` only while the task was paused, and `other_windows` only by other
    conversations; `leftovers` appeared while validators ran.
    `unapplied` have a block still to apply. The work is counted from the commit
    `base`, which `since` names, to `until` or else the work tree. For a plan that has landed, only
    its `own_commits` count. `manual_checks` are left to a person, and `warning` says why the
    outcome could not be noted.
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
    reasons: dict[str, str] = Field(default_factory=dict)
    during_pause: list[str] = Field(default_factory=list)
    leftovers: list[str] = Field(default_factory=list)
    manual_checks: list[ManualCheck] = Field(default_factory=list)
    phase: int | None = None
    warning: str | None = None
    until: str | None = None
    own_commits: list[str] = Field(default_factory=list)
    other_windows: list[str] = Field(default_factory=list)


def verify(
    plan: PathLike | None = None,
    *,
    run: bool = True,
    base: str | None = None,
    until: str | None = None,
    phase: int | None = None,
    yes: bool = False,
    timeout: str | None = None,
    progress: Callable[[Validator], None] | None = None,
    by: str = "library",
    cwd: PathLike | None = None,
) -> Verification:
    """Compare the work since approval (or since `base`) with the plan, and run its validators.

    They run only from an approved plan, or with `yes`. `progress` hears of each before it starts.
    With `phase`, only the phases up to that one are expected. With `until`, the work ends there.
    """
    space = open_workspace(cwd)
    file = load(space, space.plan_path(plan))
    seconds = config.seconds(timeout or space.config.timeout)
    _require_verifiable(space, file, run, yes)
    _require_phase(file.plan, phase)

    span = find_span(space, file, base, until)
    task = space.task_for(file.path)
    is_approved = task is not None and task.baseline is not None
    leftovers = Leftovers(space, remember=is_approved)
    work = span.work(space, file, leftovers.paths)

    runs = []
    if run and file.plan.validators:
        lists = file_lists(space, work.paths)
        with leftovers.watching():
            for validator in file.plan.validators:
                if progress:
                    progress(validator)
                runs.append(run_validator(validator, lists, space.root, seconds))
        work = span.work(space, file, leftovers.paths).after(work)

    comparison = compare(space, file, work, phase)
    matches = comparison.in_scope and not comparison.missing
    others = sorted(work.not_own.keys() - comparison.missing)
    result = Verification(
        ok=matches and not any(each.exit_code for each in runs),
        path=file.path,
        base=span.baseline.head,
        since=span.since,
        inferred_from=span.baseline.inferred_from,
        until=span.until,
        own_commits=list(span.commits),
        pulled=[path for path in others if work.not_own[path] == "pulled"],
        during_pause=[path for path in others if work.not_own[path] == "paused"],
        other_windows=[path for path in others if work.not_own[path] == "elsewhere"],
        leftovers=sorted(leftovers.paths - set(work.paths)),
        unapplied=[] if span.until else unapplied(space, file, phase),
        validators=runs,
        manual_checks=list(file.plan.manual_checks),
        phase=phase,
        **comparison._asdict(),
    )
    if is_approved and until is None:
        warning = _note_outcome(space, file.plan, result, comparison, by)
        return result.model_copy(update={"warning": warning})
    return result


def _require_phase(plan: Plan, phase: int | None) -> None:
    phases = len(plan.phases) or 1
    if phase is None or 1 <= phase <= phases:
        return
    message = f"there is no phase {phase}: {plan.path} has {count(phases, 'phase')}"
    raise PlanfileError("usage", message, "Each `###` heading under `changes-by-file` starts one.")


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


def _note_outcome(
    space: Workspace, plan: Plan, result: Verification, comparison: Comparison, by: str
) -> str | None:
    """Note it in the log, and in the task for `done`. Returns why that failed, if it did."""
    statuses = [each.exit_code for each in result.validators if each.exit_code is not None]
    space.log(
        "verify",
        plan,
        by=by,
        outcome="passed" if result.ok else "failed",
        in_scope=comparison.in_scope,
        validators_passed=not any(statuses) if statuses else None,
    )
    try:
        with space.lock():
            task = space.task_for(plan.path)
            if task:
                outcome = _outcome(plan, result, task)
                skipped = bool(plan.validators) and not statuses
                space.save_task(task.note_verified(outcome, validators_skipped=skipped))
    except PlanfileError as error:
        return f"this outcome was not noted: {error.message}. {error.hint}".rstrip()
    return None


def _outcome(plan: Plan, result: Verification, task: Task) -> "Verified":
    if any(each.exit_code for each in result.validators):
        return "validator-failed"
    if plan.validators and not result.validators and task.verified == "validator-failed":
        return task.verified  # Only running them again can clear that.
    if not result.ok:
        return "differs"
    return "partly" if result.phase and result.phase < len(plan.phases) else "passed"
