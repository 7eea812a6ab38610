"""Whose work the commits since an approval are.

A commit that the reflog shows being created in this work tree is the task's own. One that was
pulled from a remote is somebody else's. Of any other, such as one merged from a local branch,
nothing is known: `stale` reports it as drift, and `verify` holds it to the plan.
"""

import re
from collections.abc import Collection

from planfile.drift.history import History
from planfile.git import Git, HeadMove
from planfile.task.task import Baseline

# The reflog's messages for a move of HEAD that creates a commit.
_CREATES_COMMIT = re.compile(
    r"commit|cherry-pick|revert|am:"
    r"|[^:]* \((?:pick|continue|reword|edit|squash|fixup)\):"  # A step of a rebase.
    r"|.*: Merge made by"
)


def own_commits(git: Git, approval: Baseline) -> frozenset[str]:
    own = set()
    for move in _moves_since(git, approval):
        if move.commit == approval.head and move.why.startswith("commit"):
            break  # It was made within the second of the approval, but before it.
        if _CREATES_COMMIT.match(move.why):
            own.add(move.commit)
    return frozenset(own)


def pulled_paths(git: Git, approval: Baseline, paths: Collection[str]) -> list[str]:
    """Those paths that only pulled commits have changed."""
    if not paths:
        return []
    moves = _moves_since(git, approval)
    if not any(move.why.startswith(("pull", "merge", "rebase")) for move in moves):
        return []
    history = History(git, [approval.head])
    since = history.since(approval.head)
    pulled = since - own_commits(git, approval) - git.unpublished(approval.head)
    found = []
    for path in paths:
        commits = {commit.id for commit in history.touching([path], since)}
        if commits and commits <= pulled and path not in git.dirty:
            found.append(path)
    return found


def _moves_since(git: Git, approval: Baseline) -> list[HeadMove]:
    return [move for move in git.reflog if move.time >= int(approval.time)]
