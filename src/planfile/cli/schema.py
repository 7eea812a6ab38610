import json

import click

import planfile
from planfile.cli import options
from planfile.cli.output import say


@options.command("schema stale", "schema error", json=False)
@click.argument("command")
def schema(command: str) -> None:
    say(json.dumps(planfile.schema(command), indent=2))
