import sys

import click

from planfile.cli import options, views
from planfile.cli.output import respond, say, say_diff
from planfile.commands.apply import Application, apply


@options.command("apply --dry-run", "apply")
@options.plan_argument
@click.option(
    "--dry-run", is_flag=True, help="Print a diff that `git apply` accepts, and write nothing."
)
def apply_command(plan: str | None, dry_run: bool) -> int:
    result = apply(plan, dry_run=dry_run, by=options.BY)
    return respond(result, print_diff if dry_run else print_text)


def print_text(result: Application) -> None:
    views.print_paths("applied", result.changed, "good")
    views.print_paths(
        "emptied", result.emptied, "warn", " (if it should be deleted, delete it by hand)"
    )
    views.print_paths("reverted", result.reverted, "warn", " (a block that the plan no longer has)")
    as_written = [path for path in result.unchanged if path not in result.edited]
    views.print_paths("unchanged", as_written, "faint", " (already applied)")
    views.print_paths("edited", result.edited, "warn", " (applied earlier, and changed since)")
    views.print_paths("dropped", result.dropped, "warn", " (an earlier block is still in it)")
    views.print_paths("by hand", result.remaining, "warn", " (it has no block)")
    say("Next: `planfile verify`.", " To undo: `planfile rollback`." if result.changed else "")


def print_diff(result: Application) -> None:
    if not result.diff:
        say("There is nothing to apply.", err=True)
    elif sys.stdout.isatty():
        say_diff(result.diff)
    else:
        sys.stdout.write(result.diff)  # Unescaped, for `git apply`.
