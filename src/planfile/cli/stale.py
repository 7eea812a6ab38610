from functools import partial
from typing import get_args

import click

from planfile.base.text import count, fence_for
from planfile.cli import markup, options, views
from planfile.cli.output import respond, say, say_diff, say_lines, style
from planfile.commands.stale import StaleReport, stale
from planfile.judge.stale import describe
from planfile.judge.stale.model import FailOn, Staleness

_MOST_IN_FULL = 10
_MOST_IN_BRIEF = 20


@options.command("stale", "stale add-coupons --diff", "stale --fail-on replan --format github")
@options.plans_argument
@click.option(
    "--max-age",
    metavar="DURATION",
    help="A plan older than this is stale: 90m, 24h (the default), 7d.",
)
@click.option(
    "--fail-on",
    type=options.Choice(get_args(FailOn)),
    default="stale",
    help="Exit 1 if a plan is stale (the default), or gets this advice or worse.",
)
@click.option("--diff", is_flag=True, help="Show what changed in the affected files.")
@click.option("--base", metavar="REF", help="Treat the changes since REF as the branch's own work.")
@options.require_plan_option
@options.format_option
def stale_command(
    plans: tuple[str, ...],
    max_age: str | None,
    fail_on: FailOn,
    diff: bool,
    base: str | None,
    require_plan: bool,
) -> int:
    report = stale(
        *plans,
        max_age=max_age,
        fail_on=fail_on,
        diff=diff,
        base=base,
        require_plan=require_plan,
    )
    github = partial(print_github, fail_on=fail_on)
    return respond(report, print_text, github=github, markdown=print_markdown)


def print_text(report: StaleReport) -> None:
    if not report.plans:
        say(views.NO_PLANS)
    if len(report.plans) > _MOST_IN_FULL and all(plan.diff is None for plan in report.plans):
        _print_briefly(report.plans)
    else:
        for index, verdict in enumerate(report.plans):
            if index:
                say()
            _print_in_full(verdict)
    if len(report.plans) > 1:
        stale = sum(plan.stale for plan in report.plans)
        say(style(f"\n{views.tally(report.plans)}; {stale:,} stale", "strong"))
    views.print_plans_hint(report)


def _print_in_full(verdict: Staleness) -> None:
    if verdict.status == "open":
        views.print_verdict(verdict)
    else:
        views.print_about(verdict.path, f"closed as {verdict.status}")
        if verdict.landing:
            say(f"  {describe.landing(verdict)}")
        say(f"  {describe.headline(verdict)}; advice: {verdict.advice}")
    say_diff(verdict.diff or "")


def _print_briefly(verdicts: list[Staleness]) -> None:
    """Two lines each for the plans that most need a decision."""
    still_open = [verdict for verdict in verdicts if verdict.status == "open"]
    with_work = sorted((each for each in still_open if each.work != "landed"), key=views.urgency)
    for verdict in with_work[:_MOST_IN_BRIEF]:
        views.print_verdict(verdict, with_evidence=False)
    if len(with_work) > _MOST_IN_BRIEF:
        more = count(len(with_work) - _MOST_IN_BRIEF, "more plan")
        say(f"and {more}; `planfile status --all` lists them")
    if len(still_open) > len(with_work):
        views.print_landed_line(len(still_open) - len(with_work), "`planfile status --all`")
    say("Name a plan to see its evidence.")


def print_github(report: StaleReport, fail_on: FailOn) -> None:
    if not report.plans:
        markup.annotate("notice" if report.ok else "error", views.NO_PLANS, title="planfile")
    for verdict in sorted(report.plans, key=_importance):
        level = "notice"
        if verdict.fails(fail_on):
            level = "error"
        elif verdict.stale or verdict.advice != "proceed":
            level = "warning"
        title = f"planfile: {verdict.advice}"
        markup.annotate(level, describe.report(verdict), file=verdict.path, line=1, title=title)


def print_markdown(report: StaleReport) -> None:
    say("### planfile stale")
    if not report.plans:
        say(f"\n{views.NO_PLANS}")
    rows = [[plan.path, describe.headline(plan), describe.advice(plan)] for plan in report.plans]
    markup.table(["Plan", "Fixed rule", "Advice"], rows)
    for verdict in report.plans:
        evidence = describe.evidence(verdict)
        if evidence:
            say_lines(f"\n#### {markup.escape(verdict.path)}\n")
        for line in evidence:
            bullet = "  - " if line.startswith("  ") else "- "
            say(bullet, markup.escape(line))
        if verdict.diff:
            fence = fence_for(verdict.diff)
            say_lines(f"\n{fence}diff\n{verdict.diff}{fence}")


def _importance(verdict: Staleness) -> tuple[bool, bool, bool]:
    """GitHub keeps only the first annotations."""
    return verdict.advice != "replan", not verdict.error, verdict.advice == "proceed"
