"""Judge plans made from a real history, and compare the advice with git's own merge.

    python benchmarks/replay.py REPO [REPO ...] [--plans 200] [--seed 0]

Undoing a commit makes a fair plan: it is written against that commit, knows nothing of what
follows, and touches code that people really work on. Its blocks are the hunks of git's own diff.
It is judged 1 to 20 commits later, where `git merge-tree` says whether that change still merges,
and to what.

Commits are drawn from the first-parent history. One is skipped if undoing it would change more than
10 files, delete a file or set a mode, or if a file is too large or is not plain UTF-8 with line
feeds. Git can report a conflict where no block has one, as when text has moved within its file.
"""

import argparse
import os
import random
import re
import subprocess
import tempfile
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import planfile

MOST_FILES, MOST_BYTES = 10, 200_000
HUNK = re.compile(r"^@@ .*\n", re.M)


class Clone:
    def __init__(self, source, path):
        subprocess.run(["git", "clone", "-q", "--shared", source, path], check=True)
        self.path = Path(path)
        (self.path / ".git/info").mkdir(exist_ok=True)
        (self.path / ".git/info/attributes").write_text("* -text -filter !merge diff\n")
        (self.path / ".git/info/exclude").write_text(".temp/\n")

    def git(self, *args, check=True):
        identity = ["-c", "user.name=replay", "-c", "user.email=replay@example.com"]
        command = ["git", "--literal-pathspecs", *identity, *args]
        return subprocess.run(command, cwd=self.path, capture_output=True, check=check)

    def text(self, *args):
        return self.git(*args).stdout.decode()


def undoing(clone, commit):
    """The changes that undo a commit, or None if blocks cannot say them."""
    listing = clone.text("diff", "--raw", "-z", "--no-renames", commit, f"{commit}^")
    fields = listing.split("\0")[:-1]
    if not 0 < len(fields) <= 2 * MOST_FILES:
        return None
    changes = []
    for raw, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, _, _, status = raw[1:].split()
        kept_mode = old_mode if status == "M" else "100644"  # A block cannot set a mode.
        if status not in "AM" or not new_mode.startswith("100") or new_mode != kept_mode:
            return None
        before = clone.text("show", f"{commit}:{path}") if status == "M" else ""
        after = clone.text("show", f"{commit}^:{path}")
        if not is_plain(before or "\n") or not is_plain(after) or len(before + after) > MOST_BYTES:
            return None
        blocks = hunks(clone, commit, path, before, after)
        changes.append(planfile.Change(path=path, summary="undo", blocks=blocks))
    return changes


def is_plain(text):
    """Whether text is whole lines, with no carriage return, NUL or byte order mark."""
    return text.endswith("\n") and not re.search("[\r\0\ufeff]", text)


def occurrences(lines, text):
    """How often whole lines occur in a text, overlaps included."""
    return len(re.findall(f"(?=\n{re.escape(lines)})", f"\n{text}"))


def hunks(clone, commit, path, before, after):
    """Git's hunks as blocks, with three lines of context, or more until each matches once."""
    for context in (3, 6, 12, 50) if before else ():
        diff = clone.text("diff", f"-U{context}", commit, f"{commit}^", "--", path)
        blocks = []
        for hunk in HUNK.split(diff)[1:]:
            lines = hunk.split("\n")[:-1]
            search = "".join(f"{line[1:]}\n" for line in lines if line[0] != "+")
            replace = "".join(f"{line[1:]}\n" for line in lines if line[0] != "-")
            blocks.append(planfile.Block(search=search, replace=replace))
        if all(occurrences(block.search, before) == 1 for block in blocks):
            return blocks
    return [planfile.Block(search=before, replace=after)]


def replay(clone, commit, later, changes):
    """What one plan adds to the tally."""
    undone = clone.text("commit-tree", "-p", commit, "-m", "Undo", f"{commit}^^{{tree}}").strip()
    merge = clone.git("merge-tree", "--write-tree", later, undone, check=False)
    assert merge.returncode in (0, 1), merge.stderr
    conflict = bool(merge.returncode)
    clone.git("checkout", "-qf", "--detach", later)
    clone.git("clean", "-qfd")
    plan = planfile.Plan(
        slug="replay",
        generated=datetime.now(UTC),
        head=commit,
        goal="Undo.",
        approach="Undo.",
        changes=changes,
        rollback="Redo.",
    )
    (clone.path / ".temp/replay").mkdir(parents=True, exist_ok=True)
    (clone.path / ".temp/replay/plan.md").write_bytes(planfile.render(plan).encode())
    (verdict,) = planfile.stale(cwd=clone.path).plans
    planned_file_changed = any(file.role == "changes" for file in verdict.files)
    needed_new_blocks = any(block.state == "merges" for block in verdict.blocks)
    same_tree = not conflict and rebased_tree(clone) == merge.stdout.decode().split()[0]
    tally = {
        "plans": True,
        "conflicts": conflict,
        "conflicts told to proceed": conflict and verdict.advice == "proceed",
        "agrees: any commit": verdict.stale == conflict,
        "agrees: a planned file changed": planned_file_changed == conflict,
        "agrees: replan": (verdict.advice == "replan") == conflict,
        "clean merges": not conflict,
        "clean merges that needed new blocks": not conflict and needed_new_blocks,
        "rebased blocks give git's tree": same_tree,
    }
    if not tally["agrees: replan"] or not (conflict or same_tree):
        outcome = "conflicts" if conflict else "merges"
        print(f"differs: {commit[:10]} at {later[:10]}: git {outcome}; {verdict.why}")
    return Counter({name: int(holds) for name, holds in tally.items()})


def rebased_tree(clone):
    if not planfile.rebase("replay", cwd=clone.path).ok:
        return None
    if not planfile.act("replay", yes=True, cwd=clone.path).ok:
        return None
    written = planfile.apply(cwd=clone.path).changed
    planfile.done(cwd=clone.path)
    clone.git("add", "-f", "--", *written, check=bool(written))
    return clone.text("write-tree").strip()


def measure(source, wanted, seed):
    total, chance = Counter(), random.Random(seed)
    with tempfile.TemporaryDirectory() as scratch:
        clone = Clone(os.path.abspath(source), scratch)
        line = clone.text("rev-list", "--first-parent", "--reverse", "HEAD").split()
        for index in chance.sample(range(1, len(line) - 20), len(line) - 21):
            later = line[index + chance.randint(1, 20)]
            try:
                changes = undoing(clone, line[index])
            except UnicodeDecodeError:
                continue
            if changes:
                total.update(replay(clone, line[index], later, changes))
            if total["plans"] == wanted:
                break
    return total


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repos", nargs="+", metavar="REPO")
    parser.add_argument("--plans", type=int, default=200, help="from each repository")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    totals = [measure(repo, options.plans, options.seed) for repo in options.repos]
    print("| |", " | ".join(options.repos), "| all |\n" + "|---" * (len(totals) + 2) + "|")
    for name in totals[0]:
        counts = [total[name] for total in totals]
        share = ""
        if name.startswith("agrees"):
            share = f" ({sum(counts) / sum(total['plans'] for total in totals):.1%})"
        print(f"| {name} |", " | ".join(map(str, counts)), f"| {sum(counts)}{share} |")


if __name__ == "__main__":
    main()
