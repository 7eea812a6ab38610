"""The commits between any number of bases and HEAD, from one walk of the history."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import Literal

from planfile.base.git import Base, Commit, Git

Relation = Literal["ancestor", "rewritten", "unknown"]


class History:
    """`commits` holds all that lie above a common ancestor of the bases and HEAD."""

    def __init__(self, git: Git, bases: Collection[Base]) -> None:
        self._git = git
        self._common_ancestor, self.commits = _walk(git, set(bases) - {git.head})
        self._in_head = self._ancestors(git.head)
        self._since: dict[Base, frozenset[str]] = {}

    def relation(self, base: Base) -> Relation:
        """How a base relates to HEAD. A shallow clone may not know."""
        if base in (None, self._git.head, self._common_ancestor) or base in self._in_head:
            return "ancestor"
        if self._common_ancestor or self._ancestors(base) & self._in_head:
            return "rewritten"
        return "unknown" if self._in_head & self._git.shallow else "rewritten"

    def since(self, base: Base) -> frozenset[str]:
        """The commits that HEAD has and the base has not."""
        if base not in self._since:
            self._since[base] = frozenset(self._in_head - self._ancestors(base))
        return self._since[base]

    def touching(self, paths: Collection[str], among: Collection[str]) -> list[Commit]:
        """The commits that changed these paths, latest first; merges only if no other did."""
        found = {(rank, id) for path in paths for rank, id in self._by_path[path] if id in among}
        commits = [self.commits[id] for _, id in sorted(found)]
        return [commit for commit in commits if len(commit.parents) < 2] or commits

    @cached_property
    def _by_path(self) -> dict[str, list[tuple[int, str]]]:
        index = defaultdict(list)
        for rank, commit in enumerate(self.commits.values()):
            for path in commit.paths:
                index[path].append((rank, commit.id))
        return index

    def _ancestors(self, tip: Base) -> set[str]:
        """A commit and its ancestors, as far as they were walked."""
        seen: set[str] = set()
        todo = [tip] if tip else []
        while todo:
            id = todo.pop()
            if id not in seen and id in self.commits:
                seen.add(id)
                todo += self.commits[id].parents
        return seen


def _walk(git: Git, bases: set[Base]) -> tuple[Base, dict[str, Commit]]:
    """A common ancestor of the bases and HEAD, and the commits above it."""
    if not bases:
        return None, {}
    tips = sorted(tip for tip in {git.head, *bases} if tip)
    if git.head is None or None in bases:
        return None, git.history(tips, None)
    if len(bases) == 1:  # Most likely it is that ancestor itself.
        (base,) = bases
        commits = git.history([git.head], base)
        if any(base in commit.parents for commit in commits.values()):
            return base, commits
    ancestor = git.merge_base(tips)
    return ancestor, git.history(tips, ancestor)
