"""The report's sentences. `quote` marks up each name in them, and makes it safe."""

from collections.abc import Callable, Iterator, Sequence

from planfile.base.text import count, listing
from planfile.commands.verify import ONLY_FILES, ONLY_FILES_AND_COMMANDS, Verification
from planfile.formats.native.record import TaskRecord
from planfile.judge.branch.model import PlanReport

Quote = Callable[[str], str]

NO_REPORT = "No report could be made"
DONE_EARLIER = "its work looks done on the target"
_AMENDED = {
    "no": "not amended",
    "yes": "amended and approved again",
    "unapproved": "amended without approval",
}
_LAST_VERIFY = {
    "passed": "last verify passed",
    "compared": "last verify matched, but ran no validator",
    "partly": "last verify covered only the first phases",
    "differs": "last verify failed: the work did not match",
    "validator-failed": "last verify failed: a validator did not pass",
    "none": "never verified",
}


def mark(result: Verification) -> str:
    """A cross is only for what is known."""
    has_failed = any(run.exit_code for run in result.validators)
    if result.forbidden or result.unmet or result.known_missing or has_failed:
        return "❌"
    if not result.plans:
        return "➖" if result.ok else "❌"
    has_moved = any(each.widened or each.moved for each in result.reports)
    return "⚠️" if has_moved or result.signs or result.failed or not result.ok else "✅"


def verdict(result: Verification) -> str:
    """The answer to whether this is what was planned."""
    if not result.plans:
        return "This branch has no plan" if result.ok else "This branch has no plan, and needs one"
    plan = the_plan(result)
    if is_undecided(result):
        in_full = "" if all(report.error for report in result.reports) else " in full"
        return f"The work could not be compared with {plan}{in_full}"
    if result.missing and not has_work(result):
        return f"This branch has {plan}, but none of the work"
    if result.unmet:
        return f"The work does not meet {plan}: {criteria_met(result)}"
    if result.forbidden or result.known_missing:
        return f"The work differs from {plan}"
    if to_see := len(result.untolerated + result.missing):
        return f"{count(to_see, 'file')} may differ from {plan}"
    if result.failed or not result.ok:
        return "A validator failed"
    if not has_work(result):
        return f"This branch changes only {plan}"
    text = f"The changed files match {plan}"
    if any(report.widened for report in result.reports):
        text += ", as widened after the work began"
    if result.has_checked_criteria:
        text += f", with {criteria_met(result)}"
    return f"{text}, but the work may be unfinished" if result.signs else text


def criteria_met(result: Verification) -> str:
    unchecked = len(result.criteria) - len(result.met) - len(result.unmet)
    text = f"{len(result.met):,} of {len(result.criteria):,} criteria met"
    return f"{text}, {unchecked:,} unchecked" if unchecked else text


def left_unchecked(result: Verification) -> Iterator[str]:
    """What a result that passes does not show."""
    if not result.has_checked_criteria:
        has_run = any(run.exit_code is not None for run in result.validators)
        yield ONLY_FILES_AND_COMMANDS if has_run else ONLY_FILES
    elif result.not_run:
        yield f"Not run: {count(len(result.not_run), 'command')}."
    by_hand = [each for each in result.criteria if each.form is None]
    unticked = [check for check in result.manual_checks if not check.ticked]
    if by_hand or unticked:
        yield f"Still to do by hand: {count(len(by_hand) + len(unticked), 'manual check')}."


def is_undecided(result: Verification) -> bool:
    """Whether a plan that was not compared leaves the verdict open. A forbidden file settles it."""
    return any(report.error for report in result.reports) and not result.forbidden


def the_plan(result: Verification) -> str:
    plan = "the plan" if len(result.plans) == 1 else "the plans"
    return f"{plan} up to phase {result.phase}" if result.phase else plan


def no_plan(result: Verification, quote: Quote) -> str:
    target = quote(result.target or "")
    if result.base == result.until:
        return f"It has no commit that {target} lacks. Is the right branch checked out?"
    return (
        f"It changes or carries out no plan since it branched from {target}. You can name one. "
        "Plans are found in planfile's folder, in `docs/plans/` and in other tools' folders. "
        'For any other place, set `plans = ["PLAN.md"]` or the like in `.planfile.toml`. '
        "A plan from an agent's plan mode is only in the clone where it was made, unless you set "
        '`host_plans = "commit"`.'
    )


def has_work(result: Verification) -> bool:
    return bool(result.done or result.unplanned or result.forbidden or result.sizes)


def findings(result: Verification) -> dict[str, list[str]]:
    """The files that fail, the most important kind first, and in it the largest change."""
    return {
        "forbidden": by_size(result, result.forbidden),
        "unplanned": by_size(result, result.untolerated),
        "missing": result.missing,
    }


def by_size(result: Verification, paths: Sequence[str]) -> list[str]:
    def lines(path: str) -> int:
        size = result.sizes.get(path)
        return (size.added or 0) + (size.removed or 0) if size else 0

    return sorted(paths, key=lines, reverse=True)


def tally(result: Verification) -> str:
    kinds = findings(result) | {
        "tolerated": result.tolerated,
        "as planned": result.done,
        "done earlier": result.earlier,
        "optional and not changed": result.not_needed,
    }
    return ", ".join(f"{len(paths):,} {kind}" for kind, paths in kinds.items() if paths)


def size(result: Verification, paths: Sequence[str]) -> str:
    """The size of change of these files together, or nothing if it is not known."""
    sizes = [result.sizes[path] for path in paths if path in result.sizes]
    if not sizes:
        return ""
    if all(each.added is None for each in sizes):
        return "binary"
    added = sum(each.added or 0 for each in sizes)
    removed = sum(each.removed or 0 for each in sizes)
    return f"+{added:,} −{removed:,}"


def widening(report: PlanReport, quote: Quote) -> str:
    ways = {
        "it now lists": report.files_added,
        "scope.in now has": report.scope_in_added,
        "scope.out no longer has": report.scope_out_removed,
        "it no longer asks that": [text.replace("`", "") for text in report.criteria_removed],
    }
    parts = [f"{way} {_names(entries, quote)}" for way, entries in ways.items() if entries]
    return f"Widened after the work began: {'; '.join(parts)}."


def movement(result: Verification, report: PlanReport, quote: Quote) -> str:
    target = quote(result.target or "")
    moved = _names(report.moved or [], quote)
    return f"{target} has changed files that the plan depends on: {moved}."


def record(task: TaskRecord) -> str:
    approved = f"approved {task.approved_at:%Y-%m-%d %H:%M} UTC" if task.approved_at else None
    facts = [approved, _AMENDED.get(task.amended or ""), _LAST_VERIFY.get(task.last_verify or "")]
    return f"The author's own record, not proof: {'; '.join(filter(None, facts))}."


def _names(entries: Sequence[str], quote: Quote) -> str:
    return listing([quote(entry) for entry in entries])


def more(number: int, noun: str) -> str:
    return f"and {count(number, f'more {noun}')}"
