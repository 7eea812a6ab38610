"""Text to `Plan`. Any text gives a plan and a list of what could not be read; nothing raises."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from planfile.formats.header import Header, header_faults, read_header
from planfile.formats.model import (
    Block,
    Change,
    Finding,
    Plan,
    Position,
    Progress,
    Risk,
    Scope,
    Validator,
)
from planfile.formats.native import entries
from planfile.formats.native.blocks import Scan, scan
from planfile.formats.native.outline import Item, outline
from planfile.formats.native.placement import place_blocks
from planfile.formats.native.scope import read_scope
from planfile.formats.native.sections import (
    CHANGES,
    CONTENT,
    QUESTIONS,
    VALIDATORS,
    Section,
    find_sections,
    section_faults,
)
from planfile.formats.rules import Rule, Violation, stray
from planfile.formats.source import Source
from planfile.text import excerpt


@dataclass
class Document:
    """A native plan together with its text, and where in the text each thing stands."""

    source: Source
    header: Header
    scan: Scan
    sections: list[Section]
    plan: Plan
    faults: list[Violation]


def parse(text: str) -> Plan:
    """Read a plan in planfile's own format. This does not validate: see `check`."""
    return read_document(text).plan


def read_document(
    text: str, path: str = "", folder: str | None = None, added: Collection[str] = ()
) -> Document:
    """`folder` is the slug that the plan's place implies; `added` are a team's own sections."""
    source = Source(text)
    header = read_header(source)
    found = scan(source.lines, header.end)
    place_blocks(found, source.lines)
    parts = outline(found.masked)
    sections = find_sections(parts, len(source.lines), added)
    keys = header.values()
    body = _Body(source, found, sections)
    plan = Plan(
        path=path,
        slug=folder or header.slug or posixpath.basename(posixpath.dirname(path)),
        title=header.slug or "",
        **keys,
        goal=body.prose("goal"),
        scope=body.scope(),
        approach=body.prose("approach"),
        changes=body.changes(),
        risks=tuple(body.risks()),
        validators=tuple(body.validators()),
        rollback=body.prose("rollback"),
        findings=tuple(body.findings()),
        open_questions=tuple(
            " ".join([item.text, *item.nested]) for item in body.bullets(QUESTIONS)
        ),
        other_sections={name: body.prose(name) for name in body.named if name not in CONTENT},
        progress=Progress(done=sum(body.ticks), total=len(body.ticks)),
    )
    faults = [
        *header_faults(header, source, folder),
        *found.faults,
        *section_faults(sections, plan.kind, source.lines, found),
        *body.faults,
    ]
    lead = range(header.end, sections[0].index if sections else 0)
    if (
        index := next(
            (i for i in lead if source.lines[i].strip() and i not in found.comments), None
        )
    ) is not None:
        faults.append(stray(index, "any section", "Move it into a section, such as `## approach`."))
    return Document(source, header, found, sections, plan, faults)


class _Body:
    """Reads each section as what it should be, and notes what does not fit."""

    def __init__(self, source: Source, found: Scan, sections: list[Section]) -> None:
        self.lines, self.found = source.lines, found
        self.named: dict[str, list[Section]] = {}
        for section in sections:
            self.named.setdefault(section.name, []).append(section)
        self.faults: list[Violation] = []
        self.ticks: list[bool] = []

    def prose(self, name: str) -> str:
        pieces = []
        for section in self.named.get(name, ()):
            wrapped = {index for part in section.parts for index in part.wrapped}
            for index in range(section.index + 1, section.end):
                line = self.lines[index].rstrip()
                if index in wrapped and not line.lstrip().startswith(("|", ">")):
                    pieces.append(f" {line.lstrip()}")
                elif index not in self.found.comments:
                    pieces.append(f"\n{line}")
        return "".join(pieces).strip().removesuffix("\n---").strip()

    def scope(self) -> Scope:
        if "scope" not in self.named:
            return Scope()
        section = self.named["scope"][0]
        scope, faults = read_scope(section, self.found.masked)
        self.faults += faults
        self._unread_code(section)
        return scope

    def bullets(self, name: str) -> Iterator[Item]:
        for section in self.named.get(name, ()):
            self._unread_code(section)
            unread = [
                paragraph for paragraph in section.paragraphs if not entries.is_none(paragraph.text)
            ]
            hint = f"Write {CONTENT[name]}. Prose goes under `## approach`."
            if unread and not section.items:
                self._fault(Rule.EMPTY_SECTION, unread[0], f"`{name}` has no bullets", hint)
            else:
                self.faults += [stray(paragraph.index, f"`{name}`", hint) for paragraph in unread]
            for item in section.items:
                if box := entries.CHECKBOX.match(item.text):
                    self.ticks.append(box[1] != " ")
                    item = Item(item.index, item.text[box.end() :], item.nested)
                if item.nested or not entries.is_none(item.text):
                    yield item

    def changes(self) -> tuple[Change, ...]:
        listed: list[tuple[str, str, Item]] = []
        for item in self.bullets(CHANGES):
            paths, summary = entries.split_change(item.text)
            if item.nested:
                self._nested_files(item, paths)
            elif not paths and not re.match(r"<.+>", item.text):
                hint = "Write `- path: what changes`, with backticks around a path that has spaces."
                self._fault(
                    Rule.MALFORMED_CHANGE, item, "this bullet does not start with a path", hint
                )
            summary = "; ".join(filter(None, [summary, *item.nested]))
            listed += [(path, summary, item) for path in paths]
        blocks = self._blocks({path for path, _, _ in listed})
        return tuple(
            Change(
                path=path, summary=summary, blocks=tuple(blocks.pop(path, ())), at=self._at(item)
            )
            for path, summary, item in listed
        )

    def _nested_files(self, item: Item, paths: Sequence[str]) -> None:
        """What stands under a bullet is part of its summary, so a file listed there would go unseen."""
        nested = [path for text in item.nested for path in entries.split_change(text)[0]]
        hint = "Give each file a bullet of its own, not indented and with its whole path."
        if not paths or (paths[0].endswith("/") and any(map(entries.looks_like_path, nested))):
            self._fault(
                Rule.MALFORMED_CHANGE, item, "files cannot be grouped under this bullet", hint
            )
        elif file := next((path for path in nested if entries.is_file_path(path)), None):
            self._fault(
                Rule.STRAY_TEXT,
                item,
                f"`{excerpt(file)}`, under this bullet, is not read as a change",
                hint,
            )

    def _blocks(self, listed: set[str]) -> dict[str, list[Block]]:
        inside = {
            index
            for section in self.named.get(CHANGES, ())
            for index in range(section.index, section.end)
        }
        blocks: dict[str, list[Block]] = {}
        for span in self.found.spans:
            if span.start not in inside:
                message, hint = (
                    f"this block is outside `{CHANGES}`",
                    "Move it there, or it is never applied.",
                )
                self.faults.append(Violation(Rule.HOMELESS_BLOCK, span.start, message, hint))
            elif span.path is None:
                hint = "Put the file's path alone on the line before it."
                self.faults.append(
                    Violation(
                        Rule.HOMELESS_BLOCK,
                        span.start,
                        "it is unclear which file this block is for",
                        hint,
                    )
                )
            elif span.path not in listed and span.path not in blocks:
                name = excerpt(span.path)
                message, hint = (
                    f"`{name}` has a block but no bullet",
                    f"Add `- {name}: what changes` to the list.",
                )
                self.faults.append(
                    Violation(Rule.UNLISTED_FILE, span.path_index or span.start, message, hint)
                )
                blocks[span.path] = []
            elif span.block:
                blocks.setdefault(span.path, []).append(span.block)
        return blocks

    def risks(self) -> Iterator[Risk]:
        for item in self.bullets("risks"):
            risk, mitigation = entries.split_risk(item.text, item.nested)
            if not mitigation:
                hint = "Add a colon and what prevents it: `- risk: mitigation`."
                self._fault(Rule.NO_MITIGATION, item, "this risk has no mitigation", hint)
            yield Risk(risk=risk, mitigation=mitigation, at=self._at(item))

    def validators(self) -> Iterator[Validator]:
        for item in self.bullets(VALIDATORS):
            name, commands = entries.split_validator(" ".join([item.text, *item.nested]))
            if len(commands) != 1:
                message = f"this validator has {'more than one' if commands else 'no'} command"
                hint = "Write `- name (command)`, with one pair of brackets, as in `- tests (pytest <affected>)`."
                self._fault(Rule.NO_COMMAND, item, message, hint)
            yield Validator(
                name=name, command=commands[0] if len(commands) == 1 else "", at=self._at(item)
            )

    def findings(self) -> Iterator[Finding]:
        for item in self.bullets("findings"):
            if found := entries.split_finding(" ".join([item.text, *item.nested])):
                path, line, severity, text = found
                yield Finding(path=path, line=line, severity=severity, text=text, at=self._at(item))
            elif not item.text.startswith("<"):
                hint = "Write it like `- src/cart.py:12: major: the total can be negative`."
                self._fault(
                    Rule.MALFORMED_FINDING, item, "this is not `path:line: severity: text`", hint
                )

    def _unread_code(self, section: Section) -> None:
        if section is not self.named[section.name][0]:
            return
        for fence in self.found.fences:
            if section.index < fence.start < section.end and not fence.blocks:
                hint = "Make it a SEARCH/REPLACE block, or move it under `## approach`."
                if section.name != CHANGES:
                    hint = f"Write {CONTENT[section.name]}, without the fence."
                self.faults.append(stray(fence.start, f"`{section.name}`", hint))

    def _at(self, item: Item) -> Position:
        bullet = entries.BULLET.match(self.lines[item.index])
        return Position(item.index + 1, bullet.end() + 1 if bullet else 1)

    def _fault(self, rule: Rule, item: Item, message: str, hint: str) -> None:
        self.faults.append(Violation(rule, item.index, message, hint, at=item.text[:8]))
