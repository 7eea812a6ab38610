"""Turn the explore shell list on and off by splicing the configuration's text."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from planfile import config
from planfile.files import read_text
from planfile.install.writing import Texts

_MARK = "  # added by planfile init"


def table_in(file_name: str) -> list[str]:
    return ["tool", "planfile", "guard"] if file_name == "pyproject.toml" else ["guard"]


def is_chosen(text: str, table: list[str]) -> bool:
    return "shell" in _descend(_parse(text), table)


def _on(text: str, table: list[str]) -> str | None:
    """The text with the setting added; None for an inline table."""
    wanted = _parse(text)
    _descend(wanted, table)["shell"] = "explore"
    return next((splice for splice in _splices(text, table) if _means(splice, wanted)), None)


def _off(text: str) -> str:
    """The text without our lines. Our header stays if the user has since put keys under it."""
    text = re.sub(rf'(?m)^(?:guard\.)?shell = "explore"{_MARK}\r?\n', "", text)
    return re.sub(rf"(?m)(?:^\r?\n)?^\[[\w.]+\]{_MARK}\r?\n(?=\s*(?:\[|\Z))", "", text)


def _splices(text: str, table: list[str]) -> Iterator[str]:
    """Places where the setting might go. The TOML parser is the judge of each."""
    end = "\r\n" if "\r\n" in text else "\n"
    setting = f'shell = "explore"{_MARK}{end}'
    text += end if text and not text.endswith("\n") else ""
    for header in re.finditer(r"(?m)^.*guard.*\].*\n", text):
        yield text[: header.end()] + setting + text[header.end() :]
    for dotted in re.finditer(r"(?m)^[ \t]*guard\.", text):
        yield f"{text[: dotted.start()]}guard.{setting}{text[dotted.start() :]}"
    yield f"{text}{end if text else ''}[{'.'.join(table)}]{_MARK}{end}{setting}"


def _parse(text: str) -> dict[str, Any]:
    return tomllib.loads(text.removeprefix("\ufeff"))


def _means(text: str, wanted: dict[str, Any]) -> bool:
    try:
        return _parse(text) == wanted
    except tomllib.TOMLDecodeError:
        return False


def _descend(data: dict[str, Any], table: list[str]) -> dict[str, Any]:
    for key in table:
        data = data.setdefault(key, {})
    return data


def config_file(root: Path) -> Path:
    """The configuration in force, or the one to create."""
    return Path(config.locate(str(root)) or root / ".planfile.toml")


def turned_on(root: Path) -> Texts:
    file = config_file(root)
    text = read_text(str(file)) if file.exists() else ""
    table = table_in(file.name)
    spliced = None if is_chosen(text, table) else _on(text, table)
    return {file.name: spliced} if spliced else {}


def turned_off(root: Path) -> Texts:
    file = config_file(root)
    text = read_text(str(file)) if file.exists() else ""
    return {file.name: _off(text) or None} if _off(text) != text else {}
