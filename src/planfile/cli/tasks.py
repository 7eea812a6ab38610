"""The life of a task: `plan`, `act`, `apply`, `verify`, `rollback`, `done` and `log`."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

import planfile
from planfile.cli import options, task_views, views
from planfile.cli.gate import Interview
from planfile.cli.output import emit_json, from_here, say, say_diff, style, working

if TYPE_CHECKING:
    from planfile.commands.act import IfStale


@options.command(
    'plan add-coupons --goal "Let a shopper apply one coupon."', "plan pr-42 --template review"
)
@options.slug_argument
@options.template_option
@options.goal_option
@options.json_option
def plan(slug: str | None, template: str, goal: str | None, as_json: bool) -> None:
    """Enter plan mode: create a plan, or re-plan an existing one."""
    result = planfile.plan(slug, template=template, goal=goal, by=options.BY)
    if as_json:
        emit_json(result)
        return
    if not result.created and (goal or template != "implement"):
        say(style("warning: "), "the plan exists, so --goal and --template were not used", err=True)
    if result.brief and result.revision:
        views.verdict(result.brief)
        say(f"Stamped anew. The earlier text is in {from_here(result.revision)}.")
    say(style("plan mode"), f": write {from_here(result.path)}, then run `planfile act`.")


@options.command("act", "act add-coupons --yes --if-stale fail")
@options.plan_argument
@click.option("--from-plan", type=click.Path(), help="The plan, by path.")
@click.option(
    "-y",
    "--yes",
    is_flag=True,
    help="Approve without questions. Alone, it never passes a stale plan.",
)
@click.option(
    "--if-stale",
    type=options.Choice(["ask", "proceed", "replan", "fail"]),
    default="ask",
    help="The answer to the stale question.",
)
@options.json_option
def act(
    plan: str | None, from_plan: str | None, yes: bool, if_stale: IfStale, as_json: bool
) -> int:
    """Present a plan and, on your OK, enter act mode."""
    if plan and from_plan:
        raise click.UsageError("Give PLAN or --from-plan, not both.")
    interview = Interview()
    at_terminal = sys.stdin is not None and sys.stdin.isatty() and not as_json
    by = "--yes" if yes else "terminal" if at_terminal else options.BY
    gate = planfile.act(
        plan or from_plan, yes=yes, if_stale=if_stale, ask=interview if at_terminal else None, by=by
    )
    (emit_json if as_json else interview.conclude)(gate)
    return 0 if gate.ok else 1


@options.command("apply --dry-run", "apply")
@options.plan_argument
@click.option(
    "--dry-run", is_flag=True, help="Print a diff that `git apply` accepts, and write nothing."
)
@options.json_option
def apply(plan: str | None, dry_run: bool, as_json: bool) -> None:
    """Apply the approved plan's blocks, all or nothing."""
    result = planfile.apply(plan, dry_run=dry_run, by=options.BY)
    if as_json:
        emit_json(result)
    elif dry_run:
        say_diff(result.diff, exact=True)
        if not result.diff:
            say("There is nothing to apply.", err=True)
    else:
        task_views.application(result)


@options.command("verify", "verify add-coupons --no-run --base origin/main")
@options.plan_argument
@click.option("--no-run", is_flag=True, help="Only compare; run no validator.")
@click.option("--base", metavar="REF", help="Count the work from where HEAD left REF.")
@click.option(
    "-y", "--yes", is_flag=True, help="Run the validators of a plan that is not approved."
)
@click.option(
    "--timeout", metavar="DURATION", help="The limit for each validator: 30s, 10m (the default)."
)
@options.json_option
def verify(
    plan: str | None, no_run: bool, base: str | None, yes: bool, timeout: str | None, as_json: bool
) -> int:
    """Compare the work with the plan, and run its validators."""
    progress = None if as_json else task_views.starting
    with working("Verifying"):
        result = planfile.verify(
            plan,
            run=not no_run,
            base=base,
            yes=yes,
            timeout=timeout,
            progress=progress,
            by=options.BY,
        )
    (emit_json if as_json else task_views.verification)(result)
    return 0 if result.ok else 1


@options.command("rollback")
@options.plan_argument
@options.json_option
def rollback(plan: str | None, as_json: bool) -> None:
    """Undo `apply`, unless its files were edited since."""
    result = planfile.rollback(plan, by=options.BY)
    if as_json:
        emit_json(result)
        return
    for path in result.restored:
        say(style("restored  " if os.path.lexists(from_here(path)) else "removed   ", "good"), path)
    if not result.restored:
        say(
            "There is nothing to restore.",
            f" The plan says: {result.rollback}" if result.rollback else "",
        )


@options.command("done", "done old-idea --abandon")
@options.plan_argument
@click.option("--abandon", is_flag=True, help="Close it as abandoned.")
@options.json_option
def done(plan: str | None, abandon: bool, as_json: bool) -> None:
    """Close a plan, and leave the mode."""
    result = planfile.done(plan, abandon=abandon, by=options.BY)
    if as_json:
        emit_json(result)
    elif result.path and result.status:
        say(f"Closed {from_here(result.path)} as {result.status}.")
        if result.warning:
            say(style("warning: "), result.warning)
    else:
        say(style("warning: "), f"{result.warning}. The mode is off, but no plan was closed.")


@options.command("log", "log --summary")
@click.option("--summary", is_flag=True, help="How plans fared, by kind and planning model.")
@options.json_option
def log(summary: bool, as_json: bool) -> None:
    """Print the decisions taken in this work tree."""
    result = planfile.log()
    if as_json:
        emit_json(result)
    else:
        task_views.log(result, summary)
