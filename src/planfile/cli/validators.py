"""The text for one run of a validator."""

from __future__ import annotations

import planfile
from planfile.cli.output import say, style


def print_run(run: planfile.ValidatorRun) -> None:
    if run.skipped:
        say(style("skipped    ", "warn"), f"{run.name}: {run.skipped}")
    elif not run.exit_code:
        say(style("passed     ", "good"), f"{run.name}: {run.command}")
    else:
        reason = f"exit {run.exit_code}"
        if run.timed_out:
            reason = f"timed out after {run.seconds:g} s; see --timeout"
        say(style("failed     ", "bad"), f"{run.name}: {run.command} ({reason})")
        for line in run.output.splitlines():
            say(style("  | ", "faint"), line)
