"""Reading a plan's keys, which are bare lines or front matter."""

import re
from datetime import UTC, datetime
from typing import Any, NamedTuple

from planfile.formats.front_matter import read_front_matter
from planfile.formats.lexer import HeaderLines
from planfile.formats.source import Source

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
WRAPPING = " \t`*\"'"  # What may stand around a bare value.
_BARE_COMMENT = re.compile(r"<!--|(?<=[^\s:])\s++#|(?<=[\s:])#(?!\S)")  # Not `branch: #12-fix`.
_YAML_COMMENT = re.compile(r"(?<=\s)#")
# An anchor or a tag, and then the value if it is in quotes.
_YAML_START = re.compile(r"""(?:[&!]\S*+\s++)*+("(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'|)""")


class Entry(NamedTuple):
    """One `key: value`. The value is written from `start` to `end` in its line."""

    key: str
    value: str
    line_index: int
    start: int
    end: int
    has_comment: bool


class Header(HeaderLines):
    """The header's lines, with their values. Keys with only a comment are `unset`."""

    def __init__(self, lines: list[str], *, bare: bool) -> None:
        super().__init__(lines, bare=bare)
        self.lines = lines
        self.bare = bare
        self.front = read_front_matter(lines)
        self.entries: list[Entry] = []
        self.unset: list[Entry] = []
        for index, key in self.keys.items():
            entry = self._in_yaml(index, key) if index in self.front_lines else _bare(index, key)
            is_unset = entry.has_comment and entry.start == entry.end and not entry.value
            (self.unset if is_unset else self.entries).append(entry)

    def _in_yaml(self, index: int, key: re.Match[str]) -> Entry:
        line = key.string
        opening = _YAML_START.match(line, key.end())
        assert opening and self.front
        comment = _YAML_COMMENT.search(line, opening.end())
        start = opening.start(1)
        written = line[start : comment.start() if comment else None].rstrip()
        loaded = self.front.data.get(key[1])
        value = loaded.strip() if isinstance(loaded, str) else written.strip(WRAPPING)
        return Entry(key[1].lower(), value, index, start, start + len(written), bool(comment))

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


def _bare(index: int, key: re.Match[str]) -> Entry:
    line = key.string
    comment = _BARE_COMMENT.search(line, key.end())
    text = line[key.end() : comment.start() if comment else None].rstrip().removesuffix("\\")
    value = text.strip(WRAPPING)
    start = key.end() + text.index(value)
    return Entry(key[1].lower(), value, index, start, start + len(value), bool(comment))


def read_header(source: Source, *, bare: bool = True) -> Header:
    """With `bare` off, only front matter counts: another tool's plan has no bare keys."""
    return Header(source.lines, bare=bare)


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
