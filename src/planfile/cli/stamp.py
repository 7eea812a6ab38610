import click

from planfile.cli import options
from planfile.cli.output import from_here, respond, say
from planfile.commands.stamp import stamp
from planfile.formats.model import Plan


@options.command("stamp docs/plans/2026-02-22-classifier.md", "stamp ~/plans/calm-wise-otter.md")
@click.argument("path", type=click.Path())
def stamp_command(path: str) -> int:
    return respond(stamp(path), print_text)


def print_text(plan: Plan) -> None:
    say(f"Stamped {from_here(plan.path)} at {(plan.head or '')[:10]}.")
