"""Measure how well planfile finds the files that other tools' plans change.

MANIFEST has one JSON object a line: `file` (the plan, relative to the manifest), `path` (where it
lay in its repository), `dialect`, `repo`, `commit` and, for a labelled plan, `changes`.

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

Case = dict[str, Any]


def repository_files(clones: Path | None, case: Case) -> frozenset[str]:
    if clones is None:
        return frozenset()
    clone = clones / case["repo"].replace("/", "__")
    ls_tree = ["ls-tree", "-rz", "--name-only", "--end-of-options", case["commit"]]
    listing = subprocess.run(["git", "-C", clone, *ls_tree], capture_output=True, check=False)
    if listing.returncode:
        print(f"no file list for {case['file']}: {clone} lacks {case['commit']}")
    return frozenset(filter(None, listing.stdout.decode(errors="replace").split("\0")))


def score_case(case: Case, found: set[str], verbose: bool) -> Counter[str]:
    expected = set(case["changes"])
    extra = found - expected - set(case.get("changes_maybe", []))
    folders = tuple(case.get("changes_dirs", []))
    wrong = {path for path in extra if not path.startswith(folders)}
    missed = expected - found
    if verbose:
        for kind, paths in (("wrong", wrong), ("missed", missed)):
            for path in sorted(paths):
                print(f"{kind} in {case['file']}: {path}")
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
    add("--clones", type=Path, metavar="DIR", help="take file lists from DIR/OWNER__NAME")
    add("--verbose", action="store_true", help="print each wrong and each missed path")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    lines = arguments.manifest.read_text(encoding="utf-8").split("\n")
    cases = [json.loads(line) for line in lines if line.strip()]
    scores: dict[str, Counter[str]] = defaultdict(Counter)
    recognised = crashes = 0
    for case in cases:
        text = (arguments.manifest.parent / case["file"]).read_bytes().decode(errors="replace")
        files = repository_files(arguments.clones, case)
        found: set[str] = set()
        try:
            plan = ForeignPlan(text, case["path"], "plan", files).plan
        except Exception as error:
            crashes += 1
            print(f"crash in {case['file']}: {error!r}")
        else:
            found = {change.path for change in plan.changes}
            recognised += plan.dialect == case["dialect"]
        if "changes" in case:
            scores[case["dialect"]] += score_case(case, found, arguments.verbose)
    print_table(scores)
    print("\nPaths in changes_maybe, or at or under changes_dirs, count neither for nor against.")
    print(f"dialect recognised: {recognised} of {len(cases)}\ncrashes: {crashes}")
    return 1 if crashes else 0


if __name__ == "__main__":
    raise SystemExit(main())
