"""Check a file of labelled shell commands against both lists, and print how many pass.

    python benchmarks/shell_cases.py CASES.jsonl

Each line is an object with `command`, `effect` ("read" or "write") and, for a read that the strict
list covers, `"strict": true`. No command is run. The exit status is 1 if a write passes.
"""

import argparse
import json
import sys
from pathlib import Path

from planfile.guard.shell import objection

ALLOW = (
    "python3 scripts/adk_*.py --check",
    "python3 scripts/adk_*.py --json",
    "python3 scripts/url_classifier.py *",
)
TASK = {"cwd": "/repo", "root": "/repo", "plan": "/repo/.temp/task/plan.md", "slug": "task"}
SHOULD_PASS = {"strict": ("strict reads",), "explore": ("strict reads", "other reads")}


def read_groups(path: Path) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {"strict reads": [], "other reads": [], "writes": []}
    for line in filter(bytes.strip, path.read_bytes().splitlines()):
        case = json.loads(line)
        if case["effect"] != "read":
            groups["writes"].append(case["command"])
        elif case.get("strict"):
            groups["strict reads"].append(case["command"])
        else:
            groups["other reads"].append(case["command"])
    return groups


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cases", type=Path)
    groups = read_groups(parser.parse_args().cases)

    surprises = []
    write_passed = False
    print(f"{'passed':8}", *(f"{group:>14}" for group in groups))
    for name, should_pass in SHOULD_PASS.items():
        cells = []
        for group, commands in groups.items():
            passed = 0
            for command in commands:
                reason = objection(command, explore=name == "explore", allow=ALLOW, **TASK)
                passed += reason is None
                if (reason is None) != (group in should_pass):
                    surprises.append(f"{name}, {group}: {command!r}: {reason or 'passed'}")
            cells.append(f"{passed}/{len(commands)}")
            write_passed |= group == "writes" and passed > 0
        print(f"{name:8}", *(f"{cell:>14}" for cell in cells))
    for surprise in surprises:
        print(surprise)
    return int(write_passed)


if __name__ == "__main__":
    sys.exit(main())
