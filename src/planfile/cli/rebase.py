import click

from planfile.cli import options, views
from planfile.cli.output import from_here, respond, say, say_diff, style, warn
from planfile.commands.rebase import Rebase, rebase


@options.command("rebase add-coupons --dry-run", "rebase add-coupons")
@options.plan_argument
@click.option("--dry-run", is_flag=True, help="Show the change, and write nothing.")
def rebase_command(plan: str | None, dry_run: bool) -> int:
    """It follows renames, merges the blocks three ways and stamps the plan anew.
    On a conflict it changes nothing.
    """
    return respond(rebase(plan, dry_run=dry_run, by=options.BY), print_text)


def print_text(result: Rebase) -> None:
    if not result.ok:
        views.print_verdict(result.staleness)
        replan = f"Re-plan it: `planfile plan {result.staleness.slug}`."
        say(style("Not rebased", "bad"), f"; the plan is unchanged. {replan}")
        return
    say_diff(result.diff)
    for warning in result.warnings:
        warn(warning)
    if result.revision:
        say(f"Rebased. The earlier text is in {from_here(result.revision)}.")
