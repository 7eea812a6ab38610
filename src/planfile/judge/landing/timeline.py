"""HEAD's first parents, oldest first, indexed by what they touched and said."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from planfile.base.file_kinds import is_code, is_planning
from planfile.base.fingerprints import still_has
from planfile.base.git import Commit, Git
from planfile.formats.patterns import Patterns, is_folder_or_glob
from planfile.judge.changes.history import History
from planfile.judge.landing import tokens
from planfile.judge.landing.clues import key_of
from planfile.task.task import Baseline
from planfile.workspace.finding import name_of
from planfile.workspace.workspace import Workspace

LOOK_BACK = 20  # Some plans are committed after their work.
LARGEST_FILE = 300_000
_MOST_SUBJECTS = 50  # Of one merge.
_REVERTS = re.compile(r"This reverts commit ([0-9a-f]{40,64})")
_ON_DISK = "disk:"


class Timeline:
    """Commits are known by their number in `commits`. A merge stands for all that it brought.

    The last one, number `today`, is made up: it holds what is not committed yet.
    """

    def __init__(self, space: Workspace, history: History, baselines: Sequence[Baseline]) -> None:
        self._space = space
        self._history = history
        git = space.git
        chain = []
        id = git.head
        while id in history.commits:
            chain.append(history.commits[id])
            id = next(iter(chain[-1].parents), None)
        depth = max((_depth(git, baseline, len(chain)) for baseline in baselines), default=0)
        if id and depth > len(chain):
            chain += git.first_parent_history(id, depth - len(chain))
        if chain and not chain[-1].parents and chain[-1].id in git.shallow:
            chain.pop()  # It only seems to add every file.
        uncommitted = [path for path in git.dirty if not is_planning(path)]
        self.commits = [*reversed(chain), Commit("", [], 0, "", "", uncommitted)]
        self.today = len(chain)
        self.code = [list(filter(is_code, commit.paths)) for commit in self.commits]

    def first_after(self, baseline: Baseline) -> int:
        """The number of the first commit that a baseline does not have."""
        committed = self.commits[:-1]
        if baseline.missing:
            return sum(commit.time < baseline.time for commit in committed)
        since = self._history.since(baseline.head)
        return bisect_left(committed, True, key=lambda commit: commit.id in since)

    def is_edited_since(self, baseline: Baseline, path: str) -> bool:
        """Whether an uncommitted file is not as it was. An edit from before a plan is no work."""
        noted = baseline.dirty.get(path)
        return noted is None or not still_has(self._space.root, path, noted)

    def ids(self, number: int, path: str) -> tuple[str, str]:
        """What `read` takes for a file before and after a commit. For no file, it is empty."""
        if number != self.today:
            return self.commits[number].ids_of(path)
        old = f"{self._space.git.head}:{path}" if self._space.git.dirty[path] else ""
        return old, f"{_ON_DISK}{path}" if self._space.exists(path) else ""

    def read(self, ids: Collection[str]) -> dict[str, bytes]:
        """The content of those files that are to be had, and are not too large."""
        on_disk = {id for id in ids if id.startswith(_ON_DISK)}
        found = self._space.git.small_blobs({*ids} - on_disk - {""}, LARGEST_FILE)
        for id in on_disk:
            found[id] = self._space.read(id.removeprefix(_ON_DISK)) or b""
        return {id: text for id, text in found.items() if len(text) <= LARGEST_FILE}

    def real_paths(self, planned: str) -> list[str]:
        """The touched paths that a planned one stands for. Work often puts a new file elsewhere."""
        if planned in self.by_path:
            return [planned]
        if is_folder_or_glob(planned):
            return list(filter(Patterns([planned]).match, self.by_path))
        namesakes = self._by_name.get(planned.rpartition("/")[2], [])
        if not namesakes or self._space.exists(planned):
            return []
        longer = [
            path
            for path in namesakes
            if path.endswith(f"/{planned}") or planned.endswith(f"/{path}")
        ]
        return longer or (namesakes if len(namesakes) == 1 else [])

    def changes_after(self, number: int, path: str) -> list[int]:
        return [later for later in self.by_path.get(path, ()) if later > number]

    @cached_property
    def by_path(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for number, commit in enumerate(self.commits):
            for path in commit.paths:
                index[path].append(number)
        return dict(index)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """The paths that were touched, by their last part."""
        index = defaultdict(list)
        for path in filter(is_code, self.by_path):
            index[path.rpartition("/")[2]].append(path)
        return dict(index)

    @cached_property
    def by_plan(self) -> dict[str, set[int]]:
        """The commits that touched a plan, by its key."""
        index = defaultdict(set)
        for path in filter(is_planning, self.by_path):
            index[key_of(name_of(path))].update(self.by_path[path])
        return dict(index)

    @cached_property
    def stems(self) -> list[set[str]]:
        return list(map(tokens.stems, self.subjects))

    @cached_property
    def edits_plans(self) -> set[int]:
        return set().union(*self.by_plan.values())

    @cached_property
    def by_stem(self) -> dict[str, set[int]]:
        index = defaultdict(set)
        for number, stems in enumerate(self.stems):
            for stem in stems:
                index[stem].add(number)
        return dict(index)

    @cached_property
    def undone(self) -> set[int]:
        """The commits that `git revert` took back, and those that did it."""
        numbers = {commit.id: number for number, commit in enumerate(self.commits)}
        found: set[int] = set()
        for number, commit in reversed(list(enumerate(self.commits))):
            if number not in found:  # A revert may have been reverted in turn.
                bodies = "\n".join(each.body for each in [commit, *self.brought_by(commit)])
                targets = {numbers[id] for id in _REVERTS.findall(bodies) if id in numbers}
                found |= targets | {number} if targets else set()
        return found

    def brought_by(self, merge: Commit) -> list[Commit]:
        """The commits that a merge of the timeline brought, as far as they were walked."""
        return self._merged.get(merge.id, [])

    @cached_property
    def _merged(self) -> dict[str, list[Commit]]:
        found = defaultdict(list)
        seen = {commit.id for commit in self.commits}
        for merge in self.commits:
            todo = merge.parents[1:]
            while todo:
                commit = self._history.commits.get(todo.pop())
                if commit and commit.id not in seen:
                    seen.add(commit.id)
                    found[merge.id].append(commit)
                    todo += commit.parents
        return found

    @cached_property
    def subjects(self) -> list[str]:
        """Each commit's; for a merge or a squash, those of its commits too."""
        found = []
        for commit in self.commits:
            body = commit.body.split("\n")
            lines = [commit.subject, *(line[2:] for line in body if line.startswith("* "))]
            if len(commit.parents) > 1:
                merged = [each for each in self.brought_by(commit) if any(map(is_code, each.paths))]
                lines += [body[0], *(each.subject for each in merged)]
            found.append("\n".join(lines[:_MOST_SUBJECTS]))
        return found


def _depth(git: Git, baseline: Baseline, walked: int) -> int:
    """How many first parents may hold the work of a plan with this baseline."""
    if baseline.missing:
        return sum(move.time >= baseline.time for move in git.first_parents) + LOOK_BACK
    return walked + LOOK_BACK if baseline.inferred_from else walked
