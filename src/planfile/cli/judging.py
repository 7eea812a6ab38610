"""`stale`, `status` and `rebase`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import planfile
from planfile.cli import options, reports, views
from planfile.cli.output import emit_json, from_here, say, say_diff, style, working

if TYPE_CHECKING:
    from planfile.drift.model import FailOn


@options.command("stale", "stale add-coupons --diff", "stale --fail-on replan --format github")
@options.plans_argument
@click.option("--max-age", metavar="DURATION", help="Older is stale: 90m, 24h (the default), 7d.")
@click.option(
    "--fail-on",
    type=options.Choice(["stale", "review", "replan", "never"]),
    default="stale",
    help="What exits 1: the fixed rule (the default), or this advice or worse.",
)
@click.option("--diff", is_flag=True, help="Show what changed in the affected files.")
@options.require_plan_option
@options.format_option
@options.json_option
def stale(
    plans: tuple[str, ...],
    max_age: str | None,
    fail_on: FailOn,
    diff: bool,
    require_plan: bool,
    form: str,
    as_json: bool,
) -> int:
    """Say whether plans are stale, and whether that matters."""
    with working("Comparing"):
        report = planfile.stale(
            *plans, max_age=max_age, fail_on=fail_on, diff=diff, require_plan=require_plan
        )
    if as_json or form == "json":
        emit_json(report)
    elif form == "github":
        reports.stale_github(report, fail_on)
    else:
        (views.verdicts if form == "text" else reports.stale_markdown)(report)
    return 0 if report.ok else 1


@options.command("status", "status --all")
@options.plans_argument
@click.option("--all", "closed", is_flag=True, help="List closed plans too.")
@options.json_option
def status(plans: tuple[str, ...], closed: bool, as_json: bool) -> None:
    """Print the mode, the active task and a line for each open plan."""
    with working("Comparing"):
        report = planfile.status(*plans, closed=closed)
    (emit_json if as_json else views.status)(report)


@options.command("rebase add-coupons --dry-run", "rebase add-coupons")
@options.plan_argument
@click.option("--dry-run", is_flag=True, help="Show the change, and write nothing.")
@options.json_option
def rebase(plan: str | None, dry_run: bool, as_json: bool) -> int:
    """Carry a plan to today's code.

    It follows renames, merges the blocks three ways and stamps the plan anew. On a conflict it changes nothing.
    """
    result = planfile.rebase(plan, dry_run=dry_run, by=options.BY)
    if as_json:
        emit_json(result)
    elif result.ok:
        say_diff(result.diff)
        for warning in result.warnings:
            say(style("warning: "), warning)
        if result.revision:
            say(f"Rebased. The earlier text is in {from_here(result.revision)}.")
    else:
        views.verdict(result.staleness)
        say(
            style("Not rebased", "bad"),
            f"; the plan is unchanged. Re-plan it: `planfile plan {result.staleness.slug}`.",
        )
    return 0 if result.ok else 1
