"""A branch's work against all of its plans together."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from planfile.base.errors import PlanfileError
from planfile.base.text import listing
from planfile.formats.protocol import PlanFile
from planfile.judge.branch.branch import Branch
from planfile.judge.branch.model import PlanReport
from planfile.judge.branch.plans import BranchPlans, parts_of
from planfile.judge.branch.reports import report_plan, report_with_history
from planfile.judge.branch.target import OnTarget, look_at_target
from planfile.judge.changes.size_limit import paths_with_blocks, require_small
from planfile.judge.content.criteria import CriterionResult
from planfile.judge.verify.comparison import Comparison, compare
from planfile.judge.verify.content import Findings, judge_content
from planfile.judge.verify.edits import edits_in
from planfile.judge.verify.last_result import exit_codes_at_ending
from planfile.judge.verify.skipped_blocks import unapplied
from planfile.judge.verify.tolerance import tolerate
from planfile.judge.verify.work import Work
from planfile.workspace.finding import name_of


class BranchComparison(NamedTuple):
    findings: Findings
    reports: list[PlanReport]
    files: list[PlanFile]  # The plans that the work is held to.
    earlier: list[str]  # Planned, and done before the fork.


def compare_branch(branch: Branch, phase: int | None) -> BranchComparison:
    plans = BranchPlans(branch)
    reports, readable = _read(branch, plans.all)
    files = {path: file for path, file in readable.items() if not reports[path].error}
    versions = {path: plans.versions(file) for path, file in files.items() if _promises_work(file)}
    targets = {path: look_at_target(versions[path]) for path in versions}
    found = {path: _judge(branch, files[path], targets[path], phase) for path in versions}
    comparisons = {path: found[path].comparison for path in found}
    if not comparisons:
        comparisons = {path: _all_unplanned(branch, file) for path, file in files.items()}
    whole = _combine(comparisons, _documents(branch, plans, readable.values()), reports)

    work = {*whole.done, *whole.unplanned, *whole.forbidden, *whole.missing} & branch.changed
    for path, target in targets.items():
        for_others = set(whole.done) - set(comparisons[path].done)
        report = report_with_history(versions[path], work - for_others, target)
        overruled = for_others & set(comparisons[path].forbidden)
        notes = [*report.notes, *_exemptions(target, overruled)]
        if path not in plans.changed and not report.private:
            notes.append("The branch does not change this plan, but seems to carry it out.")
        reports[path] = report.model_copy(update={"notes": notes})

    earlier = set().union(*(target.earlier for target in targets.values()))
    earlier -= {*branch.changed, *whole.missing}
    findings = _together(whole, found.values())
    held_to = [files[path] for path in found]
    return BranchComparison(findings, list(reports.values()), held_to, sorted(earlier))


def _together(whole: Comparison, found: Collection[Findings]) -> Findings:
    return Findings(
        comparison=whole,
        unapplied=sorted({path for each in found for path in each.unapplied} & set(whole.missing)),
        criteria=[criterion for each in found for criterion in each.criteria],
        signs=list(dict.fromkeys(sign for each in found for sign in each.signs)),
        exit_codes={command: code for each in found for command, code in each.exit_codes.items()},
    )


def _read(
    branch: Branch, paths: Sequence[str]
) -> tuple[dict[str, PlanReport], dict[str, PlanFile]]:
    """A report on each plan, and those that can be read. An error in one hides no other."""
    reports, files = {}, {}
    for path in paths:
        reports[path] = PlanReport(path=path, slug=name_of(path))
        try:
            file = branch.plan(path)
            if file is None:
                raise PlanfileError("unreadable", f"{path} is not a file in this checkout")
            reports[path], files[path] = report_plan(branch.space, file), file
            if _promises_work(file):
                file.require_readable_entries(validators=False)
                require_small(branch.space, paths_with_blocks(file.plan))
        except PlanfileError as error:
            reports[path] = reports[path].model_copy(update={"error": error.message})
    return reports, files


def _promises_work(file: PlanFile) -> bool:
    return file.plan.status != "abandoned" and file.plan.kind != "review"


def _all_unplanned(branch: Branch, file: PlanFile) -> Comparison:
    """The work beside a plan that promises none."""
    paths = branch.span.work(branch.space, file, ()).paths
    why = "changed, but the plan is " + ("a review" if file.plan.kind == "review" else "abandoned")
    return Comparison([], [], paths, [], [], dict.fromkeys(paths, why))


def _judge(branch: Branch, file: PlanFile, target: OnTarget, phase: int | None) -> Findings:
    """What was done or settled before the fork is not expected again."""
    space, span = branch.space, branch.span
    work = span.work(space, file, ())
    before = target.earlier - set(work.paths)
    settled = target.settled - branch.changed
    with_earlier = Work(
        paths=sorted([*work.paths, *before]),
        not_own=dict.fromkeys(target.moved or (), "pulled"),
        files=work.files,
        moves=work.moves,
    )
    skipped = unapplied(space, file, span, phase)
    found = compare(space, file, with_earlier, phase, skipped)
    found = tolerate(space, file, found, edits_in(space, file, span))
    found = found._replace(
        done=[path for path in found.done if path not in before],
        forbidden=[path for path in found.forbidden if path not in before],
        missing=[path for path in found.missing if path not in settled],
    )
    exit_codes = {} if span.until else exit_codes_at_ending(space, file)
    criteria, signs = judge_content(space, file, span, work, phase, exit_codes)
    criteria = [_unless_past(criterion, target) for criterion in criteria]
    return Findings(found, list(skipped), criteria, signs, exit_codes)


def _unless_past(criterion: CriterionResult, target: OnTarget) -> CriterionResult:
    """The branch cannot show a change that was made before it began."""
    path, form = criterion.path, criterion.form
    is_past = path in target.settled or (form == "changes" and path in target.earlier)
    if criterion.state == "unmet" and form != "is unchanged" and is_past:
        why = "its work may have been done before this branch"
        return criterion.model_copy(update={"state": "unchecked", "why": why})
    return criterion


def _exemptions(target: OnTarget, overruled: set[str]) -> Iterator[str]:
    """Notes on what a plan says, but the work is not held to."""
    if target.settled:
        yield "The changes that it listed when it was closed are not expected here."
    if overruled:
        yield f"Another plan lists files in its scope.out: {listing(sorted(overruled))}."


def _documents(branch: Branch, plans: BranchPlans, files: Collection[PlanFile]) -> set[str]:
    """The changed files that are plans or belong with one. They are work only where planned."""
    found = {part for path in (*plans.changed, *plans.gone) for part in parts_of(path)}
    for file in files:
        found.update(filter(file.has_document, branch.changed))
    return found


def _combine(
    comparisons: Mapping[str, Comparison], documents: set[str], reports: Mapping[str, PlanReport]
) -> Comparison:
    """Each path goes to the first list below that any plan has it in."""
    whole = Comparison([], [], [], [], [], {})
    seen: set[str] = set()
    for name in ("missing", "done", "forbidden", "tolerated", "unplanned"):
        if name == "forbidden":
            seen |= documents
        for plan, comparison in comparisons.items():
            paths = [path for path in getattr(comparison, name) if path not in seen]
            seen.update(paths)
            getattr(whole, name).extend(paths)
            names_plan = len(comparisons) > 1 and name != "unplanned" and not reports[plan].private
            prefix = f"{name_of(plan)}: " if names_plan else ""
            for path in comparison.reasons.keys() & paths:
                whole.reasons[path] = prefix + comparison.reasons[path]
    return Comparison(
        done=sorted(whole.done),
        missing=whole.missing,
        unplanned=sorted(whole.unplanned + whole.tolerated),
        forbidden=sorted(whole.forbidden),
        tolerated=sorted(whole.tolerated),
        reasons=dict(sorted(whole.reasons.items())),
    )
