"""The text for one run of a validator."""

from planfile.base.text import excerpt
from planfile.cli.output import say, style
from planfile.judge.verify.validators import ValidatorRun

_MOST_LINES = 20
_MOST_COLUMNS = 200


def print_run(run: ValidatorRun) -> None:
    command = excerpt(run.command, _MOST_COLUMNS)
    if run.skipped:
        say(style("skipped    ", "warn"), f"{run.name}: {run.skipped}")
    elif not run.exit_code:
        say(style("passed     ", "good"), f"{run.name}: {command}")
    else:
        say(style("failed     ", "bad"), f"{run.name}: {command} ({_reason(run)})")
        _print_end(run.output)


def _reason(run: ValidatorRun) -> str:
    if run.timed_out:
        return f"timed out after {run.seconds:g} s; see --timeout"
    if run.exit_code and run.exit_code < 0:
        return f"killed by signal {-run.exit_code}"
    return f"exit {run.exit_code}"


def _print_end(output: str) -> None:
    lines = output.splitlines()
    if len(lines) > _MOST_LINES:
        say(style(f"  | … only the last {_MOST_LINES} lines; `--json` has more", "faint"))
    for line in lines[-_MOST_LINES:]:
        say(style("  | ", "faint"), excerpt(line, _MOST_COLUMNS))
