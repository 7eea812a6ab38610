from __future__ import annotations

import click

import planfile
from planfile.cli import options, views
from planfile.cli.output import respond, say, say_table, spinner, style, warn
from planfile.drift import describe
from planfile.text import count, listing

_MOST_WARNINGS = 10  # Of each kind.


@options.command("status", "status --all")
@options.plans_argument
@click.option("--all", "closed", is_flag=True, help="List closed plans too.")
def status(plans: tuple[str, ...], closed: bool) -> int:
    with spinner("Comparing"):
        report = planfile.status(*plans, closed=closed)
    return respond(report, print_text)


def print_text(report: planfile.StatusReport) -> None:
    say("mode: ", style(report.mode), f", task: {report.active}" if report.active else "")
    if report.plans:
        header = ["plan", "status", "age", "check", "staleness", "advice"]
        say_table(header, [_row(plan) for plan in report.plans])
    else:
        say(views.NO_PLANS)
    unreadable = [plan for plan in report.plans if plan.error]
    for plan in unreadable[:_MOST_WARNINGS]:
        warn(f"{plan.slug}: {plan.error}")
    for overlap in report.overlaps[:_MOST_WARNINGS]:
        warn(f"{overlap.path} is claimed by {listing(overlap.plans)}")
    left_out = len(report.overlaps) - _MOST_WARNINGS
    if left_out > 0:
        warn(f"{count(left_out, 'more file')} claimed by several plans")
    views.print_plans_hint(report)


def _row(plan: planfile.PlanStatus) -> list[str]:
    name = plan.slug if plan.dialect == "native" else plan.path
    age = "" if plan.age_seconds is None else describe.age(plan.age_seconds)
    check = {True: "valid", False: "invalid", None: plan.dialect or ""}[plan.valid]
    state = "paused" if plan.paused else plan.status
    if plan.error:
        return [name, state, age, check, "unknown", ""]
    staleness = {True: f"stale ({', '.join(plan.reasons)})", False: "fresh", None: ""}[plan.stale]
    return [name, state, age, check, staleness, plan.advice or ""]
