"""Text to `Plan`. Any text gives a plan and a list of what could not be read; nothing raises."""

import posixpath
import re
from collections.abc import Iterator

from planfile.base.text import excerpt
from planfile.formats.lexer import BULLET, CHECKBOX, TICKS
from planfile.formats.markup import could_be_path, is_clearly_file
from planfile.formats.model import (
    Block,
    Change,
    Finding,
    ManualCheck,
    Plan,
    Position,
    Progress,
    Risk,
    Scope,
    Validator,
)
from planfile.formats.native.blocks import leaked_markers, read_block
from planfile.formats.native.change_list import ChangeBullet, list_changes, with_moves
from planfile.formats.native.changes import split_change
from planfile.formats.native.document import Document
from planfile.formats.native.entries import is_none, split_risk, split_validator
from planfile.formats.native.findings import read_finding
from planfile.formats.native.outline import Item
from planfile.formats.native.phases import Phases
from planfile.formats.native.prose import is_manual_heading, manual_text
from planfile.formats.native.scope import read_scope
from planfile.formats.native.sections import CHANGES, CONTENT, QUESTIONS, VALIDATORS, Section
from planfile.formats.rules import Rule, Violation, stray_text


class Parser:
    """Reads each section as what it should hold, and adds what does not fit to `violations`."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.violations: list[Violation] = []
        self._boxes: list[bool] = []  # Whether each is ticked.

    def read_plan(self, path: str, folder: str | None) -> Plan:
        header = self.document.header
        other_names = [name for name in self.document.sections_by_name if name not in CONTENT]
        changes, phases = self._changes()
        checks = list(self._checks())
        questions = list(self._bullets(QUESTIONS))
        question_ticks = tuple(question.ticked for question in questions)
        plan = Plan(
            path=path,
            slug=folder or header.slug or posixpath.basename(posixpath.dirname(path)),
            title=header.slug or "",
            **header.values(),
            goal=self._prose("goal"),
            scope=self._scope(),
            approach=self._prose("approach"),
            changes=tuple(changes),
            phases=phases.titles,
            risks=tuple(self._risks()),
            validators=tuple(check for check in checks if isinstance(check, Validator)),
            manual_checks=tuple(check for check in checks if isinstance(check, ManualCheck)),
            rollback=self._prose("rollback"),
            findings=tuple(self._findings()),
            open_questions=tuple(question.whole_text for question in questions),
            question_ticks=question_ticks if set(question_ticks) != {None} else (),
            other_sections={name: self._prose(name) for name in other_names},
            progress=Progress(done=sum(self._boxes), total=len(self._boxes)),
        )
        self._report_text_before_sections()
        return plan

    def _prose(self, name: str) -> str:
        """A section's text without comments. Wrapped lines are joined, but not tables or quotes."""
        pieces = []
        for section in self.document.named(name):
            wrapped = {index for heading in section.headings for index in heading.wrapped}
            for index in section.content:
                line = self.document.lines[index].rstrip()
                if index in wrapped and not line.lstrip().startswith(("|", ">")):
                    pieces.append(f" {line.lstrip()}")
                elif index not in self.document.body.comments:
                    pieces.append(f"\n{line}")
        return "".join(pieces).strip().removesuffix("\n---").strip()

    def _scope(self) -> Scope:
        sections = self.document.named("scope")
        if not sections:
            return Scope()
        scope, violations = read_scope(sections[0], self.document.body.masked)
        self.violations += violations
        self._report_fences(sections[0])
        return scope

    def _bullets(self, name: str) -> Iterator[Item]:
        """The bullets of a list, without their checkboxes and without `- none`."""
        sections = self.document.named(name)
        if sections:
            self._report_fences(sections[0])
        for section in sections:
            self._report_paragraphs(section)
            for bullet in section.bullets:
                box = CHECKBOX.match(bullet.text)
                if box:
                    text = bullet.text[box.end() :]
                    bullet = Item(bullet.index, text, bullet.nested, ticked=box[1] in TICKS)
                if not bullet.nested and is_none(bullet.text):
                    continue
                if bullet.ticked is not None:
                    self._boxes.append(bullet.ticked)
                yield bullet

    def _changes(self) -> tuple[list[Change], Phases]:
        bullets = list(with_moves(list(map(self._change_bullet, self._bullets(CHANGES)))))
        listed = {path for bullet in bullets for path in bullet.listing.paths}
        phases = Phases(self.document.named(CHANGES), listed)
        return list(list_changes(bullets, self._blocks_by_path(listed), phases)), phases

    def _change_bullet(self, bullet: Item) -> ChangeBullet:
        listing = split_change(bullet.text)
        is_placeholder = re.match(r"<.+>", bullet.text)  # That has its own rule.
        if bullet.nested:
            self._report_nested_files(bullet, listing.paths)
        elif not listing.paths and not is_placeholder:
            message = "this bullet does not start with a path"
            hint = "Write `- path: what changes`, with backticks around a path that has spaces."
            self._report(Rule.MALFORMED_CHANGE, bullet, message, hint)
        return ChangeBullet(listing, bullet.nested, bullet.ticked, self._position(bullet))

    def _blocks_by_path(self, listed: set[str]) -> dict[str, list[Block]]:
        section_lines = self.document.lines_of(CHANGES)
        blocks: dict[str, list[Block]] = {path: [] for path in listed}
        for span, path, caption in self.document.placements:
            if span.start not in section_lines:
                message = f"this block is outside `{CHANGES}`"
                hint = "Move it there, or it is never applied."
                self.violations.append(Violation(Rule.HOMELESS_BLOCK, span.start, message, hint))
            elif path is None:
                message = "it is unclear which file this block is for"
                hint = "Put the file's path alone on the line before it."
                self.violations.append(Violation(Rule.HOMELESS_BLOCK, span.start, message, hint))
            elif path not in blocks:
                blocks[path] = []  # Each file is reported once.
                message = f"`{excerpt(path)}` has a block but no bullet"
                hint = f"Add `- {excerpt(path)}: what changes` to the list."
                index = caption[-1] if caption else span.start
                self.violations.append(Violation(Rule.UNLISTED_FILE, index, message, hint))
            elif span.well_formed:
                self.violations += leaked_markers(span, self.document.lines)
                blocks[path].append(read_block(span, self.document.lines))
        return blocks

    def _risks(self) -> Iterator[Risk]:
        for bullet in self._bullets("risks"):
            risk, mitigation = split_risk(bullet.text, bullet.nested)
            if not mitigation:
                hint = "Add a colon and what prevents it: `- risk: mitigation`."
                self._report(Rule.NO_MITIGATION, bullet, "this risk has no mitigation", hint)
            at = self._position(bullet)
            yield Risk(risk=risk, mitigation=mitigation, ticked=bullet.ticked, at=at)

    def _checks(self) -> Iterator[Validator | ManualCheck]:
        under_manual_heading = {
            bullet.index
            for section in self.document.named(VALIDATORS)
            for heading in section.headings
            if is_manual_heading(heading.title)
            for bullet in heading.bullets
        }
        for bullet in self._bullets(VALIDATORS):
            text = manual_text(bullet.whole_text)
            if manual_text(bullet.text) == "":  # A label, with the check nested under it.
                text = "; ".join(bullet.nested)
            elif text is None and bullet.index in under_manual_heading:
                text = bullet.whole_text
            if text:
                yield ManualCheck(text=text, ticked=bullet.ticked, at=self._position(bullet))
            else:
                yield self._validator(bullet)

    def _validator(self, bullet: Item) -> Validator:
        name, commands = split_validator(bullet.whole_text)
        if len(commands) != 1:
            message = f"this validator has {'more than one' if commands else 'no'} command"
            hint = (
                "Write `- name (command)`, with one pair of brackets and no prose in them, "
                "or `- manual: text` for a check by a person."
            )
            self._report(Rule.NO_COMMAND, bullet, message, hint)
            commands = [""]
        at = self._position(bullet)
        return Validator(name=name, command=commands[0], ticked=bullet.ticked, at=at)

    def _findings(self) -> Iterator[Finding]:
        for bullet in self._bullets("findings"):
            finding = read_finding(bullet.whole_text)
            if finding:
                at = self._position(bullet)
                yield finding.model_copy(update={"ticked": bullet.ticked, "at": at})
            elif not bullet.text.startswith("<"):
                message = "this is not `path:line: severity: text`"
                hint = (
                    "Write it like `- src/cart.py:12: major: the total can be negative`. "
                    "The line, or the path and the line, may be left out."
                )
                self._report(Rule.MALFORMED_FINDING, bullet, message, hint)

    def _position(self, bullet: Item) -> Position:
        mark = BULLET.match(self.document.lines[bullet.index])
        return Position(bullet.index + 1, mark.end() + 1 if mark else 1)

    def _report(self, rule: Rule, item: Item, message: str, hint: str) -> None:
        self.violations.append(Violation(rule, item.index, message, hint, at=item.text[:8]))

    def _report_nested_files(self, bullet: Item, paths: list[str]) -> None:
        """What is nested under a bullet joins its summary, so a file there would go unseen."""
        nested = [path for text in bullet.nested for path in split_change(text).paths]
        files = [path for path in nested if is_clearly_file(path)]
        hint = "Give each file a bullet of its own, not indented and with its whole path."
        if not paths or (paths[0].endswith("/") and any(map(could_be_path, nested))):
            message = "files cannot be grouped under this bullet"
            self._report(Rule.MALFORMED_CHANGE, bullet, message, hint)
        elif files:
            message = f"`{excerpt(files[0])}`, under this bullet, is not read as a change"
            self._report(Rule.STRAY_TEXT, bullet, message, hint)

    def _report_paragraphs(self, section: Section) -> None:
        name = section.name
        unread = [paragraph for paragraph in section.paragraphs if not is_none(paragraph.text)]
        hint = f"Write {CONTENT[name]}. Prose goes under `## approach`."
        if unread and not section.bullets:
            self._report(Rule.EMPTY_SECTION, unread[0], f"`{name}` has no bullets", hint)
        else:
            self.violations += [stray_text(item.index, f"`{name}`", hint) for item in unread]

    def _report_fences(self, section: Section) -> None:
        hint = f"Write {CONTENT[section.name]}, without the fence."
        if section.name == CHANGES:
            hint = "Make it a SEARCH/REPLACE block, or move it under `## approach`."
        for fence in self.document.body.fences:
            if not fence.has_blocks and fence.start in section.content:
                self.violations.append(stray_text(fence.start, f"`{section.name}`", hint))

    def _report_text_before_sections(self) -> None:
        document = self.document
        if not document.sections:
            return
        index = document.first_text(range(document.header.end, document.sections[0].index))
        if index is not None:
            hint = "Move it into a section, such as `## approach`."
            self.violations.append(stray_text(index, "any section", hint))
