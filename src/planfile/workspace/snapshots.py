"""Noting how a work tree stands. It loads little, since a hook does that on a prompt."""

import os
import time

from planfile.base.fingerprints import quick_fingerprint
from planfile.base.git import Git
from planfile.task.task import Baseline


def snapshot(git: Git) -> Baseline:
    dirty = {path: quick_fingerprint(git.root, path) for path in git.dirty}
    return Baseline(time=time.time(), head=git.head, dirty=dirty)


def edits_before(git: Git, moment: float) -> dict[str, str]:
    """The uncommitted edits that are older than a moment. A deletion is as old as its folder."""
    edits = {}
    for path in git.dirty:
        place = os.path.join(git.root, path)
        while not os.path.lexists(place):
            place = os.path.dirname(place)
        if os.lstat(place).st_ctime < moment:
            edits[path] = quick_fingerprint(git.root, path)
    return edits
