"""What can happen to a task, and what can come of it."""

from dataclasses import dataclass, field
from typing import Literal

from planfile.task.task import (
    GUARDED,
    Approval,
    Baseline,
    Offer,
    Owner,
    Pauses,
    Policy,
    Result,
    Summary,
)

# How firm an approval is. A `choice` is made in a dialog or at a terminal, and so is never meant
# for anything else. The others are messages: a bare `yes`, an `approval` such as `lgtm`, and the
# two words that planfile asks for.
Word = Literal["yes", "approval", "go", "proceed", "choice"]


@dataclass(frozen=True, kw_only=True)
class _Input:
    by: str = ""  # The conversation that it comes from. Empty for the terminal and planfile itself.


@dataclass(frozen=True)
class Begin(_Input):
    """Planning begins, or begins again."""

    now: Baseline
    stamp: dict[str, str] = field(default_factory=dict)
    policy: Policy = GUARDED
    parts: list[str] = field(default_factory=list)
    blank: str = ""


@dataclass(frozen=True)
class Restamp(_Input):
    stamp: dict[str, str]


@dataclass(frozen=True)
class Edit(_Input):
    """Whether the plan's file differs from the approved plan."""

    differs: bool


@dataclass(frozen=True)
class Approve(_Input):
    word: Word
    now: Offer  # The plan as it stands.
    approval: Approval  # What it would be approved as.
    said: str = ""  # The person's message.
    questions: list[str] = field(default_factory=list)  # For the agent to ask before it acts.


@dataclass(frozen=True)
class Pause(_Input):
    now: Baseline | None = None  # None if the work tree could not be looked at.
    own_paths: list[str] = field(default_factory=list)
    own_commits: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Move(_Input):
    """The task goes on in another work tree, which stands so `now`."""

    now: Baseline
    baseline: Baseline | None = None  # From which its work is counted there, if it is approved.
    pauses: Pauses = field(default_factory=Pauses)


@dataclass(frozen=True)
class Resume(_Input):
    """The person asks for a paused task by name."""

    owner: Owner


@dataclass(frozen=True)
class Close(_Input):
    pass


# Notes need no lock, since they approve nothing and end nothing. They are stored by name.


@dataclass(frozen=True)
class Present(_Input):
    offer: Offer
    name: Literal["present"] = "present"


@dataclass(frozen=True)
class SendBack(_Input):
    """The plan is not fit to be offered, or its work not finished.

    The agent is told so once for each `fault`.
    """

    fault: str
    name: Literal["send-back"] = "send-back"


@dataclass(frozen=True)
class Dismiss(_Input):
    """The conversation goes on without an approval."""

    name: Literal["dismiss"] = "dismiss"


@dataclass(frozen=True)
class EndTurn(_Input):
    summary: Summary
    asks: bool = False  # The agent has ended on a question about the work.
    name: Literal["end-turn"] = "end-turn"


@dataclass(frozen=True)
class GoOn(_Input):
    """The work goes on. The files that are `not_own` were changed while it rested."""

    not_own: dict[str, str] = field(default_factory=dict)  # With their fingerprints.
    name: Literal["go-on"] = "go-on"


@dataclass(frozen=True)
class Rest(_Input):
    """The work has stopped, with no end of a turn or with more to say than that had."""

    summary: Summary = field(default_factory=Summary)
    name: Literal["rest"] = "rest"


@dataclass(frozen=True)
class Verified(_Input):
    result: Result
    name: Literal["verified"] = "verified"


@dataclass(frozen=True)
class Claim(_Input):
    """A conversation takes the task. From a live one it can do so only if the person `named` it."""

    owner: Owner
    named: bool = False
    name: Literal["claim"] = "claim"


@dataclass(frozen=True)
class Leave(_Input):
    """The task's conversation has ended."""

    name: Literal["leave"] = "leave"


Note = Present | SendBack | Dismiss | EndTurn | GoOn | Rest | Verified | Claim | Leave
Input = Begin | Restamp | Edit | Approve | Pause | Resume | Move | Close | Note


@dataclass(frozen=True)
class Show:
    """The person is to see the plan."""

    earlier: Offer | None


@dataclass(frozen=True)
class NotApproved:
    """The plan was `unseen` as it stands, or is `stale`, or the reply was `ambiguous`."""

    why: Literal["unseen", "stale", "ambiguous"]


@dataclass(frozen=True)
class Approved:
    pass


@dataclass(frozen=True)
class SentBack:
    pass


@dataclass(frozen=True)
class Summarise:
    pass


@dataclass(frozen=True)
class NotYours:
    """The task is another conversation's, and is unchanged."""


Effect = Show | NotApproved | Approved | SentBack | Summarise | NotYours
