import os

from planfile.cli import options
from planfile.cli.output import from_here, respond, say, style
from planfile.commands.rollback import Rollback, rollback


@options.command("rollback")
@options.plan_argument
def rollback_command(plan: str | None) -> int:
    return respond(rollback(plan, by=options.BY), print_text)


def print_text(result: Rollback) -> None:
    for path in result.restored:
        label = "restored" if os.path.lexists(from_here(path)) else "removed"
        say(style(f"{label:10}", "good"), path)
    if not result.restored:
        quote = f" The plan says: {result.rollback}" if result.rollback else ""
        say("There is nothing to restore.", quote)
