"""Measure how well planfile finds the files that other tools' plans change.

MANIFEST has one JSON object a line: `file` (the plan, relative to the manifest), `path` (where it lay in
its repository), `dialect`, `repo`, `commit` and, for a labelled plan, `changes`.

Precision and recall are micro-averaged over exact paths. `changes_maybe` holds optional files and
`changes_dirs` folders that change in ways the plan leaves open. Reporting one of these, or a path inside
such a folder, is neither right nor wrong, and omitting it is no miss. Any other folder or glob is wrong.
"""

from __future__ import annotations

import argparse
import json
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from planfile.formats.foreign import read_foreign

Case = dict[str, Any]


def repository_files(clones: Path | None, case: Case) -> frozenset[str]:
    if clones is None:
        return frozenset()
    clone = clones / case["repo"].replace("/", "__")
    command = [
        "git",
        "-C",
        str(clone),
        "ls-tree",
        "-rz",
        "--name-only",
        "--end-of-options",
        case["commit"],
    ]
    listing = subprocess.run(command, capture_output=True, check=False)
    if listing.returncode:
        print(f"no file list for {case['file']}: {clone} lacks {case['commit']}")
    return frozenset(filter(None, listing.stdout.decode(errors="replace").split("\0")))


def compare(case: Case, reported: Iterable[str]) -> dict[str, set[str]]:
    expected, found = set(case["changes"]), set(reported)
    maybe, folders = case.get("changes_maybe", []), tuple(case.get("changes_dirs", []))
    wrong = {
        path for path in found - expected if path not in maybe and not path.startswith(folders)
    }
    return {"right": found & expected, "wrong": wrong, "missed": expected - found}


def ratio(right: int, others: int) -> str:
    return f"{right / (right + others):.3f}" if right + others else "-"


def print_table(scores: dict[str, Counter[str]]) -> None:
    row = "{:<16}{:>6}{:>7}{:>7}{:>8}{:>11}{:>8}".format
    print(row("dialect", "plans", "right", "wrong", "missed", "precision", "recall"))
    for name, score in [*sorted(scores.items()), ("all", sum(scores.values(), Counter[str]()))]:
        right, wrong, missed = score["right"], score["wrong"], score["missed"]
        print(
            row(
                name,
                score["plans"],
                right,
                wrong,
                missed,
                ratio(right, wrong),
                ratio(right, missed),
            )
        )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("manifest", type=Path, metavar="MANIFEST")
    parser.add_argument(
        "--clones", type=Path, metavar="DIR", help="take file lists from DIR/OWNER__NAME"
    )
    parser.add_argument(
        "--verbose", action="store_true", help="print each wrong and each missed path"
    )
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
        reported: Iterable[str] = ()
        try:
            plan = read_foreign(text, case["path"], files)
        except Exception as error:
            crashes += 1
            print(f"crash in {case['file']}: {error!r}")
        else:
            reported = plan.changes
            recognised += plan.dialect == case["dialect"]
        if "changes" not in case:
            continue
        outcome = compare(case, reported)
        scores[case["dialect"]].update(
            {kind: len(paths) for kind, paths in outcome.items()}, plans=1
        )
        for kind in ("wrong", "missed") if arguments.verbose else ():
            for path in sorted(outcome[kind]):
                print(f"{kind} in {case['file']}: {path}")
    print_table(scores)
    print("\nPaths in changes_maybe, or at or under changes_dirs, count neither for nor against.")
    print(f"dialect recognised: {recognised} of {len(cases)}\ncrashes: {crashes}")
    return 1 if crashes else 0


if __name__ == "__main__":
    raise SystemExit(main())
