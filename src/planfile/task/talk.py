"""What the hooks know of the conversations about a task. On the hook's path."""

from __future__ import annotations

from planfile.base.record import Record

OWNER_SHAPE = {"session": str, "host": str, "process": int | None, "since": int | float}
TALK_SHAPE = {
    "visitors": {str: int | None},
    "presented": str | None,
    "presented_to": str,
    "presented_as": str,
    "awaits_yes": str | None,
    "copied": str,
    "sent_back": str,
    "other_plan_in": str,
    "written": [str],
    "written_elsewhere": [str],
    "pending_warnings": [str],
    "resting": bool,
    "turned_away": bool,
    "last_line": str,
    "done": [str],
    "unplanned": [str],
}


class Owner(Record):
    """The conversation that a task belongs to."""

    session: str
    host: str
    process: int | None  # The host's, if it was found.
    since: float  # When it last started or resumed. It is 0 once it has ended.


class Talk(Record):
    """It starts afresh when a task is resumed, but for what others have written."""

    # The other conversations that have been told of the task, each with its process.
    visitors: dict[str, int | None]

    # In plan mode:
    presented: str | None  # The plan's text when planfile last showed it to the person.
    presented_to: str  # The conversation in which it did.
    presented_as: str  # How stale the plan was then.
    awaits_yes: str | None  # The conversation whose agent has just asked about nothing else.
    copied: str  # The fingerprint of the text last taken from the host's own plan mode.
    sent_back: str  # That of the invalid plan that was last sent back from there.
    other_plan_in: str  # The conversation that has since been shown a plan for something else.

    # In act mode:
    written: list[str]  # By the task's own file tools.
    written_elsewhere: list[str]  # By those of other conversations.
    pending_warnings: list[str]  # The agent has yet to get these.
    resting: bool  # The agent has given its final answer, and the person may have moved on.
    turned_away: bool  # Since then, a turn has changed only other files.
    last_line: str  # The account that the person was last given.
    done: list[str]  # As that had them.
    unplanned: list[str]


NO_TALK = Talk(
    visitors={},
    presented=None,
    presented_to="",
    presented_as="",
    awaits_yes=None,
    copied="",
    sent_back="",
    other_plan_in="",
    written=[],
    written_elsewhere=[],
    pending_warnings=[],
    resting=False,
    turned_away=False,
    last_line="",
    done=[],
    unplanned=[],
)
