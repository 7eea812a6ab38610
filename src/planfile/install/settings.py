"""A host's JSON settings, with our entries put in or taken out and all the others kept."""

from __future__ import annotations

import copy
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from planfile.errors import PlanfileError
from planfile.files import read_text
from planfile.install import command
from planfile.install.hosts import Host

Json = dict[str, Any]


class Settings:
    """One settings file. A missing file reads as an empty one."""

    def __init__(self, path: Path, host: Host) -> None:
        self.host = host
        self.text = read_text(str(path)) if path.exists() else None
        try:
            self.data = _parse(self.text or "", host)
        except ValueError as error:
            hint = "Make it plain JSON, without comments, and try again. Nothing was changed."
            raise PlanfileError("bad-settings", f"cannot use {path}: {error}", hint) from error

    def ours(self) -> Iterator[tuple[str, int, int, Json]]:
        """Each of our handlers, after its event, its group's index and its own."""
        for event, groups in self.data.get("hooks", {}).items():
            for group_index, group in enumerate(groups if isinstance(groups, list) else []):
                for index, handler in enumerate(_handlers(group)):
                    if _is_ours(handler):
                        yield event, group_index, index, handler

    @property
    def folder(self) -> str | None:
        """Where our hooks look for the script; None if the file has none of them."""
        return next((command.folder_of(handler["command"]) for *_, handler in self.ours()), None)

    def installed(self, folder: str) -> str | None:
        data = copy.deepcopy(self.data)
        self._set_hooks(data, command.lines(self.host, folder))
        if self.host.hidden_skills:
            hidden = data.setdefault("skills", {}).setdefault("disabled", [])
            hidden += [name for name in self.host.hidden_skills if name not in hidden]
        return self._render(data)

    def removed(self) -> str | None:
        data = copy.deepcopy(self.data)
        self._set_hooks(data, {})
        if self.host.hidden_skills and (hidden := data.get("skills", {}).get("disabled")):
            _put(
                data,
                "skills",
                "disabled",
                [name for name in hidden if name not in self.host.hidden_skills],
            )
        return self._render(data)

    def _set_hooks(self, data: Json, lines: Mapping[str, str]) -> None:
        # Codex remembers a review by position, so a group of ours stays where it is.
        places = {event: place for event, place, *_ in self.ours()}
        for event in {**lines, **places}:
            groups = _without_ours(data.get("hooks", {}).get(event, []))
            if event in lines:
                group = {"hooks": [{"type": "command", "command": lines[event]}]}
                groups.insert(places.get(event, len(groups)), group)
            _put(data, "hooks", event, groups)

    def _render(self, data: Json) -> str | None:
        """The file's new text, in its own indentation and line ends; None once nothing is left."""
        if data == self.data:
            return self.text
        if not data:
            return None
        old = self.text or "\n"
        indent = re.search(r'^[ \t]+(?=")', old, re.MULTILINE)
        text = json.dumps(data, indent=indent[0] if indent else 2, ensure_ascii=False)
        text += "\n" if old.endswith("\n") else ""
        return text.replace("\n", "\r\n") if "\r\n" in old else text


def _parse(text: str, host: Host) -> Json:
    """The settings, provided that the parts we change have the shape we expect."""
    data = json.loads(text.removeprefix("\ufeff").rstrip() or "{}", object_pairs_hook=_unique)
    if not isinstance(data, dict):
        raise ValueError("it is not a JSON object")
    lists = [("hooks", event) for event in host.tool_events + host.turn_events]
    for table, key in lists + ([("skills", "disabled")] if host.hidden_skills else []):
        if not isinstance(data.get(table, {}), dict):
            raise ValueError(f'"{table}" is not an object')
        if not isinstance(data.get(table, {}).get(key, []), list):
            raise ValueError(f'"{table}.{key}" is not a list')
    return data


def _unique(pairs: list[tuple[str, Any]]) -> Json:
    """Refuse a repeated key: writing the file back would drop one of its values."""
    keys = [key for key, _ in pairs]
    if repeated := next((key for key in keys if keys.count(key) > 1), None):
        raise ValueError(f'"{repeated}" appears twice in one object')
    return dict(pairs)


def _put(data: Json, table: str, key: str, items: list[Any]) -> None:
    """Set a list in a table, leaving neither behind empty."""
    data.setdefault(table, {})[key] = items
    if not items:
        del data[table][key]
    if not data[table]:
        del data[table]


def _handlers(group: object) -> list[Any]:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    return handlers if isinstance(handlers, list) else []


def _is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and command.folder_of(handler.get("command")) is not None


def _without_ours(groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        others = [handler for handler in _handlers(group) if not _is_ours(handler)]
        if others == _handlers(group):
            kept.append(group)
        elif others:
            kept.append({**group, "hooks": others})
    return kept
