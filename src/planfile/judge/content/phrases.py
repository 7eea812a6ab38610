"""Finding a criterion's text in a file: as whole words, whatever the white space between them."""

import re
from functools import lru_cache

# Thai, Chinese and Japanese put no space between words, so each of their letters counts as one.
_UNSPACED = "[\u0e00-\u0eff\u2e80-\ud7ff]"

_TODO = r"\b(?:TODO|FIXME)\b"
_MARK = r"(?<!\S)(?:#+|//+|--)"
_TODO_COMMENT = (
    rf"/\*[\s*]*+{_TODO}(?s:.{{0,2000}}?)\*/|<!--\s*+{_TODO}(?s:.{{0,2000}}?)-->"
    rf"|(?m:^)[ \t*-]*+{_TODO}[:(].*"
    rf"|(?P<mark>{_MARK})(?: *(?i:todo|fixme)[:(]|(?:(?!{_MARK}\s).){{0,200}}?{_TODO}).*"
)
_FURTHER_LINES = r"(?:\n[ \t]*(?P=mark) .*)*"


def without_todos(text: str, *, wrapped: bool = False) -> str:
    """The text with its TODO and FIXME comments taken out, and every other line in its place.

    If they may be `wrapped`, the comment lines directly below them go too.
    """
    lower = text.lower()
    if "todo" not in lower and "fixme" not in lower:
        return text
    pattern = _TODO_COMMENT + _FURTHER_LINES * wrapped
    return re.sub(pattern, lambda comment: "\n" * comment[0].count("\n"), text)


def find_phrase(text: str, phrase: str, *, is_wanted: bool = True) -> int | None:
    """The first line that has it. A TODO comment counts only for a phrase that speaks of one.

    A line that may be part of such a comment meets no criterion, whichever way it is asked for.
    """
    pattern, longest = _pattern(phrase)
    if longest not in text:
        return None
    if not re.search(r"(?i)\b(?:todo|fixme)\b", phrase):
        text = without_todos(text, wrapped=is_wanted)
    text = _spaced(text)
    found = pattern.search(text)
    return text.count("\n", 0, found.start()) + 1 if found else None


@lru_cache(maxsize=1024)
def _pattern(phrase: str) -> tuple[re.Pattern[str], str]:
    """With its longest token, which is far quicker to look for."""
    tokens = list(re.finditer(r"(\w+)|\S", _spaced(phrase)))
    parts = [rf"\b{token[0]}\b" if token[1] else re.escape(token[0]) for token in tokens]
    return re.compile(r"\s*+".join(parts)), max((token[0] for token in tokens), key=len, default="")


def _spaced(text: str) -> str:
    return text if text.isascii() else re.sub(_UNSPACED, r" \g<0> ", text)
