"""Noting how a work tree stands. It loads little, since a hook does that on a prompt."""

import os
import time

from planfile.fingerprints import fingerprint
from planfile.git import Git
from planfile.task.task import Baseline


def snapshot(git: Git) -> Baseline:
    dirty = {path: fingerprint(os.path.join(git.root, path)) for path in git.dirty}
    return Baseline(time=time.time(), head=git.head, dirty=dirty)
