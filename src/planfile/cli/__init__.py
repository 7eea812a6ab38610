"""The `planfile` command. Its modules load the library only when a command runs."""

from __future__ import annotations

import gc
import io
import sys
from itertools import pairwise

import click

from planfile import __version__
from planfile.cli import authoring, judging, setup, tasks
from planfile.cli.output import emit_json, say, style
from planfile.errors import PlanfileError, Refusal

_GROUPS = {
    "Write": (authoring.new, authoring.check, authoring.show, authoring.stamp),
    "Keep fresh": (judging.stale, judging.status, judging.rebase),
    "Carry out": (
        tasks.plan,
        tasks.act,
        tasks.apply,
        tasks.verify,
        tasks.rollback,
        tasks.done,
        tasks.log,
    ),
    "Set up": (setup.init, setup.schema),
}


class _Grouped(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{command.name:8}", command.get_short_help_str(66)) for command in commands]
                )


@click.group(
    cls=_Grouped,
    commands=[command for commands in _GROUPS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="""\b
Examples:
  planfile plan add-coupons    start a plan, in plan mode
  planfile stale               has the code moved on under any plan?
  planfile act                 approve it; then apply, verify and done

Exit status: 0 fine, 1 a finding or a refusal, 2 could not run.""",
)
@click.version_option(__version__, prog_name="planfile", message="%(prog)s %(version)s")
def planfile() -> None:
    """A coding agent's plan.md: checked, tied to a commit, approved and verified."""


def main() -> int:
    gc.disable()  # Importing and parsing make many objects, and next to no cycles.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        return int(planfile.main(prog_name="planfile", standalone_mode=False) or 0)
    except click.ClickException as error:
        if _wants_json():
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
        return _fail(
            PlanfileError("internal", repr(error), "This is a bug in planfile. Please report it.")
        )
    finally:
        gc.freeze()  # Nor is there anything to collect on the way out.


def _wants_json() -> bool:
    words = sys.argv[1:]
    return "--json" in words or "--format=json" in words or ("--format", "json") in pairwise(words)


def _fail(error: PlanfileError) -> int:
    if _wants_json():
        emit_json(
            {
                "ok": False,
                "error": {"code": error.code, "message": error.message, "hint": error.hint},
            }
        )
    else:
        say(style("error: ", "bad"), error.message, err=True)
        if error.hint:
            say(style("hint: ", "hint"), error.hint, err=True)
    return 1 if isinstance(error, Refusal) else 2
