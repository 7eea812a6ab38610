"""What the hooks know of the conversations about a task. On the hook's path."""

from __future__ import annotations

from planfile.record import Record

OWNER_SHAPE = {"session": str, "host": str, "process": int | None, "since": int | float}
TALK_SHAPE = {
    "visitors": {str: int | None},
    "presented": str | None,
    "yes_is_clear": bool,
    "last_notice": str,
    "copied": str,
    "sent_back": str,
    "written": [str],
    "written_elsewhere": [str],
    "untold": [str],
    "resting": bool,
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
    yes_is_clear: bool  # The agent's last message asked about nothing else.
    last_notice: str  # What that showing was about, so that it is not repeated.
    copied: str  # The fingerprint of the text last taken from the host's own plan mode.
    sent_back: str  # That of the invalid plan that was last sent back from there.

    # In act mode:
    written: list[str]  # By the task's own file tools.
    written_elsewhere: list[str]  # By those of other conversations.
    untold: list[str]  # Warnings that the agent has yet to get.
    resting: bool  # The agent has given its final answer, and the person may have moved on.
    done: list[str]  # As the last account had them.
    unplanned: list[str]


NO_TALK = Talk(
    visitors={},
    presented=None,
    yes_is_clear=False,
    last_notice="",
    copied="",
    sent_back="",
    written=[],
    written_elsewhere=[],
    untold=[],
    resting=False,
    done=[],
    unplanned=[],
)
