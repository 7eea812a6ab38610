"""Looking things up in a host's own JSON and TOML files, to find its traps."""

import json
import os
import tomllib
from pathlib import Path
from typing import Any


def folder_from(variable: str, default: str) -> Path:
    """The folder that an environment variable names, or else the default."""
    return Path(os.environ.get(variable) or os.path.expanduser(default))


def read(path: Path) -> dict[str, Any]:
    """A file's settings. One that cannot be read sets nothing: the host reports that itself."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        data = tomllib.loads(text) if path.suffix == ".toml" else json.loads(text)
    except (OSError, ValueError):
        return {}
    return data if isinstance(data, dict) else {}


def lookup(path: Path, *keys: str) -> object:
    """The value of a nested key, or None."""
    value: object = read(path)
    for key in keys:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def last_set(paths: list[Path], *keys: str) -> tuple[object, Path | None]:
    """The value of a nested key where later files override earlier ones, and its file."""
    for path in reversed(paths):
        value = lookup(path, *keys)
        if value is not None:
            return value, path
    return None, None
