"""Measure how well planfile tells a plan that was carried out from one that was not.

MANIFEST has one JSON object a line: `repo`, `path`, `head` and `truth`, which is `implemented`,
`partial` or `pending`. An implemented plan also has `before` and `after`, the first-parent commits
just before its work and at its end.

Every plan is judged as it was committed. An implemented one is judged twice more:

  unmarked  With its ticks and status taken out, unless its place or its tool still says it is done.
  rewound   At `before`, as an untracked plan saved 20 commits earlier. It is pending there, and
            those commits are others' work on the same code.

The weights are fitted on labels/tuned.jsonl, so a figure from that manifest
overstates the accuracy. Use labels/held-out.jsonl. `range` counts the plans for which both ends of
the reported commits are within two of the label's, and `undone` those with work that is said to be
no longer there. A label does not say whether it is.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import planfile

REWIND = 20
LEEWAY = 2  # Commits by which each end of a range may be off.
TICKED = re.compile(rb"\[[xX~/-]\]")
STATUS_LINE = re.compile(rb"(?im)^\W*status\W+(?:done|complete|implemented|shipped|merged).*\n")
BASE_LINE = re.compile(rb"(?im)^.{0,20}(?:commit|planned at)\W+[0-9a-f]{7,40}\b.*\n")
FOLDER_FILES = ("plan.md", "proposal.md", "tasks.md")


class Label(NamedTuple):
    repo: str
    path: str
    head: str
    truth: str
    before: str | None
    after: str | None


class Result(NamedTuple):
    label: Label
    situation: str
    verdict: planfile.Staleness
    has_range: bool = False


def git(folder: Path, *arguments: str) -> str:
    command = ["git", "-C", str(folder), "-c", "core.logAllRefUpdates=false", *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


@contextmanager
def checkout(source: Path, commit: str) -> Iterator[Path]:
    """A scratch repository that borrows the objects, and has no ref to a later commit."""
    objects = git(source, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        git(folder, "init", "--quiet")
        (folder / ".git/objects/info/alternates").write_text(objects)
        git(folder, "update-ref", "HEAD", commit)
        git(folder, "read-tree", commit)
        listing = git(folder, "rev-list", "--objects", "--missing=print", "--no-walk", commit)
        absent = {line[1:] for line in listing.splitlines() if line.startswith("?")}
        for entry in git(folder, "ls-files", "--stage", "-z").split("\0")[:-1]:
            details, path = entry.split("\t", 1)
            if details.split()[1] in absent:  # A partial clone has left out large files.
                git(folder, "update-index", "--skip-worktree", "--", path)
        git(folder, "checkout-index", "--all", "--index")
        yield folder


def texts_of(plan: Path) -> dict[Path, bytes]:
    names = FOLDER_FILES if plan.name in FOLDER_FILES else [plan.name]
    files = map(plan.with_name, names)
    return {file: file.read_bytes() for file in files if file.exists()}


def unmarked(text: bytes) -> bytes:
    return STATUS_LINE.sub(b"", TICKED.sub(b"[ ]", text))


def judge(folder: Path, plan: Path) -> planfile.Staleness:
    (verdict,) = planfile.stale(plan, cwd=folder).plans
    return verdict


def has_range(folder: Path, label: Label, verdict: planfile.Staleness) -> bool:
    if not verdict.own_commits:
        return False
    history = git(folder, "rev-list", "--first-parent", "--reverse", "HEAD").split()
    first = history.index(verdict.own_commits[0]) - (history.index(label.before) + 1)
    last = history.index(verdict.own_commits[-1]) - history.index(label.after)
    return max(abs(first), abs(last)) <= LEEWAY


def judge_rewound(source: Path, label: Label, texts: dict[Path, bytes]) -> planfile.Staleness:
    original = Path(label.path)
    with checkout(source, label.before) as folder:
        times = git(folder, "log", "--first-parent", f"-{REWIND + 1}", "--format=%ct").split()
        saved = int(times[-1]) + 1
        place = folder / "drafts/plans"
        if original.name in FOLDER_FILES:
            place /= original.parent.name
        place.mkdir(parents=True)
        for file, text in texts.items():
            (place / file.name).write_bytes(BASE_LINE.sub(b"", unmarked(text)))
            os.utime(place / file.name, (saved, saved))
        return judge(folder, place / original.name)


def measure(source: Path, label: Label) -> Iterator[Result]:
    with checkout(source, label.head) as folder:
        plan = folder / label.path
        verdict = judge(folder, plan)
        if label.truth != "implemented":
            yield Result(label, label.truth, verdict)
            return
        yield Result(label, "implemented", verdict, has_range(folder, label, verdict))
        texts = texts_of(plan)
        for file, text in texts.items():
            file.write_bytes(unmarked(text))
        verdict = judge(folder, plan)
        if verdict.status == "open":
            yield Result(label, "unmarked", verdict, has_range(folder, label, verdict))
    yield Result(label, "rewound", judge_rewound(source, label, texts))


def print_table(results: list[Result]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        row = counts[result.situation]
        row.update(["plans", result.verdict.work or "error"])
        row["replan"] += result.verdict.advice == "replan"
        row["range"] += result.has_range
        row["undone"] += bool(result.verdict.landing and result.verdict.landing.undone)
    states = ("landed", "partial", "pending", "unknown", "error")
    columns = ("plans", *states, "replan", "range", "undone")
    line = ("{:<12}" + "{:>9}" * len(columns)).format
    print(line("situation", *columns))
    for situation in ("implemented", "unmarked", "partial", "pending", "rewound"):
        print(line(situation, *(counts[situation][column] for column in columns)))


def read_labels(manifest: Path) -> list[Label]:
    lines = manifest.read_text(encoding="utf-8").splitlines()
    return [Label(*map(json.loads(line).get, Label._fields)) for line in lines]


def find_clone(clones: Path, repo: str) -> Path:
    for name in (repo.replace("/", "__"), f"{repo.replace('/', '+')}/repo"):
        if (clones / name).exists():
            return clones / name
    raise SystemExit(f"there is no clone of {repo} in {clones}")


def main() -> None:
    formatter = argparse.RawTextHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    add = parser.add_argument
    add("manifest", type=Path, metavar="MANIFEST")
    add("--clones", type=Path, metavar="DIR", required=True, help="holds OWNER__NAME")
    add("--verbose", action="store_true", help="print each answer")
    arguments = parser.parse_args()
    results = []
    for label in read_labels(arguments.manifest):
        for result in measure(find_clone(arguments.clones, label.repo), label):
            results.append(result)
            if arguments.verbose:
                answer = f"{result.verdict.work}, {result.verdict.advice}"
                print(f"{result.situation}: {answer}: {label.repo} {label.path}", flush=True)
    print_table(results)


if __name__ == "__main__":
    main()
