"""The `planfile` command.

Each subcommand is the module of its name. `options`, `output`, `views` and `markup` hold what
several of them share. None of them loads the library until a command runs.
"""

import gc
import io
import sys
from importlib import import_module
from itertools import chain, pairwise

import click

from planfile import __version__
from planfile.cli.output import say, say_json, style
from planfile.errors import PlanfileError, Refusal

_SECTIONS = {
    "Write": ("new", "check", "show", "stamp"),
    "Keep fresh": ("stale", "status", "rebase"),
    "Carry out": ("plan", "act", "apply", "verify", "rollback", "done", "log"),
    "Set up": ("init", "schema"),
}
_EPILOG = """\b
Examples:
  planfile plan add-coupons    start a plan, in plan mode
  planfile stale               has the code moved on under any plan?
  planfile act                 approve it; then apply, verify and done

Exit status: 0 fine, 1 a finding or a refusal, 2 could not run."""


class _SectionedGroup(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            rows = [(f"{name:8}", self.commands[name].get_short_help_str(66)) for name in names]
            with formatter.section(title):
                formatter.write_dl(rows)


@click.group(
    cls=_SectionedGroup, context_settings={"help_option_names": ["-h", "--help"]}, epilog=_EPILOG
)
@click.version_option(__version__, prog_name="planfile", message="%(prog)s %(version)s")
def planfile() -> None:
    """A coding agent's plan.md: checked, tied to a commit, approved and verified."""


for _name in chain(*_SECTIONS.values()):
    planfile.add_command(getattr(import_module(f"planfile.cli.{_name}"), _name))


def main() -> int:
    """Run the command line, report any failure, and return the exit status."""
    gc.disable()  # Importing and parsing make many objects, and next to no cycles.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        return int(planfile.main(prog_name="planfile", standalone_mode=False) or 0)
    except click.ClickException as error:
        if _json_in_arguments():
            return _fail(PlanfileError("usage", error.format_message(), "See `planfile --help`."))
        error.show()
        return 2
    except click.Abort:
        return 130
    except PlanfileError as error:
        return _fail(error)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _fail(PlanfileError("system", f"{where}{error.strerror or error}"))
    except Exception as error:  # A bug. Python's own exit status of 1 would read as a finding.
        import traceback

        traceback.print_exc()
        hint = "This is a bug in planfile. Please report it."
        return _fail(PlanfileError("internal", repr(error), hint))
    finally:
        gc.freeze()  # Spares the collection at exit.


def _json_in_arguments() -> bool:
    """Whether JSON was asked for, even by arguments that click cannot parse."""
    words = sys.argv[1:]
    return "--json" in words or "--format=json" in words or ("--format", "json") in pairwise(words)


def _fail(error: PlanfileError) -> int:
    if _json_in_arguments():
        details = {"code": error.code, "message": error.message, "hint": error.hint}
        say_json({"ok": False, "error": details})
    else:
        say(style("error: "), error.message, err=True)
        if error.hint:
            say(style("hint: ", "hint"), error.hint, err=True)
    return 1 if isinstance(error, Refusal) else 2
