"""What `apply`, `verify` and `log` report, as text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from planfile.cli.output import say, say_table, style
from planfile.text import count

if TYPE_CHECKING:
    from planfile.commands.apply import Application
    from planfile.commands.log import Decision, Log
    from planfile.commands.verify import Verification
    from planfile.formats.model import Validator
    from planfile.workspace.validators import ValidatorRun

_MOST_PATHS = 30


def application(result: Application) -> None:
    _paths("applied", result.changed, "good")
    _paths("unchanged", result.unchanged, "faint", " (already applied)")
    _paths("by hand", result.remaining, "warn", " (it has no block)")
    say("Next: `planfile verify`.", " To undo: `planfile rollback`." if result.changed else "")


def starting(validator: Validator) -> None:
    say(style("running    ", "faint"), f"{validator.name}: {validator.command}", err=True)


def verification(result: Verification) -> None:
    tolerated = set(result.tolerated)
    unplanned = [path for path in result.unplanned if path not in tolerated]
    _paths("done", result.done)
    _paths("missing", result.missing, remark=" (planned, but not changed)")
    _paths("unplanned", result.tolerated, "faint", " (tolerated: within scope.in)")
    _paths("unplanned", unplanned)
    _paths("forbidden", result.forbidden, remark=" (by scope.out)")
    _paths("unapplied", result.unapplied, "warn", " (a block's SEARCH is still there)")
    _paths("pulled", result.pulled, "faint", " (changed only by commits from a remote)")
    for run in result.validators:
        _validator(run)
    since = {
        "approval": "the approval",
        "base": "the plan's base",
        "ref": (result.base or "")[:10],
    }[result.since]
    if result.inferred_from:
        from planfile.drift.describe import CLUES

        since += f" (inferred from {CLUES[result.inferred_from]})"
    if result.ok:
        say(style("Verified", "good"), f": the work since {since} matches the plan.")
        return
    say(style("Not verified", "bad"), f": the work since {since} falls short of the plan.")
    if result.missing:
        say("Make the missing changes, or take them out of the plan and have that approved.")
    if any(run.exit_code for run in result.validators):
        say("Mend what the validators found, and verify again.")
    if unplanned or result.forbidden:
        say("Undo what the plan does not cover, or add it to the plan and have that approved.")


def _validator(run: ValidatorRun) -> None:
    if run.skipped:
        say(style("skipped    ", "warn"), f"{run.name}: {run.skipped}")
    elif not run.exit_code:
        say(style("passed     ", "good"), f"{run.name}: {run.command}")
    else:
        how = (
            f"timed out after {run.seconds:g} s; see --timeout"
            if run.timed_out
            else f"exit {run.exit_code}"
        )
        say(style("failed     ", "bad"), f"{run.name}: {run.command} ({how})")
        for line in run.output.splitlines():
            say(style("  | ", "faint"), line)


def _paths(label: str, paths: list[str], tone: str | None = None, remark: str = "") -> None:
    for path in paths[:_MOST_PATHS]:
        say(style(f"{label:11}", tone), path.replace("\n", "\\n"), style(remark, "faint"))
    if rest := paths[_MOST_PATHS:]:
        say(style(f"{label:11}", tone), f"and {count(len(rest), 'more file')}")


def log(result: Log, summary: bool) -> None:
    if not (result.summary if summary else result.decisions):
        say("No tasks yet." if summary else "No decisions yet.")
    elif summary:
        rows = [
            [
                tally.kind,
                tally.model or "unknown",
                str(tally.tasks),
                _share(tally.replanned, tally.tasks),
                _share(tally.in_scope, tally.verified),
                _share(tally.passed, tally.validated),
            ]
            for tally in result.summary
        ]
        say_table(
            ["kind", "planning model", "tasks", "re-planned", "in scope", "validators passed"], rows
        )
    else:
        say_table(
            ["time", "plan", "event", "outcome", "by"],
            [_row(decision) for decision in result.decisions],
        )
    if result.unreadable:
        say(
            style("warning: "),
            f"{count(result.unreadable, 'damaged line')} in the log passed over",
            err=True,
        )


def _row(decision: Decision) -> list[str]:
    stale = f"stale ({', '.join(decision.reasons)})" if decision.stale else None
    answer = f"answer: {decision.answer}" if decision.answer not in (None, "yes") else None
    outcome = None if decision.outcome in ("stale", decision.event) else decision.outcome
    return [
        f"{decision.time.astimezone():%Y-%m-%d %H:%M}",
        decision.slug,
        decision.event,
        ", ".join(filter(None, [outcome, stale, answer])),
        decision.by or "",
    ]


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.0%})" if whole else "-"
