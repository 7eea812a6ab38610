"""Judge a file of labelled shell commands with both lists, and print how many pass.

    python benchmarks/shell_cases.py CASES.jsonl

Each line is an object with `command`, `effect` ("read" or "write") and, for a read that the strict list
covers, `"strict": true`. No command is run. The exit status is 1 if a write passes.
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
GROUPS = ("strict reads", "other reads", "writes")


def group_of(case: dict[str, object]) -> str:
    if case["effect"] != "read":
        return "writes"
    return "strict reads" if case.get("strict") else "other reads"


def judge(command: str, explore: bool) -> str | None:
    plan = "/repo/.temp/task/plan.md"
    return objection(
        command, explore=explore, allow=ALLOW, cwd="/repo", root="/repo", plan=plan, slug="task"
    )


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cases", type=Path)
    lines = parser.parse_args().cases.read_text(encoding="utf-8").split("\n")
    commands: dict[str, list[str]] = {group: [] for group in GROUPS}
    for case in map(json.loads, filter(str.strip, lines)):
        commands[group_of(case)].append(case["command"])

    surprises = []
    write_passed = False
    print(f"{'passed':8}", *(f"{group:>14}" for group in GROUPS))
    for name, explore in (("strict", False), ("explore", True)):
        cells = []
        for group in GROUPS:
            should_pass = group == "strict reads" or (explore and group == "other reads")
            verdicts = [(command, judge(command, explore)) for command in commands[group]]
            passed = sum(reason is None for _, reason in verdicts)
            cells.append(f"{passed}/{len(verdicts)}")
            write_passed |= group == "writes" and passed > 0
            surprises += [
                f"{name}, {group}: {command!r}: {reason or 'passed'}"
                for command, reason in verdicts
                if (reason is None) != should_pass
            ]
        print(f"{name:8}", *(f"{cell:>14}" for cell in cells))
    for surprise in surprises:
        print(surprise)
    return int(write_passed)


if __name__ == "__main__":
    sys.exit(main())
