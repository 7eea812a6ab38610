"""`new`, `check`, `show` and `stamp`."""

from __future__ import annotations

import os
import sys

import click

import planfile
from planfile import files
from planfile.cli import options, reports, views
from planfile.cli.output import emit_json, from_here, say, style, working
from planfile.text import listing

_JOBS = min(os.cpu_count() or 1, 4)  # Beyond that, start-up is most of the time.


@options.command(
    'new add-coupons --goal "Let a shopper apply one coupon."',
    "new pr-42 --template review",
    "new classifier --from docs/plans/2026-02-22-classifier.md",
)
@click.argument("slug")
@options.template_option
@options.goal_option
@click.option(
    "--from", "source", metavar="FILE", help="Start from this text, or from stdin for `-`."
)
@click.option("--front-matter", is_flag=True, help="Write the header as YAML front matter.")
@options.json_option
def new(
    slug: str,
    template: str,
    goal: str | None,
    source: str | None,
    front_matter: bool,
    as_json: bool,
) -> None:
    """Create a plan, stamped with the time and HEAD, and print its path.

    It never overwrites, and does not enter plan mode: `plan` does that.
    """
    body = (
        files.decode(sys.stdin.buffer.read(files.MAX_BYTES + 1), "stdin") if source == "-" else None
    )
    plan = planfile.new(
        slug, template=template, goal=goal, body=body, source=source, front_matter=front_matter
    )
    if as_json:
        emit_json(plan)
    else:
        say(from_here(plan.path))
    if source and source != "-" and os.path.isfile(source):
        _warn_if_outdated(source)


def _warn_if_outdated(source: str) -> None:
    """The new stamp vouches for text that may have been written against older code."""
    (verdict,) = planfile.stale(os.path.abspath(source)).plans
    if verdict.stale and verdict.files:
        changed = listing([file.path for file in verdict.files])
        say(
            style("warning: "),
            f"the plan is stamped now, but since {source} was written these changed: {changed}",
            err=True,
        )


@options.command("check", "check add-coupons --fix", "check --strict --format github")
@options.plans_argument
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--fix", is_flag=True, help="Mend what has one safe mend.")
@options.require_plan_option
@options.format_option
@options.json_option
def check(
    plans: tuple[str, ...], strict: bool, fix: bool, require_plan: bool, form: str, as_json: bool
) -> int:
    """Validate plans: those named, or every open one."""
    with working("Checking"):
        report = planfile.check(
            *plans, strict=strict, fix=fix, require_plan=require_plan, jobs=_JOBS
        )
    show = {
        "text": views.checks,
        "json": emit_json,
        "github": reports.check_github,
        "markdown": reports.check_markdown,
    }
    show["json" if as_json else form](report)
    return 0 if report.ok else 1


@options.command("show add-coupons", "show specs/017-cli/plan.md --json")
@options.plan_argument
@options.json_option
def show(plan: str | None, as_json: bool) -> None:
    """Print a plan as planfile reads it, whichever tool wrote it."""
    (emit_json if as_json else views.plan)(planfile.show(plan))


@options.command(
    "stamp docs/plans/2026-02-22-classifier.md", "stamp ~/.claude/plans/calm-wise-otter.md"
)
@click.argument("path", type=click.Path())
@options.json_option
def stamp(path: str, as_json: bool) -> None:
    """Record the time and HEAD in a plan, changing no other byte."""
    plan = planfile.stamp(path)
    if as_json:
        emit_json(plan)
    else:
        say(f"Stamped {from_here(plan.path)} at {(plan.head or '')[:10]}.")
