"""GitHub annotations and Markdown, escaped so that text from plans and commits stays text."""

import sys
from collections.abc import Sequence

from planfile.cli.output import say, say_lines
from planfile.text import printable

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})

_BREAK = "&#8203;"  # A space of no width, which keeps GitHub from making a link or a mention.
_MARKDOWN_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": f"@{_BREAK}", "#": f"\\#{_BREAK}"}
    | {mark: f"\\{mark}" for mark in "\\`*_[]|~$!"}
)


def annotate(level: str, message: str, **properties: object) -> None:
    """Print an annotation for GitHub Actions."""
    pairs = [f"{k}={str(value).translate(_PROPERTY_ESCAPES)}" for k, value in properties.items()]
    line = f"::{level} {','.join(pairs)}::{message.translate(_MESSAGE_ESCAPES)}"
    sys.stdout.write(f"{printable(line)}\n")  # `say` would disarm it.


def escape(text: str) -> str:
    """Text as one line of Markdown that has no markup, HTML, link or mention."""
    line = printable(" ".join(text.split()))
    return line.translate(_MARKDOWN_ESCAPES).replace("://", f":{_BREAK}//")


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print a Markdown table, unless it has no rows."""
    if rows:
        say_lines(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        say(f"| {' | '.join(map(escape, row))} |")
