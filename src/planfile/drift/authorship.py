"""Whose work the commits since an approval are.

A commit that the reflog shows being created in this work tree is the task's own, unless the task
was paused. One that was fetched, is older than the approval or has another author is somebody
else's. Of any other, such as one that was merged from a local branch, nothing is known: `stale`
reports it as drift, and `verify` holds it to the plan.
"""

import re
from collections.abc import Collection
from functools import cached_property
from typing import Literal

from planfile.drift.history import History
from planfile.git import Commit, Git, HeadMove
from planfile.task.task import Baseline, Task

# Why a change is not the task's.
Origin = Literal["pulled", "paused"]

# The reflog's messages for a move of HEAD that creates a commit.
_CREATES_COMMIT = re.compile(
    r"commit|cherry-pick|revert|am:"
    r"|[^:]* \((?:pick|continue|reword|edit|squash|fixup)\):"  # A step of a rebase.
    r"|.*: Merge made by"
)
_REPLAYS_COMMIT = re.compile(r"[^:]* \(pick\):")


def own_commits(git: Git, task: Task) -> frozenset[str]:
    approval = task.baseline
    assert approval
    own = {move.commit for move in _moves_since(git, approval) if _CREATES_COMMIT.match(move.why)}
    if git.head and not any(move.commit == approval.head for move in git.reflog):
        # The reflog is off, or does not reach back so far.
        own |= git.unpublished(approval.head) | git.written_by_user(approval.head)
    return frozenset(own - set(task.pauses.commits))


def _moves_since(git: Git, approval: Baseline) -> list[HeadMove]:
    moves = []
    for move in git.reflog:
        if move.time < int(approval.time):
            break
        if move.commit == approval.head and _CREATES_COMMIT.match(move.why):
            break  # It was made within the second of the approval, but before it.
        moves.append(move)
    return moves


class Authorship:
    """Tells the committed changes that are a task's from those that are not."""

    def __init__(self, git: Git, task: Task) -> None:
        assert task.baseline
        self._git = git
        self._task = task
        self._approval = task.baseline
        self._history = History(git, [task.baseline.head])
        self._since = self._history.since(task.baseline.head)
        self._moves = _moves_since(git, task.baseline)
        self._own = own_commits(git, task)

    def not_own(self, paths: Collection[str]) -> dict[str, Origin]:
        """Those of these committed paths that the task had no part in."""
        switched = any(move.why.startswith("checkout") for move in self._moves)
        found: dict[str, Origin] = {}
        for path in paths:
            commits = self._history.touching([path], self._since)
            ids = {commit.id for commit in commits}
            if not ids <= self._others or self._came_back(path, commits):
                continue
            if not ids.isdisjoint(self._task.pauses.commits):
                found[path] = "paused"
            elif ids or (switched and path not in self._approval.dirty):
                found[path] = "pulled"
        return found

    @cached_property
    def _others(self) -> set[str]:
        others = set(self._task.pauses.commits) | self._replayed()
        arrived = [self._history.commits[id] for id in self._since - self._own]
        unpublished = self._git.unpublished(self._approval.head) if arrived else set()
        for commit in arrived:
            is_older = commit.time < int(self._approval.time)
            is_by_another = self._git.user not in (None, commit.author)
            if commit.id not in unpublished or is_older or is_by_another:
                others.add(commit.id)
        return others

    def _replayed(self) -> set[str]:
        """The copies that a rebase made of commits from before the approval."""

        def content(commit: Commit) -> tuple[object, ...]:
            return commit.time, commit.author, commit.subject, *commit.paths

        commits = self._history.commits
        earlier = {content(commits[id]) for id in commits.keys() - self._since}
        picked = {move.commit for move in self._moves if _REPLAYS_COMMIT.match(move.why)}
        return {id for id in picked & self._since if content(commits[id]) in earlier}

    def _came_back(self, path: str, commits: list[Commit]) -> bool:
        """Whether these commits bring the task's own change, as after a squash merge."""
        own = self._left_behind.get(path)
        if not own:
            return False
        if any(commit.author == own.author for commit in commits):
            return True
        then, now = self._git.file_ids(path, [own.id, "HEAD"])
        return then == now

    @cached_property
    def _left_behind(self) -> dict[str, Commit]:
        """For each path, the task's last commit to it among those that HEAD no longer has."""
        commits = self._git.commits(self._own - self._since)
        return {path: commit for commit in reversed(commits) for path in commit.paths}
