"""The rules for which sections a plan has, in what order, and what text is left unread."""

from collections.abc import Iterator, Sequence

from planfile.base.text import excerpt
from planfile.formats.deviations import DEVIATIONS
from planfile.formats.native.document import Document
from planfile.formats.native.sections import (
    CHANGES,
    CONTENT,
    LISTS,
    QUESTIONS,
    REQUIRED,
    Section,
    heading_key,
    is_none,
)
from planfile.formats.rules import Rule, Violation, stray_text
from planfile.formats.source import Splice


def check_sections(document: Document, kind: str) -> Iterator[Violation]:
    required = REQUIRED[kind]
    for section in document.sections:
        name, index = section.name, section.index
        first = document.named(name)[0]
        if not section.recognized or (name in CONTENT and name not in (*required, QUESTIONS)):
            yield _unknown(section, kind)
        elif section is not first:
            message = f"`{excerpt(name)}` already starts on line {first.index + 1}"
            hint = "Move this text there, and remove this heading."
            yield Violation(Rule.REPEATED_SECTION, index, message, hint)
        elif document.first_text(section.content) is None and name != DEVIATIONS:
            hint = f"Write {CONTENT[name]}." if name in CONTENT else "Fill it in, or remove it."
            yield Violation(Rule.EMPTY_SECTION, index, f"`{excerpt(name)}` is empty", hint)
    for position, name in enumerate(required):
        if not document.named(name):
            yield _missing(document, name, required[position:])
    yield from _check_order(document, required)
    yield from _check_paragraphs(document)
    yield from _check_fences(document)


def _check_paragraphs(document: Document) -> Iterator[Violation]:
    """Those above the first section, and those in a list."""
    top = document.sections[0].index if document.sections else 0
    index = document.first_text(range(document.header.end, top))
    if index is not None:
        yield stray_text(index, "any section", "Move it into a section, such as `## approach`.")
    for name in LISTS:
        hint = f"Write {CONTENT[name]}. Prose goes under `## approach`."
        for section in document.named(name):
            unread = [each for each in section.paragraphs if not is_none(each.text)]
            if unread and not section.bullets:
                first, message = unread[0], f"`{name}` has no bullets"
                yield Violation(Rule.EMPTY_SECTION, first.index, message, hint, first.text[:8])
            else:
                yield from (stray_text(each.index, f"`{name}`", hint) for each in unread)


def _check_fences(document: Document) -> Iterator[Violation]:
    for name in filter(document.named, ("scope", *LISTS)):
        hint = f"Write {CONTENT[name]}, without the fence."
        if name == CHANGES:
            hint = "Make it a SEARCH/REPLACE block, or move it under `## approach`."
        for fence in document.body.fences:
            is_read = fence.has_blocks or fence.start in document.done_when.lines
            if not is_read and fence.start in document.named(name)[0].content:
                yield stray_text(fence.start, f"`{name}`", hint)


def _unknown(section: Section, kind: str) -> Violation:
    name, index = section.name, section.index
    message = f"unknown section `{excerpt(section.title)}`"
    hint = "Make it a `###` heading within `## approach`, or add it to one of your own templates."
    fix = []
    if name in (*REQUIRED[kind], QUESTIONS):
        hint = f"Did you mean `## {name}`?"
        fix = [Splice(index, index + 1, [f"## {name}"])]
    elif section.recognized:
        message = f"a plan of kind `{kind}` has no `{name}`"
        hint = (
            "Remove it, or set `kind: fix` in the header for a plan with both findings and changes."
        )
    return Violation(Rule.UNKNOWN_SECTION, index, message, hint, fix=fix)


def _missing(document: Document, name: str, later_names: Sequence[str]) -> Violation:
    message = f"the section `{name}` is missing"
    for fence in document.body.fences:
        if fence.has_blocks:
            continue
        for index in range(fence.start, fence.end):
            line = document.lines[index]
            if line.startswith("## ") and heading_key(line[3:]) == heading_key(name):
                where = f"inside the code fence of line {fence.start + 1}"
                hint = f"This heading is {where}. Close that first."
                return Violation(Rule.MISSING_SECTION, index, message, hint)
    index, where = max(len(document.lines) - 1, 0), "at the end"
    followers = [section for later in later_names for section in document.named(later)]
    if followers:
        index, where = followers[0].index, "above this heading"
    hint = f"Add `## {name}` {where}, with {CONTENT[name]}."
    return Violation(Rule.MISSING_SECTION, index, message, hint)


def _check_order(document: Document, required: Sequence[str]) -> Iterator[Violation]:
    names = [name for name in required if document.named(name) and name != "findings"]
    wanted = [document.named(name)[0] for name in names]
    actual = sorted(wanted, key=lambda section: section.index)
    moves = [(old, new) for old, new in zip(actual, wanted, strict=True) if old is not new]
    if not moves:
        return
    fix = []
    for old, new in moves:
        moved_lines = document.lines[new.index : _end_of_text(new, document.lines)]
        fix.append(Splice(old.index, _end_of_text(old, document.lines), moved_lines))
    old, new = moves[0]
    message = f"`{new.name}` belongs before `{old.name}`"
    hint = f"The order is: {', '.join(names)}."
    yield Violation(Rule.SECTION_ORDER, new.index, message, hint, fix=fix)


def _end_of_text(section: Section, lines: list[str]) -> int:
    """Where the blank lines after a section start. They stay in place when it moves."""
    end = section.end
    while not lines[end - 1].strip():
        end -= 1
    return end
