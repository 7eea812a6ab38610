"""The catalogue of what `check` can find. A code is permanent: never renumber or reuse one."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Literal

from planfile.formats.source import Splice

Severity = Literal["error", "warning"]


class Rule(Enum):
    # The file
    UNREADABLE = "PF001", "error"
    OTHER_DIALECT = "PF002", "error"
    STRAY_TEXT = "PF003", "warning"
    UNCLOSED_FENCE = "PF004", "error"
    # The header
    MISSING_TITLE = "PF101", "error"
    MISSING_KEY = "PF102", "error"
    REPEATED_KEY = "PF103", "error"
    MALFORMED_VALUE = "PF104", "error"
    UNKNOWN_KEY = "PF105", "warning"
    FUTURE_TIME = "PF106", "error"
    SLUG_MISMATCH = "PF107", "error"
    BAD_FRONT_MATTER = "PF108", "error"
    # Sections
    MISSING_SECTION = "PF201", "error"
    REPEATED_SECTION = "PF202", "error"
    EMPTY_SECTION = "PF203", "error"
    SECTION_ORDER = "PF204", "error"
    UNKNOWN_SECTION = "PF205", "error"
    PLACEHOLDER = "PF206", "error"
    # Entries
    MALFORMED_SCOPE = "PF301", "error"
    MALFORMED_CHANGE = "PF302", "error"
    NO_SUMMARY = "PF303", "warning"
    NO_MITIGATION = "PF304", "error"
    NO_COMMAND = "PF305", "error"
    QUOTED_FILE_LIST = "PF306", "error"
    MALFORMED_FINDING = "PF307", "error"
    MANY_SENTENCES = "PF308", "warning"
    MALFORMED_FILE_LIST = "PF309", "error"
    UNREAD_CRITERION = "PF310", "warning"
    TOO_MANY_CRITERIA = "PF311", "error"
    # Blocks
    MALFORMED_BLOCK = "PF401", "error"
    AMBIGUOUS_DIVIDER = "PF402", "error"
    HOMELESS_BLOCK = "PF403", "error"
    LEAKED_MARKER = "PF404", "error"
    # The plan against itself
    FILE_LISTED_TWICE = "PF501", "error"
    OUT_OF_SCOPE = "PF502", "error"
    UNLISTED_FILE = "PF503", "error"
    # The plan against the repository
    UNSAFE_PATH = "PF601", "error"
    NEAR_MISS = "PF602", "warning"
    SEARCH_NOT_FOUND = "PF603", "error"
    SEARCH_AMBIGUOUS = "PF604", "error"
    BLOCKS_OVERLAP = "PF605", "error"
    FILE_EXISTS = "PF606", "error"
    BLOCK_UNVERIFIED = "PF607", "warning"
    WRONG_CASE = "PF608", "error"
    FILE_TOO_LARGE = "PF609", "error"
    MISTAKE = "PF610", "warning"

    def __init__(self, code: str, severity: Severity) -> None:
        self.code = code
        self.severity: Severity = severity

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")


@dataclass
class Violation:
    """One breach of a rule, on the line `index`, which counts from 0.

    The caret goes under the text `at`, if the line has it. `fix` is empty unless a fix is safe.
    """

    rule: Rule
    index: int
    message: str
    hint: str
    at: str = ""
    fix: Sequence[Splice] = ()


def stray_text(index: int, where: str, hint: str) -> Violation:
    return Violation(Rule.STRAY_TEXT, index, f"this text is not read as part of {where}", hint)
