"""What a shell command would do, told from its text alone.

A hook call asks one of the two questions, so each imports its own machinery.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

__all__ = ["approves", "objection"]


def objection(
    command: str, *, explore: bool, allow: Sequence[str], cwd: str, root: str, plan: str, slug: str
) -> str | None:
    """Why `command` may not run in plan mode, as a short clause; None if it only reads."""
    from .judge import Judge
    from .own import Place

    return Judge(explore, allow, Place(cwd, root, plan, slug)).objection(command)


def approves(command: str) -> bool:
    """Whether `command` would approve a plan on the agent's own say."""
    # Quotes can break up a name. Without them, most commands need no parsing at all.
    letters = command.replace("\\\n", "").translate(str.maketrans("", "", "\\'\"")).lower()
    if not any(name in letters for name in ("planfile", "claude", "codex", "gemini")):
        return False

    from .approval import Search

    return Search().source(command)
