from __future__ import annotations

from functools import partial

import click

import planfile
from planfile.cli import options
from planfile.cli.output import respond, say, style


@options.command(
    "init --agent claude", "init --agent codex --check", "init --agent gemini --remove"
)
@click.option("--agent", type=click.Choice(["claude", "codex", "gemini"]), required=True)
@click.option("--check", is_flag=True, help="Say whether the hooks will run, and write nothing.")
@click.option("--remove", is_flag=True, help="Undo it.")
@click.option(
    "--local", is_flag=True, help="Claude Code only: use settings.local.json, which is not shared."
)
def init(agent: str, check: bool, remove: bool, local: bool) -> int:
    """Install the hooks and skills that hold an agent to plan mode."""
    result = planfile.init(agent, check=check, remove=remove, local=local)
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
