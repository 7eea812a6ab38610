import click

import planfile
from planfile.cli import options
from planfile.cli.output import say


@options.command("schema stale", "schema error", json=False)
@click.argument("command")
def schema(command: str) -> None:
    """Print the JSON Schema of a command's --json output."""
    import json

    say(json.dumps(planfile.schema(command), indent=2))
