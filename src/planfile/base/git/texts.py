"""Git's merge and diff, for texts that are in no repository."""

import os
import re
from collections.abc import Hashable, Sequence
from tempfile import TemporaryDirectory

from planfile.base.git import Git
from planfile.base.git.process import as_lines, fields_of, run


def merge(jobs: Sequence[tuple[bytes, bytes, bytes]]) -> list[bytes | None]:
    """Merge each (base, ours, theirs) as `git merge` would; None where it conflicts.

    The jobs become the files of three commits in a scratch repository, so that four processes
    serve any number of them and nothing is written to the user's.
    """
    if not jobs:
        return []
    stream = []
    for side, branch in enumerate((b"base", b"ours", b"theirs")):
        stream.append(b"commit refs/heads/%s\ncommitter - <-> 0 +0000\ndata 0\n" % branch)
        if branch != b"base":
            stream.append(b"from refs/heads/base\n")
        for number, job in enumerate(jobs):
            stream.append(
                b"M 100644 inline %d\ndata %d\n%s\n" % (number, len(job[side]), job[side])
            )
    names = [str(number) for number in range(len(jobs))]
    settings = ("-c", f"core.attributesFile={os.devnull}", "-c", "merge.default=text")
    command = ("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", "ours", "theirs")
    with TemporaryDirectory(prefix="planfile-") as folder:
        run(folder, "init", "--quiet", "--template=")
        run(folder, "fast-import", "--quiet", stdin=b"".join(stream))
        tree, *conflicted = fields_of(run(folder, *settings, *command, ok=(0, 1)))
        merged = Git(folder).blobs([(tree, name) for name in set(names) - set(conflicted)])
    return [merged.get((tree, name)) for name in names]


def changed_lines(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[list[int]]:
    """The start and end in `old`, then in `new`, of each hunk that git finds.

    Git gets a number for each line, so that no setting on line ends or binary files has a say.
    """
    numbers = {line: str(number) for number, line in enumerate(dict.fromkeys([*old, *new]))}
    plain = ("--no-ext-diff", "--no-textconv", "--no-color", "--text", "--diff-algorithm=myers")
    layout = ("-U0", "--inter-hunk-context=0", f"-O{os.devnull}")
    no_filters = (f"--git-dir={os.devnull}", "-c", f"core.attributesFile={os.devnull}")
    command = (*no_filters, "diff", "--no-index", *plain, *layout, "old", "new")
    with TemporaryDirectory(prefix="planfile-") as folder:
        for name, lines in (("old", old), ("new", new)):
            with open(os.path.join(folder, name), "wb") as file:
                file.write(as_lines([numbers[line] for line in lines]))
        patch = run(folder, *command, ok=(0, 1)).decode()
    headers = re.findall(r"(?m)^@@ -(\S+) \+(\S+) @@", patch)
    return [[*_bounds(before), *_bounds(after)] for before, after in headers]


def _bounds(hunk_range: str) -> tuple[int, int]:
    """Git writes `FIRST,COUNT` and counts from 1. An empty range names the line above it."""
    first, _, count = hunk_range.partition(",")
    start = int(first) if count == "0" else int(first) - 1
    return start, start + int(count or 1)
