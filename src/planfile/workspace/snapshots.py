"""Noting how a work tree stands."""

import os
import time
from collections.abc import Iterable

from planfile.base.fingerprints import quick_fingerprint
from planfile.base.git import Git
from planfile.task.task import Baseline


def snapshot(git: Git) -> Baseline:
    return Baseline(time=time.time(), head=git.head, dirty=_fingerprints(git, git.dirty))


def with_edits_before(git: Git, start: Baseline) -> Baseline:
    """A baseline, with the uncommitted edits that are older than it."""
    unnoted = git.dirty.keys() - start.dirty.keys()
    older = [path for path in unnoted if changed_at(os.path.join(git.root, path)) < start.time]
    return start.with_files(_fingerprints(git, sorted(older)))


def _fingerprints(git: Git, paths: Iterable[str]) -> dict[str, str]:
    return {path: git.crowd.get(path) or quick_fingerprint(git.root, path) for path in paths}


def changed_at(file: str) -> float:
    """A deletion is as old as its folder."""
    while not os.path.lexists(file):
        file = os.path.dirname(file)
    return os.lstat(file).st_ctime
