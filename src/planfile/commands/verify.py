"""`verify`: compare the work with the plan, then run its validators."""

from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import Field

from planfile.base import config
from planfile.base.errors import PlanfileError
from planfile.base.model import Model
from planfile.base.paths import PathLike
from planfile.base.text import count
from planfile.commands.gate import require_approval
from planfile.commands.moving import where_it_runs
from planfile.formats.model import ManualCheck, Plan, Validator, commands, if_early, last_phase
from planfile.formats.patterns import Patterns
from planfile.formats.protocol import PlanFile
from planfile.judge.branch.branch import Branch
from planfile.judge.branch.comparison import compare_branch
from planfile.judge.branch.model import PlanReport, Size
from planfile.judge.branch.plans import BranchPlans
from planfile.judge.branch.reports import report_plan, report_with_history
from planfile.judge.branch.sizes import find_sizes
from planfile.judge.branch.target import look_at_target
from planfile.judge.changes.size_limit import paths_with_blocks, require_small
from planfile.judge.content.criteria import CriterionResult
from planfile.judge.content.signs import Sign
from planfile.judge.leftovers import Leftovers
from planfile.judge.spans import Since, Span, find_span
from planfile.judge.stale.model import InferredFrom
from planfile.judge.verify.comparison import compare, is_optional, known_missing
from planfile.judge.verify.content import Findings, judge_content
from planfile.judge.verify.deviations import explain, todays_deviations
from planfile.judge.verify.edits import edits_in
from planfile.judge.verify.last_result import (
    exit_codes_at_ending,
    renew_ending,
    standing_result,
    tree_digest,
)
from planfile.judge.verify.phases import phase_done
from planfile.judge.verify.skipped_blocks import unapplied
from planfile.judge.verify.tolerance import tolerate
from planfile.judge.verify.validators import ValidatorRun, file_lists, run_validator
from planfile.task.inputs import Verified
from planfile.task.task import Outcome, Result, Task
from planfile.workspace.approvals import is_amended
from planfile.workspace.loading import load, load_approved, load_judged
from planfile.workspace.workspace import Workspace, open_workspace

ONLY_FILES = "Only files were compared, and the plan's own checks were not run."
ONLY_FILES_AND_COMMANDS = "No criterion was checked: only files were compared, and validators run."
_NOT_RUN = "no validator was run: name a plan to run its validators"
_EDITED = (
    "the plan was edited after its approval, so the work was compared with the approved text; "
    "present it again to have the edit approved"
)


class Verification(Model):
    """How the work compares with the plan.

    Each path is in one of `done`, `missing`, `unplanned` and `forbidden`, and `reasons` says why
    for the last three. `tolerated` repeats those unplanned ones that do not fail: companions, and
    what `scope.in` or `tolerate` covers. Of the files that the plan does not list, `pulled` were
    changed only by others' commits, `during_pause` only while the task was paused or idle, and
    `other_windows` only by other conversations; `leftovers` appeared while validators ran.
    `unclaimed` repeats those that another task may have changed as well as this one.
    `unapplied` are missing, with a block still to apply. The work is counted from the commit
    `base`, which `since` names, to `until` or else the work tree. For a plan that has landed, only
    its `own_commits` count. `manual_checks` are left to a person, and `warning` says why the
    outcome could not be noted, that validators were not run, or that the plan's file was not used.

    A planned file that others have `renamed` is in the lists under its new name.
    An unmet one of the `criteria` fails it, and `signs` of unfinished work do not. `not_run` are
    the plan's commands that have no result on these very files, and `failed` those with a bad one.
    `known_missing` repeats the missing files that are not merely inferred from another tool's plan.
    `not_needed` are unchanged files that such a plan does not require, as with "if needed".
    With `phase_done`, the work stands exactly at the end of that phase, and later ones are left.
    `deviations` has the author's reason for a finding by its path, and any others under "".

    The lists are for all `plans` together, and `reports` has one entry for each. `path` is empty
    unless there is exactly one. `target` is the ref given as `base`; only with one are there
    `sizes`. `earlier` are the planned files whose work looks done on the target already.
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
    plans: list[str] = Field(default_factory=list)
    reports: list[PlanReport] = Field(default_factory=list)
    target: str | None = None
    sizes: dict[str, Size] = Field(default_factory=dict)
    earlier: list[str] = Field(default_factory=list)
    unclaimed: list[str] = Field(default_factory=list)
    renamed: dict[str, str] = Field(default_factory=dict)
    criteria: list[CriterionResult] = Field(default_factory=list)
    signs: list[Sign] = Field(default_factory=list)
    not_run: list[str] = Field(default_factory=list)
    failed: list[str] = Field(default_factory=list)
    known_missing: list[str] = Field(default_factory=list)
    not_needed: list[str] = Field(default_factory=list)
    phase_done: int | None = None
    deviations: dict[str, str] = Field(default_factory=dict)

    @property
    def met(self) -> list[CriterionResult]:
        return [criterion for criterion in self.criteria if criterion.state == "met"]

    @property
    def unmet(self) -> list[CriterionResult]:
        return [criterion for criterion in self.criteria if criterion.state == "unmet"]

    @property
    def has_checked_criteria(self) -> bool:
        return bool(self.met or self.unmet)

    @property
    def untolerated(self) -> list[str]:
        """The unplanned files that fail it."""
        return sorted(set(self.unplanned) - set(self.tolerated))

    @property
    def failed_earlier(self) -> list[str]:
        """The failed commands, if no validator was run this time."""
        return [] if self.validators else self.failed

    @property
    def has_work_left(self) -> bool:
        return bool(self.unmet or self.missing or self.not_run or self.failed or self.signs)

    @property
    def is_finished(self) -> bool:
        """Whether there is work, and nothing that planfile can check speaks against it."""
        return self.ok and bool(self.done) and not (self.signs or self.not_run or self.failed)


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
    require_plan: bool = False,
    by: str = "library",
    cwd: PathLike | None = None,
) -> Verification:
    """Compare the work since approval (or since `base`) with the plan, and run its validators.

    They run only from an approved plan, or with `yes`. `progress` hears of each before it starts.
    With `phase`, only the phases up to that one are expected. With `until`, the work ends there.

    With `base`, no `plan` and no active task, it takes every plan that the branch changes or
    carries out, and runs nothing. A branch that has none passes, unless `require_plan` is set.
    """
    space, plan = where_it_runs(open_workspace(cwd), plan)
    branch = None if base is None else Branch(space, base, until)
    if branch and plan is None and not _is_for_the_task(branch):
        return _verify_branch(branch, phase, require_plan, asked_to_run=run and yes)
    file = load_judged(space, space.plan_path(plan))
    seconds = config.seconds(timeout or space.config.timeout)
    for_branch = branch is not None and plan is None
    validators = _validators(space, file, phase, yes, for_branch) if run else ()
    file.require_readable_entries(validators=False)
    require_small(space, paths_with_blocks(file.plan))
    _require_phase(file.plan, phase)

    def run_all(paths: list[str]) -> Iterator[ValidatorRun]:
        lists = file_lists(space, paths)
        for validator in validators:
            if progress:
                progress(validator)
            yield run_validator(validator, lists, space.root, seconds)

    span = branch.span if branch else find_span(space, file, until)
    examined = examine(space, file, span, phase, run_all if validators else None)
    result = examined.result
    if branch:
        result = _with_history(result, branch, file, examined.work)
    warnings = [_EDITED if span.task and is_amended(space.git, span.task) else None]
    if run and result.not_run and not validators:
        why = "not approved here" if file.plan.status == "open" else "closed"
        warnings.append(f"its commands were not run, since it is {why}; `--yes` runs them")
    if until is None:
        warnings.append(record(space, file, examined, by))
    return result.model_copy(update={"warning": "; ".join(filter(None, warnings)) or None})


def _is_for_the_task(branch: Branch) -> bool:
    """One from a host's plan mode may stay open while the person goes on to another branch."""
    task = branch.space.task
    if task is None or not task.policy.closes_itself:
        return task is not None
    return not branch.changed or any(map(Patterns(task.paths).match, branch.changed))


class Examined(NamedTuple):
    result: Verification
    work: list[str]
    exit_codes: dict[str, int | None]  # Of the commands that have run on these very files.


def examine(
    space: Workspace,
    file: PlanFile,
    span: Span,
    phase: int | None = None,
    run: Callable[[list[str]], Iterable[ValidatorRun]] | None = None,
) -> Examined:
    """The verdict on one plan's work. `run` is given its files, and runs the commands."""
    task = space.task_for(file.path)
    leftovers = Leftovers(space)
    work = span.work(space, file, leftovers.paths)
    runs: list[ValidatorRun] = []
    if run:
        with leftovers.watching(remember=bool(task and task.approval)):
            runs = list(run(work.paths))
        after = span.work(space, file, leftovers.paths)
        work = after._replace(by_validators=frozenset(after.paths) - set(work.paths))

    may_reuse = commands(file.plan, phase) and not span.until
    exit_codes = _earlier_exit_codes(space, file, task) if may_reuse else {}
    exit_codes |= {each.source: each.exit_code for each in runs}
    criteria, signs = judge_content(space, file, span, work, phase, exit_codes)
    skipped = unapplied(space, file, span, phase)
    comparison = compare(space, file, work, phase, skipped)
    comparison = tolerate(space, file, comparison, edits_in(space, file, span))
    others = sorted(work.not_own.keys() - comparison.missing)
    known = [path for path in known_missing(space, file, comparison) if path not in work.unclaimed]
    result = _verification(
        Findings(comparison, list(skipped), criteria, signs, exit_codes),
        files=[file],
        reports=[report_plan(space, file)],
        span=span,
        phase=phase,
        deviations=todays_deviations(space, file),
        may_pass=not any(each.exit_code for each in runs),
        pulled=[path for path in others if work.not_own[path] == "pulled"],
        during_pause=[path for path in others if work.not_own[path] == "paused"],
        other_windows=[path for path in others if work.not_own[path] == "elsewhere"],
        unclaimed=sorted(work.unclaimed - set(comparison.done)),
        leftovers=sorted(leftovers.paths - set(work.paths)),
        validators=runs,
        renamed=dict(work.moves),
        known_missing=known,
        phase_done=phase_done(file.plan, comparison.done, known, criteria),
    )
    return Examined(result, work.paths, exit_codes)


def _earlier_exit_codes(
    space: Workspace, file: PlanFile, task: Task | None
) -> dict[str, int | None]:
    if task is None:
        return exit_codes_at_ending(space, file)
    earlier = standing_result(space, task)
    return dict(earlier.exit_codes) if earlier else {}


def examine_task(space: Workspace, task: Task) -> tuple[PlanFile, Examined]:
    """A task's approved plan, and how its work stands."""
    assert task.baseline
    file = load_approved(space, task)
    return file, examine(space, file, Span(task.baseline, "approval", task=task))


def _verification(
    found: Findings,
    files: Sequence[PlanFile],
    reports: list[PlanReport],
    span: Span,
    phase: int | None,
    deviations: Mapping[str, str],
    may_pass: bool,
    **fields: Any,
) -> Verification:
    """What is the same for one plan and for a branch. The work is held to `files`."""
    comparison = found.comparison
    unmet = [criterion for criterion in found.criteria if criterion.state == "unmet"]
    in_scope = not comparison.forbidden and comparison.unplanned == comparison.tolerated
    due = [each.command for file in files for each in commands(file.plan, phase)]
    optional = {c.path for file in files for c in file.plan.changes if is_optional(file, c.path)}
    changed = {path for path in optional if any(map(Patterns([path]).match, comparison.done))}
    concerned = [*comparison.reasons, *(each.path for each in unmet if each.path)]
    concerned += [sign.path for sign in found.signs]
    return Verification(
        ok=may_pass and in_scope and not (comparison.missing or unmet),
        path=reports[0].path if len(reports) == 1 else "",
        plans=[report.path for report in reports],
        reports=reports,
        base=span.baseline.head,
        since=span.since,
        inferred_from=span.baseline.inferred_from,
        until=span.until,
        own_commits=list(span.commits),
        phase=phase,
        unapplied=found.unapplied,
        criteria=found.criteria,
        signs=found.signs,
        manual_checks=[check for file in files for check in file.plan.manual_checks],
        not_run=[command for command in due if command not in found.exit_codes],
        failed=[command for command in due if found.exit_codes.get(command)],
        not_needed=sorted(optional - changed),
        deviations=explain(deviations, concerned),
        **comparison._asdict(),
        **fields,
    )


def _with_history(
    result: Verification, branch: Branch, file: PlanFile, work: list[str]
) -> Verification:
    try:
        versions = BranchPlans(branch).versions(file)
        report = report_with_history(versions, work, look_at_target(versions))
    except PlanfileError as error:  # As in a partial clone. The comparison stands without it.
        note = f"Its history cannot be read: {error.message}."
        report = report_plan(branch.space, file, notes=[note])
    details = {"reports": [report], "target": branch.ref, "sizes": find_sizes(branch, work)}
    return result.model_copy(update=details)


def _verify_branch(
    branch: Branch, phase: int | None, require_plan: bool, *, asked_to_run: bool
) -> Verification:
    branch.require_history()
    found, reports, files, earlier = compare_branch(branch, phase)
    if files:
        _require_phase(max((file.plan for file in files), key=last_phase), phase)
    comparison = found.comparison
    has_plans = bool(reports) or not require_plan
    known = {path for file in files for path in known_missing(branch.space, file, comparison)}
    return _verification(
        found,
        files=files,
        reports=reports,
        span=branch.span,
        phase=phase,
        deviations=dict(ChainMap(*(file.plan.deviations for file in files))),
        may_pass=has_plans and not any(report.error for report in reports),
        pulled=[],
        validators=[],
        warning=_NOT_RUN if asked_to_run else None,
        target=branch.ref,
        sizes=find_sizes(branch, {*comparison.done, *comparison.reasons}),
        earlier=earlier,
        known_missing=[path for path in comparison.missing if path in known],
    )


def _require_phase(plan: Plan, phase: int | None) -> None:
    phases = last_phase(plan)
    if phase is None or 1 <= phase <= phases:
        return
    message = f"there is no phase {phase}: {plan.path} has {count(phases, 'phase')}"
    raise PlanfileError("usage", message, "Each `###` heading under `changes-by-file` starts one.")


def _validators(
    space: Workspace, file: PlanFile, phase: int | None, yes: bool, for_branch: bool
) -> Sequence[Validator]:
    """Those that may run: with `yes` the file's, and otherwise the approved ones."""
    if not (file.has_rules or yes):
        task = space.task_for(file.path)
        is_approved = task and task.is_approved
        return commands(load_approved(space, task).plan, phase) if task and is_approved else ()
    today = load(space, file.path)
    if not yes:
        alternative = " `--no-run` only compares; `--yes` runs its validators anyway."
        if for_branch:
            alternative += " To compare the branch's plans instead, run `planfile done --pause`."
        require_approval(space, today, alternative)
    today.require_readable_entries(validators=True)
    return commands(today.plan, phase)


def record(space: Workspace, file: PlanFile, examined: Examined, by: str) -> str | None:
    """Log a task's result, and keep it for later. Returns why that failed, if it did."""
    task, result = space.task_for(file.path), examined.result
    if task is None and result.validators:
        renew_ending(space, file, _outcome(file.plan, examined, None), examined.exit_codes)
    if task is None or task.baseline is None:
        return None
    statuses = [each.exit_code for each in result.validators if each.exit_code is not None]
    space.log(
        "verify",
        file.plan,
        by=by,
        outcome="passed" if result.ok else "failed",
        in_scope=not (result.forbidden or result.untolerated),
        validators_passed=not any(statuses) if statuses else None,
    )
    tree = tree_digest(space, load_approved(space, task), task.baseline)
    kept = Result(_outcome(file.plan, examined, task.verified), tree, examined.exit_codes)
    try:
        space.tasks.note(task, Verified(kept, by=space.caller))
    except PlanfileError as error:
        return f"this result was not recorded: {error.message}. {error.hint}".rstrip()
    space.settle()
    return None


def _outcome(plan: Plan, examined: Examined, last: Result | None) -> Outcome:
    result, statuses = examined.result, examined.exit_codes.values()
    had_failed = last is not None and last.outcome == "validator-failed"
    if any(statuses) or (result.not_run and had_failed):  # Only another run can clear that.
        return "validator-failed"
    if not result.ok:
        return "differs"
    if if_early(plan, result.phase):
        return "partly"
    return "compared" if commands(plan) and 0 not in statuses else "passed"
