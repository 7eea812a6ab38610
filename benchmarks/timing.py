"""Whole processes, timed in turn with what they are compared to."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

BIN = Path(sys.executable).parent
# Nothing else is inherited, so that no agent's real settings or state can be reached.
ENV = {
    "PATH": os.pathsep.join([str(BIN), os.environ["PATH"]]),
    "DO_NOT_TRACK": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
}
PEAK = """import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


class Job(NamedTuple):
    folder: Path
    command: list
    stdin: bytes = b""
    status: int = 0
    prepare: Callable[[], object] = lambda: None  # Comes before each run, and is not timed.

    def run(self, *wrapper, stdout=subprocess.DEVNULL):
        done = subprocess.run(
            [*wrapper, *self.command], cwd=self.folder, env=ENV, input=self.stdin, stdout=stdout
        )
        assert done.returncode == self.status, self.command
        return done.stdout

    def seconds(self):
        self.prepare()
        started = time.perf_counter()
        self.run()
        return time.perf_counter() - started

    def megabytes(self):
        """The largest process's peak. A child inherits its parent's, so a small one starts it."""
        peak = int(self.run(sys.executable, "-c", PEAK, stdout=subprocess.PIPE))
        return peak / (2**20 if sys.platform == "darwin" else 2**10)


def command(folder, *arguments, **options):
    return Job(folder, [BIN / "planfile", *arguments], **options)


def medians(runs, *jobs):
    for job in jobs:
        job.seconds()  # Warm the caches.
    rounds = [[job.seconds() for job in jobs] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def print_row(work, ours, theirs):
    print(
        f"| {work} | {ours * 1000:,.0f} | {theirs * 1000:,.0f} | {ours / theirs:.2f} |", flush=True
    )


def compare(work, ours, theirs, runs):
    print_row(work, *medians(runs, ours, theirs))


def print_memory(work, job):
    job.prepare()
    print(f"| {work}: MB of memory | | | {job.megabytes():.0f} |", flush=True)
