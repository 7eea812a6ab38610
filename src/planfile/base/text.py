"""Helpers for text, and for writing messages."""

import re
from collections.abc import Iterable, Sequence


def to_bytes(text: str) -> bytes:
    """UTF-8, whatever the locale. `os.fsencode` is for paths."""
    return text.encode(errors="surrogateescape")


def to_text(content: bytes) -> str:
    return content.decode(errors="surrogateescape")


def count(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def listing(items: Sequence[str], most: int = 5) -> str:
    """The first few items, and how many were left out."""
    shown = ", ".join(map(one_line, items[:most]))
    if len(items) > most:
        return f"{shown} and {len(items) - most:,} more"
    return shown


def excerpt(text: str, most: int = 80) -> str:
    if len(text) > most:
        return text[: most - 1] + "…"
    return text


def closest(word: str, choices: Iterable[str], cutoff: float = 0.75) -> str | None:
    """The choice that `word` is probably a typo of."""
    from difflib import get_close_matches  # Too slow for each call of the hook.

    folded = {choice.casefold(): choice for choice in choices}
    matches = get_close_matches(word[:255].casefold(), folded, 1, cutoff)
    return folded[matches[0]] if matches else None


def printable(text: str) -> str:
    """Text in which control characters are spelt out, so that it cannot drive a terminal."""
    if text.isprintable():
        return text
    controls = {char for char in text if not char.isprintable()} - set("\n\t\xa0\u3000")
    return text.translate({ord(char): ascii(char)[1:-1] for char in controls})


def one_line(text: str) -> str:
    """Printable text whose line ends are spelt out too, so that it cannot start a line."""
    return printable(text).replace("\n", "\\n")


def fence_for(text: str) -> str:
    """Enough backticks to fence `text`."""
    longest = max(map(len, re.findall(r"`{3,}", text)), default=2)
    return "`" * (longest + 1)


def fenced(text: str) -> str:
    """A Markdown code block."""
    fence = fence_for(text)
    return "\n".join([fence, *text.splitlines(), fence])
