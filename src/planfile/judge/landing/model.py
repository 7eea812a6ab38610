"""What was found of a plan's work, as the library returns it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import Field

from planfile.base.model import Model

WorkState = Literal["pending", "partial", "landed", "unknown"]


class Landing(Model):
    """What was found of a plan's work.

    `done` and `left` are the plan's files. Unless it is `exact`, it is inferred from `evidence`.
    `undone` are those of `left` whose work was there once. `unmet` are criteria.
    With `uncommitted`, some of the work is only in the work tree.
    """

    exact: bool
    done: list[str]
    left: list[str]
    uncommitted: bool
    evidence: list[str]
    undone: list[str] = Field(default_factory=list)
    unmet: list[str] = Field(default_factory=list)

    @property
    def was_mostly_done(self) -> bool:
        """Whether two thirds of its files were done at some time. Work often skips a few."""
        return len(self.done) + len(self.undone) >= 2 * (len(self.left) - len(self.undone))


class OwnWork(NamedTuple):
    """What was found of one plan's work."""

    work: WorkState
    landing: Landing | None = None
    commits: Sequence[str] = ()  # The plan's own, oldest first.
    all_commits: frozenset[str] = frozenset()  # Those, and all that their merges brought.
    is_near_miss: bool = False  # Some commits point to the plan, but not surely enough.
    perhaps_own: frozenset[str] = frozenset()  # Created by commits that have some sign of it.
    begun: frozenset[str] = frozenset()  # The files of its criteria that are met.

    @property
    def is_over(self) -> bool:
        """Whether it has landed, or was mostly done. Then nothing is a reason to re-plan."""
        if self.landing is None:
            return False
        return self.work == "landed" or (not self.landing.exact and self.landing.was_mostly_done)
