import json

import click

from planfile.cli import options
from planfile.cli.output import say_lines
from planfile.commands.schema import schema


@options.command("schema stale", "schema error", json=False)
@click.argument("command")
def schema_command(command: str) -> None:
    say_lines(json.dumps(schema(command), indent=2))
