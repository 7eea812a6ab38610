"""The JSON settings in which most hosts keep their hooks.

{"hooks": {EVENT: [GROUP, ...]}}, where a group is {"hooks": [HANDLER, ...]} or a bare handler.
"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from planfile.base.errors import PlanfileError
from planfile.hosts.events import text_at
from planfile.hosts.install.installer import Installer, text_of
from planfile.hosts.install.json_text import spliced
from planfile.hosts.install.lines import Install, folder_in
from planfile.hosts.lookup import without_comments

Json = dict[str, Any]


class Hook(NamedTuple):
    """One of planfile's handlers, and where it stands."""

    event: str
    group: int
    position: int
    handler: Json


class JsonInstaller(Installer):
    matchers: Mapping[str, str] = {}  # For an event that only some tools need, their names.
    line_key = "command"  # Where a handler has its shell line.
    reads_comments = False  # Whether the host accepts them in the file.

    def handler(self, event: str, line: str) -> Json:
        return {"type": "command", self.line_key: line}

    def group(self, event: str, line: str) -> Json:
        matcher = {"matcher": self.matchers[event]} if event in self.matchers else {}
        return {**matcher, "hooks": [self.handler(event, line)]}

    def with_own_keys(self, data: Json) -> Json:
        """The settings with what the host needs beside the hooks."""
        return data

    def without_own_keys(self, data: Json) -> Json:
        return data

    def parse(self, text: str) -> Json:
        """The settings, provided that the lists that planfile changes are lists."""
        if self.reads_comments:
            text = without_comments(text)
        data = json.loads(text.removeprefix("\ufeff").rstrip() or "{}", object_pairs_hook=_unique)
        if not isinstance(data, dict):
            raise ValueError("it is not a JSON object")
        for event in self.host.events:
            require_list(data, "hooks", event)
        return data

    def hooks(self, file: Path) -> list[Hook]:
        return list(self._our_hooks(self._read(file)))

    def folder(self, file: Path) -> str | None:
        hooks = self.hooks(file)
        return self._folder(hooks[0].handler) if hooks else None

    def with_hooks(self, file: Path, install: Install) -> str | None:
        lines = {event: self.line(kind, install) for event, kind in self.host.events.items()}
        data = self._with_lines(self._read(file), lines)
        return self._render(file, self.with_own_keys(data))

    def without_hooks(self, file: Path) -> str | None:
        data = self._with_lines(self._read(file), {})
        return self._render(file, self.without_own_keys(data))

    def _read(self, file: Path) -> Json:
        try:
            return self.parse(text_of(file) or "")
        except (ValueError, RecursionError) as error:
            fix = "Correct it" if self.reads_comments else "Make it plain JSON, without comments"
            hint = f"{fix}, and try again. Nothing was changed."
            raise PlanfileError("bad-settings", f"cannot use {file}: {error}", hint) from error

    def _render(self, file: Path, data: Json) -> str | None:
        """None if the file would hold nothing, not even a comment."""
        if data == self._read(file):
            return text_of(file)
        text = spliced(text_of(file) or "", data)
        return text if data or text != without_comments(text) else None

    def _with_lines(self, data: Json, lines: dict[str, str]) -> Json:
        """The settings in which these lines, by event, replace planfile's."""
        # A host may remember the user's review of a hook by position, so ours stay where they are.
        places = {hook.event: hook.group for hook in self._our_hooks(data)}
        for event in lines | places:
            groups = self._without_ours(list_at(data, "hooks", event))
            if event in lines:
                groups.insert(places.get(event, len(groups)), self.group(event, lines[event]))
            data = with_list(data, "hooks", event, groups)
        return data

    def _our_hooks(self, data: Json) -> Iterator[Hook]:
        for event, groups in data.get("hooks", {}).items():
            if not isinstance(groups, list):
                continue
            for number, group in enumerate(groups):
                for position, handler in enumerate(_handlers(group)):
                    if self._folder(handler) is not None:
                        yield Hook(event, number, position, handler)

    def _without_ours(self, groups: list[Any]) -> list[Any]:
        kept = []
        for group in groups:
            theirs = [handler for handler in _handlers(group) if self._folder(handler) is None]
            if theirs == _handlers(group):
                kept.append(group)
            elif theirs:
                kept.append({**group, "hooks": theirs})
        return kept

    def _folder(self, handler: object) -> str | None:
        return folder_in(text_at(handler, self.line_key))


def _unique(pairs: list[tuple[str, Any]]) -> Json:
    """Refuse a repeated key: the host would heed only one of its values."""
    data = {}
    for key, value in pairs:
        if key in data:
            raise ValueError(f'"{key}" appears twice in one object')
        data[key] = value
    return data


def require_list(data: Json, table: str, key: str) -> None:
    if not isinstance(data.get(table, {}), dict):
        raise ValueError(f'"{table}" is not an object')
    if not isinstance(list_at(data, table, key), list):
        raise ValueError(f'"{table}.{key}" is not a list')


def list_at(data: Json, table: str, key: str) -> Any:
    return data.get(table, {}).get(key, [])


def with_list(data: Json, table: str, key: str, items: list[Any]) -> Json:
    """A copy with this list in a table. Neither is left behind empty."""
    data = data | {table: data.get(table, {}) | {key: items}}
    if not items:
        del data[table][key]
    if not data[table]:
        del data[table]
    return data


def _handlers(group: Any) -> Any:
    if isinstance(group, dict) and isinstance(group.get("hooks"), list):
        return group["hooks"]
    return [group]
