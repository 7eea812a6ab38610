"""The arguments and options that several commands share, so that each is spelt one way."""

import os
from collections.abc import Callable
from typing import Any

import click
from click.shell_completion import CompletionItem

from planfile.base import config
from planfile.base.errors import PlanfileError
from planfile.base.paths import require_root

BY = "command"  # How the log says that a decision arrived.
JOBS = min(os.cpu_count() or 1, 4)  # Beyond that, start-up is most of the time.


def command(*examples: str, json: bool = True) -> Callable[[Callable[..., Any]], click.Command]:
    """A command that takes `--json`, and whose help ends with these examples."""
    epilog = "\b\nExamples:" + "".join(f"\n  planfile {example}" for example in examples)

    def decorate(function: Callable[..., Any]) -> click.Command:
        made = click.command(epilog=epilog)(function)
        return _json_option(made) if json else made

    return decorate


class Choice(click.Choice[str]):
    """A choice that ignores hyphens: the stale question spells `replan` as `re-plan`."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice).replace("-", "")


def _complete_plan(context: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
    """The slugs that start with what was typed, or else file names."""
    try:
        root = require_root(None)
        folder = os.path.join(root, config.load(root).dir)
        names = [name for name in sorted(os.listdir(folder)) if name.startswith(typed)]
    except (PlanfileError, OSError):
        names = []
    slugs = [name for name in names if os.path.isfile(f"{folder}/{name}/plan.md")]
    return slugs or [CompletionItem(typed, type="file")]


def _store(context: click.Context, parameter: click.Parameter, value: object) -> None:
    """Keep an option for `output.output_format`, so that no command has to pass it on."""
    context.meta[f"planfile.{parameter.name}"] = value


_json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_store, help="Print one JSON object."
)
format_option = click.option(
    "--format",
    type=click.Choice(["text", "json", "github", "markdown"]),
    default="text",
    expose_value=False,
    callback=_store,
    help="`github` prints annotations, and `markdown` a job summary or comment.",
)
plan_argument = click.argument("plan", required=False, shell_complete=_complete_plan)
slug_argument = click.argument("slug", required=False, shell_complete=_complete_plan)
plans_argument = click.argument(
    "plans", nargs=-1, metavar="[PLAN]...", shell_complete=_complete_plan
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
