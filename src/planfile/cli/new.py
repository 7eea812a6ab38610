import os
import sys
from contextlib import suppress

import click

from planfile.base.errors import PlanfileError
from planfile.base.files import MAX_BYTES, decode
from planfile.base.text import listing
from planfile.cli import options
from planfile.cli.output import from_here, respond, say, warn
from planfile.cli.progress import spinner
from planfile.commands.new import new
from planfile.commands.stale import stale
from planfile.judge.stale import describe


@options.command(
    'new add-coupons --goal "Let a shopper apply one coupon."',
    "new pr-42 --template review",
    "new classifier --from docs/plans/2026-02-22-classifier.md",
)
@click.argument("slug")
@options.template_option
@options.goal_option
@click.option(
    "--from", "source", metavar="FILE", help="Start from this text, or from stdin for `-`."
)
@click.option("--front-matter", is_flag=True, help="Write the header as YAML front matter.")
def new_command(
    slug: str, template: str, goal: str | None, source: str | None, front_matter: bool
) -> None:
    """It never overwrites, and does not enter plan mode: `plan` does that."""
    body = None
    if source == "-":
        with spinner.hidden():  # A person may be typing.
            body = decode(sys.stdin.buffer.read(MAX_BYTES + 1), "stdin")
    plan = new(
        slug, template=template, goal=goal, body=body, source=source, front_matter=front_matter
    )
    respond(plan, lambda plan: say(from_here(plan.path)))
    if source and source != "-":
        with suppress(PlanfileError):  # It may be no plan, but a pipe or an issue's text.
            _warn_if_outdated(source)


def _warn_if_outdated(source: str) -> None:
    """Warn if the stamp vouches for text that was written against older code, or carried out."""
    (verdict,) = stale(os.path.abspath(source)).plans
    if verdict.landing:
        warn(f"{source}: {describe.landing(verdict)}", err=True)
    if verdict.stale and verdict.files:
        paths = listing([file.path for file in verdict.files])
        message = f"the plan is stamped now, but since {source} was written these changed: {paths}"
        warn(message, err=True)
