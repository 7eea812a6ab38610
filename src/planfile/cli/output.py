"""Writing to a terminal or a pipe. Text from plans and commits never reaches either raw."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from planfile.paths import require_root
from planfile.text import printable

if TYPE_CHECKING:
    from planfile.model import Model

_COLOURS = {
    "good": "green",
    "warn": "yellow",
    "bad": "red",
    "hint": "cyan",
    "strong": None,
    "faint": None,
}
_TONES = {
    **dict.fromkeys(("fresh", "proceed", "valid", "done", "act"), "good"),
    **dict.fromkeys(("stale", "review", "warning", "plan", "unplanned"), "warn"),
    **dict.fromkeys(("replan", "invalid", "error", "missing", "forbidden"), "bad"),
}


class Styled(NamedTuple):
    text: str
    tone: str


def style(text: str, tone: str | None = None) -> Styled:
    """With no tone, the one that goes with the text's first word."""
    return Styled(text, tone or _TONES.get(text.partition(" ")[0].rstrip(":"), ""))


def say(*pieces: str | Styled, err: bool = False) -> None:
    stream = sys.stderr if err else sys.stdout
    coloured = (
        stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )
    for piece in pieces:
        text, tone = (piece, "") if isinstance(piece, str) else piece
        text = printable(text)
        if coloured and tone:
            bold = tone in ("strong", "bad")
            text = click.style(
                text, fg=_COLOURS[tone], bold=bold or None, dim=tone == "faint" or None
            )
        stream.write(text)
    stream.write("\n")
    if err:
        stream.flush()


def say_diff(diff: str, *, exact: bool = False) -> None:
    """With `exact`, a pipe gets the very bytes, for `git apply`."""
    if exact and not sys.stdout.isatty():
        sys.stdout.write(diff)
        return
    for line in diff.split("\n")[:-1]:
        tone = (
            "strong"
            if line.startswith(("diff ", "+++ ", "--- "))
            else {"+": "good", "-": "bad", "@": "hint"}.get(line[:1])
        )
        say(Styled(line.removesuffix("\r"), tone or ""))


def say_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if not sys.stdout.isatty():
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        for row in (header, *rows):
            say(
                "  ".join(
                    cell.ljust(width) for cell, width in zip(row, widths, strict=True)
                ).rstrip()
            )
        return
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(title, overflow="fold") for title in header)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for first, *rest in rows:
        table.add_row(
            Text(printable(first)),
            *(Text(printable(cell), _COLOURS.get(style(cell).tone) or "") for cell in rest),
        )
    Console(color_system=None if os.environ.get("NO_COLOR") else "auto").print(table)


def emit_json(value: Model | dict[str, Any]) -> None:
    import json

    from planfile.model import JSON_SCHEMA_VERSION

    data = {"schema": JSON_SCHEMA_VERSION, "ok": True} | (
        value if isinstance(value, dict) else value.model_dump()
    )
    indent = 2 if sys.stdout.isatty() else None
    text = json.dumps(
        data, indent=indent, default=lambda moment: moment.isoformat().replace("+00:00", "Z")
    )
    sys.stdout.write(f"{text}\n")


def from_here(path: str) -> str:
    """A plan's path as it can be opened from the current folder."""
    return path if os.path.isabs(path) else os.path.relpath(os.path.join(require_root(None), path))


@contextmanager
def working(what: str, after: float = 1) -> Iterator[None]:
    """Show a spinner and the time taken on a terminal, once the work has lasted `after` seconds."""
    if not sys.stderr.isatty():
        yield
        return
    import threading

    finished = threading.Event()

    def spin() -> None:
        if finished.wait(after):
            return
        from rich.console import Console
        from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        columns = (SpinnerColumn(), TextColumn(what), TimeElapsedColumn())
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
            progress.add_task(what)
            finished.wait()

    spinner = threading.Thread(target=spin, daemon=True)
    spinner.start()
    try:
        yield
    finally:
        finished.set()
        spinner.join()
