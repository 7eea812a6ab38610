from __future__ import annotations

from functools import partial

import click

import planfile
from planfile.cli import options
from planfile.cli.output import respond, say, say_table, warn
from planfile.text import count


@options.command("log", "log --summary")
@click.option("--summary", is_flag=True, help="Show outcomes by plan kind and planning model.")
def log(summary: bool) -> int:
    return respond(planfile.log(), partial(print_text, summary=summary))


def print_text(result: planfile.Log, summary: bool) -> None:
    if summary and result.summary:
        header = ["kind", "planning model", "tasks", "re-planned", "in scope", "validators passed"]
        say_table(header, [_tally_row(tally) for tally in result.summary])
    elif summary:
        say("No tasks yet.")
    elif result.decisions:
        header = ["time", "plan", "event", "outcome", "by"]
        say_table(header, [_decision_row(decision) for decision in result.decisions])
    else:
        say("No decisions yet.")
    if result.unreadable:
        warn(f"{count(result.unreadable, 'damaged line')} in the log skipped", err=True)


def _decision_row(decision: planfile.Decision) -> list[str]:
    outcome = []
    if decision.outcome and decision.outcome not in ("stale", decision.event):
        outcome.append(decision.outcome)
    if decision.stale:
        outcome.append(f"stale ({', '.join(decision.reasons)})")
    if decision.answer not in (None, "yes"):
        outcome.append(f"answer: {decision.answer}")
    time = f"{decision.time.astimezone():%Y-%m-%d %H:%M}"
    return [time, decision.slug, decision.event, ", ".join(outcome), decision.by or ""]


def _tally_row(tally: planfile.Tally) -> list[str]:
    replanned = _share(tally.replanned, tally.tasks)
    in_scope = _share(tally.in_scope, tally.verified)
    passed = _share(tally.passed, tally.validated)
    return [tally.kind, tally.model or "unknown", str(tally.tasks), replanned, in_scope, passed]


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.0%})" if whole else "-"
