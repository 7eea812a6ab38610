"""`init` and `schema`."""

from __future__ import annotations

import click

import planfile
from planfile.cli import options
from planfile.cli.output import emit_json, say, style


@options.command(
    "init --agent claude", "init --agent codex --check", "init --agent gemini --remove"
)
@click.option("--agent", type=click.Choice(["claude", "codex", "gemini"]), required=True)
@click.option("--check", is_flag=True, help="Say whether the hooks will run, and write nothing.")
@click.option("--remove", is_flag=True, help="Undo it.")
@click.option(
    "--local", is_flag=True, help="Claude Code only: use settings.local.json, which is not shared."
)
@options.json_option
def init(agent: str, check: bool, remove: bool, local: bool, as_json: bool) -> int:
    """Install the hooks and skills that hold an agent to plan mode."""
    result = planfile.init(agent, check=check, remove=remove, local=local)
    if as_json:
        emit_json(result)
    else:
        for path in result.changed:
            say(style("changed  ", "good"), path)
        for problem in result.problems:
            say(style("problem  ", "bad"), problem)
        for note in result.notes:
            say(style("note     ", "hint"), note)
        if result.ok and not result.changed:
            say("The hooks will run." if check else "Nothing to change.")
    return 0 if result.ok else 1


@options.command("schema stale", "schema error")
@click.argument("command")
def schema(command: str) -> None:
    """Print the JSON Schema of a command's --json output."""
    import json

    say(json.dumps(planfile.schema(command), indent=2))
