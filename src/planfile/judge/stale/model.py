"""The verdict on a plan, as the library returns it."""

from typing import Any, Literal

from pydantic import Field

from planfile.base.model import Model
from planfile.edits.state import BlockState
from planfile.formats.model import Status
from planfile.judge.landing.model import Landing, WorkState

InferredFrom = Literal["generated", "added", "saved"]
Reason = Literal["age", "commits", "rewritten", "base-missing"]
Advice = Literal["proceed", "review", "replan"]
FailOn = Literal["stale", "review", "replan", "never"]


class CommitInfo(Model):
    id: str
    author: str
    subject: str


class AffectedFile(Model):
    """What happened to a file that the plan changes or cites. `commits` has the latest first.

    `functions` are those that changed in it. They are looked up only when one plan is judged.
    """

    path: str
    status: Literal["modified", "added", "deleted", "renamed"]
    role: Literal["changes", "cites"]
    renamed_to: str | None
    uncommitted: bool
    commits: list[CommitInfo]
    functions: list[str] = Field(default_factory=list)


class BlockStatus(Model):
    """`line` is the block's line in the plan."""

    path: str
    line: int
    state: BlockState


class Staleness(Model):
    """The verdict on one plan.

    `stale` and `reasons` are the fixed rule; `advice`, `why`, `files` and `blocks` say whether it
    matters. `work` is how much of it was carried out, by `own_commits` (oldest first), which are
    no drift. `vanished` are the names in it that have left the code since its base.
    A plan that cannot be judged has an `error`, and counts as stale.
    """

    path: str
    slug: str
    stale: bool
    reasons: list[Reason] = Field(default_factory=list)
    age_seconds: int | None = None
    base: str | None = None
    base_source: Literal["recorded", "inferred"] | None = None
    inferred_from: InferredFrom | None = None
    head: str | None = None
    commits_since: int | None = None
    advice: Advice = "review"
    why: str = ""
    files: list[AffectedFile] = Field(default_factory=list)
    blocks: list[BlockStatus] = Field(default_factory=list)
    diff: str | None = None
    error: str | None = None
    hint: str | None = None
    status: Status = "open"
    work: WorkState = "unknown"
    own_commits: list[str] = Field(default_factory=list)
    landing: Landing | None = None
    vanished: list[str] = Field(default_factory=list)

    @property
    def blocks_fit(self) -> bool:
        """Whether `apply` can take the blocks as they are."""
        return all(block.state in ("applies", "applied") for block in self.blocks)

    def fails(self, fail_on: FailOn) -> bool:
        failing = {
            "stale": self.stale,
            "review": self.advice != "proceed",
            "replan": self.advice == "replan",
        }
        return self.error is not None or failing.get(fail_on, False)


def log_details(verdict: Staleness | None) -> dict[str, Any]:
    """What the log keeps of a verdict."""
    return verdict.model_dump(include={"stale", "reasons", "advice"}) if verdict else {}
