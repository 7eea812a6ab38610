"""The `in:` and `out:` lists of a plan's scope. YAML would choke on `[id]`, `*.py` and `@scope/x`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from planfile.formats.model import Scope
from planfile.formats.native.entries import BULLET, clean_path, is_none, is_whole_path, undress
from planfile.formats.native.sections import Section
from planfile.formats.rules import Rule, Violation

_LABEL = re.compile(
    r"\s*+(?:[-*+]\s+|#+\s*)?[*_`]*+(in|out)(?:[ -](?:of[ -])?scope)?[*_`]*+\s*+(?::(?:\*\*(?=\s|$))?|$)",
    re.I,
)
_JOINT = re.compile(r"; ?|(?:^| )(?:and|or|&) |(?<=[\w/`*])\.$")
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_MOST_ENTRIES = 1000
_HINT = (
    "Write `in: [src/cart/, tests/]` and `out: [src/payments/**]`. A list may be empty: `out: []`."
)


def read_scope(section: Section, masked: Sequence[str]) -> tuple[Scope, list[Violation]]:
    # For each label: its line, then the pieces of the text after it and of each bullet under it.
    lists: dict[str, tuple[int, list[list[str]]]] = {}
    current: list[list[str]] | None = None
    faults: list[Violation] = []
    for index in range(section.index + 1, section.end):
        line = masked[index]
        if label := _LABEL.match(line):
            current = lists.setdefault(label[1].lower(), (index, []))[1]
            current.append([line[label.end() :].strip()])
        elif not line.strip(" \t-*_"):
            continue
        elif current is not None and (bullet := BULLET.match(line)):
            current.append(["", line[bullet.end() :].strip()])
        elif current is not None and masked[index - 1].strip() and not _closed(current[-1]):
            current[-1].append(line.strip())
        elif masked[index - 1].strip() == "" or not faults:
            faults.append(
                Violation(Rule.MALFORMED_SCOPE, index, "this is in neither `in:` nor `out:`", _HINT)
            )
    entries: dict[str, list[str]] = {"in": [], "out": []}
    for name, (index, chunks) in lists.items():
        for pieces in chunks:
            text = " ".join(pieces).strip()
            if text.startswith("[") and text.count("[") > text.count("]"):
                message = f"the `{name}` list is never closed"
                faults.append(
                    Violation(Rule.MALFORMED_SCOPE, index, message, "End it with `]`.", at="[")
                )
                text += "]"
            entries[name] += _entries(text, bullet=len(pieces) > 1 and not pieces[0])
        if len(entries[name]) > _MOST_ENTRIES:  # Each is matched against every file.
            message = f"the `{name}` list has more than {_MOST_ENTRIES:,} entries"
            faults.append(
                Violation(
                    Rule.MALFORMED_SCOPE, index, message, "Name folders or globs, not each file."
                )
            )
            del entries[name][_MOST_ENTRIES:]
    if lists and not faults and (absent := entries.keys() - lists.keys()):
        faults.append(
            Violation(
                Rule.MALFORMED_SCOPE, section.index, f"the scope has no `{absent.pop()}:`", _HINT
            )
        )
    return Scope(in_=tuple(entries["in"]), out=tuple(entries["out"])), faults


def _closed(pieces: list[str]) -> bool:
    return pieces[0].startswith("[") and pieces[-1].endswith("]")


def _entries(text: str, bullet: bool) -> list[str]:
    bracketed = text.startswith("[") and text.rstrip(".").endswith("]")
    parts = [part.strip() for part in _split(text.rstrip(".")[1:-1] if bracketed else text)]
    if bullet and not bracketed and any(" " in undress(part) for part in parts):
        parts = [text]  # A bullet of prose may have commas of its own.
    return [
        _clean(entry) for part in parts if part and not is_none(part) for entry in _paths_in(part)
    ]


def _paths_in(part: str) -> list[str]:
    """Paths that are joined as in a sentence count one by one."""
    words = [*filter(None, _JOINT.split(part))]
    return (
        words
        if words and words != [part] and all(is_whole_path(undress(word)) for word in words)
        else [part]
    )


def _clean(entry: str) -> str:
    bare = undress(entry)
    if bare != entry and any(mark in bare for mark in '`"') and " " in bare:
        return entry  # Several quoted things, not one.
    return bare.removeprefix("./") if " " in bare or "://" in bare else clean_path(bare)


def _split(text: str) -> Iterator[str]:
    """Split at the commas that are outside brackets and quotes."""
    last = {mark: text.rfind(mark) for mark in "])}`\"'"}
    awaited: list[str] = []
    start, fresh = 0, True
    for index, char in enumerate(text):
        if awaited and char == awaited[-1]:
            awaited.pop()
        elif awaited and awaited[-1] in "`\"'":
            continue
        elif char in _CLOSERS and last[_CLOSERS[char]] > index:
            awaited.append(_CLOSERS[char])
        elif (char == "`" or (fresh and char in "\"'")) and last[char] > index:
            awaited.append(char)
        elif char == "," and not awaited:
            yield text[start:index]
            start = index + 1
        fresh = start == index + 1 or (fresh and char.isspace())
    yield text[start:]
