from __future__ import annotations

import click

import planfile
from planfile.cli import options
from planfile.cli.output import from_here, respond, say


@options.command("stamp docs/plans/2026-02-22-classifier.md", "stamp ~/plans/calm-wise-otter.md")
@click.argument("path", type=click.Path())
def stamp(path: str) -> int:
    return respond(planfile.stamp(path), print_text)


def print_text(plan: planfile.Plan) -> None:
    say(f"Stamped {from_here(plan.path)} at {(plan.head or '')[:10]}.")
