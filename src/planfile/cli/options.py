"""The arguments and options that several commands share, so that each is spelt one way."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import click

from planfile import config
from planfile.errors import PlanfileError
from planfile.paths import require_root

BY = "command"  # How the log says that a decision arrived.


class Choice(click.Choice[str]):
    """Takes `re-plan`, as the stale question spells it, for `replan`."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice).replace("-", "")


def _slugs(context: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    try:
        root = require_root(None)
        folder = os.path.join(root, config.load(root).dir)
        slugs = [
            name
            for name in sorted(os.listdir(folder))
            if os.path.isfile(f"{folder}/{name}/plan.md")
        ]
    except (PlanfileError, OSError):
        slugs = []
    return [slug for slug in slugs if slug.startswith(typed)] or [
        CompletionItem(typed, type="file")
    ]


plan_argument = click.argument("plan", required=False, shell_complete=_slugs)
plans_argument = click.argument("plans", nargs=-1, metavar="[PLAN]...", shell_complete=_slugs)
slug_argument = click.argument("slug", required=False, shell_complete=_slugs)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github", "markdown"]),
    default="text",
    help="`github` prints annotations, and `markdown` a job summary or comment.",
)
require_plan_option = click.option(
    "--require-plan", is_flag=True, help="Exit 1 if there is no plan."
)
template_option = click.option(
    "--template",
    default="implement",
    metavar="NAME",
    help="implement (the default), review, fix or your own.",
)
goal_option = click.option(
    "--goal", metavar="TEXT", help="The goal of a new plan, in one sentence."
)


def command(*examples: str) -> Callable[[Callable[..., int | None]], click.Command]:
    """A command whose help ends with these examples. It returns its exit status."""
    return click.command(
        epilog="\b\nExamples:\n" + "\n".join(f"  planfile {example}" for example in examples)
    )
