"""Time whole processes, each in turn with its peer, and print the ratios of their medians."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import speed_growth
import speed_hook
import speed_tasks
from projects import git, project, repository, write_plans
from timing import ENV, Job, command, compare, medians, print_memory, print_row

import planfile

PARTS = ("peer", "monorepo", "clones", "hook", "tasks", "growth")
REPOSITORIES = {
    "cdubiel08/ralph-hero": "c76515c",  # Long plans in `thoughts/`.
    "receptron/mulmoterminal": "3f264686",  # Many short plans, and 4,000 commits.
    "bennyrubanov/aitrader": "8739eb1",  # Cursor's plans, and large source files.
    "MagicbornStudios/forge-agent": "8cca6ef",  # GSD and Cursor, in a monorepo with many moves.
    "malarbase/mermaid-floorplan": "ab2053d",  # OpenSpec's folders.
    "umputun/ralphex": "c36bfdc",  # Nearly all closed.
}
PARSE = """import pathlib, sys, markdown_it
parser = markdown_it.MarkdownIt("commonmark").enable("table")
for path in sys.argv[1:]:
    parser.parse(pathlib.Path(path).read_text("utf-8"))
"""


def check(folder):
    return command(folder, "check", "--strict", "--json")


def stale(folder):
    return command(folder, "stale", "--json", status=1)


def against_peer(scratch, openspec, runs):
    one, thousand = project(scratch / "plans1", 1), project(scratch / "plans1000", 1000)
    for work, job in (("`check`, 1 plan", check(one)), ("`check`, 1,000 plans", check(thousand))):
        peer = Job(job.folder, [openspec, "validate", "--changes", "--strict", "--json"])
        compare(f"{work}, against OpenSpec", job, peer, runs)
    work = "`stale`, 1,000 plans on 100 bases, against `check`"
    compare(work, stale(thousand), check(thousand), runs)
    for job in (check, stale):
        print_memory(f"`{job.__name__}`, 1,000 plans", job(thousand))


def monorepo(scratch, runs):
    folder = scratch / "large"
    base = repository(folder, 100_000, 10_000)[0]
    write_plans(folder, [base], 1, 100_000)
    log = Job(folder, ["git", "log", "--name-only", f"{base}..HEAD"])
    small = project(scratch / "plans1", 1)
    ours, start_up, theirs = medians(runs, stale(folder), stale(small), log)
    allowed = start_up + 2 * theirs
    work = "`stale`, 100,000 files and 10,000 commits"
    against = "start-up plus twice `git log --name-only`"
    print_row(f"{work}, against {against}", ours, allowed)


def checked_out(clones, repo, commit):
    clone = clones / repo.replace("/", "__")
    if not clone.exists():
        subprocess.run(["git", "clone", "--quiet", f"https://github.com/{repo}", clone], check=True)
    git(clone, "checkout", "--quiet", "--detach", commit)
    return clone


def real_plans(clone, repo, runs):
    paths = [plan.path for plan in planfile.status(closed=True, cwd=clone).plans]
    parse = Job(clone, [sys.executable, "-c", PARSE, *paths])
    work = f"`status`, the {len(paths)} plans of {repo}, against one markdown-it parse"
    compare(work, command(clone, "status"), parse, runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openspec", type=os.path.abspath)
    parser.add_argument(
        "clones", type=Path, help="a folder for its own clones of public repositories"
    )
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--only", choices=PARTS, action="append")
    options = parser.parse_args()
    parts = options.only or PARTS
    with tempfile.TemporaryDirectory() as name:
        ENV["HOME"] = name
        scratch = Path(name)
        print("| Work | planfile, ms | Other, ms | Ratio |\n|---|---|---|---|")
        if "peer" in parts:
            against_peer(scratch, options.openspec, options.runs)
        if "monorepo" in parts:
            monorepo(scratch, options.runs)
        for repo, commit in REPOSITORIES.items() if "clones" in parts else []:
            real_plans(checked_out(options.clones, repo, commit), repo, options.runs // 3 or 1)
        if "hook" in parts:
            speed_hook.measure(scratch, 5 * options.runs)
        if "tasks" in parts:
            speed_tasks.measure(scratch, options.runs)
        if "growth" in parts:
            speed_growth.measure(scratch, runs=3)


if __name__ == "__main__":
    main()
