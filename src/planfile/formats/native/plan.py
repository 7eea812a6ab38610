"""A plan in planfile's own format."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from planfile.errors import PlanfileError, Refusal
from planfile.formats.header import header_faults, read_header, set_keys
from planfile.formats.native.citations import mentions
from planfile.formats.native.lint import lint
from planfile.formats.native.parser import read_document
from planfile.formats.native.sections import CHANGES, REQUIRED, VALIDATORS
from planfile.formats.protocol import Keys
from planfile.formats.rules import Rule, Violation
from planfile.formats.source import Source

_UNREAD_ENTRIES = (
    Rule.EMPTY_SECTION,
    Rule.PLACEHOLDER,
    Rule.MALFORMED_SCOPE,
    Rule.MALFORMED_CHANGE,
    Rule.NO_COMMAND,
    Rule.QUOTED_FILE_LIST,
)
_UNREAD_BLOCKS = (
    Rule.MALFORMED_BLOCK,
    Rule.AMBIGUOUS_DIVIDER,
    Rule.HOMELESS_BLOCK,
    Rule.UNLISTED_FILE,
)


class NativePlan:
    """`folder` is the slug that the plan's place implies; `added` are a team's own sections."""

    is_native = True

    def __init__(
        self, text: str, path: str = "", folder: str | None = None, added: Collection[str] = ()
    ) -> None:
        self.path = path
        self.text = text
        self.document = read_document(text, path, folder, added)
        self.plan = self.document.plan
        self.source = self.document.source

    def native(self) -> NativePlan:
        return self

    def mentions(self) -> Sequence[str]:
        return mentions(self.document)

    def has_companion(self, path: str) -> bool:
        return False

    def knows_its_changes(self) -> bool:
        return True

    def stamp_error(self) -> PlanfileError | None:
        header = self.document.header
        lines = {entry.index for entry in header.entries if entry.key in ("generated", "head")}
        for found in header_faults(header, self.source, None):
            unclear = found.rule in (Rule.MALFORMED_VALUE, Rule.REPEATED_KEY) and not found.fix
            no_time = found.rule is Rule.MISSING_KEY and found.at == "generated"
            if no_time or (unclear and found.index in lines):
                return PlanfileError("bad-header", found.message, found.hint)
        return None

    def with_keys(self, keys: Keys) -> str:
        return set_keys(self.text, keys)

    def with_stamp(self, stamp: Keys) -> str:
        text = self.with_keys(stamp)
        header = read_header(Source(text))
        if header.values().get("head") != stamp["head"] or (header.front and header.front.error):
            hint = "Write its front matter as one `key: value` per line."
            raise Refusal("bad-front-matter", f"cannot add a stamp to {self.path}", hint)
        return text

    def violations(self) -> list[Violation]:
        """Every breach of the rules that need no repository."""
        return [*self.document.faults, *lint(self.document, datetime.now(UTC))]

    def require_readable_entries(self, *, validators: bool) -> None:
        """Refuse a plan whose scope, changes or validators could not all be read."""
        names = {"scope", CHANGES, VALIDATORS} if validators else {"scope", CHANGES}
        sections = [section for section in self.document.sections if section.name in names]
        missing = names & {*REQUIRED[self.plan.kind]} - {section.name for section in sections}
        if missing:
            hint = "Mend what `planfile check` reports."
            raise Refusal("invalid", f"{self.path} has no `{min(missing)}`", hint)
        for found in self.violations():
            inside = any(section.index <= found.index < section.end for section in sections)
            if inside and found.rule in _UNREAD_ENTRIES:
                raise self._refusal(found)

    def require_readable_blocks(self) -> None:
        """Refuse a plan whose blocks could not all be read and matched with a file."""
        for found in self.document.faults:
            if found.rule in _UNREAD_BLOCKS:
                raise self._refusal(found)

    def _refusal(self, found: Violation) -> Refusal:
        return Refusal("invalid", f"{self.path}:{found.index + 1}: {found.message}", found.hint)
