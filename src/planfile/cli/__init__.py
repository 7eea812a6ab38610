"""The `planfile` command.

Each subcommand is `NAME_command` in the module of its name, which imports only its own part of the
library. The other modules hold what several of them share.
"""

import gc
import inspect
import sys
import traceback
from collections.abc import Iterator, Mapping
from importlib import import_module
from itertools import pairwise

import click

from planfile import __version__
from planfile.base import lock
from planfile.base.errors import PlanfileError, Refusal
from planfile.base.files import how_to_fix
from planfile.cli import streams
from planfile.cli.output import say, say_json, style
from planfile.cli.progress import spinner

# Each command's summary, by section of `--help`. Its function's docstring holds any further help.
_SECTIONS = {
    "Write": {
        "new": "Create a plan, stamped with the time and HEAD, and print its path.",
        "check": "Validate the given plans, or all open plans.",
        "show": "Print a plan as planfile reads it, whichever tool wrote it.",
        "stamp": "Record the time and HEAD in a plan, changing nothing else.",
    },
    "Keep fresh": {
        "stale": "Say whether plans are stale, and whether that matters.",
        "status": "Print the mode, the active task and a line for each open plan.",
        "rebase": "Update a plan to match the current code.",
    },
    "Carry out": {
        "plan": "Enter plan mode: create a plan, or re-plan an existing one.",
        "act": "Present a plan and, on your OK, enter act mode.",
        "apply": "Apply the approved plan's blocks, all or nothing.",
        "verify": "Compare the work with the plan, and run its validators.",
        "rollback": "Undo `apply`, unless its files were edited since.",
        "done": "Close a plan, and leave plan or act mode.",
        "log": "Print the log of decisions in this work tree.",
    },
    "Set up": {
        "init": "Install the hooks and skills that enforce plan mode on an agent.",
        "schema": "Print the JSON Schema of a command's --json output.",
    },
}
_SUMMARIES = {name: text for section in _SECTIONS.values() for name, text in section.items()}
_EPILOG = """\b
Examples:
  planfile plan add-coupons    start a plan, in plan mode
  planfile stale               has the code changed since a plan was written?
  planfile act                 approve it; then apply, verify and done

Exit status: 0 success, 1 problems found or refused, 2 could not run."""


class _Commands(Mapping[str, click.Command]):
    """The commands by name. Each is imported when it is looked up, so `--help` imports none."""

    def __getitem__(self, name: str) -> click.Command:
        summary = _SUMMARIES[name]
        command: click.Command = getattr(import_module(f"planfile.cli.{name}"), f"{name}_command")
        command.help = f"{summary}\n\n{inspect.getdoc(command.callback) or ''}"
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(_SUMMARIES)

    def __len__(self) -> int:
        return len(_SUMMARIES)


class _SectionedGroup(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:8}", summary) for name, summary in section.items()])


@click.group(
    cls=_SectionedGroup,
    commands=_Commands(),
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=_EPILOG,
)
@click.version_option(__version__, prog_name="planfile", message="%(prog)s %(version)s")
@click.pass_context
def planfile(context: click.Context) -> None:
    """A coding agent's plan.md: checked, tied to a commit, approved and verified."""
    lock.on_wait = lambda news: say(style(news, "faint"), err=True)
    context.with_resource(spinner.running(f"planfile {context.invoked_subcommand}"))


def main() -> int:
    """Run the command line, report any failure, and return the exit status."""
    gc.disable()  # Importing and parsing make many objects, and next to no cycles.
    stdout = streams.protect()
    status = run()
    sys.stdout.flush()
    gc.freeze()  # Spares the collection at exit.
    if stdout.error:
        say(style("error: "), f"cannot write the output: {stdout.error.strerror}", err=True)
        return 2
    return status


def run() -> int:
    try:
        return int(planfile.main(prog_name="planfile", standalone_mode=False) or 0)
    except click.ClickException as error:
        has_controls = not "".join(sys.argv[1:]).isprintable()  # click would print them raw.
        if has_controls or _json_in_arguments():
            return _fail(PlanfileError("usage", error.format_message(), "See `planfile --help`."))
        error.show()
        return 2
    except click.Abort:
        return 130
    except PlanfileError as error:
        return _fail(error)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        message = f"{where}{error.strerror or error}"
        return _fail(PlanfileError("system", message, how_to_fix(error)))
    except Exception as error:  # A bug. Python's own exit status of 1 would read as a finding.
        traceback.print_exc()
        hint = "This is a bug in planfile. Please report it."
        return _fail(PlanfileError("internal", repr(error), hint))


def _json_in_arguments() -> bool:
    """Whether JSON was asked for, even by arguments that click cannot parse."""
    words = sys.argv[1:]
    return "--json" in words or "--format=json" in words or ("--format", "json") in pairwise(words)


def _fail(error: PlanfileError) -> int:
    if _json_in_arguments():
        details = {"code": error.code, "message": error.message, "hint": error.hint}
        say_json({"ok": False, "error": details})
    else:
        # Only a mismatch is told in several lines. Any other line end is part of a name.
        first, *others = error.message.split("\n") if error.code == "mismatch" else [error.message]
        say(style("error: "), first, err=True)
        for line in others:
            say(line, err=True)
        if error.hint:
            say(style("hint: ", "hint"), error.hint, err=True)
    return 1 if isinstance(error, Refusal) else 2
