import json

import click

import planfile
from planfile.cli import options
from planfile.cli.output import say_lines


@options.command("schema stale", "schema error", json=False)
@click.argument("command")
def schema(command: str) -> None:
    say_lines(json.dumps(planfile.schema(command), indent=2))
