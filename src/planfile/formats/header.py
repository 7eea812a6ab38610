"""Reading and setting a plan's keys, which are bare lines or front matter."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from planfile.errors import Refusal
from planfile.formats.front_matter import read_front_matter
from planfile.formats.lexer import HeaderLines
from planfile.formats.source import Source, Splice

KEYS = ("mode", "kind", "status", "generated", "head", "branch", "model")
CHOICES = {
    "mode": ("plan", "act"),
    "kind": ("implement", "review", "fix"),
    "status": ("open", "done", "abandoned"),
}
_TIME = re.compile(
    r"(?P<date>\d{4}[-/.]?\d\d[-/.]?\d\d)(?:T|\s+)"
    r"(?P<hour>\d\d?):?(?P<rest>\d\d(?::?\d\d(?:[.,]\d+)?)?)\s*"
    r"(?P<utc>Z|UTC|GMT)?(?P<offset>[+-]\d\d(?::?\d\d)?)?",
    re.I,
)
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}|none")


class Entry(NamedTuple):
    """One `key: value`. `prefix` is its line up to the value, as the author wrote it."""

    key: str
    value: str
    line_index: int
    prefix: str


class Header(HeaderLines):
    """The header's lines, with their values."""

    def __init__(self, lines: list[str], *, bare: bool) -> None:
        super().__init__(lines, bare=bare)
        self.lines = lines
        self.front = read_front_matter(lines)
        self.entries = [self._entry(index, key) for index, key in self.keys.items()]

    def _entry(self, index: int, key: re.Match[str]) -> Entry:
        value = self.lines[index][key.end() :].strip().removesuffix("\\").strip(" \t`*\"'")
        if self.front and index in self.front_lines:
            loaded = self.front.data.get(key[1])
            if isinstance(loaded, str):
                value = loaded.strip()
        return Entry(key[1].lower(), value, index, key[0])

    @property
    def below_front_matter(self) -> int:
        return self.front.end + 1 if self.front else 0

    def get(self, key: str) -> Entry | None:
        for entry in self.entries:
            if entry.key == key:
                return entry
        return None

    def bare_entries(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.line_index not in self.front_lines]

    def values(self) -> dict[str, Any]:
        """The keys that are well formed, with typed values."""
        entries = filter(None, map(self.get, KEYS))
        values = {entry.key: parse_value(entry.key, entry.value) for entry in entries}
        return {key: value for key, value in values.items() if value is not None}

    def splices(self, values: Mapping[str, str | None]) -> list[Splice]:
        """The splices that set these keys, or remove them for None."""
        splices = []
        for key, value in values.items():
            entry = self.get(key)
            if entry is None:
                if value is not None:
                    splices.append(self._addition(key, value))
            elif value is None:
                splices.append(self._replacement(entry, []))
            elif parse_value(key, value) != parse_value(key, entry.value):
                if entry.line_index in self.front_lines:
                    value = _as_yaml(key, value)
                splices.append(self._replacement(entry, [f"{entry.prefix.rstrip()} {value}"]))
        return splices

    def _addition(self, key: str, value: str) -> Splice:
        """A key goes after the last bare key, else into the front matter, else under the title."""
        bare = [entry for entry in self.bare_entries() if entry.key in KEYS]
        if bare:
            index = bare[-1].line_index + 1
        elif self.front:
            index, value = self.front.end, _as_yaml(key, value)
        else:
            index = 0 if self.title_index is None else self.title_index + 1
        return Splice(index, index, [f"{key}: {value}"])

    def _replacement(self, entry: Entry, lines: list[str]) -> Splice:
        end = entry.line_index + 1
        while end in self.front_lines and self.lines[end][:1].isspace():  # The value goes on.
            end += 1
        return Splice(entry.line_index, end, lines)


def read_header(source: Source, *, bare: bool = True) -> Header:
    """With `bare` off, only front matter counts: another tool's plan has no bare keys."""
    return Header(source.lines, bare=bare)


def set_keys(text: str, values: Mapping[str, str | None], *, bare: bool = True) -> str:
    """`text` with these keys set, or removed for None. With `bare` off they are front matter."""
    source = Source(text)
    header = read_header(source, bare=bare)
    if header.front and header.front.start == header.front.end:
        hint = "End it with a `---` line."
        raise Refusal("bad-front-matter", "the front matter is not closed", hint)
    if bare or header.front:
        return source.splice(header.splices(values))
    lines = [f"{key}: {_as_yaml(key, value)}" for key, value in values.items() if value is not None]
    return source.splice([Splice(0, 0, ["---", *lines, "---"])])


def _as_yaml(key: str, value: str) -> str:
    """Quoted, because another tool's YAML loader would read a commit id as a number."""
    return value if key in CHOICES else json.dumps(value)


def parse_value(key: str, text: str) -> str | datetime | None:
    """A key's value, or None if it is malformed."""
    if key == "generated":
        return parse_time(text)
    word = text.lower()
    if key == "head":
        return word if _COMMIT.fullmatch(word) else None
    if key in CHOICES:
        return word if word in CHOICES[key] else None
    return text or None


def parse_time(text: str) -> datetime | None:
    """A time, year first and with an offset. Without one it could be any of some 26 hours."""
    found = _TIME.fullmatch(text)
    if not found or not (found["utc"] or found["offset"]):
        return None
    date = re.sub(r"[-/.]", "", found["date"])
    time = found["hour"].zfill(2) + found["rest"].replace(":", "")
    try:
        return datetime.fromisoformat(f"{date}T{time}{found['offset'] or 'Z'}").astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def format_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
