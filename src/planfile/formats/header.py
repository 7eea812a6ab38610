"""A plan's title and keys, as bare lines or as front matter: reading them, and splicing them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from planfile.errors import Refusal
from planfile.formats.front_matter import FrontMatter, read_front_matter
from planfile.formats.rules import Rule, Violation, stray
from planfile.formats.source import Source, Splice
from planfile.text import closest, excerpt

KEYS = ("mode", "kind", "status", "generated", "head", "branch", "model")
CHOICES = {
    "mode": ("plan", "act"),
    "kind": ("implement", "review", "fix"),
    "status": ("open", "done", "abandoned"),
}
_TITLE = re.compile(r"\s*#{1,2}\s*plan\s*:(.*)", re.I)
_BARE_KEY = re.compile(r"\s*+(?:[-*+]\s+)?[*_`]*+(\w[\w-]*+)[*_`]*+\s*:(?:\*\*)?\s*")
_YAML_KEY = re.compile(r"""["']?(\w[\w-]*+)["']?\s*:(?:\s+|$)""")
_TIME = re.compile(
    r"(\d{4})[-/.]?(\d\d)[-/.]?(\d\d)(?:T|\s+)(\d\d?):?(\d\d(?::?\d\d(?:[.,]\d+)?)?)\s*"
    r"(?:(Z|UTC|GMT)?([+-]\d\d(?::?\d\d)?)?)",
    re.I,
)
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}|none")


@dataclass
class Entry:
    """One `key: value`. `lead` is the line up to the value, as its author wrote it."""

    key: str
    value: str
    index: int
    lead: str


@dataclass
class Header:
    front: FrontMatter | None
    title_index: int | None = None
    slug: str | None = None
    entries: list[Entry] = field(default_factory=list)
    strays: list[int] = field(default_factory=list)
    end: int = 0  # The first line of the body.

    def get(self, key: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.key == key), None)

    def in_front(self, index: int) -> bool:
        return self.front is not None and index < self.front.end

    def values(self) -> dict[str, Any]:
        """The keys that are well formed, typed."""
        typed = {key: _typed(entry) for key in KEYS if (entry := self.get(key))}
        return {key: value for key, value in typed.items() if value is not None}


def read_header(source: Source, *, bare: bool = True) -> Header:
    """With `bare` off, only front matter counts: another tool's plan has no bare keys."""
    lines = source.lines
    header = Header(front := read_front_matter(lines))
    if front:
        header.entries += _front_entries(lines, front)
        header.end = front.end + 1
    in_comment = False
    while bare and header.end < len(lines):
        index, line = header.end, lines[header.end].strip()
        title = _TITLE.match(line)
        if in_comment or line.startswith("<!--"):
            in_comment = "-->" not in line
        elif header.title_index is None and (title or re.match(r"#(?!#)", line)):
            header.title_index = index
            header.slug = (title[1].strip(" \t`*#") or None) if title else None
        elif line.startswith(("#", "```", "~~~", "<<<<<")):
            break
        elif key := _BARE_KEY.match(lines[index]):
            header.entries.append(
                Entry(key[1].lower(), _unquoted(lines[index][key.end() :]), index, key[0])
            )
        elif line.strip("-*_="):
            header.strays.append(index)
        header.end += 1
    return header


def _front_entries(lines: list[str], front: FrontMatter) -> Iterator[Entry]:
    for index in range(front.start + 1, front.end):
        if key := _YAML_KEY.match(lines[index]):
            value = front.data.get(key[1])
            text = value.strip() if isinstance(value, str) else _unquoted(lines[index][key.end() :])
            yield Entry(key[1].lower(), text, index, key[0])


def _unquoted(value: str) -> str:
    return value.strip().removesuffix("\\").strip(" \t`*\"'")


def _typed(entry: Entry) -> str | datetime | None:
    if entry.key == "generated":
        return parse_time(entry.value)
    word = entry.value.lower()
    if entry.key == "head":
        return word if _COMMIT.fullmatch(word) else None
    if entry.key in CHOICES:
        return word if word in CHOICES[entry.key] else None
    return entry.value or None


def parse_time(text: str) -> datetime | None:
    """A moment, year first and with an offset. Without one it could be any of some 26 hours."""
    shape = _TIME.fullmatch(text)
    if not shape or not (shape[6] or shape[7]):
        return None
    year, month, day, hour, rest, _, offset = shape.groups()
    try:
        moment = f"{year}{month}{day}T{hour:0>2}{rest.replace(':', '')}{offset or 'Z'}"
        return datetime.fromisoformat(moment).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def format_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def header_faults(header: Header, source: Source, folder: str | None) -> Iterator[Violation]:
    """`folder` is the slug that the plan's place implies, if it implies one."""
    if header.front and header.front.error:
        hint = "Write one `key: value` per line between two `---` lines, and quote odd values."
        message = f"the front matter cannot be read: {header.front.error}"
        yield Violation(Rule.BAD_FRONT_MATTER, header.front.error_line, message, hint)
    yield from _title_faults(header, folder)
    seen: dict[str, Entry] = {}
    for entry in header.entries:
        first = seen.setdefault(entry.key, entry)
        if entry.key not in KEYS:
            near = closest(entry.key, KEYS)
            hint = (
                f"Did you mean `{near}`?"
                if near
                else f"Move it under a `##` heading. The keys are {', '.join(KEYS)}."
            )
            yield Violation(
                Rule.UNKNOWN_KEY, entry.index, f"unknown header key `{excerpt(entry.key)}`", hint
            )
        elif first is not entry:
            same = source.lines[entry.index] == source.lines[first.index]
            fix = [Splice(entry.index, entry.index + 1, [])] if same else []
            message = f"`{entry.key}` is already set on line {first.index + 1}"
            yield Violation(
                Rule.REPEATED_KEY, entry.index, message, "Keep only one of the two lines.", fix=fix
            )
        elif _typed(entry) is None:
            yield Violation(Rule.MALFORMED_VALUE, entry.index, *_malformed(entry), at=entry.value)
    index = header.title_index or 0
    if "mode" not in seen:
        fix = (
            []
            if header.front and header.front.error
            else _splices(header, source, {"mode": "plan"})
        )
        yield Violation(
            Rule.MISSING_KEY, index, "the header has no `mode`", "Add `mode: plan`.", fix=fix
        )
    if "generated" not in seen:
        hint = "Add the time of writing, as in `generated: 2026-05-18T14:22Z`. `check --fix` restores a task's own."
        yield Violation(
            Rule.MISSING_KEY, index, "the header has no `generated`", hint, at="generated"
        )
    for index in header.strays[:1]:
        yield stray(index, "the header", "Move all but the title and keys into a section.")


def _title_faults(header: Header, folder: str | None) -> Iterator[Violation]:
    title = f"# plan: {folder or 'SLUG'}"
    index = header.title_index
    if index is None:
        index = header.front.end + 1 if header.front else 0
        fix = [Splice(index, index, [title])] if folder else []
        yield Violation(
            Rule.MISSING_TITLE, index, "the plan has no title", f"Start it with `{title}`.", fix=fix
        )
    elif header.slug is None:
        yield Violation(
            Rule.MISSING_TITLE, index, "the title names no slug", f"Write it as `{title}`."
        )
    elif folder and header.slug.casefold() != folder.casefold():
        message = f"the slug `{excerpt(header.slug)}` differs from the plan's folder, `{folder}`"
        fix = [Splice(index, index + 1, [title])]
        yield Violation(Rule.SLUG_MISMATCH, index, message, f"Write `{title}`.", header.slug, fix)


def _malformed(entry: Entry) -> tuple[str, str]:
    shown = f"`{excerpt(entry.value)}`" if entry.value else "empty"
    if entry.key == "generated":
        if parse_time(f"{entry.value}Z"):
            return (
                f"the time {shown} has no offset",
                "Add `Z` for UTC, or an offset such as `+02:00`.",
            )
        return f"`generated` is {shown}, not an ISO 8601 time", "Write it like `2026-05-18T14:22Z`."
    if entry.key == "head":
        hint = "Write all 40 or 64 digits, as `git rev-parse` prints them, or `none` before the first commit."
        return f"`head` is {shown}, not a full commit id", hint
    if entry.key in CHOICES:
        return f"`{entry.key}` is {shown}", f"Write one of: {', '.join(CHOICES[entry.key])}."
    return f"`{entry.key}` is empty", "Give it a value, or remove the line."


def set_keys(text: str, values: Mapping[str, str | None], *, bare: bool = True) -> str:
    """`text` with these keys set, or removed for None. With `bare` off they go into front matter."""
    source = Source(text)
    header = read_header(source, bare=bare)
    if header.front and header.front.start == header.front.end:
        raise Refusal(
            "bad-front-matter", "the front matter is not closed", "End it with a `---` line."
        )
    if not bare and not header.front:
        added = [_line(key, value, yaml=True) for key, value in values.items() if value is not None]
        return source.splice([Splice(0, 0, ["---", *added, "---"])])
    return source.splice(_splices(header, source, values))


def _splices(header: Header, source: Source, values: Mapping[str, str | None]) -> list[Splice]:
    known = [entry.index for entry in header.entries if entry.key in KEYS]
    if header.front and (not known or header.in_front(known[-1])):
        place, in_front = header.front.end, True
    else:
        last = known[-1] if known else header.title_index
        place, in_front = 0 if last is None else last + 1, False
    splices = []
    for key, value in values.items():
        entry = header.get(key)
        if entry is None and value is not None:
            splices.append(Splice(place, place, [_line(key, value, yaml=in_front)]))
        elif entry and (value is None or _typed(entry) != _typed(replace(entry, value=value))):
            end = entry.index + 1
            while (
                header.in_front(end) and source.lines[end][:1].isspace()
            ):  # A value on further lines.
                end += 1
            lines = (
                []
                if value is None
                else [_line(key, value, header.in_front(entry.index), entry.lead)]
            )
            splices.append(Splice(entry.index, end, lines))
    return splices


def _line(key: str, value: str, yaml: bool, lead: str = "") -> str:
    # Quoted, because another tool's YAML loader would read a commit id as a number.
    text = json.dumps(value) if yaml and key not in CHOICES else value
    return f"{lead.rstrip() or key + ':'} {text}"
