"""Small turns of phrase that messages share."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Sequence[str], most: int = 5) -> str:
    """The first few items, and how many were left out."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def excerpt(text: str, most: int = 80) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def closest(word: str, choices: Iterable[str], cutoff: float = 0.75) -> str | None:
    """The choice that `word` is probably a slip for."""
    from difflib import get_close_matches

    folded = {choice.casefold(): choice for choice in choices}
    matches = get_close_matches(word[:255].casefold(), folded, 1, cutoff)
    return folded[matches[0]] if matches else None


def printable(text: str) -> str:
    """Text in which control characters are spelt out, so that it cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\n\t\xa0\u3000" else ascii(c)[1:-1] for c in text)
