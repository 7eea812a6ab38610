"""Plans, diagnostics and verdicts as text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from planfile.cli.output import from_here, say, say_diff, say_table, style
from planfile.text import count, excerpt, listing, printable

if TYPE_CHECKING:
    from collections.abc import Sequence

    from planfile.commands.check import CheckReport, Diagnostic
    from planfile.commands.status import StatusReport
    from planfile.drift.model import Staleness, StaleReport
    from planfile.formats.model import Plan
    from planfile.workspace.workspace import Unlisted

NO_PLANS = "No open plans found."


def checks(report: CheckReport) -> None:
    for result in report.plans:
        if result.fixed:
            say(style("fixed ", "good"), from_here(result.path))
        diagnostics(result.path, result.diagnostics)
    say(style(check_summary(report), "good" if report.ok and report.plans else "strong"))
    if report.skipped:
        say(f"Not checked, being other tools' plans: {listing(report.skipped, 3)}.")
    unlisted(report.unlisted, empty=not report.plans)


def check_summary(report: CheckReport) -> str:
    found = [diagnostic for result in report.plans for diagnostic in result.diagnostics]
    plans = count(len(report.plans), "plan")
    if not found:
        return f"Checked {plans}: no faults." if report.plans else NO_PLANS
    errors = sum(diagnostic.severity == "error" for diagnostic in found)
    fixable = sum(diagnostic.fixable for diagnostic in found)
    fix = f" `--fix` mends {fixable}." if fixable else ""
    return (
        f"Checked {plans}: {count(errors, 'error')}, {count(len(found) - errors, 'warning')}.{fix}"
    )


def diagnostics(path: str, found: list[Diagnostic]) -> None:
    shown = from_here(path) if found else ""
    for item in found:
        say(
            style(f"{shown}:{item.line}:{item.column}: ", "strong"),
            style(f"{item.severity} {item.code}"),
            f" {item.message}",
        )
        gutter = " " * len(str(item.line))
        if item.source.strip():
            start = max(item.column - 80, 0)
            lead = printable(item.source[start : item.column - 1]).expandtabs(4)
            say(
                style(f"  {item.line} | ", "faint"), excerpt(item.source[start:], 160).expandtabs(4)
            )
            say(
                style(f"  {gutter} | ", "faint"),
                " " * len(lead),
                style("^", style(item.severity).tone),
            )
        hint, *quoted = item.hint.split("\n")
        say(f"  {gutter} ", style("hint: ", "hint"), hint)
        for line in quoted:
            say(style(f"  {gutter} | ", "faint"), line)
        say()


def plan(item: Plan, *, blocks: bool = False) -> None:
    """With `blocks`, their lines too: that is what an approval is for."""
    facts = [item.kind if item.dialect == "native" else f"{item.dialect} plan", item.status]
    facts += [f"{item.generated:%Y-%m-%d %H:%M} UTC"] if item.generated else []
    facts += (
        [f"at {item.head[:10]}" + (f" on {item.branch}" if item.branch else "")]
        if item.head
        else []
    )
    facts += (
        [f"{item.progress.done} of {item.progress.total} ticked"] if item.progress.total else []
    )
    say(style(item.title or item.slug, "strong"), style(f"  {', '.join(facts)}", "faint"))
    scope = [
        f"{name}: {', '.join(entries)}"
        for name, entries in (("in", item.scope.in_), ("out", item.scope.out))
        if entries
    ]
    changes = [
        change.path
        + (f": {change.summary}" if change.summary else "")
        + (f" ({count(len(change.blocks), 'block')})" if change.blocks else "")
        for change in item.changes
    ]
    sections = {
        "goal": [item.goal],
        "scope": scope,
        "findings": [f"{f.path}:{f.line}: {f.severity}: {f.text}" for f in item.findings],
        "approach": [item.approach],
        "changes": changes
        or ([] if item.dialect == "native" else ["unknown: the plan names no file to change"]),
        "cites": [listing(item.cites, 20)],
        "risks": [f"{risk.risk}: {risk.mitigation}" for risk in item.risks],
        "validators": [f"{check.name}: {check.command}" for check in item.validators],
        "rollback": [item.rollback],
        "questions": list(item.open_questions),
        **{name: [text] for name, text in item.other_sections.items()},
    }
    for name, texts in sections.items():
        for number, line in enumerate(line for text in texts if text for line in text.split("\n")):
            say(style(f"{'' if number else name:10}  ", "hint"), line)
    for change in item.changes if blocks else ():
        for block in change.blocks:
            say(style(f"\n{change.path}", "strong"))
            for mark, tone, text in (("-", "bad", block.search), ("+", "good", block.replace)):
                for line in text.split("\n")[:-1]:
                    say(style(f"{mark} {line}", tone))


def verdicts(report: StaleReport) -> None:
    for number, item in enumerate(report.plans):
        if number:
            say()
        verdict(item)
        say_diff(item.diff or "")
    if not report.plans:
        say(NO_PLANS)
    unlisted(report.unlisted, empty=not report.plans)


def verdict(item: Staleness) -> None:
    from planfile.drift import describe

    headline = describe.headline(item)
    say(
        style(f"{from_here(item.path)}: ", "strong"), style(headline, "bad" if item.error else None)
    )
    for line in describe.evidence(item):
        say(f"  {line}")
    if not item.error:
        say("  advice: ", style(item.advice), f" ({item.why})")


def status(report: StatusReport) -> None:
    from planfile.drift.describe import age

    say("mode: ", style(report.mode), f", task: {report.active}" if report.active else "")
    rows = [
        [
            row.slug if row.dialect == "native" else row.path,
            row.status,
            "" if row.age_seconds is None else age(row.age_seconds),
            {True: "valid", False: "invalid", None: row.dialect or ""}[row.valid],
            "unknown" if row.error else _freshness(row.stale, row.reasons),
            "" if row.error else row.advice or "",
        ]
        for row in report.plans
    ]
    if rows:
        say_table(["plan", "status", "age", "check", "staleness", "advice"], rows)
    else:
        say(NO_PLANS)
    for row in [row for row in report.plans if row.error][:10]:
        say(style("warning: "), f"{row.slug}: {row.error}")
    for overlap in report.overlaps[:10]:
        say(style("warning: "), f"{overlap.path} is claimed by {listing(overlap.plans)}")
    if report.overlaps[10:]:
        say(
            style("warning: "),
            f"{count(len(report.overlaps) - 10, 'more file')} claimed by several plans",
        )
    unlisted(report.unlisted, empty=not rows)


def _freshness(stale: bool | None, reasons: Sequence[str]) -> str:
    return {True: f"stale ({', '.join(reasons)})", False: "fresh", None: ""}[stale]


def unlisted(found: Unlisted | None, empty: bool) -> None:
    if found:
        say(str(found))
    elif empty:
        say("Start one with `planfile new SLUG`.")
