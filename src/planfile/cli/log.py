from collections.abc import Iterable
from itertools import islice

import click

from planfile.base.text import count
from planfile.cli import options
from planfile.cli.output import output_format, say, say_long_json, say_table, warn
from planfile.commands.log import Tally, open_log, summarize
from planfile.task.log import Decision

_ROWS_PER_TABLE = 1000


@options.command("log", "log --summary")
@click.option("--summary", is_flag=True, help="Show outcomes by plan kind and planning model.")
def log_command(summary: bool) -> int:
    # A log only grows, so it is printed as it is read.
    decisions = open_log()
    if decisions.is_blocked:
        warn("the log came with the repository, so it is not read or kept; `git rm` it", err=True)
    if output_format() == "json":
        tallies = summarize(decisions)  # An error must come before any of the object is printed.
        rest = {"summary": [each.model_dump() for each in tallies], "unreadable": decisions.damaged}
        say_long_json("decisions", (each.model_dump() for each in decisions), rest)
        return 0
    if summary:
        _print_summary(summarize(decisions))
    else:
        _print_decisions(decisions)
    if decisions.damaged:
        warn(f"{count(decisions.damaged, 'damaged line')} in the log skipped", err=True)
    return 0


def _print_summary(tallies: list[Tally]) -> None:
    if not tallies:
        say("No tasks yet.")
        return
    header = ["kind", "planning model", "tasks", "re-planned", "in scope", "validators passed"]
    say_table(header, [_tally_row(tally) for tally in tallies])


def _print_decisions(decisions: Iterable[Decision]) -> None:
    rows = map(_decision_row, decisions)
    header = ["time", "plan", "event", "outcome", "by"]
    tables = 0
    while page := list(islice(rows, _ROWS_PER_TABLE)):
        say_table(header, page, continues=tables > 0)
        tables += 1
    if not tables:
        say("No decisions yet.")


def _decision_row(decision: Decision) -> list[str]:
    outcome = []
    if decision.outcome and decision.outcome not in ("stale", decision.event):
        outcome.append(decision.outcome)
    if decision.stale:
        outcome.append(f"stale ({', '.join(decision.reasons)})")
    if decision.answer not in (None, "yes"):
        outcome.append(f"answer: {decision.answer}")
    time = f"{decision.time.astimezone():%Y-%m-%d %H:%M}"
    return [time, decision.slug, decision.event, ", ".join(outcome), decision.by or ""]


def _tally_row(tally: Tally) -> list[str]:
    replanned = _share(tally.replanned, tally.tasks)
    in_scope = _share(tally.in_scope, tally.verified)
    passed = _share(tally.passed, tally.validated)
    return [tally.kind, tally.model or "unknown", str(tally.tasks), replanned, in_scope, passed]


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.0%})" if whole else "-"
