"""Turning `guard.shell = "explore"` on and off in the user's configuration.

Turning it on only adds lines, each with a mark, so that deleting those restores every byte.
"""

import re
from pathlib import Path

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Table

from planfile.base import config
from planfile.base.errors import PlanfileError
from planfile.base.files import read_text
from planfile.base.trust import safe_path
from planfile.install.writing import Texts

_BOM = "\ufeff"
_MARK = "  # added by planfile init"
_OUR_SETTING = rf'(?m)^(?:[^#\n]*\.)?shell = "explore"{_MARK}\r?\n'
# With the blank line before it, and only if the user has put no keys under it.
_OUR_HEADER = rf"(?m)(?:^\r?\n)?^\[[\w.]+\]{_MARK}\r?\n(?=\s*(?:\[|\Z))"


class ConfigFile:
    """The configuration in force, or the one to create, as whole lines without a BOM."""

    def __init__(self, root: Path) -> None:
        path = Path(config.locate(str(root)) or root / ".planfile.toml")
        text = read_text(safe_path(str(root), path.name)) if path.exists() else ""
        self.name = path.name
        self.bom = _BOM if text.startswith(_BOM) else ""
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.lines = text.removeprefix(_BOM)
        self.lacks_last_newline = self.lines != "" and not self.lines.endswith("\n")
        if self.lacks_last_newline:
            self.lines += self.newline

    def changed_to(self, lines: str) -> Texts:
        """The file with other lines. If there are none, it is deleted."""
        if lines == self.lines:
            return {}
        if self.lacks_last_newline:
            lines = lines.removesuffix(self.newline)
        text = self.bom + lines
        return {self.name: text or None}


def turned_on(root: Path) -> Texts:
    """The change that adds the setting; none if the user has chosen a list, or must add it."""
    file = ConfigFile(root)
    if "guard.shell" in config.parse(file.name, file.lines):
        return {}
    try:
        lines = _with_setting(file)
        config.parse(file.name, lines)
    except (TOMLKitError, PlanfileError):  # No line can add a key to an inline table.
        return {}
    if _without_setting(lines) != _without_setting(file.lines):  # tomlkit has reordered tables.
        return {}
    return file.changed_to(lines)


def turned_off(root: Path) -> Texts:
    file = ConfigFile(root)
    return file.changed_to(_without_setting(file.lines))


def _with_setting(file: ConfigFile) -> str:
    """Put the setting first in the guard's table, or in a new table at the end.

    Assigning to the document would put a new table between another one and its comment.
    """
    keys = ["tool", "planfile", "guard"] if file.name == "pyproject.toml" else ["guard"]
    setting = f'shell = "explore"{_MARK}{file.newline}'
    document = tomlkit.parse(file.lines)
    table = _find_table(document, keys)
    if table is None:
        blank_line = file.newline if file.lines else ""
        return f"{file.lines}{blank_line}[{'.'.join(keys)}]{_MARK}{file.newline}{setting}"
    table.body[:0] = tomlkit.parse(setting).body
    return document.as_string()


def _without_setting(lines: str) -> str:
    return re.sub(_OUR_HEADER, "", re.sub(_OUR_SETTING, "", lines))


def _find_table(container: Container, keys: list[str]) -> Container | None:
    """The first piece of a nested table. Dotted keys and later headers each make another."""
    if not keys:
        return container
    for key, item in container.body:
        if key is not None and key.key == keys[0] and isinstance(item, Table):
            table = _find_table(item.value, keys[1:])
            if table is not None:
                return table
    return None
