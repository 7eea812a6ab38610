from itertools import chain, zip_longest

import click

from planfile.base.text import count, listing, one_line
from planfile.cli import markup, options, views
from planfile.cli.output import from_here, respond, say, say_lines, style
from planfile.commands.check import CheckReport, check


@options.command("check", "check add-coupons --fix", "check --strict --format github")
@options.plans_argument
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes.")
@options.require_plan_option
@options.format_option
def check_command(plans: tuple[str, ...], strict: bool, fix: bool, require_plan: bool) -> int:
    report = check(*plans, strict=strict, fix=fix, require_plan=require_plan, jobs=options.JOBS)
    return respond(report, print_text, github=print_github, markdown=print_markdown)


def print_text(report: CheckReport) -> None:
    for plan in report.plans:
        if plan.fixed:
            say(style("fixed ", "good"), from_here(plan.path))
        views.print_diagnostics(plan.path, plan.diagnostics)
    say(style(_summary(report), "good" if report.ok and report.plans else "strong"))
    if report.skipped:
        say(f"Skipped plans that are not in planfile's format: {listing(report.skipped, 3)}.")
    views.print_plans_hint(report)


def print_github(report: CheckReport) -> None:
    """GitHub keeps only the first annotations, so the plans take turns, errors first."""
    for severity in ("error", "warning"):
        found = [
            [(plan.path, item) for item in plan.diagnostics if item.severity == severity]
            for plan in report.plans
        ]
        for path, item in filter(None, chain.from_iterable(zip_longest(*found))):
            message = f"{item.code} {one_line(item.message)}\n{item.hint}"
            place = {"file": path, "line": item.line, "col": item.column}
            markup.annotate(severity, message, **place, title=f"planfile {item.code}")
    say(_summary(report))


def print_markdown(report: CheckReport) -> None:
    say_lines(f"### planfile check\n\n{_summary(report)}")
    rows = []
    for plan in report.plans:
        for item in plan.diagnostics:
            rule = f"{item.severity} {item.code}"
            rows.append([f"{plan.path}:{item.line}", rule, item.message, item.hint])
    markup.table(["Where", "Rule", "Problem", "Hint"], rows)


def _summary(report: CheckReport) -> str:
    if not report.plans:
        return views.NO_PLANS
    checked = f"Checked {count(len(report.plans), 'plan')}"
    found = [item for plan in report.plans for item in plan.diagnostics]
    if not found:
        return f"{checked}: no problems."
    errors = sum(item.severity == "error" for item in found)
    fixable = sum(item.fixable for item in found)
    summary = f"{checked}: {count(errors, 'error')}, {count(len(found) - errors, 'warning')}."
    if fixable:
        summary += f" `--fix` can fix {fixable}."
    return summary
