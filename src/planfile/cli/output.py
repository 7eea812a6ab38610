"""Writing to a terminal or a pipe. Control characters from plans and commits are spelt out."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click

from planfile.base.paths import require_root
from planfile.base.text import one_line
from planfile.cli.progress import spinner

if TYPE_CHECKING:
    from planfile.base.model import Model

Result = TypeVar("Result", bound="Model")
Styled = tuple[str, str]  # A text and its tone, which is a key of `_STYLES` or empty.

_STYLES: dict[str, dict[str, Any]] = {
    "good": {"fg": "green"},
    "warn": {"fg": "yellow"},
    "bad": {"fg": "red", "bold": True},
    "hint": {"fg": "cyan"},
    "strong": {"bold": True},
    "faint": {"dim": True},
}
_WORD_TONES = {
    **dict.fromkeys(("fresh", "proceed", "valid", "done", "act", "landed"), "good"),
    **dict.fromkeys(("stale", "review", "warning", "plan", "unplanned"), "warn"),
    **dict.fromkeys(("replan", "invalid", "error", "missing", "forbidden"), "bad"),
}
_DIFF_TONES = {"+": "good", "-": "bad", "@": "hint"}
# GitHub Actions obeys `::NAME` at the start of a line, even after spaces, and `##[NAME` anywhere.
_COMMAND_NAME = (
    r"(?:error|warning|notice|debug|group|endgroup|echo|stop-commands|save-state"
    r"|(?:add|set|remove)-\w+)"
)
_WORKFLOW_COMMAND = re.compile(
    rf"^\s*(?=::{_COMMAND_NAME}(?: |::))|##(?=\[{_COMMAND_NAME}[ \]])", re.IGNORECASE
)


def output_format() -> str:
    """What the running command's `--json` and `--format` ask for."""
    stored = click.get_current_context().meta
    return "json" if stored["planfile.json"] else str(stored.get("planfile.format", "text"))


@spinner.hidden()
def respond(
    result: Result, text: Callable[[Result], None], **others: Callable[[Result], None]
) -> int:
    """Print a command's result as JSON, or with the function given for the format asked for.

    Return the exit status, which is 1 if the result has an `ok` that is false.
    """
    if output_format() == "json":
        say_json(result.model_dump())
    else:
        others.get(output_format(), text)(result)
    return 0 if getattr(result, "ok", True) else 1


def can_ask() -> bool:
    """Whether a person is there to answer."""
    return sys.stdin is not None and sys.stdin.isatty() and output_format() == "text"


@spinner.hidden()
def ask(prompt: str, *, if_closed: str) -> str:
    """A line from the person, or `if_closed` at the end of the input."""
    try:
        return input(prompt)
    except EOFError:
        say()
        return if_closed


def confirm(question: str) -> bool:
    return ask(f"{question} [y/N] ", if_closed="no").strip().lower() in ("y", "yes")


def tone_of(text: str) -> str:
    """The tone that goes with the text's first word, if any."""
    first_word = text.partition(" ")[0].rstrip(":")
    return _WORD_TONES.get(first_word, "")


def style(text: str, tone: str = "") -> Styled:
    return text, tone or tone_of(text)


@spinner.hidden()
def say(*pieces: str | Styled, err: bool = False) -> None:
    """Print one line, in colour if it goes to a terminal that wants that.

    Line ends at its start are blank lines. Any other is spelt out, since it may be part of a name.
    """
    stream = sys.stderr if err else sys.stdout
    plain = not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    line = ""
    for piece in pieces:
        text, tone = (piece, "") if isinstance(piece, str) else piece
        blank_lines = 0 if line else len(text) - len(text.lstrip("\n"))
        text = text[:blank_lines] + one_line(text[blank_lines:])
        if tone and not plain:
            text = click.style(text, **_STYLES[tone])
        line += text
    stream.write(_WORKFLOW_COMMAND.sub(r"\g<0>\\", line) + "\n")
    if err:
        stream.flush()


def say_lines(text: str) -> None:
    """Print a text whose line ends are meant."""
    for line in text.split("\n"):
        say(line)


def warn(message: str, *, err: bool = False) -> None:
    say(style("warning: "), message, err=err)


def say_diff(diff: str) -> None:
    for line in diff.split("\n")[:-1]:
        tone = _DIFF_TONES.get(line[:1], "")
        if line.startswith(("diff ", "+++ ", "--- ")):
            tone = "strong"
        say((line.removesuffix("\r"), tone))


@spinner.hidden()
def say_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], *, continues: bool = False
) -> None:
    """Print padded columns to a pipe, and a table that fits the window to a terminal.

    A table that `continues` another has no header in a pipe, where it would pass for a row.
    """
    rows = [[one_line(cell) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        for row in rows if continues else (header, *rows):
            say("  ".join(map(str.ljust, row, widths)).rstrip())
        return
    from rich import box  # Spares a pipe the import of rich.
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    def coloured(cell: str) -> Text:
        return Text(cell, _STYLES.get(tone_of(cell), {}).get("fg", ""))

    columns = (Column(title, overflow="fold") for title in header)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, *cells in rows:
        table.add_row(Text(name), *map(coloured, cells))
    Console(color_system=None if os.environ.get("NO_COLOR") else "auto").print(table)


@spinner.hidden()
def say_json(fields: dict[str, Any]) -> None:
    sys.stdout.write(f"{_to_json(_envelope() | fields)}\n")


@spinner.hidden()
def say_long_json(key: str, items: Iterable[object], fields: dict[str, Any]) -> None:
    """As `say_json`, with one more key, whose list is printed an item at a time."""
    before, _, after = _to_json(_envelope() | {key: []} | fields).partition("[]")
    sys.stdout.write(f"{before}[")
    for number, item in enumerate(items):
        sys.stdout.write(f", {_to_json(item)}" if number else _to_json(item))
    sys.stdout.write(f"]{after}\n")


def _envelope() -> dict[str, Any]:
    from planfile.base.model import JSON_SCHEMA_VERSION  # Spares `--help` pydantic.

    return {"schema": JSON_SCHEMA_VERSION, "ok": True}


def _to_json(value: object) -> str:
    return json.dumps(
        value,
        indent=2 if sys.stdout.isatty() else None,
        default=lambda moment: moment.isoformat().replace("+00:00", "Z"),
    )


def from_here(path: str) -> str:
    """A path from the work tree's root, as it can be opened from the current folder."""
    if os.path.isabs(path):
        return path
    return os.path.relpath(os.path.join(require_root(None), path))
