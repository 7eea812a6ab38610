"""A plan in planfile's own format."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Literal

from planfile.base.errors import PlanfileError, Refusal
from planfile.formats.actions import says_modify
from planfile.formats.header_edit import Keys, set_keys
from planfile.formats.lexer import CHECKBOX
from planfile.formats.markup import clean_path, code_spans
from planfile.formats.model import Plan
from planfile.formats.native.document import Document
from planfile.formats.native.header_rules import check_header
from planfile.formats.native.lint import lint
from planfile.formats.native.parser import read_plan
from planfile.formats.native.record import TaskRecord, read_record, record_keys
from planfile.formats.native.section_rules import check_sections
from planfile.formats.native.sections import CHANGES, REQUIRED, VALIDATORS
from planfile.formats.rules import Rule, Violation
from planfile.formats.wording import Wording, is_code_fence

_WORD = re.compile(r"[\w@.+~/\\()\[\]$-]+")
_ENTRY_RULES = (
    Rule.EMPTY_SECTION,
    Rule.PLACEHOLDER,
    Rule.MALFORMED_SCOPE,
    Rule.MALFORMED_CHANGE,
    Rule.NO_COMMAND,
    Rule.QUOTED_FILE_LIST,
    Rule.MALFORMED_FILE_LIST,
)
_BLOCK_RULES = (
    Rule.MALFORMED_BLOCK,
    Rule.AMBIGUOUS_DIVIDER,
    Rule.HOMELESS_BLOCK,
    Rule.LEAKED_MARKER,
    Rule.UNLISTED_FILE,
)


def parse(text: str) -> Plan:
    """Read a plan in planfile's own format. This does not validate: see `check`."""
    return NativePlan(text).plan


class NativePlan:
    """A plan's text, parsed once. It answers the `PlanFile` protocol.

    `folder` is the slug that the plan's place implies; `added` are a team's own sections.
    """

    has_rules = True
    is_inferred = False
    holds_stamp = True
    approval_binds: Literal["text", "files"] = "text"

    def __init__(
        self, text: str, path: str = "", folder: str | None = None, added: Collection[str] = ()
    ) -> None:
        self.path = path
        self.text = text
        self.document = Document(text, added)
        self.source = self.document.source
        self.plan = read_plan(self.document, path, folder)
        self._folder = folder

    def native(self) -> NativePlan:
        return self

    def mentions(self) -> Sequence[str]:
        """The findings' paths, the scope, then the words of the body outside its blocks."""
        scope = self.plan.scope
        text = "\n".join(line for _, line in self.document.outside_blocks())
        found = [*(finding.path for finding in self.plan.findings), *scope.in_, *scope.out]
        found += [clean_path(span) for span in code_spans(text) if "\n" not in span]
        for word in dict.fromkeys(_WORD.findall(text.replace("](", " "))):
            # A plain word is a file only if it is spelt like `Makefile` or `LICENSE`.
            is_named_file = word.isupper() or word.rstrip(".)").endswith("file")
            if "." in word[:-1] or "/" in word or is_named_file:
                word = word.rstrip(".)]")
                found += [clean_path(word), clean_path(word.lstrip("(["))]
        return [path for path in dict.fromkeys(found) if 0 < len(path) < 1024 and "\0" not in path]

    @cached_property
    def wording(self) -> Wording:
        lines = self.source.lines
        headings = [heading for section in self.document.sections for heading in section.headings]
        steps = [heading.title for heading in headings]
        for bullet in (bullet for heading in headings for bullet in heading.bullets):
            if CHECKBOX.match(bullet.text) or lines[bullet.index].lstrip()[0].isdigit():
                steps.append(bullet.text)
        fences = [fence for fence in self.document.body.fences if is_code_fence(lines[fence.start])]
        code = [line for fence in fences for line in lines[fence.start + 1 : fence.end]]
        return Wording(self.text, steps, code)

    def full_text(self) -> str:
        return self.text

    def other_parts(self) -> list[str]:
        return []

    def expects_to_exist(self, path: str) -> bool:
        first = next((change for change in self.plan.changes if change.path == path), None)
        if first is None or first.action == "create":
            return False
        if first.blocks:
            return all(block.search for block in first.blocks)
        return first.action == "delete" or says_modify(self.source.lines[first.at.line - 1], path)

    def lists(self, path: str) -> bool:
        return True

    def requires(self, path: str) -> bool:
        return True

    def spares(self, path: str) -> bool:
        return False

    def has_document(self, path: str) -> bool:
        return False

    def knows_its_changes(self) -> bool:
        return True

    def record(self) -> TaskRecord | None:
        return None if self.plan.status == "open" else read_record(self.document.header)

    def record_keys(self, record: TaskRecord | None) -> dict[str, str | None]:
        return record_keys(self.document.header, record)

    def stamp_error(self) -> PlanfileError | None:
        header = self.document.header
        lines = {entry.line_index for entry in header.entries if entry.key in ("generated", "head")}
        for found in check_header(header, None):
            unclear = found.rule in (Rule.MALFORMED_VALUE, Rule.REPEATED_KEY) and not found.fix
            no_time = found.rule is Rule.MISSING_KEY and found.at == "generated"
            if no_time or (unclear and found.index in lines):
                return PlanfileError("bad-header", found.message, found.hint)
        return None

    def with_keys(self, keys: Keys) -> str:
        return set_keys(self.text, keys)

    def with_stamp(self, stamp: Keys) -> str:
        if stamp.get("status", self.plan.status) == "open":  # A record is of an earlier attempt.
            stamp = {**self.record_keys(None), **stamp}
        try:
            return self.with_keys(stamp)
        except Refusal as refusal:
            message = f"cannot add a stamp to {self.path}: {refusal.message}"
            raise Refusal(refusal.code, message, refusal.hint) from None

    def violations(self) -> list[Violation]:
        """Every breach of the rules that need no repository."""
        return [
            *check_header(self.document.header, self._folder),
            *check_sections(self.document, self.plan.kind),
            *self.document.faults,
            *lint(self.document, self.plan),
        ]

    def require_readable_entries(self, *, validators: bool) -> None:
        """Refuse a plan whose scope, changes or validators could not all be read."""
        names = {"scope", CHANGES, VALIDATORS} if validators else {"scope", CHANGES}
        lines = set()
        for name in sorted(names):
            if name in REQUIRED[self.plan.kind] and not self.document.named(name):
                hint = "Fix what `planfile check` reports."
                raise Refusal("invalid", f"{self.path} has no `{name}`", hint)
            lines |= self.document.lines_of(name)
        for found in self.violations():
            is_unread = found.index in lines and found.rule in _ENTRY_RULES
            if is_unread or found.rule is Rule.TOO_MANY_CRITERIA:
                raise self._refusal(found)

    def require_readable_blocks(self) -> None:
        """Refuse a plan whose blocks could not all be read and matched with a file."""
        for found in self.document.faults:
            if found.rule in _BLOCK_RULES:
                raise self._refusal(found)

    def _refusal(self, found: Violation) -> Refusal:
        return Refusal("invalid", f"{self.path}:{found.index + 1}: {found.message}", found.hint)
