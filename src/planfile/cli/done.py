from __future__ import annotations

import click

import planfile
from planfile.cli import options
from planfile.cli.output import from_here, respond, say, warn


@options.command("done", "done old-idea --abandon", "done --pause")
@options.plan_argument
@click.option("--abandon", is_flag=True, help="Close it as abandoned.")
@click.option("--pause", is_flag=True, help="Only leave the mode; `act` resumes the task.")
def done(plan: str | None, abandon: bool, pause: bool) -> int:
    if not pause:
        return respond(planfile.done(plan, abandon=abandon, by=options.BY), print_text)
    if plan or abandon:
        raise click.UsageError("--pause is for the active task, and takes no plan or --abandon")
    return respond(planfile.cancel(by=options.BY), print_text)


def print_text(result: planfile.Closing) -> None:
    if result.path and result.status:
        path = from_here(result.path)
        if result.status == "open":
            say(f"Paused. To resume: `planfile act {path}`.")
        else:
            say(f"Closed {path} as {result.status}.")
        if result.warning:
            warn(result.warning)
    else:
        warn(f"{result.warning}. The mode is off, but no plan was closed.")
