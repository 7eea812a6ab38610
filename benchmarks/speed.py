"""Time whole processes, each in turn with its peer, and print the ratios of their medians.

python benchmarks/speed.py OPENSPEC [--runs 15] [CLONE]...
"""

import argparse
import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import planfile

BIN = Path(sys.executable).parent
ENV = os.environ | {"DO_NOT_TRACK": "1", "GIT_CONFIG_GLOBAL": os.devnull}
PEAK = """import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""
PARSE = """import pathlib, sys, markdown_it
parser = markdown_it.MarkdownIt("commonmark").enable("table")
for path in sys.argv[1:]:
    parser.parse(pathlib.Path(path).read_text("utf-8"))
"""
SPEC = """## ADDED Requirements

### Requirement: Coupons
The cart SHALL subtract a coupon from the total.

#### Scenario: One coupon
- **WHEN** a shopper applies a coupon
- **THEN** the total falls
"""


class Job(NamedTuple):
    folder: Path
    command: list
    stdin: bytes = b""
    status: int = 0

    def run(self, *wrapper, stdout=subprocess.DEVNULL):
        done = subprocess.run(
            [*wrapper, *self.command], cwd=self.folder, env=ENV, input=self.stdin, stdout=stdout
        )
        assert done.returncode == self.status, self.command
        return done.stdout

    def seconds(self):
        started = time.perf_counter()
        self.run()
        return time.perf_counter() - started

    def megabytes(self):
        """The largest process's peak. A child inherits its parent's, so a small one starts it."""
        peak = int(self.run(sys.executable, "-c", PEAK, stdout=subprocess.PIPE))
        return peak / (2**20 if sys.platform == "darwin" else 2**10)


def medians(runs, *jobs):
    for job in jobs:
        job.run()  # Warm the caches.
    rounds = [[job.seconds() for job in jobs] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def print_row(work, ours, theirs, result, target):
    times = f"{ours * 1000:,.0f} | {theirs * 1000:,.0f}"
    print(f"| {work} | {times} | {result:.2f} | {target} |", flush=True)


def git(folder, *args, stdin=None):
    return subprocess.run(
        ["git", *args], cwd=folder, env=ENV, input=stdin, capture_output=True, check=True
    ).stdout.decode()


def name(number):
    return f"src/d{number // 2000}/e{number // 50}/f{number}.py"


def repository(folder, files, commits, lines=20):
    """Commit all the files, then change one's last line in each commit. Return the commit ids."""
    folder.mkdir()
    git(folder, "init", "-q", "-b", "main")
    body = "".join(f"value_{n} = {n}\n" for n in range(lines))
    stream = []
    for commit in range(commits + 1):
        committer = f"bench <b@example.com> {1_700_000_000 + commit} +0000"
        stream.append(f"commit refs/heads/main\ncommitter {committer}\ndata 0\n")
        for number in [commit * 7919 % files] if commit else range(files):
            content = f"{body}# {number} at {commit}\n"
            stream.append(f"M 100644 inline {name(number)}\ndata {len(content)}\n{content}\n")
    git(folder, "fast-import", "--quiet", stdin="".join(stream).encode())
    git(folder, "reset", "-q", "--hard")
    time.sleep(1)  # Git reads a file again while its time equals that of the index.
    git(folder, "status")
    return git(folder, "rev-list", "--reverse", "main").split()


def write_plans(folder, bases, plans, files, blocks=1, paragraphs=1):
    edits = [
        planfile.Block(search=f"value_{n} = {n}\n", replace=f"value_{n} = -{n}\n")
        for n in range(blocks)
    ]
    paragraph = f"Subtract the discount in `total`, as {name(1)} does for every caller."
    for number in range(plans):
        source, test = name(number * 7919 % files), f"tests/test_coupon_{number}.py"
        plan = planfile.Plan(
            slug=f"p{number}",
            generated=datetime.now(UTC),
            head=bases[number % len(bases)],
            goal="Let a shopper apply one coupon at checkout.",
            scope=planfile.Scope(in_=("src/", "coupon validation"), out=("src/payments/**",)),
            approach="\n\n".join([paragraph] * paragraphs),
            changes=[
                planfile.Change(path=source, summary="subtract the discount", blocks=edits),
                planfile.Change(path=test, summary="cover an expired coupon"),
            ],
            risks=[planfile.Risk(risk="Negative totals", mitigation="cap the discount")],
            validators=[planfile.Validator(name="tests", command="pytest <affected>")],
            rollback="Revert the commit.",
        )
        write(folder / f".temp/p{number}/plan.md", planfile.render(plan))
        write(folder / f"openspec/changes/p{number}/specs/cart/spec.md", SPEC)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


class Bench:
    def __init__(self, scratch, openspec, runs):
        self.scratch, self.runs = scratch, runs
        self.peer = [openspec, "validate", "--changes", "--strict", "--json"]
        self.one = self.project("plans1", 1)
        self.hundred = self.project("plans100", 100)
        self.thousand = self.project("plans1000", 1000)

    def project(self, label, plans, lines=20, **size):
        folder = self.scratch / label
        write_plans(folder, repository(folder, 1000, 100, lines)[:100], plans, 1000, **size)
        return folder

    def compare(self, work, ours, theirs, target, *, speed=False, runs=None):
        a, b = medians(runs or self.runs, ours, theirs)
        print_row(work, a, b, b / a if speed else a / b, target)

    def against_peer(self):
        for work, job, target in (
            ("`check`, 1 plan", check(self.one), "≥ 1.6"),
            ("`check`, 1,000 plans", check(self.thousand), "≥ 4"),
            ("`stale`, 1 plan", stale(self.one), "> 1"),
        ):
            peer = Job(job.folder, self.peer)
            self.compare(f"{work}: speed against OpenSpec", job, peer, target, speed=True)
        work = "`stale`, 1,000 plans on 100 bases: time against `check`"
        self.compare(work, stale(self.thousand), check(self.thousand), "≤ 3")

    def monorepo(self):
        folder = self.scratch / "large"
        base = repository(folder, 100_000, 10_000)[0]
        write_plans(folder, [base], 1, 100_000)
        log = Job(folder, ["git", "log", "--name-only", f"{base}..HEAD"])
        ours, start_up, theirs = medians(self.runs, stale(folder), stale(self.one), log)
        allowed = start_up + 2 * theirs
        work = "`stale`, 100,000 files and 10,000 commits"
        against = "start-up plus twice `git log --name-only`"
        print_row(f"{work}: time against {against}", ours, allowed, ours / allowed, "≤ 1")

    def real_plans(self, clone):
        paths = [plan.path for plan in planfile.status(closed=True, cwd=clone).plans]
        status = Job(clone, [BIN / "planfile", "status"])
        parse = Job(clone, [sys.executable, "-c", PARSE, *paths])
        work = f"`status`, the {len(paths)} plans of {clone.name}"
        self.compare(f"{work}: time against one markdown-it parse of them", status, parse, "≤ 2")

    def start_up(self):
        folder = self.project("guarded", 1)
        write(folder / ".planfile.toml", '[guard]\nshell = "explore"\n')
        planfile.plan("p0", cwd=folder)
        command = "git log --oneline -5 | head -3 && rg -n 'total' src 2>/dev/null"
        event = {
            "hook_event_name": "PreToolUse",
            "cwd": str(folder),
            "tool_name": "Bash",
            "tool_input": {"command": command},
        }
        bare = Job(folder, [sys.executable, "-c", "pass"])
        hook = Job(folder, [BIN / "planfile-hook", "claude"], json.dumps(event).encode())
        usage = Job(folder, [BIN / "planfile", "--help"])
        against, runs = "time against `python -c pass`", 3 * self.runs
        self.compare(f"`planfile-hook`, a shell command: {against}", hook, bare, "≤ 2.5", runs=runs)
        self.compare(f"`planfile --help`: {against}", usage, bare, "≤ 6", runs=runs)

    def growth(self):
        pairs = {
            "1,000 plans against 100": (self.thousand, self.hundred),
            "a plan of 900 KB against 90 KB": [
                self.project(f"size{n}", 1, paragraphs=n) for n in (12_000, 1_200)
            ],
            "5,000 blocks against 500": [
                self.project(f"blocks{n}", 1, lines=n, blocks=n) for n in (5_000, 500)
            ],
        }
        for work, (large, small) in pairs.items():
            for job in (check, stale):
                label = f"`{job.__name__}`, {work}: time"
                self.compare(label, job(large), job(small), "≤ 12", runs=3)
        for job in (check, stale):
            peak = job(self.thousand).megabytes()
            print(f"| `{job.__name__}`, 1,000 plans: MB of memory | | | {peak:.0f} | < 200 |")


def check(folder):
    return Job(folder, [BIN / "planfile", "check", "--strict", "--json"])


def stale(folder):
    return Job(folder, [BIN / "planfile", "stale", "--json"], status=1)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("openspec", type=os.path.abspath)
    parser.add_argument("clones", type=Path, nargs="*", help="repositories with real plans")
    parser.add_argument("--runs", type=int, default=15)
    options = parser.parse_args()
    compileall.compile_dir(Path(planfile.__file__).parent, quiet=1)  # As an installer would.
    with tempfile.TemporaryDirectory() as scratch:
        ENV["HOME"] = scratch
        bench = Bench(Path(scratch), options.openspec, options.runs)
        print("| Work | planfile, ms | Other, ms | Result | Target |\n|---|---|---|---|---|")
        bench.against_peer()
        bench.monorepo()
        for clone in options.clones:
            bench.real_plans(clone)
        bench.start_up()
        bench.growth()


if __name__ == "__main__":
    main()
