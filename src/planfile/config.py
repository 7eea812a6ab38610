"""Settings, from `.planfile.toml` or the `[tool.planfile]` table of `pyproject.toml`."""

from __future__ import annotations

import os
import re

from planfile.errors import PlanfileError
from planfile.files import read_text
from planfile.text import closest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEFAULTS: dict[str, str | list[str]] = {
    "dir": ".temp",
    "plans": [],
    "max_age": "24h",
    "timeout": "10m",
    "templates": "",
    "guard.shell": "strict",
    "guard.allow": [
        "python3 scripts/adk_*.py --check",
        "python3 scripts/adk_*.py --json",
        "python3 scripts/url_classifier.py *",
    ],
    "guard.tools": [],
    "models.plan": "sonnet",
    "models.act": "opus",
}
_UNITS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400, "weeks": 604800}


class Config:
    def __init__(self, settings: dict[str, Any]) -> None:
        values: dict[str, Any] = DEFAULTS | settings
        self.dir: str = os.path.normpath(values["dir"])
        self.plans: list[str] = values["plans"]
        self.max_age: str = values["max_age"]
        self.timeout: str = values["timeout"]
        self.templates: str = values["templates"]
        self.shell: str = values["guard.shell"]
        self.allow: list[str] = values["guard.allow"]
        self.tools: list[str] = values["guard.tools"]
        self.plan_model: str = values["models.plan"]
        self.act_model: str = values["models.act"]


def locate(root: str) -> str | None:
    """The settings file in force."""
    own, shared = os.path.join(root, ".planfile.toml"), os.path.join(root, "pyproject.toml")
    if os.path.exists(own):
        return own
    if os.path.isfile(shared):
        with open(shared, "rb") as file:
            content = file.read()
        if b"tool.planfile" in content or (b"[tool]" in content and b"planfile" in content):
            return shared
    return None


def load(root: str) -> Config:
    path = locate(root)
    return Config(parse(path, read(path)) if path else {})


def read(path: str) -> str:
    try:
        return read_text(path).removeprefix("\ufeff")
    except PlanfileError as error:
        raise PlanfileError("bad-config", error.message, error.hint) from error


def parse(path: str, text: str) -> dict[str, Any]:
    """The settings that a file makes, checked, under dotted keys."""
    import tomllib

    name = os.path.basename(path)
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PlanfileError(
            "bad-config", f"{name} is not valid TOML: {error}", "Mend that line."
        ) from error
    if name == "pyproject.toml":
        for key in ("tool", "planfile"):
            table = table[key] if isinstance(table.get(key), dict) else {}
    settings: dict[str, Any] = {}
    for key, value in table.items():
        nested = key in ("guard", "models") and isinstance(value, dict)
        settings |= (
            {f"{key}.{inner}": item for inner, item in value.items()} if nested else {key: value}
        )
    for key, value in settings.items():
        if key not in DEFAULTS:
            near = closest(key, DEFAULTS, 0.6)
            hint = f"Did you mean `{near}`?" if near else f"The keys are {', '.join(DEFAULTS)}."
            raise PlanfileError("bad-config", f"{name}: unknown key `{key}`", hint)
        if wanted := _wanted(key, value):
            hint = f"The default is {DEFAULTS[key]!r}."
            raise PlanfileError("bad-config", f"{name}: `{key}` must be {wanted}", hint)
    return settings


def _wanted(key: str, value: object) -> str | None:
    """What `value` should have been, if it will not do."""
    if isinstance(DEFAULTS[key], list):
        fits = isinstance(value, list) and all(
            isinstance(item, str) and "\0" not in item for item in value
        )
        return None if fits else "a list of strings"
    if not isinstance(value, str) or "\0" in value:
        return "a string"
    if key == "guard.shell" and value not in ("strict", "explore"):
        return '"strict" or "explore"'
    if key in ("max_age", "timeout") and _duration(value) is None:
        return 'a duration such as "90m", "24h" or "7d"'
    if key == "dir" and os.path.normpath(value).split("/")[0] in (
        "",
        "~",
        ".",
        "..",
        ".git",
        ".planfile",
    ):
        return "a folder inside the repository"
    return None


def seconds(duration: str) -> float:
    total = _duration(duration)
    if total is None:
        raise PlanfileError(
            "usage", f"`{duration}` is not a duration", "Write it like 90m, 24h or 7d."
        )
    return total


def _duration(text: str) -> float | None:
    pieces = re.split(r"(\d{1,9}(?:\.\d+)?)", "".join(text.lower().split()))
    if pieces[0] or len(pieces) == 1:
        return None
    total = 0.0
    for number, unit in zip(pieces[1::2], pieces[2::2], strict=True):
        size = next((size for name, size in _UNITS.items() if unit and name.startswith(unit)), None)
        if size is None:
            return None
        total += float(number) * size
    return total
