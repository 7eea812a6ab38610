"""The commits between any number of bases and HEAD, from one walk of the history."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import Literal

from planfile.git import Commit, Git


class History:
    """A base of None stands for the time before the first commit."""

    def __init__(self, git: Git, bases: Collection[str | None]) -> None:
        self._git = git
        self._since: dict[str | None, frozenset[str]] = {}
        self._floor, self.commits = _walk(git, {*bases} - {git.head})
        self._behind_head = self._reach(git.head)

    def relation(self, base: str | None) -> Literal["ancestor", "rewritten", "unknown"]:
        if base in (None, self._git.head, self._floor) or base in self._behind_head:
            return "ancestor"
        related = self._floor is not None or self._reach(base) & self._behind_head
        cut_off = not related and self._behind_head & self._git.shallow
        return "unknown" if cut_off else "rewritten"

    def since(self, base: str | None) -> frozenset[str]:
        """The commits that HEAD has and the base has not."""
        if base not in self._since:
            self._since[base] = frozenset(self._behind_head - self._reach(base))
        return self._since[base]

    def touching(self, paths: Collection[str], among: Collection[str]) -> list[Commit]:
        """Those commits that changed these paths, latest first. A merge is named only if no other did."""
        found = {
            entry for path in paths for entry in self._by_path.get(path, ()) if entry[1] in among
        }
        commits = [self.commits[id] for _, id in sorted(found)]
        return [commit for commit in commits if len(commit.parents) < 2] or commits

    @cached_property
    def _by_path(self) -> dict[str, list[tuple[int, str]]]:
        index = defaultdict(list)
        for order, commit in enumerate(self.commits.values()):
            for path in commit.paths:
                index[path].append((order, commit.id))
        return index

    def _reach(self, tip: str | None) -> set[str]:
        seen: set[str] = set()
        todo = [tip] if tip else []
        while todo:
            if (id := todo.pop()) not in seen and id in self.commits:
                seen.add(id)
                todo += self.commits[id].parents
        return seen


def _walk(git: Git, bases: set[str | None]) -> tuple[str | None, dict[str, Commit]]:
    """A common ancestor of the bases and HEAD, and the commits above it."""
    if not bases:
        return None, {}
    if (
        len(bases) == 1 and git.head and (base := next(iter(bases)))
    ):  # Most likely it is that ancestor itself.
        commits = git.history([git.head], base)
        if any(base in commit.parents for commit in commits.values()):
            return base, commits
    tips = {git.head, *bases}
    known = sorted(tip for tip in tips if tip)
    floor = None if None in tips else git.merge_base(known)
    return floor, git.history(known, floor)
