"""Noting how a work tree stands."""

import os
import time

from planfile.base.fingerprints import quick_fingerprint
from planfile.base.git import Git
from planfile.task.task import Baseline


def snapshot(git: Git) -> Baseline:
    dirty = {path: quick_fingerprint(git.root, path) for path in git.dirty}
    return Baseline(time=time.time(), head=git.head, dirty=dirty)


def edits_before(git: Git, moment: float) -> dict[str, str]:
    """The uncommitted edits that are older than a moment."""
    older = [path for path in git.dirty if changed_at(os.path.join(git.root, path)) < moment]
    return {path: quick_fingerprint(git.root, path) for path in older}


def changed_at(file: str) -> float:
    """A deletion is as old as its folder."""
    while not os.path.lexists(file):
        file = os.path.dirname(file)
    return os.lstat(file).st_ctime
