"""A task: the work on one plan, from draft to `done`. Only `lifecycle.step` changes it."""

import os
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from planfile.base.fingerprints import fingerprint_bytes
from planfile.formats.progress import without_progress

Mode = Literal["plan", "act", "off"]
# Whether the stale question is due. If it is `serious`, planfile advises against proceeding.
Stale = Literal["no", "harmless", "serious"]
# How a `verify` ended. It has only `compared` if it skipped validators, and has `partly` passed if
# it covered only the first phases.
Outcome = Literal["passed", "compared", "partly", "differs", "validator-failed"]


@dataclass(frozen=True)
class Policy:
    """All that differs between the ways to plan."""

    read_only: bool  # The agent may change only the plan until that is approved.
    follows_file: bool  # An edit to the plan's file withdraws the approval.
    closes_itself: bool  # It closes when the work matches, and is silent while it is idle.


GUARDED = Policy(read_only=True, follows_file=True, closes_itself=False)  # Skills, the terminal.
WATCHED = Policy(read_only=False, follows_file=False, closes_itself=True)  # A host's plan mode.


@dataclass(frozen=True)
class Baseline:
    """A work tree at one moment, from which changes are counted."""

    time: float
    head: str | None  # None before the first commit, or if a missing commit cannot be named.
    dirty: dict[str, str]  # The fingerprint of each uncommitted file.
    # Only for that of an approval, the text of the uncommitted source files that the plan changes:
    texts: dict[str, str] = field(default_factory=dict)
    # Only for the baseline of a plan, which is looked up:
    missing: bool = False  # This clone lacks the commit.
    inferred_from: Literal["generated", "added", "saved"] | None = None

    def with_files(self, fingerprints: dict[str, str]) -> Self:
        """This baseline, as if these files had been so at the time."""
        return replace(self, dirty=self.dirty | fingerprints)


@dataclass(frozen=True)
class Owner:
    """The conversation that a task belongs to."""

    session: str
    host: str = ""
    process: int | None = None  # The host's, if it was found.
    since: float = 0  # When it last started or resumed. It is 0 once it has ended.


@dataclass(frozen=True)
class Offer:
    """A plan, as it is put to a person."""

    text: str
    tree: Baseline
    to: str = ""  # The conversation. Empty at a terminal.
    stale: Stale = "no"
    asked: bool = False  # The stale question went with it.
    question: str = ""  # What else the agent has just asked.
    takes_yes: bool = False  # A bare yes can only be meant for it.

    def covers(self, other: "Offer") -> bool:
        """Whether both are of the same plan, on the same commit."""
        return self.tree.head == other.tree.head and digest(self.text) == digest(other.text)

    def repeats(self, earlier: "Offer | None") -> bool:
        """Whether the person has seen all that it has to say."""
        if earlier is None or not earlier.covers(self):
            return False
        return (self.to, self.stale) == (earlier.to, earlier.stale)


@dataclass(frozen=True)
class Approval:
    texts: dict[str, str]  # Of the plan and its parts, by path. A part that is not there is empty.
    planned: list[str]  # The paths that they change.
    baseline: Baseline  # At the first approval: all that follows is the task's work.
    binds: Literal["text", "files"] = "text"  # What must stay the same for it to hold.
    amended: bool = False  # An earlier approval was of another plan.


@dataclass(frozen=True)
class Pauses:
    """What tells a task's work from that which was done while it was paused."""

    files: dict[str, str] = field(default_factory=dict)  # The fingerprint that a pause left.
    commits: list[str] = field(default_factory=list)  # Made during a pause.
    own_paths: list[str] = field(default_factory=list)  # With its uncommitted work at a pause.
    brought: list[str] | None = None  # If it has moved, its commits in the trees that it left.


@dataclass(frozen=True)
class Summary:
    """How the work stood at the end of a turn."""

    line: str = ""  # As the person reads it.
    done: list[str] = field(default_factory=list)
    strayed: list[str] = field(default_factory=list)  # Changed, and not planned.
    has_begun: bool = False
    matches: bool = False
    left: list[str] = field(default_factory=list)  # The files with work to do, by today's names.
    met: int = 0  # How many criteria are.


@dataclass(frozen=True)
class Result:
    """The last `verify`, which holds only for the plan and the files that it saw."""

    outcome: Outcome
    tree: str  # Their digest.
    exit_codes: dict[str, int | None] = field(default_factory=dict)  # None if it was skipped.


# The states. A plan is `edited` if only an edit to its file has withdrawn its approval.


@dataclass(frozen=True)
class Drafting:
    last: Offer | None = None
    edited: bool = False
    name: Literal["drafting"] = "drafting"


@dataclass(frozen=True)
class Offered:
    offer: Offer
    edited: bool = False
    name: Literal["offered"] = "offered"


@dataclass(frozen=True)
class Working:
    summary: Summary = field(default_factory=Summary)
    questions: list[str] = field(default_factory=list)  # Put by the agent, and not answered yet.
    offer: Offer | None = None  # The approved plan again, after the code has moved.
    name: Literal["working"] = "working"


@dataclass(frozen=True)
class Idle:
    summary: Summary = field(default_factory=Summary)
    turned_away: bool = False  # Since that summary, a turn has changed only other files.
    name: Literal["idle"] = "idle"


@dataclass(frozen=True)
class Paused:
    own_commits: list[str] | None = None  # Those so far. None if the pause could not be noted.
    name: Literal["paused"] = "paused"


@dataclass(frozen=True)
class Closed:
    """Also the state before a task begins. It is never stored."""

    name: Literal["closed"] = "closed"


State = Drafting | Offered | Working | Idle | Paused | Closed


@dataclass(frozen=True)
class Task:
    plan: str  # The plan's path. Empty while a host's plan mode has the only copy.
    slug: str
    entered: Baseline  # When it last began drafting, working or a pause.
    state: State = field(default_factory=Closed)
    id: str = field(default_factory=lambda: os.urandom(6).hex())
    policy: Policy = GUARDED
    owner: Owner | None = None  # None if it is the terminal's.
    parts: list[str] = field(default_factory=list)  # Further files of the plan, as `tasks.md`.
    stamp: dict[str, str] = field(default_factory=dict)  # Kept where the agent cannot renew it.
    blank: str = ""  # The template that the plan was created as.
    sent_back: str = ""  # Identifies what the agent was last sent back for.
    approval: Approval | None = None  # The last one, even if it has been withdrawn.
    pauses: Pauses = field(default_factory=Pauses)
    verified: Result | None = None

    @property
    def is_active(self) -> bool:
        return not isinstance(self.state, Paused | Closed)

    @property
    def is_approved(self) -> bool:
        return isinstance(self.state, Working | Idle)

    @property
    def is_edited(self) -> bool:
        return isinstance(self.state, Drafting | Offered) and self.state.edited

    @property
    def is_under_way(self) -> bool:
        """Whether its work has begun, and nobody has re-planned or paused it."""
        return self.is_approved or self.is_edited

    @property
    def is_resting(self) -> bool:
        """Whether the person may have moved on, so that it keeps silent."""
        return self.policy.closes_itself and isinstance(self.state, Idle)

    @property
    def has_turned_away(self) -> bool:
        return isinstance(self.state, Idle) and self.state.turned_away

    @property
    def mode(self) -> Mode:
        if self.is_approved:
            return "act"
        return "plan" if self.is_active and self.policy.read_only else "off"

    @property
    def baseline(self) -> Baseline | None:
        return self.approval.baseline if self.approval else None

    @property
    def offer(self) -> Offer | None:
        """What an approval would answer now."""
        return self.state.offer if isinstance(self.state, Offered | Working) else None

    @property
    def last_offer(self) -> Offer | None:
        return self.state.last if isinstance(self.state, Drafting) else self.offer

    @property
    def summary(self) -> Summary:
        return self.state.summary if isinstance(self.state, Working | Idle) else Summary()

    @property
    def paths(self) -> list[str]:
        """Those that its plan changes, and the new names of any that were renamed."""
        planned = self.approval.planned if self.approval else []
        return [*planned, *self.summary.done, *self.summary.left]

    @property
    def questions(self) -> list[str]:
        return self.state.questions if isinstance(self.state, Working) else []

    def is_anothers(self, session: str) -> bool:
        """Whether it belongs to a conversation other than this one, which has not ended."""
        return self.owner is not None and bool(self.owner.since) and self.owner.session != session

    def is_owned_by(self, session: str) -> bool:
        """The empty session is the terminal."""
        return session == (self.owner.session if self.owner else "")


def digest(text: str) -> str:
    """What is the same for two texts of a plan that differ by no more than progress."""
    return fingerprint_bytes(ascii(without_progress(text)).encode())
