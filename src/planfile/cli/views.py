"""The text that several commands print: a plan, diagnostics, a verdict and lists of paths."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from planfile.base.text import count, excerpt, listing, printable
from planfile.cli.output import Styled, from_here, say, say_lines, style, tone_of
from planfile.formats.foreign.labels import dialect_label
from planfile.judge.stale import describe

NO_PLANS = "No open plans found."
_MOST_PATHS = 30
_STANDINGS = ["not checked", "to re-plan", "partial", "pending", "unknown", "landed", "closed"]

if TYPE_CHECKING:  # No command should load the code of another.
    from planfile.commands.check import CheckReport
    from planfile.commands.stale import StaleReport
    from planfile.commands.status import PlanStatus
    from planfile.formats.model import Change, Criterion, Finding, Plan
    from planfile.judge.check.diagnostics import Diagnostic
    from planfile.judge.stale.model import Staleness

    Judged = Staleness | PlanStatus


def print_plan(plan: Plan) -> None:
    say(style(plan.title or plan.slug, "strong"), style(f"  {', '.join(_facts(plan))}", "faint"))
    for label, entries in _sections(plan).items():
        if any(entries):
            for line in "\n".join(filter(None, entries)).split("\n"):
                say(style(f"{label:10}  ", "hint"), line)
                label = ""


def _facts(plan: Plan) -> list[str]:
    kind = plan.kind if plan.dialect == "native" else f"{dialect_label(plan.dialect)} plan"
    facts = [kind, plan.status]
    if plan.generated:
        facts.append(f"{plan.generated:%Y-%m-%d %H:%M} UTC")
    if plan.head:
        branch = f" on {plan.branch}" if plan.branch else ""
        facts.append(f"at {plan.head[:10]}{branch}")
    if plan.progress.total:
        facts.append(f"{plan.progress.done} of {plan.progress.total} ticked")
    return facts


def _sections(plan: Plan) -> dict[str, list[str]]:
    scope = {"in": plan.scope.in_, "out": plan.scope.out}
    changes = _changes(plan)
    if not changes and plan.dialect != "native":
        changes = ["unknown: the plan names no file to change"]
    return {
        "goal": [plan.goal],
        "scope": [f"{side}: {', '.join(entries)}" for side, entries in scope.items() if entries],
        "findings": [_finding(finding) for finding in plan.findings],
        "approach": [plan.approach],
        "changes": changes,
        "cites": [listing(plan.cites, 20)],
        "risks": [f"{risk.risk}: {risk.mitigation}" for risk in plan.risks],
        "validators": [f"{check.name}: {check.command}" for check in plan.validators],
        "done when": [_criterion(each) for each in plan.criteria],
        "manual": [check.text for check in plan.manual_checks],
        "rollback": [plan.rollback],
        "questions": list(plan.open_questions),
        **{name: [text] for name, text in plan.other_sections.items()},
    }


def _criterion(criterion: Criterion) -> str:
    remarks = {None: " (for a person to check)", "passes": " (`verify` runs it)"}
    return criterion.text + remarks.get(criterion.form, "")


def _finding(finding: Finding) -> str:
    place = finding.path if finding.line is None else f"{finding.path}:{finding.line}"
    return ": ".join(filter(None, [place, finding.severity, finding.text]))


def _changes(plan: Plan) -> list[str]:
    if not plan.phases:
        return [_change(change) for change in plan.changes if _has_own_line(change)]
    phases = [[_phase_heading(number, title)] for number, title in enumerate(plan.phases, 1)]
    for change in filter(_has_own_line, plan.changes):
        phases[(change.phase or 1) - 1].append(f"  {_change(change)}")
    return [line for lines in phases for line in lines]


def _phase_heading(number: int, title: str) -> str:
    """A phase's title, under the number that `verify --phase` takes."""
    if re.match(rf"phase {number}\b(?!\.\d)", title, re.I):
        return title
    return f"phase {number}: {title}"


def _has_own_line(change: Change) -> bool:
    """A move is shown once, with its old path."""
    return not change.moved_from or bool(change.blocks)


def _change(change: Change) -> str:
    text = change.path
    if change.moved_to:
        text = f"move {change.path} -> {change.moved_to}"
    elif change.action != "modify":
        text = f"{change.action} {change.path}"
    if change.summary:
        text += f": {change.summary}"
    if change.blocks:
        text += f" ({count(len(change.blocks), 'block')})"
    return text


def print_diagnostics(path: str, diagnostics: list[Diagnostic]) -> None:
    """Print each as a compiler does: the place, the message, the line with a caret, and a hint."""
    if not diagnostics:
        return
    path = from_here(path)
    for item in diagnostics:
        place = style(f"{path}:{item.line}:{item.column}: ", "strong")
        say(place, style(f"{item.severity} {item.code}"), f" {item.message}")
        margin = " " * len(f"  {item.line} ")
        gutter = style(f"{margin}| ", "faint")
        if item.source.strip():
            start = max(item.column - 80, 0)  # Of a long line, show the part around the caret.
            source = excerpt(item.source[start:], 160).expandtabs(4)
            before_caret = printable(item.source[start : item.column - 1]).expandtabs(4)
            say(style(f"  {item.line} | ", "faint"), source)
            say(gutter, " " * len(before_caret), style("^", tone_of(item.severity)))
        hint, *quoted = item.hint.split("\n")
        say(margin, style("hint: ", "hint"), hint)
        for line in quoted:
            say(gutter, line)
        say()


def print_verdict(verdict: Staleness, *, with_evidence: bool = True) -> None:
    headline = describe.headline(verdict)
    print_about(verdict.path, style(headline, "bad" if verdict.error else ""))
    if with_evidence:
        for line in describe.evidence(verdict):
            say(f"  {line}")
    if not verdict.error:
        say("  advice: ", style(verdict.advice), f" ({verdict.why})")


def print_about(path: str, text: str | Styled) -> None:
    say(style(f"{from_here(path)}: ", "strong"), text)


def tally(plans: Sequence[Judged], closed: int = 0) -> str:
    """How many plans stand where, those that need a decision first."""
    counts = Counter(_standing(plan) for plan in plans) + Counter(closed=closed)
    parts = [f"{counts[name]:,} {name}" for name in _STANDINGS if counts[name]]
    return f"{count(counts.total(), 'plan')}: {', '.join(parts)}"


def urgency(plan: Judged) -> tuple[int, bool, int]:
    """Sorts the plans that need a decision first, and among equals the latest."""
    return _STANDINGS.index(_standing(plan)), plan.advice == "proceed", plan.age_seconds or 0


def _standing(plan: Judged) -> str:
    if plan.status != "open":
        return "closed"
    if plan.error:
        return "not checked"
    if plan.advice == "replan":
        return "to re-plan"
    return plan.work or "unknown"


def print_landed_line(number: int, what_lists: str) -> None:
    looks, them = ("looks", "it") if number == 1 else ("look", "them")
    ways = f"{what_lists} lists {them}, and `planfile done --landed` closes {them}"
    say(style(f"{count(number, 'plan')} {looks} landed", "good"), f": {ways}")


def print_paths(
    label: str,
    paths: list[str],
    tone: str,
    remark: str = "",
    reasons: dict[str, str] | None = None,
) -> None:
    """`remark` is for all of them, and `reasons` has one for each."""
    heading = style(f"{label:11}", tone)
    for path in paths[:_MOST_PATHS]:
        say(heading, path, style(f" ({reasons[path]})" if reasons else remark, "faint"))
    if len(paths) > _MOST_PATHS:
        say(heading, f"and {count(len(paths) - _MOST_PATHS, 'more file')}")


def print_plans_hint(report: CheckReport | StaleReport) -> None:
    """Point to plans that the configuration leaves out, or else say how to start the first."""
    if report.unlisted:
        say_lines(str(report.unlisted))
    elif not report.plans:
        say("Start one with `planfile new SLUG`.")
