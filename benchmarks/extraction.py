"""Measure how well planfile finds the files that other tools' plans change.

MANIFEST has one JSON object a line: `repo`, `path` (where the plan lies in it), `commit` or `head`
and, for a labelled plan, `changes`. The plan, the files beside it and the list of the repository's
files are taken from that commit. With `file`, the plan is read from there instead, relative to the
manifest, and alone. With `dialect`, the dialect is checked too.

Precision and recall are micro-averaged over exact paths. `changes_maybe` holds optional files and
`changes_dirs` folders that change in ways the plan leaves open. Reporting one of these, or a path
inside such a folder, is neither right nor wrong, and omitting it is no miss. Any other folder or
glob is wrong.
"""

import argparse
import json
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from planfile.formats.foreign.plan import ForeignPlan
from planfile.formats.model import Plan

Case = dict[str, Any]


class Snapshot:
    """One commit of a case's repository. Without a clone it is empty."""

    def __init__(self, clones: Path | None, repo: str, commit: str) -> None:
        self._commit = commit
        names = (repo.replace("/", "__"), f"{repo.replace('/', '+')}/repo")
        places = [clones / name for name in names] if clones else []
        self._clone = next((place for place in places if place.exists()), None)

    def files(self) -> frozenset[str]:
        listing = self._git("ls-tree", "-rz", "--name-only", "--end-of-options", self._commit)
        return frozenset(filter(None, (listing or "").split("\0")))

    def read(self, path: str) -> str | None:
        return self._git("cat-file", "blob", f"{self._commit}:{path}")

    def _git(self, *arguments: str) -> str | None:
        if self._clone is None:
            return None
        command = ["git", "-C", str(self._clone), *arguments]
        done = subprocess.run(command, capture_output=True, check=False)
        return None if done.returncode else done.stdout.decode(errors="replace")


def read_plan(case: Case, arguments: argparse.Namespace) -> Plan:
    commit = case.get("commit") or case["head"]
    snapshot = Snapshot(arguments.clones, case["repo"], commit)
    tree = case.get(arguments.files_at) or commit
    files = Snapshot(arguments.clones, case["repo"], tree).files()
    if arguments.clones and not files:
        print(f"no file list for {name_of(case)}")
    name = case["repo"].rpartition("/")[2]
    if "file" in case:
        text = (arguments.manifest.parent / case["file"]).read_bytes().decode(errors="replace")
        return ForeignPlan(text, case["path"], "plan", files, name=name).plan
    stored = snapshot.read(case["path"])
    if stored is None:
        raise SystemExit(f"{name_of(case)} is in no clone: see --clones")
    return ForeignPlan(stored, case["path"], "plan", files, snapshot.read, name).plan


def name_of(case: Case) -> str:
    return str(case.get("file") or f"{case['repo']}:{case['path']}")


def score_case(case: Case, found: set[str], verbose: bool) -> Counter[str]:
    expected = set(case["changes"])
    extra = found - expected - set(case.get("changes_maybe", []))
    folders = tuple(case.get("changes_dirs", []))
    wrong = {path for path in extra if not path.startswith(folders)}
    missed = expected - found
    if verbose:
        for kind, paths in (("wrong", wrong), ("missed", missed)):
            for path in sorted(paths):
                print(f"{kind} in {name_of(case)}: {path}")
    return Counter(plans=1, right=len(found & expected), wrong=len(wrong), missed=len(missed))


def ratio(right: int, others: int) -> str:
    return f"{right / (right + others):.3f}" if right + others else "-"


def print_table(scores: dict[str, Counter[str]]) -> None:
    row = "{:<16}{:>6}{:>7}{:>7}{:>8}{:>11}{:>8}".format
    print(row("dialect", "plans", "right", "wrong", "missed", "precision", "recall"))
    total = sum(scores.values(), Counter[str]())
    for name, score in [*sorted(scores.items()), ("all", total)]:
        right, wrong, missed = score["right"], score["wrong"], score["missed"]
        precision, recall = ratio(right, wrong), ratio(right, missed)
        print(row(name, score["plans"], right, wrong, missed, precision, recall))


def parse_arguments() -> argparse.Namespace:
    formatter = argparse.RawTextHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    add = parser.add_argument
    add("manifest", type=Path, metavar="MANIFEST")
    add("--clones", type=Path, metavar="DIR", help="holds OWNER__NAME or OWNER+NAME/repo")
    add("--files-at", metavar="KEY", help="list the files at each case's commit of this name")
    add("--verbose", action="store_true", help="print each wrong and each missed path")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    lines = arguments.manifest.read_text(encoding="utf-8").split("\n")
    cases = [json.loads(line) for line in lines if line.strip()]
    scores: dict[str, Counter[str]] = defaultdict(Counter)
    recognised = crashes = 0
    for case in cases:
        try:
            plan = read_plan(case, arguments)
        except Exception as error:
            crashes += 1
            print(f"crash in {name_of(case)}: {error!r}")
            plan = Plan(slug="plan", dialect="crashed")
        recognised += plan.dialect == case.get("dialect")
        if case.get("changes") is not None:
            found = {change.path for change in plan.changes}
            scores[case.get("dialect", plan.dialect)] += score_case(case, found, arguments.verbose)
    print_table(scores)
    print("\nPaths in changes_maybe, or at or under changes_dirs, count neither for nor against.")
    with_dialect = sum("dialect" in case for case in cases)
    if with_dialect:
        print(f"dialect recognised: {recognised} of {with_dialect}")
    print(f"crashes: {crashes}")
    return 1 if crashes else 0


if __name__ == "__main__":
    raise SystemExit(main())
