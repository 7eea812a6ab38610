"""GitHub annotations and Markdown, escaped so that text from plans and commits stays text."""

import re
import sys
from collections.abc import Iterator, Sequence

from planfile.base.text import one_line, printable
from planfile.cli.output import say_lines

MOST_ANNOTATIONS = 10  # GitHub keeps the first so many of each level in a step.
_MOST_UNITS = 4096  # Of UTF-16, in a message. GitHub drops the rest.

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})

_BREAK = "&#8203;"  # A space of no width, which keeps GitHub from making a link or a mention.
_MARKDOWN_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": f"@{_BREAK}", "#": f"\\#{_BREAK}"}
    | {mark: f"\\{mark}" for mark in "\\`*_[]~$!"}
)
# Where `https://`, `www.`, `GH-1` and `:emoji:` are broken, and a line that would start a list.
_PLACES_TO_BREAK = re.compile(
    r"(?<=:)(?=//|[\w+\\-]{1,64}:)|(?<=www)(?=\.)|(?<=gh)(?=-\d)|^(?=[-+]|\d+[.)](?: |$))",
    re.IGNORECASE,
)
_CODE_SPAN = re.compile(r"(?<!`)`([^`]+)`(?!`)")


def annotate(level: str, message: str, **properties: object) -> None:
    """Print an annotation for GitHub Actions."""
    pairs = [f"{k}={str(value).translate(_PROPERTY_ESCAPES)}" for k, value in properties.items()]
    message = _shortened("\n".join(map(printable, message.split("\n"))))
    line = f"::{level} {','.join(pairs)}::{message.translate(_MESSAGE_ESCAPES)}"
    sys.stdout.write(f"{printable(line)}\n")  # `say` would disarm it.


def _shortened(message: str) -> str:
    """A message that fits. Its end is kept, since the advice or the hint is there."""
    units = message.encode("utf-16-le")
    if len(units) <= 2 * _MOST_UNITS:
        return message
    start, end = units[:_MOST_UNITS], units[-_MOST_UNITS // 2 :]
    return f"{start.decode('utf-16-le', 'ignore')} … {end.decode('utf-16-le', 'ignore')}"


def escape(text: str) -> str:
    """Text as one line of Markdown that has no markup, HTML, link or mention."""
    return _escaped(" ".join(text.split()))


def _escaped(line: str) -> str:
    return _PLACES_TO_BREAK.sub(_BREAK, printable(line).translate(_MARKDOWN_ESCAPES))


def prose(text: str) -> str:
    """As `escape`, but what stands in backticks stays code."""
    pieces = _CODE_SPAN.split(" ".join(text.split()))
    pieces[0::2] = map(_escaped, pieces[0::2])
    pieces[1::2] = map(code, pieces[1::2])
    return "".join(pieces)


def code(text: str) -> str:
    """Text as a code span, in which GitHub makes no link or mention."""
    line = one_line(text)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    padding = " " if "`" in line or line != line.strip() else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print a Markdown table of plain text, unless it has no rows."""
    if rows:
        say_lines("\n".join(table_lines(header, [list(map(escape, row)) for row in rows])))


def table_lines(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A table whose cells are Markdown already. Even in a code span, a bar would end its cell."""
    yield f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|"
    for row in rows:
        cells = (cell.replace("|", "\\|") for cell in row)
        yield f"| {' | '.join(cells)} |"
