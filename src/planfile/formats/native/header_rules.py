"""The rules for a plan's title and keys."""

from collections.abc import Iterator

from planfile.base.errors import Refusal
from planfile.base.text import closest, excerpt
from planfile.formats.header import CHOICES, KEYS, Entry, Header, parse_time, parse_value
from planfile.formats.header_edit import Keys, edit_header
from planfile.formats.native.record import is_record_entry
from planfile.formats.rules import Rule, Violation, stray_text
from planfile.formats.source import Splice


def check_header(header: Header, folder: str | None) -> Iterator[Violation]:
    """`folder` is the slug that the plan's place implies, if it implies one."""
    if header.front and header.front.error:
        message = f"the front matter cannot be read: {header.front.error}"
        hint = (
            "Write one `key: value` per line between two `---` lines, "
            "and quote values with special characters."
        )
        yield Violation(Rule.BAD_FRONT_MATTER, header.front.error_line, message, hint)
    yield from _check_title(header, folder)
    yield from _check_entries(header)
    yield from _check_required_keys(header)
    if header.strays:
        hint = "Move all but the title and keys into a section."
        yield stray_text(header.strays[0], "the header", hint)


def _fix(header: Header, keys: Keys, slug: str | None = None) -> list[Splice]:
    try:
        return edit_header(header, keys, slug)
    except Refusal:
        return []


def _check_title(header: Header, folder: str | None) -> Iterator[Violation]:
    title = f"# plan: {folder or 'SLUG'}"
    index = header.title_index
    if index is None:
        index = header.below_front_matter
        hint = f"Start it with `{title}`."
        fix = _fix(header, {}, folder)
        yield Violation(Rule.MISSING_TITLE, index, "the plan has no title", hint, fix=fix)
    elif header.slug is None:
        hint = f"Write it as `{title}`."
        yield Violation(Rule.MISSING_TITLE, index, "the title has no slug", hint)
    elif folder and header.slug.casefold() != folder.casefold():
        message = f"the slug `{excerpt(header.slug)}` differs from the plan's folder, `{folder}`"
        fix = _fix(header, {}, folder)
        yield Violation(Rule.SLUG_MISMATCH, index, message, f"Write `{title}`.", header.slug, fix)


def _check_entries(header: Header) -> Iterator[Violation]:
    first_lines: dict[str, int] = {}
    for entry in header.entries:
        key, index = entry.key, entry.line_index
        first = first_lines.setdefault(key, index)
        if is_record_entry(entry) and first == index:
            continue
        if key not in KEYS:
            hint = f"Move it under a `##` heading. The keys are {', '.join(KEYS)}."
            meant = closest(key, KEYS)
            if meant:
                hint = f"Did you mean `{meant}`?"
            yield Violation(Rule.UNKNOWN_KEY, index, f"unknown header key `{excerpt(key)}`", hint)
        elif first != index:
            message = f"`{key}` is already set on line {first + 1}"
            hint = "Keep only one of the two lines."
            is_copy = header.lines[index] == header.lines[first]
            goes_on = entry.in_yaml and header.lines[index + 1][:1].isspace()
            fix = [Splice(index, index + 1, [])] if is_copy and not goes_on else []
            yield Violation(Rule.REPEATED_KEY, index, message, hint, fix=fix)
        elif parse_value(key, entry.value) is None:
            message, hint = _why_malformed(entry)
            yield Violation(Rule.MALFORMED_VALUE, index, message, hint, at=entry.value)


def _why_malformed(entry: Entry) -> tuple[str, str]:
    shown = f"`{excerpt(entry.value)}`" if entry.value else "empty"
    if entry.key == "generated" and parse_time(f"{entry.value}Z"):
        return f"the time {shown} has no offset", "Add `Z` for UTC, or an offset such as `+02:00`."
    if entry.key == "generated":
        return f"`generated` is {shown}, not an ISO 8601 time", "Write it like `2026-05-18T14:22Z`."
    if entry.key == "head":
        return f"`head` is {shown}, not a full commit id", (
            "Write all 40 or 64 digits, as `git rev-parse` prints them, "
            "or `none` before the first commit."
        )
    if entry.key in CHOICES:
        return f"`{entry.key}` is {shown}", f"Write one of: {', '.join(CHOICES[entry.key])}."
    return f"`{entry.key}` is empty", "Give it a value, or remove the line."


def _check_required_keys(header: Header) -> Iterator[Violation]:
    index = header.title_index or 0
    if not header.get("mode"):
        unreadable = header.front and header.front.error
        fix = [] if unreadable else _fix(header, {"mode": "plan"})
        hint = "Add `mode: plan`."
        yield Violation(Rule.MISSING_KEY, index, "the header has no `mode`", hint, fix=fix)
    if not header.get("generated"):
        hint = (
            "Add the time of writing, as in `generated: 2026-05-18T14:22Z`. "
            "For a task's plan, `check --fix` restores it."
        )
        yield Violation(Rule.MISSING_KEY, index, "the header has no `generated`", hint, "generated")
