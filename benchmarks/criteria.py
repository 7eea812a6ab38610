"""Measure criteria on plans that a model wrote, and that another carried out.

REQUESTS has one JSON object a line: `name`, `repo`, `base` and `request`. A model gets a request
and the words that `--words` prints, and its plan is saved as PLANS/NAME.md. Another carries the
plan out with one commit for each step, on the branch NAME of the clone CLONES/REPOSITORY.

Each plan is then judged, with no command run:

  whole       All the work. Each unmet criterion is printed, to be checked by eye.
  at the base Each mistake is printed. A plan that has one is sent back.
  one step    All commits but one, wherever the others apply without it.
  half        A random half of the hunks, and at least one in each file.
  planted     At the base, with one path or name in the two lists made wrong.

Work is caught if a criterion is unmet or a listed file is missing.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import planfile
from planfile import hosts
from planfile.hook import to_agent
from planfile.judge.check.diagnostics import mistakes_in
from planfile.workspace.loading import load
from planfile.workspace.workspace import Workspace

PLAN = "docs/plans/change.md"
HALVES = 5  # For each plan.


def git(folder, *arguments, stdin=None, check=True):
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments]
    done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, check=check)
    return done.stdout if done.returncode == 0 else None


class Case:
    def __init__(self, request, text, folder):
        self.name, self.base = request["name"], request["base"]
        self.text, self.folder = text, folder
        self.tip = f"origin/{self.name}"
        self.random = random.Random(self.name)

    def reset(self, commit=None, text=None):
        git(self.folder, "reset", "--hard", commit or self.base)
        git(self.folder, "clean", "-fdq")
        (self.folder / PLAN).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / PLAN).write_text(f"---\nhead: {self.base}\n---\n{text or self.text}")

    def verify(self):
        return planfile.verify(PLAN, run=False, base=self.base, cwd=self.folder)

    def mistakes(self, text=None):
        self.reset(text=text)
        space = Workspace(self.folder)
        return {each.message for each in mistakes_in(space, load(space, PLAN))}

    def without_a_step(self):
        log = git(self.folder, "rev-list", "--reverse", f"{self.base}..{self.tip}")
        commits = log.decode().split()
        for skipped in commits if commits[1:] else ():
            self.reset()
            others = [commit for commit in commits if commit != skipped]
            if git(self.folder, "cherry-pick", *others, check=False) is None:
                git(self.folder, "cherry-pick", "--quit")
            else:
                yield git(self.folder, "log", "-1", "--format=%s", skipped).decode().strip()

    def halves(self):
        patch = git(self.folder, "diff", "--no-renames", self.base, self.tip)
        files = [re.split(rb"(?m)^(?=@@ )", each) for each in re.split(rb"(?m)^(?=diff )", patch)]
        hunks = [(file, hunk) for file, parts in enumerate(files) for hunk in range(1, len(parts))]
        seen = set()
        for _ in range(HALVES):
            self.random.shuffle(hunks)
            needed = set(dict(hunks).items())
            dropped = frozenset([each for each in hunks if each not in needed][: len(hunks) // 2])
            if dropped and dropped not in seen:
                seen.add(dropped)
                self.reset()
                kept = [
                    part
                    for file, parts in enumerate(files)
                    for hunk, part in enumerate(parts)
                    if (file, hunk) not in dropped
                ]
                git(self.folder, "apply", "--recount", stdin=b"".join(kept))
                yield f"{len(dropped)} of {len(hunks)} hunks dropped"

    def planted(self, plan):
        """One text for each kind of slip that the plan has room for."""
        start = re.search(r"(?im)^#+ files to change", self.text).start()
        top, lists = self.text[:start], self.text[start:]
        files, heading, items = re.split(r"(?im)^(#+ done when)", lists, maxsplit=1)
        old = [each.path for each in plan.changes if (self.folder / each.path).is_file()]
        for slip in (misspelt, misplaced, invented):
            for path in self.pick([path for path in old if path in files]):
                wrong = files.replace(path, slip(path), 1)
                yield f"listed {slip(path)}", top + wrong + heading + items
            for each in self.pick([each for each in plan.criteria if each.path in old]):
                wrong = items.replace(each.text, each.text.replace(each.path, slip(each.path), 1))
                if wrong != items:
                    yield f"criterion {slip(each.path)}", top + files + heading + wrong
        for form in ("changes", "no longer has"):
            for each in self.pick([each for each in plan.criteria if each.form == form]):
                name = re.sub(r"(\w+)(\W*)$", r"\1Impl\2", each.value)
                wrong = items.replace(each.text, each.text.replace(f"`{each.value}`", f"`{name}`"))
                if wrong != items:
                    yield f"name {name}", top + files + heading + wrong

    def pick(self, choices):
        return self.random.sample(choices, min(len(choices), 1))


def misspelt(path):
    return re.sub(r"(\.\w+)?$", r"s\1", path, count=1)


def misplaced(path):
    return re.sub(r"([^/]*)$", r"core/\1", path, count=1)


def invented(path):
    return re.sub(r"[^/.]+(\.[^/]*)?$", r"common_helpers\1", path, count=1)


def measure(case, hits, totals):
    def note(measure, is_hit, remark=None):
        totals[measure] += 1
        hits[measure] += bool(is_hit)
        if remark:
            print(f"{case.name}: {measure}: {remark}")

    known = case.mistakes()
    note("plans sent back", known, known)
    plan = planfile.show(PLAN, cwd=case.folder)
    slips = list(case.planted(plan))
    for slip, text in slips:
        is_caught = case.mistakes(text) - known
        note("planted slips caught", is_caught, None if is_caught else slip)

    case.reset(case.tip)
    whole = case.verify()
    for each in whole.criteria:
        can_check = each.state != "unchecked" or each.form == "passes"
        note("items that can be checked", can_check, None if can_check else (each.text, each.why))
    note("whole work with an unmet", whole.unmet, [(each.text, each.why) for each in whole.unmet])
    note("whole work with a missing file", whole.missing, whole.missing)
    note("whole work with a sign", whole.signs, whole.signs)

    before = {each.text for each in whole.unmet} | set(whole.missing)
    for measure, cuts in (("one step", case.without_a_step()), ("half", case.halves())):
        for cut in cuts:
            found = case.verify()
            is_caught = {*(each.text for each in found.unmet), *found.missing} - before
            note(f"{measure} left out: caught", is_caught, None if is_caught else cut)
            note(f"{measure} left out: caught by files alone", set(found.missing) - before)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--words", action="store_true")
    parser.add_argument("paths", nargs="*", type=Path, metavar="REQUESTS PLANS CLONES")
    options = parser.parse_args()
    if options.words:
        print(to_agent.any_form(hosts.load("claude")))
        return
    requests, plans, clones = options.paths
    hits, totals = Counter(), Counter()
    for request in map(json.loads, requests.read_text().splitlines()):
        name = request["repo"].partition("/")[2]
        with tempfile.TemporaryDirectory() as scratch:
            git(scratch, "clone", "--shared", str((clones / name).resolve()), name)
            text = (plans / f"{request['name']}.md").read_text()
            measure(Case(request, text, Path(scratch, name)), hits, totals)
    for name, total in sorted(totals.items()):
        print(f"{name:45} {hits[name]:4} of {total:4}  {hits[name] / total:.1%}")


if __name__ == "__main__":
    main()
