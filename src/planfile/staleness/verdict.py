"""The two answers: the fixed rule, and the advice."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property

from planfile import config
from planfile.document.diff import diff as unified
from planfile.document.header import header_faults
from planfile.document.lint import CLOCK_SKEW
from planfile.document.patterns import lineage
from planfile.document.rules import Rule
from planfile.errors import PlanfileError
from planfile.plans.base import find_bases
from planfile.plans.loading import Loaded, load_each
from planfile.plans.stamping import with_own_stamp
from planfile.plans.workspace import PathLike, Workspace
from planfile.staleness.evidence import Affected, Evidence, current, gather
from planfile.staleness.history import History
from planfile.staleness.model import (
    Advice,
    BlockNews,
    CommitNews,
    FailOn,
    FileNews,
    Reason,
    Staleness,
    StaleReport,
)
from planfile.wording import count, listing


def stale(
    *plans: PathLike,
    max_age: str | None = None,
    fail_on: FailOn = "stale",
    require_plan: bool = False,
    diff: bool = False,
    now: datetime | None = None,
    cwd: PathLike | None = None,
) -> StaleReport:
    """Judge the plans named, or every open one. `diff` adds what changed in the affected files."""
    space = Workspace(cwd)
    found = load_each(space, plans)
    verdicts = judge_each(space, found, max_age=max_age, diff=diff, now=now)
    any_native = any(isinstance(item, PlanfileError) or item.document for item in found.values())
    return StaleReport(
        ok=not any(verdict.fails(fail_on) for verdict in verdicts) and (bool(verdicts) or not require_plan),
        stale=any(verdict.stale for verdict in verdicts),
        plans=verdicts,
        unlisted=None if plans or any_native else space.unlisted(),
    )


def judge_each(
    space: Workspace,
    found: Mapping[str, Loaded | PlanfileError],
    *,
    max_age: str | None = None,
    diff: bool = False,
    now: datetime | None = None,
) -> list[Staleness]:
    verdicts: dict[str, Staleness] = {}
    plans = []
    for path, item in found.items():
        if isinstance(item, Loaded):
            item = with_own_stamp(space, item, space.task_for(path))
            item = unusable_stamp(item) or item
        if isinstance(item, Loaded):
            plans.append(item)
        else:
            slug = space.name_of(path)
            verdicts[path] = Staleness(path=path, slug=slug, stale=True, error=item.message, hint=item.hint or None)
    bases = find_bases(space, plans)
    cases = [Evidence(loaded, bases[loaded.path]) for loaded in plans]
    verdicts |= {verdict.path: verdict for verdict in Judge(space, cases, max_age, diff, now).verdicts()}
    return [verdicts[path] for path in found]


def judge_one(space: Workspace, loaded: Loaded, *, diff: bool = False) -> Staleness:
    return judge_each(space, {loaded.path: loaded}, diff=diff)[0]


def unusable_stamp(loaded: Loaded) -> PlanfileError | None:
    if (document := loaded.document) is None:
        return None
    lines = {entry.index for entry in document.header.entries if entry.key in ("generated", "head")}
    for fault in header_faults(document.header, document.source, None):
        spoilt = fault.index in lines and fault.rule in (Rule.MALFORMED_VALUE, Rule.REPEATED_KEY) and not fault.fix
        if spoilt or (fault.rule is Rule.MISSING_KEY and "`generated`" in fault.message):
            return PlanfileError("bad-header", fault.message, fault.hint)
    return None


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
        self._news: dict[str, CommitNews] = {}

    def verdicts(self) -> list[Staleness]:
        gather(self._space, self._cases, contents=self._diff)
        return [self._verdict(case) for case in self._cases]

    @cached_property
    def _history(self) -> History:
        return History(self._space.git, {case.base.commit for case in self._cases if not case.base.missing})

    @cached_property
    def _plan_commits(self) -> frozenset[str]:
        """Those that change plans and nothing else. An empty commit is not one of them."""
        commits = self._history.commits.values()
        return frozenset(commit.id for commit in commits if commit.paths and all(map(self._is_plan, commit.paths)))

    def _is_plan(self, path: str) -> bool:
        return path in self._judged or self._space.is_plan(path)

    def _verdict(self, case: Evidence) -> Staleness:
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
            BlockNews(path=path, line=block.at.line, state=carry.states[block])
            for path, carry in case.carries.items()
            for block in carry.blocks
        ]
        if own is not None and relation == "ancestor":  # What no other commit touched is the task's work.
            files = [file for file in files if file.commits]
            touched = {file.path for file in files}
            blocks = [block for block in blocks if block.state != "conflicts" or block.path in touched]
        advice, why = _advise(case, files, blocks)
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
            hint=self._how_to_fetch(case) if relation == "unknown" else self._how_to_fill(case),
        )

    def _own_commits(self, case: Evidence, since: frozenset[str]) -> frozenset[str] | None:
        """The commits made in this work tree since the plan was approved; None if it never was."""
        task = self._space.task_for(case.loaded.path)
        if task is None or task.baseline is None:
            return None
        earlier, made = task.baseline, set()
        for move in self._space.git.reflog:
            if move.time < int(earlier["time"]) or (move.commit == earlier["head"] and move.why.startswith("commit")):
                break
            if move.why.startswith("commit"):
                made.add(move.commit)
        return since & made

    def _count(self, case: Evidence, since: frozenset[str]) -> int:
        counted = since - self._plan_commits
        # A merge shows all that its branch brings, also what the base had already, as on a pull request.
        only_merges = all(len(self._history.commits[id].parents) > 1 for id in counted)
        return 0 if only_merges and all(map(self._is_plan, case.committed)) else len(counted)

    def _file(self, path: str, file: Affected, since: frozenset[str]) -> FileNews:
        names = [*lineage(path), *filter(None, [file.renamed_to])]
        commits = self._history.touching(names, since)
        for commit in commits:
            if commit.id not in self._news:
                self._news[commit.id] = CommitNews(id=commit.id, author=commit.author, subject=commit.subject)
        return FileNews(
            path=path,
            status="renamed" if file.renamed_to else file.happened,
            role=file.role,
            renamed_to=file.renamed_to,
            uncommitted=any(name in self._space.git.dirty for name in names),
            commits=[self._news[commit.id] for commit in commits],
        )

    def _diff_of(self, file: FileNews, case: Evidence) -> str:
        before, after = case.affected[file.path].before, current(self._space, file.renamed_to or file.path)
        if b"\0" in (before or b"") or b"\0" in (after or b""):
            return f"Binary file {file.path} differs\n"
        return unified(file.path, before, after, file.renamed_to)

    def _how_to_fill(self, case: Evidence) -> str | None:
        stuck = (case.affected.get(path) for path, carry in case.carries.items() if carry.goal is None)
        if any(file and file.before is None for file in stuck) and self._space.git.partial:
            return "This clone is partial, so blocks could not be merged. Run `git fetch --refetch --no-filter`."
        return None

    def _how_to_fetch(self, case: Evidence) -> str:
        if self._space.git.shallow:
            return "This clone is shallow. For the full answer run `git fetch --unshallow` (in CI, `fetch-depth: 0`)."
        return (
            f"For the full answer run `git fetch origin {case.base.commit}`. "
            "If a squash merge left that commit behind, `planfile rebase` gives the plan a new base."
        )


def _advise(case: Evidence, files: list[FileNews], blocks: list[BlockNews]) -> tuple[Advice, str]:
    planned = [file for file in files if file.role == "changes" and case.affected[file.path].exact]
    if gone := [file.path for file in planned if file.status == "deleted"]:
        return "replan", f"a file to edit is gone: {listing(gone)}"
    edited = {path for path, carry in case.carries.items() if all(block.search for block in carry.blocks)}
    if there := [file.path for file in planned if file.status == "added" and file.path not in edited]:
        return "replan", f"a file to create is already there: {listing(there)}"
    if conflicts := [block.path for block in blocks if block.state == "conflicts"]:
        return "replan", f"conflict in {count(len(conflicts), 'block')}: {listing(sorted(set(conflicts)))}"
    if case.base.missing:
        return "review", "its base is missing, so there is nothing to compare"
    if files:
        still = ", and no block conflicts" if blocks else ""
        return "review", f"{count(len(files), 'file')} that it changes or cites changed{still}"
    if not case.names_files or (case.loaded.document is None and not case.loaded.plan.changes):
        return "review", "it names no file to change, so there is nothing to compare"
    return "proceed", "no file that it changes or cites has changed"
