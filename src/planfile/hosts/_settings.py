"""The JSON settings that most hosts share, and the shell lines that planfile puts in them.

    {"hooks": {EVENT: [GROUP, ...]}}, where a group is {"hooks": [HANDLER, ...]}

The lines are committed, so they also run for teammates without planfile. They set no variable of
their own, because a host may fill in any `$name` that its environment happens to define.
"""

import copy
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from planfile.errors import PlanfileError
from planfile.files import read_text
from planfile.hosts import Host
from planfile.system import require_posix

Json = dict[str, Any]

SCRIPT = "planfile-hook"
_FIND_SCRIPT = f"command -v {SCRIPT} >/dev/null"
_WAY_OUT = f"{SCRIPT} failed: the user must reinstall planfile or delete .planfile/task.json"
# How our lines start. The folder holds nothing that a shell would run, as `init` hands it to one.
_OUR_LINE = re.compile(rf'PATH="\$PATH:(?P<folder>(?:\$HOME)?(?:[^"$`\\]|\\.)*)"; {_FIND_SCRIPT}')


def hook_line(host: Host, event: str, folder: str, user_wide: bool) -> str:
    """The line that runs the hook. `folder` is escaped for the inside of double quotes."""
    run = f"{SCRIPT} {host.name} --user" if user_wide else f"{SCRIPT} {host.name}"
    found = f'PATH="$PATH:{folder}"; {_FIND_SCRIPT}'
    if host.events[event] != "tool":
        # A host may take any status above 1 for a veto: a broken script would drop every prompt.
        return f"{found} || exit 0; {run} || exit $(($? == 2 ? 2 : 1))"
    # A crash denies the call, but only during a task, which no setting of a host can express.
    task = f'"$({host.git} rev-parse --show-toplevel 2>/dev/null)/.planfile/task.json"'
    return (
        f"{found} && {run}; case $? in 0) ;; 2) exit 2;; "
        f"*) [ -e {task} ] || exit 0; echo '{_WAY_OUT}' >&2; exit 2;; esac"
    )


class Hook(NamedTuple):
    """One of planfile's handlers, and where it stands."""

    event: str
    group: int
    position: int
    handler: Json
    folder: str  # Where its line looks for the script.


class Settings:
    """One settings file. A missing file reads as an empty one."""

    def __init__(self, path: Path, host: Host) -> None:
        require_posix()  # For the shell lines.
        self.host = host
        self.text = read_text(str(path)) if path.exists() else None
        try:
            self.data = _parse(self.text or "", host)
        except ValueError as error:
            hint = "Make it plain JSON, without comments, and try again. Nothing was changed."
            raise PlanfileError("bad-settings", f"cannot use {path}: {error}", hint) from error
        self.hooks = list(_our_hooks(self.data))

    def with_hooks(self, folder: str, *, user_wide: bool) -> str | None:
        """The file's text with planfile installed."""
        host = self.host
        lines = {event: hook_line(host, event, folder, user_wide) for event in host.events}
        data = self._with_lines(lines)
        for skill in self.host.hidden_skills:
            disabled = _get(data, "skills", "disabled")
            if skill not in disabled:
                _put(data, "skills", "disabled", [*disabled, skill])
        return self._render(data)

    def without_hooks(self) -> str | None:
        """The file's text with planfile removed; None if nothing is left."""
        data = self._with_lines({})
        if self.host.hidden_skills and _get(data, "skills", "disabled"):
            disabled = _get(data, "skills", "disabled")
            theirs = [skill for skill in disabled if skill not in self.host.hidden_skills]
            _put(data, "skills", "disabled", theirs)
        return self._render(data)

    def _with_lines(self, lines: dict[str, str]) -> Json:
        """A copy of the settings in which these lines, by event, replace planfile's."""
        data = copy.deepcopy(self.data)
        # A host may remember the user's review of a hook by position, so ours stay where they are.
        places = {hook.event: hook.group for hook in self.hooks}
        for event in lines | places:
            groups = _without_ours(_get(data, "hooks", event))
            if event in lines:
                groups.insert(places.get(event, len(groups)), self._group(event, lines[event]))
            _put(data, "hooks", event, groups)
        return data

    def _group(self, event: str, line: str) -> Json:
        handler = {"type": "command", "command": line, **self.host.handler_keys.get(event, {})}
        matcher = {"matcher": self.host.matchers[event]} if event in self.host.matchers else {}
        return {**matcher, "hooks": [handler]}

    def _render(self, data: Json) -> str | None:
        """The settings as text, in the file's own indentation and line ends."""
        if data == self.data:
            return self.text
        if not data:
            return None
        old = self.text or "\n"
        indent = re.search(r'^[ \t]+(?=")', old, re.MULTILINE)  # That of the first key.
        text = json.dumps(data, indent=indent[0] if indent else 2, ensure_ascii=False)
        if old.endswith("\n"):
            text += "\n"
        if "\r\n" in old:
            text = text.replace("\n", "\r\n")
        return text


def _parse(text: str, host: Host) -> Json:
    """The settings, provided that the lists that planfile changes are lists."""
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
    """Refuse a repeated key: writing the file back would drop one of its values."""
    keys = [key for key, _ in pairs]
    for key in keys:
        if keys.count(key) > 1:
            raise ValueError(f'"{key}" appears twice in one object')
    return dict(pairs)


def _get(data: Json, table: str, key: str) -> Any:
    return data.get(table, {}).get(key, [])


def _put(data: Json, table: str, key: str, items: list[Any]) -> None:
    """Set a list in a table, leaving neither behind empty."""
    data.setdefault(table, {})[key] = items
    if not items:
        del data[table][key]
    if not data[table]:
        del data[table]


def _our_hooks(data: Json) -> Iterator[Hook]:
    for event, groups in data.get("hooks", {}).items():
        if not isinstance(groups, list):
            continue
        for number, group in enumerate(groups):
            for position, handler in enumerate(_handlers(group)):
                line = _our_line(handler)
                if line:
                    yield Hook(event, number, position, handler, line["folder"])


def _without_ours(groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        theirs = [handler for handler in _handlers(group) if not _our_line(handler)]
        if theirs == _handlers(group):
            kept.append(group)
        elif theirs:
            kept.append({**group, "hooks": theirs})
    return kept


def _handlers(group: Any) -> Any:
    if isinstance(group, dict) and isinstance(group.get("hooks"), list):
        return group["hooks"]
    return []


def _our_line(handler: object) -> re.Match[str] | None:
    if isinstance(handler, dict) and isinstance(handler.get("command"), str):
        return _OUR_LINE.match(handler["command"])
    return None
