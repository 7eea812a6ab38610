"""The fixed rule, and the news of each affected file."""

from __future__ import annotations

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import cached_property

from planfile import config
from planfile.drift.advice import advise
from planfile.drift.evidence import Affected, Evidence, current, gather
from planfile.drift.history import History
from planfile.drift.model import AffectedFile, BlockStatus, CommitInfo, Reason, Staleness
from planfile.drift.worktree import made_here
from planfile.edits.diff import diff as unified
from planfile.formats.native.lint import CLOCK_SKEW
from planfile.formats.patterns import with_parents
from planfile.workspace.workspace import Workspace


class Judge:
    def __init__(
        self,
        space: Workspace,
        cases: Sequence[Evidence],
        max_age: str | None = None,
        diff: bool = False,
        now: datetime | None = None,
    ) -> None:
        self._space, self._cases, self._diff = space, cases, diff
        self._max_age = config.seconds(max_age or space.config.max_age)
        self._now = now.timestamp() if now else time.time()
        self._judged = {case.loaded.path for case in cases}
        self._foreign = [case.loaded for case in cases if case.loaded.document is None]
        self._news: dict[str, CommitInfo] = {}

    def verdicts(self, *, every_conflict: bool = False) -> list[Staleness]:
        """With `every_conflict`, one with an approved task's own work counts too."""
        with ThreadPoolExecutor(
            1
        ) as beside:  # In a large repository, each of the two mostly waits for git.
            walk = beside.submit(lambda: self._history)
            gather(self._space, self._cases, contents=self._diff)
            walk.result()
        return [self._verdict(case, every_conflict) for case in self._cases]

    @cached_property
    def _history(self) -> History:
        return History(
            self._space.git, {case.base.commit for case in self._cases if not case.base.missing}
        )

    @cached_property
    def _plan_commits(self) -> frozenset[str]:
        """Those that change plans and nothing else. An empty commit is not one of them."""
        commits = self._history.commits.values()
        return frozenset(
            commit.id
            for commit in commits
            if commit.paths and all(map(self._is_plan, commit.paths))
        )

    def _is_plan(self, path: str) -> bool:
        known = path in self._judged or self._space.is_plan(path)
        return known or (
            path.endswith(".md") and any(plan.has_companion(path) for plan in self._foreign)
        )

    def _verdict(self, case: Evidence, every_conflict: bool) -> Staleness:
        base, plan = case.base, case.loaded.plan
        age = self._now - base.time
        relation = "unknown" if base.missing else self._history.relation(base.commit)
        since = frozenset() if base.missing else self._history.since(base.commit)
        if own := self._own_commits(case, since):
            since -= own
        commits = None if relation == "unknown" else self._count(case, since)
        holds: dict[Reason, bool] = {
            "age": age > self._max_age,
            "commits": relation == "ancestor" and bool(commits),
            "rewritten": relation == "rewritten",
            "base-missing": relation == "unknown",
        }
        files = [self._file(path, file, since) for path, file in sorted(case.affected.items())]
        blocks = [
            BlockStatus(path=path, line=block.at.line, state=carry.states[block])
            for path, carry in case.carries.items()
            for block in carry.blocks
        ]
        if (
            own is not None and relation == "ancestor"
        ):  # What no other commit touched is the task's work.
            files = [file for file in files if file.commits]
            touched = {file.path for file in files}
            blocks = [
                block
                for block in blocks
                if every_conflict or block.state != "conflicts" or block.path in touched
            ]
        advice, why = advise(case, files, blocks)
        future = age < -CLOCK_SKEW.total_seconds()
        return Staleness(
            path=plan.path,
            slug=plan.slug,
            stale=future or any(holds.values()),
            reasons=[reason for reason in holds if holds[reason]],
            age_seconds=int(age),
            base=base.commit,
            base_source=base.source,
            inferred_from=base.clue,
            head=self._space.git.head,
            commits_since=commits,
            advice=advice,
            why=why,
            files=files,
            blocks=blocks,
            diff="".join(self._diff_of(file, case) for file in files) if self._diff else None,
            error="the plan is dated in the future" if future else None,
            hint=self._how_to_fetch(case) if relation == "unknown" else self._caveat(case),
        )

    def _own_commits(self, case: Evidence, since: frozenset[str]) -> frozenset[str] | None:
        """The commits made in this work tree since the approval; None before it, and after a re-plan."""
        task = self._space.task_for(case.loaded.path)
        return (
            since & made_here(self._space.git, task.baseline)
            if task and task.acting and task.baseline
            else None
        )

    def _count(self, case: Evidence, since: frozenset[str]) -> int:
        counted = since - self._plan_commits
        # A merge shows all that its branch brings, also what the base had already, as on a pull request.
        only_merges = all(len(self._history.commits[id].parents) > 1 for id in counted)
        return 0 if only_merges and all(map(self._is_plan, case.committed)) else len(counted)

    def _file(self, path: str, file: Affected, since: frozenset[str]) -> AffectedFile:
        names = [*with_parents(path), *filter(None, [file.renamed_to])]
        commits = self._history.touching(names, since)
        for commit in commits:
            if commit.id not in self._news:
                self._news[commit.id] = CommitInfo(
                    id=commit.id, author=commit.author, subject=commit.subject
                )
        return AffectedFile(
            path=path,
            status="renamed" if file.renamed_to else file.happened,
            role=file.role,
            renamed_to=file.renamed_to,
            uncommitted=any(name in self._space.git.dirty for name in names),
            commits=[self._news[commit.id] for commit in commits],
        )

    def _diff_of(self, file: AffectedFile, case: Evidence) -> str:
        before, after = (
            case.affected[file.path].before,
            current(self._space, file.renamed_to or file.path),
        )
        if b"\0" in (before or b"") or b"\0" in (after or b""):
            return f"Binary file {file.path} differs\n"
        return unified(file.path, before, after, file.renamed_to)

    def _caveat(self, case: Evidence) -> str | None:
        stuck = (
            case.affected.get(path) for path, carry in case.carries.items() if carry.goal is None
        )
        if any(file and file.before is None for file in stuck) and self._space.git.partial:
            return "This clone is partial, so blocks could not be merged. Run `git fetch --refetch --no-filter`."
        if case.base.clue == "saved":
            return "Saving the plan moves that base. `planfile stamp PATH` pins it."
        return None

    def _how_to_fetch(self, case: Evidence) -> str:
        if self._space.git.shallow:
            return "This clone is shallow. For the full answer run `git fetch --unshallow` (in CI, `fetch-depth: 0`)."
        return (
            f"For the full answer run `git fetch origin {case.base.commit}`. "
            "If a squash merge left that commit behind, `planfile rebase` gives the plan a new base."
        )
