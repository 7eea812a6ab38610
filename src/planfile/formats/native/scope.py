"""Reading the `in:` and `out:` lists. They are not YAML, which rejects `*.py` and `@scope/x`."""

import re
from collections.abc import Iterator
from functools import partial

from planfile.formats.lexer import BULLET
from planfile.formats.markup import clean_path, is_whole_path, strip_markup
from planfile.formats.model import Scope
from planfile.formats.native.document import Document
from planfile.formats.native.sections import Section, is_none
from planfile.formats.rules import Rule

_LABEL = re.compile(  # `in:`, `- **Out of scope:**`, `### In scope`
    r"\s*+(?:[-*+]\s+|#+\s*)?[*_`]*+(in|out)(?:[ -](?:of[ -])?scope)?[*_`]*+\s*+"
    r"(?::(?:\*\*(?=\s|$))?|$)",
    re.I,
)
# What joins the paths of a sentence, or ends it.
_CONJUNCTION = re.compile(r"; ?|(?:^| )(?:and|or|&) |(?<=[\w/`*])\.$")
_CLOSING_BRACKETS = {"[": "]", "(": ")", "{": "}"}
_MOST_ENTRIES = 1000  # Each is matched against every file.
_HINT = (
    "Write `in: [src/cart/, tests/]` and `out: [src/payments/**]`. A list may be empty: `out: []`."
)

# The lines of the text after a label, or of one bullet, whose first line is then empty.
_Paragraph = list[str]


def read_scope(document: Document) -> Scope:
    if not document.named("scope"):
        return Scope()
    section = document.named("scope")[0]
    report = partial(document.report, Rule.MALFORMED_SCOPE)
    earlier_faults = len(document.faults)
    lists, strays = _group_by_label(section, document.body.masked)
    for index in strays:
        report(index, "this is in neither `in:` nor `out:`", _HINT)
    entries: dict[str, list[str]] = {"in": [], "out": []}
    for name, (index, paragraphs) in lists.items():
        for lines in paragraphs:
            text = " ".join(lines).strip()
            if text.startswith("[") and text.count("[") > text.count("]"):
                report(index, f"the `{name}` list is never closed", "End it with `]`.", at="[")
                text += "]"
            entries[name] += _read_entries(text, is_bullet=len(lines) > 1 and not lines[0])
        if len(entries[name]) > _MOST_ENTRIES:
            message = f"the `{name}` list has more than {_MOST_ENTRIES:,} entries"
            report(index, message, "Name folders or globs, not each file.")
            del entries[name][_MOST_ENTRIES:]
    if len(lists) == 1 and len(document.faults) == earlier_faults:
        (absent,) = entries.keys() - lists.keys()
        report(section.index, f"the scope has no `{absent}:`", _HINT)
    return Scope(in_=tuple(entries["in"]), out=tuple(entries["out"]))


def _group_by_label(
    section: Section, masked: list[str]
) -> tuple[dict[str, tuple[int, list[_Paragraph]]], list[int]]:
    """Each label's line and paragraphs, and the lines where text under neither label starts."""
    lists: dict[str, tuple[int, list[_Paragraph]]] = {}
    strays: list[int] = []
    paragraphs: list[_Paragraph] = []
    for index in section.content:
        line = masked[index]
        label, bullet = _LABEL.match(line), BULLET.match(line)
        follows_text = masked[index - 1].strip()
        if label:
            _, paragraphs = lists.setdefault(label[1].lower(), (index, []))
            paragraphs.append([line[label.end() :].strip()])
        elif not line.strip(" \t-*_"):
            continue
        elif paragraphs and bullet:
            paragraphs.append(["", line[bullet.end() :].strip()])
        elif paragraphs and follows_text and not _is_closed_list(paragraphs[-1]):
            paragraphs[-1].append(line.strip())
        elif not follows_text or not strays:
            strays.append(index)
    return lists, strays


def _is_closed_list(lines: _Paragraph) -> bool:
    return lines[0].startswith("[") and lines[-1].endswith("]")


def _read_entries(text: str, *, is_bullet: bool) -> Iterator[str]:
    if text.startswith("[") and text.rstrip(".").endswith("]"):
        parts = _split_at_commas(text.rstrip(".")[1:-1])
    else:
        parts = _split_at_commas(text)
        if is_bullet and any(" " in strip_markup(part) for part in parts):
            parts = [text]  # A bullet of prose may have commas of its own.
    for part in parts:
        if not part or is_none(part):
            continue
        words = [word for word in _CONJUNCTION.split(part) if word]
        if words and all(is_whole_path(strip_markup(word)) for word in words):  # a.py and b.py
            yield from map(_clean_entry, words)
        else:
            yield _clean_entry(part)


def _clean_entry(entry: str) -> str:
    bare = strip_markup(entry)
    if " " in bare and ("`" in bare or '"' in bare) and bare != entry:
        return entry  # Several quoted things, not one.
    if " " in bare or "://" in bare:
        return bare.removeprefix("./")
    return clean_path(bare)


def _split_at_commas(text: str) -> list[str]:
    """Split outside brackets and quotes. One that is never closed is an ordinary character."""
    last_index = {closer: text.rfind(closer) for closer in "])}`\"'"}
    awaited: list[str] = []
    parts = []
    start, at_start = 0, True  # Within an entry, `'` is an apostrophe.
    for index, char in enumerate(text):
        if awaited and char == awaited[-1]:
            awaited.pop()
        elif awaited and awaited[-1] in "`\"'":
            continue
        elif char in "[({`" or (at_start and char in "\"'"):
            closer = _CLOSING_BRACKETS.get(char, char)
            if last_index[closer] > index:
                awaited.append(closer)
        elif char == "," and not awaited:
            parts.append(text[start:index].strip())
            start = index + 1
        at_start = start == index + 1 or (at_start and char.isspace())
    return [*parts, text[start:].strip()]
