"""What a shell command would do, told from its text alone.

`parser` turns the text into a tree. In plan mode, `checker` walks the tree and holds each program
to its rule in `programs`. In act mode, `approval` searches the tree for an approval. A hook call
needs only one of the two, so each is imported when it is used.
"""

from __future__ import annotations

from planfile import hosts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def objection(
    command: str, *, explore: bool, allow: Sequence[str], cwd: str, root: str, plan: str, slug: str
) -> str | None:
    """Why `command` may not run in plan mode, as a short clause; None if it only reads."""
    from .checker import Checker
    from .planfile_cli import Context

    return Checker(explore, list(allow), Context(cwd, root, plan, slug)).reason_to_deny(command)


def approves(command: str) -> bool:
    """Whether `command` would approve a plan, which only the user may do."""
    # Most commands name no program that can approve, and need no parsing. Quotes can split a name.
    letters = command.replace("\\\n", "").translate(str.maketrans("", "", "\\'\"")).lower()
    if not any(name in letters for name in ("planfile", *hosts.NAMES)):
        return False

    from .approval import ApprovalFinder

    return ApprovalFinder().in_source(command)
