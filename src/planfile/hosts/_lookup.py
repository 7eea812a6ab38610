"""Looking things up in a host's own JSON and TOML files, to find its traps."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from planfile.hosts._events import value_at


def read(path: Path, *, comments: bool = False) -> dict[str, Any]:
    """A file's settings. One that cannot be read sets nothing: the host reports that itself.

    With `comments`, lines that start with `//` are passed over.
    """
    return _parse(path, comments) or {}


def is_unreadable(path: Path) -> bool:
    """Whether a file is there and means nothing to planfile, as with comments in JSON."""
    return path.exists() and _parse(path) is None


def _parse(path: Path, comments: bool = False) -> dict[str, Any] | None:
    try:
        text = path.read_text(encoding="utf-8-sig")
        if comments:
            text = re.sub(r"(?m)^[ \t]*//.*", "", text)
        data = tomllib.loads(text) if path.suffix == ".toml" else json.loads(text.strip() or "{}")
    except (OSError, ValueError):
        return None
    return data if isinstance(data, dict) else None


def lookup(path: Path, *keys: str) -> object:
    """The value of a nested key, or None."""
    return value_at(read(path), *keys)


def last_set(paths: list[Path], *keys: str) -> tuple[object, Path | None]:
    """The value of a nested key where later files override earlier ones, and its file."""
    for path in reversed(paths):
        value = lookup(path, *keys)
        if value is not None:
            return value, path
    return None, None
