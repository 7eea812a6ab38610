"""Settings, from `.planfile.toml` or the `[tool.planfile]` table of `pyproject.toml`."""

import os
import re
from typing import Any, Literal

from planfile.base.errors import PlanfileError
from planfile.base.files import read_bytes, read_text
from planfile.base.text import closest
from planfile.base.trust import safe_path, why_refused

_OWN = ".planfile.toml"
_SHARED = "pyproject.toml"

DEFAULTS: dict[str, str | list[str]] = {
    "dir": ".temp",
    "plans": [],
    "tolerate": [],
    "max_age": "24h",
    "timeout": "10m",
    "templates": "",
    "ask_when": "stale",
    "host_plans": "auto",
    "guard.shell": "strict",  # But for a host that searches through the shell.
    "guard.allow": [
        "python3 scripts/adk_*.py --check",
        "python3 scripts/adk_*.py --json",
        "python3 scripts/url_classifier.py *",
    ],
    "guard.tools": [],
    "guard.scope": "warn",
    "guard.finish": "once",
    "models.plan": "sonnet",
    "models.act": "opus",
}
_CHOICES = {
    "ask_when": ("stale", "review", "replan"),
    "host_plans": ("auto", "commit", "ignore", "off"),
    "guard.shell": ("strict", "explore"),
    "guard.scope": ("warn", "deny", "off"),
    "guard.finish": ("once", "off"),
}
_UNITS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400, "weeks": 604800}
_NOT_FOR_PLANS = (".", ".git", ".planfile")
_INSIDE = "inside the repository"
_LINK_IT = "To use a folder from elsewhere, link it in with `ln -s`, and have git ignore the link."


class Config:
    """The defaults, overridden by `settings`, which are from `file`."""

    def __init__(self, settings: dict[str, Any], file: str | None = None) -> None:
        values: dict[str, Any] = DEFAULTS | settings
        self.file = file
        self.tolerate: list[str] = values["tolerate"]
        self.dir: str = os.path.normpath(values["dir"])
        self.plans: list[str] = values["plans"]
        self.max_age: str = values["max_age"]
        self.timeout: str = values["timeout"]
        self.templates: str = values["templates"] and os.path.normpath(values["templates"])
        self.ask_when: Literal["stale", "review", "replan"] = values["ask_when"]
        self.host_plans: str = values["host_plans"]
        self.scope: str = values["guard.scope"]
        self.finish: str = values["guard.finish"]
        self.shell: str | None = settings.get("guard.shell")  # If it is not set, the host chooses.
        self.allow: list[str] = values["guard.allow"]
        self.tools: list[str] = values["guard.tools"]
        self.plan_model: str = values["models.plan"]
        self.act_model: str = values["models.act"]


def load(root: str) -> Config:
    name = _file_name(root)
    if name is None:
        return Config({})
    try:
        text = read_text(safe_path(root, name))
    except PlanfileError as error:
        raise PlanfileError("bad-config", error.message, error.hint) from error
    return Config(parse(name, text.removeprefix("\ufeff")), name)


def _file_name(root: str) -> str | None:
    """The settings file in force."""
    if os.path.lexists(os.path.join(root, _OWN)):
        return _OWN
    if why_refused(root, _SHARED):
        return _SHARED  # It may have settings, so reading it is refused.
    # It is not parsed, since an error in it may be none of our business.
    content = read_bytes(os.path.join(root, _SHARED)) or b""
    if b"tool.planfile" in content or (b"[tool]" in content and b"planfile" in content):
        return _SHARED
    return None


def parse(name: str, text: str) -> dict[str, Any]:
    """The settings that a file makes, checked, under dotted keys."""
    import tomllib  # It is slow to import, and many repositories have no settings.

    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        message = f"{name} is not valid TOML: {error}"
        raise PlanfileError("bad-config", message, _line_at_fault(text, error)) from error
    if name == _SHARED:
        for key in ("tool", "planfile"):
            table = table[key] if isinstance(table.get(key), dict) else {}
    settings = {}
    for key, value in table.items():
        if key in ("guard", "models") and isinstance(value, dict):
            settings.update({f"{key}.{inner}": value[inner] for inner in value})
        else:
            settings[key] = value
    for key, value in settings.items():
        if key in _CHOICES and isinstance(value, str):
            settings[key] = value.strip().lower()
        _validate(name, key, settings[key])
    return settings


def _line_at_fault(text: str, error: Exception) -> str:
    """The line is shown with escapes, since the cause may be invisible, as a no-break space is."""
    number = str(error).partition("(at line ")[2].partition(",")[0]
    if not number.isdecimal():
        return "Fix that line."
    line = text.split("\n")[int(number) - 1].removesuffix("\r")
    return f"Fix that line: {line[:100]!r}."


def _validate(file_name: str, key: str, value: object) -> None:
    if key not in DEFAULTS:
        similar = closest(key, DEFAULTS, 0.6)
        hint = f"Did you mean `{similar}`?" if similar else f"The keys are {', '.join(DEFAULTS)}."
        raise PlanfileError("bad-config", f"{file_name}: unknown key `{key}`", hint)
    expected = _expected(key, value)
    if expected:
        hint = _LINK_IT if expected.endswith(_INSIDE) else f"The default is {DEFAULTS[key]!r}."
        raise PlanfileError("bad-config", f"{file_name}: `{key}` must be {expected}", hint)


def _expected(key: str, value: Any) -> str | None:
    """What `value` should have been, if it is wrong."""
    if isinstance(DEFAULTS[key], list):
        fits = isinstance(value, list) and all(map(_is_string, value))
        if fits and key in ("plans", "tolerate") and any(map(_leads_out, value)):
            return f"globs {_INSIDE}"
        return None if fits else "a list of strings"
    if key in _CHOICES and value not in _CHOICES[key]:
        *others, last = (f'"{choice}"' for choice in _CHOICES[key])
        return f"{', '.join(others)} or {last}"
    if not _is_string(value):
        return "a string"
    if key in ("max_age", "timeout") and _parse_duration(value) is None:
        return 'a duration such as "90m", "24h" or "7d"'
    is_reserved = key == "dir" and os.path.normpath(value).split("/")[0] in _NOT_FOR_PLANS
    if is_reserved or (key in ("dir", "templates") and _leads_out(value)):
        return f"a folder {_INSIDE}"
    return None


def _leads_out(path: str) -> bool:
    return os.path.normpath(path).split("/")[0] in ("", "~", "..")


def _is_string(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def seconds(duration: str) -> float:
    total = _parse_duration(duration)
    if total is None:
        hint = "Write it like 90m, 24h or 7d."
        raise PlanfileError("usage", f"`{duration}` is not a duration", hint)
    return total


def _parse_duration(text: str) -> float | None:
    """Numbers with units, which may be shortened, as in `1h 30min`."""
    before, *pieces = re.split(r"(\d{1,9}(?:\.\d+)?)", "".join(text.lower().split()))
    if before or not pieces:
        return None
    total = 0.0
    for number, unit in zip(pieces[::2], pieces[1::2], strict=True):
        sizes = [size for name, size in _UNITS.items() if unit and name.startswith(unit)]
        if not sizes:
            return None
        total += float(number) * sizes[0]
    return total
