import click

from planfile.base.text import count
from planfile.cli import options
from planfile.cli.output import can_ask, confirm, from_here, respond, say, style, warn
from planfile.commands.done import Closing, cancel, done
from planfile.judge.stale import describe
from planfile.judge.stale.model import Staleness


@options.command("done", "done old-idea --abandon", "done --landed", "done --pause")
@options.plans_argument
@click.option("--abandon", is_flag=True, help="Close as abandoned.")
@click.option(
    "--landed", is_flag=True, help="List the plans that have landed, and ask to close them."
)
@click.option("-y", "--yes", is_flag=True, help="With --landed, close them without asking.")
@click.option(
    "--pause", is_flag=True, help="Pause the task and keep the plan open; `act` resumes it."
)
def done_command(
    plans: tuple[str, ...], abandon: bool, landed: bool, yes: bool, pause: bool
) -> int:
    if pause:
        if plans[1:] or abandon or landed:
            raise click.UsageError("--pause applies to one task, and takes no other option")
        return respond(cancel(*plans, by=options.BY), print_text)
    if landed and can_ask() and not yes:
        result = done(*plans, abandon=abandon, landed=True, confirm=_ask, by="terminal")
        return respond(result, print_text)
    result = done(*plans, abandon=abandon, landed=landed, yes=yes, by=options.BY)
    return respond(result, _print_list_and_outcome)


def _ask(landed: list[Staleness]) -> bool:
    _print_list(landed)
    return confirm(f"Close {count(len(landed), 'plan')} as done?")


def _print_list(landed: list[Staleness]) -> None:
    for verdict in landed:
        say(style(f"{from_here(verdict.path)}: ", "strong"), describe.landing(verdict))


def _print_list_and_outcome(result: Closing) -> None:
    _print_list(result.landed)
    print_text(result)


def print_text(result: Closing) -> None:
    if result.removed and result.path:
        say(f"Removed {from_here(result.path)}, which was never filled in.")
    elif result.status == "open" and result.path:
        say(f"Paused. To resume: `planfile act {from_here(result.path)}`.")
    elif len(result.closed) == 1:
        say(f"Closed {from_here(result.closed[0])} as {result.status}.")
    elif result.closed:
        say(f"Closed {count(len(result.closed), 'plan')} as {result.status}.")
    elif result.warning:
        warn(f"{result.warning}. That task has ended, but no plan was closed.")
        return
    elif result.landed:
        say("Nothing was closed. To close them all, pass `--yes`; to close some, name them.")
    else:
        say("No open plan looks landed.")
    if result.warning:
        warn(result.warning)
