"""The line of configuration that adds patterns to `guard.allow`, and where it goes."""

import os
import re

from planfile.base import config


def how_to_allow(root: str, in_force: list[str], patterns: list[str]) -> str:
    """A clause that starts with "add". The line replaces the list, so it repeats what is there."""
    path = config.locate(root)
    name = os.path.basename(path or ".planfile.toml")
    key, place = _key_and_place(name, config.read(path) if path else "")
    added = " and ".join(map(_toml_string, patterns))
    entries = ", ".join(map(_toml_string, [*in_force, *patterns]))
    return (
        f"add {added} to `guard.allow`, with this line {place} {name}, "
        f"in place of any `allow` that is there: `{key} = [{entries}]`"
    )


def _key_and_place(name: str, text: str) -> tuple[str, str]:
    """TOML lets a table be written in one way only, so the line follows the file's way."""
    is_shared = name == "pyproject.toml"
    table = "tool.planfile.guard" if is_shared else "guard"
    if _has_header(text, table):
        return "allow", f"under `[{table}]` in"
    if re.search(r"(?m)^[^#\n]*\bguard\s*=\s*\{", text):
        return "allow", "inside the braces of `guard` in"
    if not is_shared:
        return "guard.allow", "at the top of"
    if _has_header(text, "tool.planfile"):
        return "guard.allow", "under `[tool.planfile]` in"
    if _has_header(text, "tool"):
        return "planfile.guard.allow", "under `[tool]` in"
    if re.search(r"(?m)^\s*tool\.planfile\.", text):
        return f"{table}.allow", "at the top of"
    return "allow", f"under a new `[{table}]` in"


def _has_header(text: str, table: str) -> bool:
    lines = re.sub(r"""[ \t"']""", "", text).splitlines()
    return any(line.startswith(f"[{table}]") for line in lines)


def _toml_string(text: str) -> str:
    return '"' + "".join(map(_toml_char, text)) + '"'


def _toml_char(char: str) -> str:
    """A backtick would end the line in the message, and a host may escape `<` and `>`."""
    if char in '"\\':
        return "\\" + char
    if char in "`<>" or not char.isprintable():
        return f"\\U{ord(char):08x}"
    return char
