from __future__ import annotations

from functools import partial

import click

import planfile
from planfile.cli import options
from planfile.cli.output import respond, say, style
from planfile.hosts import NAMES


@options.command(
    f"init --agent {NAMES[0]} --user",
    f"init --agent {NAMES[1]} --check",
    f"init --agent {NAMES[2]} --remove",
)
@click.option("--agent", type=click.Choice(NAMES), required=True)
@click.option("--check", is_flag=True, help="Say whether the hooks will run, and write nothing.")
@click.option("--remove", is_flag=True, help="Undo it.")
@click.option("--local", is_flag=True, help="Use the agent's unshared settings, if it has any.")
@click.option("--user", is_flag=True, help="Install once for all your repositories.")
def init(agent: str, check: bool, remove: bool, local: bool, user: bool) -> int:
    result = planfile.init(agent, check=check, remove=remove, local=local, user=user)
    return respond(result, partial(print_text, check=check))


def print_text(result: planfile.Installation, check: bool) -> None:
    for path in result.changed:
        say(style("changed  ", "good"), path)
    for problem in result.problems:
        say(style("problem  ", "bad"), problem)
    for note in result.notes:
        say(style("note     ", "hint"), note)
    if result.ok and not result.changed:
        say("The hooks will run." if check else "Nothing to change.")
