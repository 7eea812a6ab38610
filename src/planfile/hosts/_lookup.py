"""Looking things up in a host's own JSON and TOML files, to find its traps."""

import json
import os
import tomllib
from collections.abc import Sequence
from typing import Any

from planfile.base.errors import PlanfileError
from planfile.base.files import read_text
from planfile.base.paths import PathLike
from planfile.hosts._events import value_at
from planfile.hosts._json_text import without_comments


def read(path: PathLike) -> dict[str, Any]:
    """A file's settings. One that cannot be read sets nothing: the host reports that itself."""
    if not os.path.isfile(path):
        return {}
    try:
        text = read_text(os.fspath(path)).removeprefix("\ufeff")
        is_toml = os.fspath(path).endswith(".toml")
        data = tomllib.loads(text) if is_toml else json.loads(without_comments(text))
    except (PlanfileError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def lookup(path: PathLike, *keys: str) -> object:
    """The value of a nested key, or None."""
    return value_at(read(path), *keys)


def last_set(paths: Sequence[PathLike], *keys: str) -> tuple[object, PathLike | None]:
    """The value of a nested key where later files override earlier ones, and its file."""
    for path in reversed(paths):
        value = lookup(path, *keys)
        if value is not None:
            return value, path
    return None, None
