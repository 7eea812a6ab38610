"""The commit that a plan was made against: the one it records, or else the likeliest."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

from planfile.git import Git
from planfile.workspace.loading import Loaded
from planfile.workspace.workspace import Workspace

Clue = Literal["generated", "added", "saved"]


class Base(NamedTuple):
    """`commit` is None before the first commit, and where a `missing` base cannot even be named.
    `time` is when the plan was made, and `clue` is what an inferred base was inferred from."""

    commit: str | None
    time: float
    missing: bool = False
    clue: Clue | None = None

    @property
    def source(self) -> Literal["recorded", "inferred"]:
        return "inferred" if self.clue else "recorded"


def find_bases(space: Workspace, plans: Sequence[Loaded]) -> dict[str, Base]:
    git = space.git
    here = git.commits({head for loaded in plans if (head := loaded.plan.head) and head != "none"})
    undated = [loaded.path for loaded in plans if loaded.plan.generated is None]
    added = git.additions(
        [path for path in undated if path in git.files and git.dirty.get(path, True)]
    )
    bases = {}
    for loaded in plans:
        head, generated, commit = loaded.plan.head, loaded.plan.generated, added.get(loaded.path)
        saved = os.path.getmtime(space.absolute(loaded.path))
        time = generated.timestamp() if generated else commit.time if commit else saved
        if head:
            base = (
                Base(None, time)
                if head == "none"
                else Base(here.get(head, head), time, head not in here)
            )
        elif commit:  # Plans often arrive together with their work, so that commit is not the base.
            parent = commit.parents[0] if commit.parents else None
            base = Base(parent, time, commit.id in git.shallow, "added")
        elif (
            generated
        ):  # A time without seconds is a whole minute, and the file may know where in it.
            moment = saved if not generated.second and time <= saved < time + 60 else time
            base = _at(git, moment, "generated")._replace(time=time)
        else:
            base = _at(git, saved, "saved")
        bases[loaded.path] = base
    return bases


def _at(git: Git, time: float, clue: Clue) -> Base:
    move = next((move for move in git.reflog if move.time <= time), None)
    move = move or next((move for move in git.mainline if move.time <= time), None)
    return Base(move.commit if move else None, time, not move and bool(git.shallow), clue)
