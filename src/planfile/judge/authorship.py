"""Whose work the changes since an approval are.

A commit that the reflog shows being created in this work tree is the task's own, unless the task
was paused. One that was fetched, is older than the approval or has another author is somebody
else's. Any other, such as one that was merged from a local branch, `verify` holds to the plan. For
`stale` it is drift, unless it brings a file that the task has written or was to create.
"""

import os
import re
from collections.abc import Collection
from functools import cached_property
from typing import Literal

from planfile.base.files import read_bytes
from planfile.base.fingerprints import fingerprint_bytes, still_has
from planfile.base.git import Commit, Git, HeadMove
from planfile.base.git.texts import merge
from planfile.base.paths import why_unsafe
from planfile.formats.model import Plan
from planfile.judge.changes.history import History
from planfile.judge.other_windows import OtherWindows
from planfile.task.task import Baseline, Task
from planfile.workspace.workspace import Workspace

# Why a change is not the task's.
Origin = Literal["pulled", "paused", "elsewhere"]

# The reflog's messages for a move of HEAD that creates a commit.
_CREATES_COMMIT = re.compile(
    r"commit|cherry-pick|revert|am:"
    r"|[^:]* \((?:pick|continue|reword|edit|squash|fixup)\):"  # A step of a rebase.
    r"|.*: Merge made by"
)
_REPLAYS_COMMIT = re.compile(r"[^:]* \(pick\):|cherry-pick:")


def own_commits(git: Git, task: Task) -> frozenset[str]:
    approval = task.baseline
    assert approval
    own = {move.commit for move in _moves_since(git, approval) if _CREATES_COMMIT.match(move.why)}
    brought = task.pauses.brought
    reaches_back = any(move.commit == approval.head or brought is not None for move in git.reflog)
    if git.head and not reaches_back:  # The reflog is off, or has been cut short.
        own |= git.unpublished(approval.head) | git.written_by_user(approval.head)
    return frozenset(own.union(brought or ()) - set(task.pauses.commits))


def work_commits(space: Workspace, task: Task, plan: Plan) -> frozenset[str]:
    """A task's own commits, and those that it has merged."""
    own = own_commits(space.git, task)
    if task.baseline is None or space.git.lacks(task.baseline.head):
        return own
    to_create = [change.path for change in plan.changes if change.action == "create"]
    return own | Authorship(space, task).merged_work(to_create)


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
    """Tells the changes that are a task's from those that are not."""

    def __init__(self, space: Workspace, task: Task) -> None:
        assert task.baseline
        self._git = space.git
        self.other_windows = OtherWindows(space, task)
        self._task = task
        self._approval = task.baseline
        self._renames: dict[str, dict[str, str]] = {}  # By commit.
        self._edits_and_renames: set[str] = set()  # Of those, the person's that may hold work.

    def not_own(self, paths: Collection[str]) -> dict[str, Origin]:
        """Those of these changed paths that the task had no part in."""
        git = self._git
        found: dict[str, Origin] = {}
        if git.head != self._approval.head:
            clean = {path for path in paths if path not in git.dirty}
            origins = {path: self._origin(path) for path in clean | self._carried_over(paths)}
            found = {path: origin for path, origin in origins.items() if origin}
        found |= dict.fromkeys(self._being_merged().intersection(paths), "pulled")
        return found | self.edited_by_others(paths)

    def edited_by_others(self, paths: Collection[str]) -> dict[str, Origin]:
        """The part of `not_own` that holds for ignored files too."""
        found: dict[str, Origin] = {}
        left_by_pauses = self._task.pauses.files
        for path in left_by_pauses.keys() & paths:
            if still_has(self._git.root, path, left_by_pauses[path]):
                found[path] = "paused"
        return found | dict.fromkeys(
            self.other_windows.changed(set(paths) - set(found)), "elsewhere"
        )

    def merged_work(self, to_create: Collection[str]) -> set[str]:
        """The commits that bring the task's work from another branch, as from a subagent's."""
        git, ours = self._git, {*self.other_windows.own, *to_create}
        if git.head == self._approval.head:
            return set()
        unknown = self._since - self._own - self._others
        return {id for id in unknown if not ours.isdisjoint(self._history.commits[id].paths)}

    def moved_by_others(self, paths: Collection[str]) -> dict[str, str]:
        """Today's name for each of these files that commits other than the agent's have renamed."""
        git, found = self._git, {}
        for path in paths if git.head != self._approval.head else ():
            name, seen = path, {path}
            while name not in git.files and (new := self._renamed(name)) and new not in seen:
                found[path] = name = new
                seen.add(new)
        return found

    def has_worked_on(self, path: str) -> bool:
        """Whether a file, under an old or a new name, has a change besides others' and renames."""
        commits = {each.id for each in self._history.touching([path], self._since)}
        others = self._others | (self._renames.keys() - self._edits_and_renames)
        return path in self._git.dirty or bool(commits - others)

    def commit_left_behind(self, paths: Collection[str]) -> str | None:
        """A commit of the task's to one of these files that HEAD does not have."""
        return next(
            (self._left_behind[path].id for path in paths if path in self._left_behind), None
        )

    def _renamed(self, path: str) -> str | None:
        for commit in self._history.touching([path], self._since)[:1]:
            if commit.parents and not self._is_the_agents(commit.id):
                pair = commit.parents[0], commit.id
                if commit.id not in self._renames:
                    self._renames[commit.id] = self._git.renames([pair])[pair]
                new = self._renames[commit.id].get(path)
                if new and commit.id in self._own and self._differ(commit, path, new):
                    self._edits_and_renames.add(commit.id)
                return new
        return None

    def _differ(self, commit: Commit, old: str, new: str) -> bool:
        return self._git.file_ids(old, commit.parents[:1]) != self._git.file_ids(new, [commit.id])

    def _is_the_agents(self, commit: str) -> bool:
        """A commit that was made here between two turns is the person's."""
        times = [move.time for move in self._moves if move.commit == commit]
        is_own = commit in self._own
        return is_own and not (times and self.other_windows.was_between_turns(min(times)))

    def _origin(self, path: str) -> Origin | None:
        """Where a path's commits come from, unless one of them is the task's."""
        pauses = self._task.pauses
        commits = self._history.touching([path], self._since)
        ids = {commit.id for commit in commits}
        is_theirs = self.other_windows.was_written_elsewhere(path)
        if ids and is_theirs and not any(map(self._is_the_agents, ids)):
            return "elsewhere"
        if not ids <= self._others or self._came_back(path, commits):
            return None
        if not ids.isdisjoint(pauses.commits):
            return None if path in pauses.own_paths else "paused"
        switched = any(move.why.startswith("checkout") for move in self._moves)
        return "pulled" if ids or (switched and path not in self._approval.dirty) else None

    def _being_merged(self) -> set[str]:
        """The paths that an unfinished merge brings, and that the task has not committed to."""
        git = self._git
        other = git.resolve("MERGE_HEAD")
        if other is None or git.head is None:
            return set()
        incoming = git.history([other], git.head).values()
        own = {path for commit in git.commits(self._own) for path in commit.paths}
        return {path for commit in incoming for path in commit.paths} - own

    def _carried_over(self, paths: Collection[str]) -> set[str]:
        """The paths whose uncommitted edit is still that from before the approval.

        `git pull --autostash` puts such an edit on top of others' commits. Without those, the file
        is as it was.
        """
        git, approval = self._git, self._approval
        edited = [path for path in paths if path in approval.dirty and git.dirty.get(path)]
        edited = [path for path in edited if not why_unsafe(git.root, path)]
        heads = git.head or "", approval.head or ""
        blobs = git.blobs([(head, path) for path in edited for head in heads if head])
        jobs = {}
        for path in edited:
            today, then = (blobs.get((head, path)) for head in heads)
            if today != then and today is not None and then is not None:
                jobs[path] = today, read_bytes(os.path.join(git.root, path)) or b"", then
        merged = zip(jobs, merge(list(jobs.values())), strict=True)
        return {path for path, text in merged if fingerprint_bytes(text) == approval.dirty[path]}

    @cached_property
    def _history(self) -> History:
        return History(self._git, [self._approval.head])

    @property
    def _since(self) -> frozenset[str]:
        return self._history.since(self._approval.head)

    @cached_property
    def _moves(self) -> list[HeadMove]:
        return _moves_since(self._git, self._approval)

    @cached_property
    def _own(self) -> frozenset[str]:
        return own_commits(self._git, self._task)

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
        """The copies that were made of commits from before the approval, or from a pause."""

        def content(commit: Commit) -> tuple[object, ...]:
            return commit.time, commit.author, commit.subject, *commit.paths

        commits = self._history.commits
        originals = [commits[id] for id in commits.keys() - self._since]
        originals += self._git.commits(self._task.pauses.commits)
        known = set(map(content, originals))
        return {id for id in self._picked & self._since if content(commits[id]) in known}

    @cached_property
    def _picked(self) -> set[str]:
        return {move.commit for move in self._moves if _REPLAYS_COMMIT.match(move.why)}

    def _came_back(self, path: str, commits: list[Commit]) -> bool:
        """Whether these commits bring the task's own change, as after a squash merge."""
        own = self._left_behind.get(path)
        if not own:
            return False
        new_in_pauses = set(self._task.pauses.commits) - self._picked
        if any(each.author == own.author and each.id not in new_in_pauses for each in commits):
            return True
        then, now = self._git.file_ids(path, [own.id, "HEAD"])
        return then == now

    @cached_property
    def _left_behind(self) -> dict[str, Commit]:
        """For each path, the task's last commit to it among those that HEAD no longer has."""
        commits = self._git.commits(self._own - self._since)
        return {path: commit for commit in reversed(commits) for path in commit.paths}
