"""Measure how often `verify` asks a reviewer for a look at real, finished work, and how rightly.

MANIFEST has one JSON object a line: `repo`, the plan's `path`, and the commits `base` and `until`
between which it was carried out. `look` lists the changed files that a reviewer who had read the
plan would want pointed out, and `not_done` the planned ones that were skipped. A pair with neither
is clean. An alarm is a file that is forbidden, missing, or unplanned and not tolerated.

The rules were written against labels/pairs-tuned.jsonl. Use labels/pairs-held-out.jsonl.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from landing import checkout, find_clone, git

import planfile
from planfile.cli.report.wording import mark


class Pair(NamedTuple):
    repo: str
    path: str
    base: str
    until: str
    real: set[str]


def read_pairs(manifest: Path) -> list[Pair]:
    rows = map(json.loads, manifest.read_text().splitlines())
    return [
        Pair(row["repo"], row["path"], row["base"], row["until"], {*row["look"], *row["not_done"]})
        for row in rows
    ]


def stand_in_for_large_files(folder: Path, pair: Pair) -> None:
    """A partial clone has left them out, and git cannot count the lines of what it lacks."""
    ends = (pair.base, pair.until)
    listing = git(folder, "rev-list", "--objects", "--missing=print", "--no-walk", *ends)
    note = folder / ".git/stand-in"
    for absent in (line[1:] for line in listing.splitlines() if line.startswith("?")):
        note.write_text(absent)
        stand_in = git(folder, "hash-object", "-w", str(note)).strip()
        git(folder, "update-ref", f"refs/replace/{absent}", stand_in)


def judge(clones: Path, pair: Pair) -> Counter[str]:
    with checkout(find_clone(clones, pair.repo), pair.until) as folder:
        stand_in_for_large_files(folder, pair)
        try:
            result = planfile.verify(
                pair.path, base=pair.base, until=pair.until, run=False, cwd=folder
            )
        except planfile.PlanfileError as error:
            print(f"{pair.repo} {pair.path}: {error.message}")
            clean = not pair.real
            return Counter(pairs=1, errors=1, real=len(pair.real), clean=clean, alarmed=clean)
    alarms = {*result.forbidden, *result.missing, *result.unplanned} - set(result.tolerated)
    false, hidden = sorted(alarms - pair.real), sorted(pair.real - alarms)
    if false or hidden:
        print(f"{pair.repo} {pair.path}: false {false}, hidden {hidden}")
    count = Counter(pairs=1, alarms=len(alarms), true=len(alarms & pair.real), real=len(pair.real))
    if not pair.real:
        count.update(clean=1, alarmed=bool(alarms), failed=mark(result) == "❌")
    return count


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--clones", type=Path, required=True, help="with OWNER+NAME/repo for each")
    arguments = parser.parse_args()
    pairs = read_pairs(arguments.manifest)
    count = sum((judge(arguments.clones, pair) for pair in pairs), Counter[str]())
    print(f"{count['pairs']} pairs, of which {count['errors']} could not be compared")
    for title, part, whole in (
        ("clean work that gets ❌", "failed", "clean"),
        ("clean work that gets any alarm", "alarmed", "clean"),
        ("alarms that are true", "true", "alarms"),
        ("true findings that are reported", "true", "real"),
    ):
        share = count[part] / max(count[whole], 1)
        print(f"{title}: {count[part]} of {count[whole]} ({share:.0%})")


if __name__ == "__main__":
    main()
