"""What every plan format answers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, Protocol

from planfile.base.errors import PlanfileError
from planfile.formats.header_edit import Keys
from planfile.formats.model import Plan
from planfile.formats.native.record import TaskRecord
from planfile.formats.rules import Violation
from planfile.formats.wording import Wording

if TYPE_CHECKING:
    from planfile.formats.native.plan import NativePlan


class PlanFile(Protocol):
    """A plan's text and what was read from it: a `NativePlan` or a `ForeignPlan`."""

    path: str
    text: str
    plan: Plan
    has_rules: bool  # Whether `check` validates it. A plan without rules is taken as it is.
    is_inferred: bool  # Whether its changes are inferred from its wording, and may be wrong.
    holds_stamp: bool  # Whether a task writes its stamp into the header, or only keeps it.
    approval_binds: Literal["text", "files"]  # What must stay the same for an approval to hold.

    def native(self) -> NativePlan:
        """This plan, for work that needs planfile's own format. Any other is refused."""

    def violations(self) -> list[Violation]:
        """Every breach of the rules that need no repository."""

    def mentions(self) -> Sequence[str]:
        """The words that could name files. Only a repository can say which of them do."""

    @property
    def wording(self) -> Wording:
        """The steps, the code and the names that the reader saw."""

    def full_text(self) -> str:
        """The text, followed by that of the plan's other parts, such as its `tasks.md`."""

    def other_parts(self) -> list[str]:
        """The paths of those parts, whether or not they exist yet."""

    def expects_to_exist(self, path: str) -> bool:
        """Whether the plan says that it modifies or deletes a file, and not that it creates it."""

    def lists(self, path: str) -> bool:
        """Whether a change stands in a list of files, and is not inferred from prose."""

    def requires(self, path: str) -> bool:
        """Whether a change is due in any case, and not only "if needed"."""

    def spares(self, path: str) -> bool:
        """Whether its prose says that it leaves a file alone."""

    def has_document(self, path: str) -> bool:
        """Whether a file belongs with this plan, as its spec does, and is no part of the work."""

    def knows_its_changes(self) -> bool:
        """False if the list of changes is empty only because none could be found."""

    def require_readable_entries(self, *, validators: bool) -> None:
        """Refuse a plan whose scope or changes are not known, or with `validators`, those."""

    def record(self) -> TaskRecord | None:
        """The record that it was closed with, if it is closed and has one."""

    def record_keys(self, record: TaskRecord | None) -> dict[str, str | None]:
        """The header keys that set this record, or remove it. Empty if it takes no record."""

    def stamp_error(self) -> PlanfileError | None:
        """Why the plan's time or base cannot be read from its header, if it cannot."""

    def with_keys(self, keys: Keys) -> str:
        """The text with these header keys set. No other byte changes, or else it is refused."""

    def with_stamp(self, stamp: Keys) -> str:
        """As `with_keys`, for a new stamp."""
