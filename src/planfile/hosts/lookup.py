"""Looking things up in a host's own settings."""

import json
import os
import re
from collections.abc import Callable, Sequence
from typing import Any

from planfile.base.errors import PlanfileError
from planfile.base.files import read_text
from planfile.hosts.events import value_at

# An unclosed string or comment takes the rest of the text, so that nothing is scanned twice.
STRING_OR_COMMENT = r'(?s)"(?:[^"\\]|\\.)*+"?|(//[^\r\n]*|/\*.*?(?:\*/|\Z))'


def without_comments(text: str) -> str:
    """The text with spaces for its comments, so that all else keeps its line and column."""

    def blank(found: re.Match[str]) -> str:
        return re.sub(r"[^\r\n]", " ", found[0]) if found[1] else found[0]

    return re.sub(STRING_OR_COMMENT, blank, text)


def _json(text: str) -> object:
    return json.loads(without_comments(text))


def read(path: str, parse: Callable[[str], object] = _json) -> dict[str, Any]:
    """A file's settings. One that cannot be read sets nothing: the host reports that itself."""
    if not os.path.isfile(path):
        return {}
    try:
        data = parse(read_text(path).removeprefix("\ufeff"))
    except (PlanfileError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def last_set(
    paths: Sequence[str], *keys: str, parse: Callable[[str], object] = _json
) -> tuple[object, str | None]:
    """The value of a nested key where later files override earlier ones, and its file."""
    for path in reversed(paths):
        value = value_at(read(path, parse), *keys)
        if value is not None:
            return value, path
    return None, None
