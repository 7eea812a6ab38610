from __future__ import annotations

import click

import planfile
from planfile.cli import options
from planfile.cli.output import from_here, respond, say, warn


@options.command("done", "done old-idea --abandon")
@options.plan_argument
@click.option("--abandon", is_flag=True, help="Close it as abandoned.")
def done(plan: str | None, abandon: bool) -> int:
    return respond(planfile.done(plan, abandon=abandon, by=options.BY), print_text)


def print_text(result: planfile.Closing) -> None:
    if result.path and result.status:
        say(f"Closed {from_here(result.path)} as {result.status}.")
        if result.warning:
            warn(result.warning)
    else:
        warn(f"{result.warning}. The mode is off, but no plan was closed.")
