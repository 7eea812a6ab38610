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
from planfile.judge.content.signs import Sign
from planfile.judge.verify.comparison import Comparison, compare
from planfile.judge.verify.content import judge_content
from planfile.judge.verify.edits import edits_in
from planfile.judge.verify.last_result import exit_codes_at_ending
from planfile.judge.verify.tolerance import tolerate
from planfile.judge.verify.work import Work
from planfile.workspace.finding import name_of


class BranchComparison(NamedTuple):
    comparison: Comparison
    earlier: list[str]  # Planned, and done before the fork.
    reports: list[PlanReport]
    files: list[PlanFile]  # The plans that the work is held to.
    unapplied: list[str]  # Missing, with a block still to apply.
    criteria: list[CriterionResult]
    signs: list[Sign]
    have_run: set[str]  # The commands that have a result on these very files.


def compare_branch(branch: Branch, phase: int | None) -> BranchComparison:
    plans = BranchPlans(branch)
    reports, readable = _read(branch, plans.all)
    files = {path: file for path, file in readable.items() if not reports[path].error}
    versions = {path: plans.versions(file) for path, file in files.items() if _promises_work(file)}
    targets = {path: look_at_target(versions[path]) for path in versions}
    skipped = {path: branch.span.unapplied(branch.space, files[path], phase) for path in targets}
    works = {path: branch.span.work(branch.space, files[path], ()) for path in targets}
    comparisons = {
        path: _compare(branch, files[path], works[path], targets[path], phase, skipped[path])
        for path in targets
    }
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
    held_to = [files[path] for path in targets]
    unapplied = sorted(set(whole.missing) & set().union(*skipped.values()))
    exit_codes = {
        path: {} if branch.span.until else exit_codes_at_ending(branch.space, files[path])
        for path in targets
    }
    contents = [
        _content(branch, files[path], works[path], targets[path], phase, exit_codes[path])
        for path in targets
    ]
    have_run = {command for codes in exit_codes.values() for command in codes}
    criteria = [criterion for found, _ in contents for criterion in found]
    signs = list(dict.fromkeys(sign for _, found in contents for sign in found))
    return BranchComparison(
        whole,
        sorted(earlier),
        list(reports.values()),
        held_to,
        unapplied,
        criteria,
        signs,
        have_run,
    )


def _content(
    branch: Branch,
    file: PlanFile,
    work: Work,
    target: OnTarget,
    phase: int | None,
    exit_codes: Mapping[str, int | None],
) -> tuple[list[CriterionResult], list[Sign]]:
    """The branch cannot show a change that was made before it began."""
    criteria, signs = judge_content(branch.space, file, branch.span, work, phase, exit_codes)
    earlier = {"state": "unchecked", "why": "its work may have been done before this branch"}
    for number, each in enumerate(criteria):
        is_past = each.path in target.settled or (
            each.form == "changes" and each.path in target.earlier
        )
        if each.state == "unmet" and each.form != "is unchanged" and is_past:
            criteria[number] = each.model_copy(update=earlier)
    return criteria, signs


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


def _compare(
    branch: Branch,
    file: PlanFile,
    work: Work,
    target: OnTarget,
    phase: int | None,
    unapplied: Mapping[str, str],
) -> Comparison:
    before = target.earlier - set(work.paths)
    settled = target.settled - branch.changed
    with_earlier = Work(
        paths=sorted([*work.paths, *before]),
        not_own=dict.fromkeys(target.moved or (), "pulled"),
        files=work.files,
        moves=work.moves,
    )
    found = compare(branch.space, file, with_earlier, phase, unapplied)
    found = tolerate(branch.space, file, found, edits_in(branch.space, file, branch.span))
    return found._replace(
        done=[path for path in found.done if path not in before],
        forbidden=[path for path in found.forbidden if path not in before],
        missing=[path for path in found.missing if path not in settled],
    )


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
