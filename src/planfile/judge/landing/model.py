"""What was found of a plan's work, as the library returns it."""

from typing import Literal

from pydantic import Field

from planfile.base.model import Model

WorkState = Literal["pending", "partial", "landed", "unknown"]


class Landing(Model):
    """What was found of a plan's work.

    `done` and `left` are the plan's files. Unless it is `exact`, it is inferred from `evidence`.
    `undone` are those of `left` whose work was there once.
    With `uncommitted`, some of the work is only in the work tree.
    """

    exact: bool
    done: list[str]
    left: list[str]
    uncommitted: bool
    evidence: list[str]
    undone: list[str] = Field(default_factory=list)

    @property
    def was_mostly_done(self) -> bool:
        """Whether two thirds of its files were done at some time. Work often skips a few."""
        return len(self.done) + len(self.undone) >= 2 * (len(self.left) - len(self.undone))
