"""The JSON settings in which most hosts keep their hooks.

{"hooks": {EVENT: [GROUP, ...]}}, where a group is {"hooks": [HANDLER, ...]} or a bare handler.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from planfile.base.errors import PlanfileError
from planfile.hosts import Host
from planfile.hosts._json_text import spliced, without_comments
from planfile.hosts._lines import Install, folder_in, hook_line
from planfile.hosts._settings import Hook, Settings

Json = dict[str, Any]


class JsonSettings(Settings):
    def __init__(self, path: Path, host: Host) -> None:
        super().__init__(path, host)
        try:
            self.data = _parse(self.text or "", host)
        except (ValueError, RecursionError) as error:
            fix = "Correct it" if host.reads_comments else "Make it plain JSON, without comments"
            hint = f"{fix}, and try again. Nothing was changed."
            raise PlanfileError("bad-settings", f"cannot use {path}: {error}", hint) from error
        self.hooks = list(_our_hooks(self.data, host))

    def with_hooks(self, install: Install) -> str | None:
        host = self.host
        lines = {event: hook_line(host, kind, install) for event, kind in host.events.items()}
        missing = {key: value for key, value in host.settings_keys.items() if key not in self.data}
        data = missing | self._with_lines(lines)
        for skill in self.host.hidden_skills:
            disabled = _get(data, "skills", "disabled")
            if skill not in disabled:
                _put(data, "skills", "disabled", [*disabled, skill])
        return self._render(data)

    def without_hooks(self) -> str | None:
        data = self._with_lines({})
        if self.host.hidden_skills and _get(data, "skills", "disabled"):
            disabled = _get(data, "skills", "disabled")
            theirs = [skill for skill in disabled if skill not in self.host.hidden_skills]
            _put(data, "skills", "disabled", theirs)
        return self._render({} if data == self.host.settings_keys else data)

    def _with_lines(self, lines: dict[str, str]) -> Json:
        """A copy of the settings in which these lines, by event, replace planfile's."""
        data = dict(self.data)
        # A host may remember the user's review of a hook by position, so ours stay where they are.
        places = {hook.event: hook.group for hook in self.hooks}
        for event in lines | places:
            groups = _without_ours(_get(data, "hooks", event), self.host)
            if event in lines:
                groups.insert(places.get(event, len(groups)), self._group(event, lines[event]))
            _put(data, "hooks", event, groups)
        return data

    def _group(self, event: str, line: str) -> Json:
        host = self.host
        handler = {"type": "command", host.line_key: line, **host.handler_keys.get(event, {})}
        matcher = {"matcher": host.matchers[event]} if event in host.matchers else {}
        return {**matcher, "hooks": [handler]} if host.groups_handlers else {**matcher, **handler}

    def _render(self, data: Json) -> str | None:
        """None if the file would hold nothing, not even a comment."""
        if data == self.data:
            return self.text
        text = spliced(self.text or "", data)
        return text if data or text != without_comments(text) else None


def _parse(text: str, host: Host) -> Json:
    """The settings, provided that the lists that planfile changes are lists."""
    if host.reads_comments:
        text = without_comments(text)
    data = json.loads(text.removeprefix("\ufeff").rstrip() or "{}", object_pairs_hook=_unique)
    if not isinstance(data, dict):
        raise ValueError("it is not a JSON object")
    lists = [("hooks", event) for event in host.events]
    if host.hidden_skills:
        lists.append(("skills", "disabled"))
    for table, key in lists:
        if not isinstance(data.get(table, {}), dict):
            raise ValueError(f'"{table}" is not an object')
        if not isinstance(_get(data, table, key), list):
            raise ValueError(f'"{table}.{key}" is not a list')
    return data


def _unique(pairs: list[tuple[str, Any]]) -> Json:
    """Refuse a repeated key: the host would heed only one of its values."""
    data = {}
    for key, value in pairs:
        if key in data:
            raise ValueError(f'"{key}" appears twice in one object')
        data[key] = value
    return data


def _get(data: Json, table: str, key: str) -> Any:
    return data.get(table, {}).get(key, [])


def _put(data: Json, table: str, key: str, items: list[Any]) -> None:
    """Set a list in a table, leaving neither behind empty. The table is replaced, not changed."""
    data[table] = data.get(table, {}) | {key: items}
    if not items:
        del data[table][key]
    if not data[table]:
        del data[table]


def _our_hooks(data: Json, host: Host) -> Iterator[Hook]:
    for event, groups in data.get("hooks", {}).items():
        if not isinstance(groups, list):
            continue
        for number, group in enumerate(groups):
            for position, handler in enumerate(_handlers(group)):
                folder = _folder(handler, host)
                if folder is not None:
                    yield Hook(event, folder, number, position, handler)


def _without_ours(groups: list[Any], host: Host) -> list[Any]:
    kept = []
    for group in groups:
        theirs = [handler for handler in _handlers(group) if _folder(handler, host) is None]
        if theirs == _handlers(group):
            kept.append(group)
        elif theirs:
            kept.append({**group, "hooks": theirs})
    return kept


def _handlers(group: Any) -> Any:
    if isinstance(group, dict) and isinstance(group.get("hooks"), list):
        return group["hooks"]
    return [group]


def _folder(handler: object, host: Host) -> str | None:
    return folder_in(handler.get(host.line_key)) if isinstance(handler, dict) else None
