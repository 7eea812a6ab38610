"""Reading a plan's header: its title, and its keys, which are bare lines or front matter."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from planfile.formats.fences import fence_line
from planfile.formats.front_matter import read_front_matter
from planfile.formats.source import Source

KEYS = ("mode", "kind", "status", "generated", "head", "branch", "model")
RECORD_KEYS = ("approved_at", "amended", "last_verify")  # `done` writes these.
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

_TITLE = re.compile(r"#{1,2}\s*plan\s*:(?P<slug>.*)|#(?!#)", re.I)
_TITLE_COMMENT = re.compile(r"<!--|\s#\s")
# `key: `, also as a bullet, in bold or in backticks.
_BARE_KEY = re.compile(r"\s*+(?:[-*+]\s+)?[*_`]*+(\w[\w-]*+)[*_`]*+\s*:(?:\*\*)?\s*")
_BARE_COMMENT = re.compile(r"<!--|(?<=[^\s:])\s++#|(?<=[\s:])#(?!\S)")  # Not `branch: #12-fix`.
_YAML_KEY = re.compile(r"""["']?(\w[\w-]*+)["']?\s*:(?:\s+|$)""")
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
    in_yaml: bool = False


class Header:
    """With `bare` off, only front matter counts: another tool's plan has no bare keys."""

    def __init__(self, text: str, *, bare: bool = True) -> None:
        self.source = Source(text)
        self.lines = self.source.lines
        self.bare = bare
        self.front = read_front_matter(self.lines)
        self.below_front_matter = self.front.end + 1 if self.front else 0
        self.end = self.below_front_matter  # The first line of the body.
        self.title_index: int | None = None
        self.slug: str | None = None
        self.strays: list[int] = []
        self.by_line: dict[int, Entry] = {}
        for index in self.yaml_lines():
            self._read_yaml_line(index)
        if bare:
            self._read_bare_lines()
        self.entries = [  # A key with only a comment is not set.
            entry
            for entry in self.by_line.values()
            if entry.value or entry.start < entry.end or not entry.has_comment
        ]

    def get(self, key: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.key == key), None)

    def bare_entries(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.in_yaml]

    def values(self) -> dict[str, Any]:
        """The keys that are well formed, with typed values."""
        entries = filter(None, map(self.get, KEYS))
        values = {entry.key: parse_value(entry.key, entry.value) for entry in entries}
        return {key: value for key, value in values.items() if value is not None}

    def yaml_lines(self, after: int = 0) -> Iterator[int]:
        """The lines of the front matter that are neither blank nor a comment."""
        if self.front:
            below = range(max(after, self.front.start) + 1, self.front.end)
            yield from (index for index in below if self.lines[index].partition("#")[0].strip())

    def _read_yaml_line(self, index: int) -> None:
        line = self.lines[index]
        key = _YAML_KEY.match(line)
        if not key:
            return
        opening = _YAML_START.match(line, key.end())
        assert opening and self.front
        comment = _YAML_COMMENT.search(line, opening.end())
        start = opening.start(1)
        written = line[start : comment.start() if comment else None].rstrip()
        loaded = self.front.data.get(key[1])
        value = loaded.strip() if isinstance(loaded, str) else written.strip(WRAPPING)
        end = start + len(written)
        self.by_line[index] = Entry(key[1].lower(), value, index, start, end, bool(comment), True)

    def _read_bare_lines(self) -> None:
        in_comment = False
        for index in range(self.end, len(self.lines)):
            line = self.lines[index].strip()
            title = _TITLE.match(line)
            key = _BARE_KEY.match(self.lines[index])
            if in_comment or line.startswith("<!--"):
                in_comment = "-->" not in line
            elif title and self.title_index is None:
                self.title_index = index
                self.slug = _TITLE_COMMENT.split(title["slug"] or "")[0].strip(" \t`*#") or None
            elif line.startswith(("#", "<<<<<")) or fence_line(line):
                return
            elif key:
                self.by_line[index] = _bare_entry(index, key)
            elif line.strip("-*_="):
                self.strays.append(index)
            self.end = index + 1


def _bare_entry(index: int, key: re.Match[str]) -> Entry:
    line = key.string
    comment = _BARE_COMMENT.search(line, key.end())
    text = line[key.end() : comment.start() if comment else None].rstrip().removesuffix("\\")
    value = text.strip(WRAPPING)
    start = key.end() + text.index(value)
    return Entry(key[1].lower(), value, index, start, start + len(value), bool(comment))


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
