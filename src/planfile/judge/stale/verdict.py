"""The verdict on a plan: the fixed rule, the affected files and the advice."""

import time
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from planfile.base import config
from planfile.edits.diff import unified
from planfile.formats.native.lint import CLOCK_SKEW
from planfile.formats.protocol import PlanFile
from planfile.judge.authorship import work_commits
from planfile.judge.changes.baselines import plan_baselines
from planfile.judge.changes.drift import Drift, find_drift, follow_renames
from planfile.judge.changes.history import History, Relation
from planfile.judge.changes.size_limit import paths_with_blocks, size_error
from planfile.judge.landing.model import OwnWork
from planfile.judge.landing.verdict import judge_work
from planfile.judge.stale.advice import advise, advise_on_branch, advise_on_work
from planfile.judge.stale.changed_names import with_changed_names
from planfile.judge.stale.commits_since import CommitIndex
from planfile.judge.stale.model import AffectedFile, BlockStatus, Reason, Staleness
from planfile.workspace.finding import name_of
from planfile.workspace.loading import LoadedPlans
from planfile.workspace.stamps import stamp_error
from planfile.workspace.workspace import Workspace


class Judge:
    """Judges plans at the moment `now`. With `diff`, a verdict shows how its files changed.

    A `brief` verdict may lack the files of a plan whose work is over, and does not depend on which
    other plans are judged with it. `branch_work` has, for the plans of a branch, the files that it
    changed.
    """

    def __init__(
        self,
        space: Workspace,
        *,
        max_age: str | None = None,
        diff: bool = False,
        brief: bool = False,
        now: datetime | None = None,
        branch_work: Mapping[str, Collection[str]] | None = None,
    ) -> None:
        self._space = space
        self._max_age = config.seconds(max_age or space.config.max_age)
        self._with_diff = diff
        self._brief = brief
        self._branch_work = branch_work or {}
        self._now = now.timestamp() if now else time.time()

    def plan(self, file: PlanFile) -> Staleness:
        return self.plans(LoadedPlans([file.path], {file.path: file}))[0]

    def plans(self, loaded: LoadedPlans) -> list[Staleness]:
        errors = dict(loaded.errors)
        for path, file in loaded.files.items():
            error = stamp_error(self._space, file)
            error = error or size_error(self._space, paths_with_blocks(file.plan))
            if error:
                errors[path] = error
        files = [file for file in loaded.files.values() if file.path not in errors]
        baselines = plan_baselines(self._space, files)
        drifts = [Drift(file, baselines[file.path]) for file in files]
        verdicts = {verdict.path: verdict for verdict in self.drifts(drifts)}
        for path, error in errors.items():
            hint = error.hint or None
            verdicts[path] = Staleness(
                path=path, slug=name_of(path), stale=True, error=error.message, hint=hint
            )
        return [verdicts[path] for path in loaded.paths]

    def drifts(self, drifts: Sequence[Drift], *, own_conflicts: bool = False) -> list[Staleness]:
        """With `own_conflicts`, a conflict with an approved task's own work counts too."""
        space = self._space
        # For a brief verdict on another tool's plan, it may be enough that its work is over.
        deferred = [drift for drift in drifts if self._brief and _can_wait(space, drift)]
        bases = {drift.baseline.head for drift in drifts if not drift.baseline.missing}
        with ThreadPoolExecutor(1) as thread:  # In a large repository, both mostly wait for git.
            walk = thread.submit(History, space.git, bases)
            at_once = [drift for drift in drifts if drift not in deferred]
            find_drift(space, at_once)
        history = walk.result()
        own_work = judge_work(space, history, drifts)
        unsettled = [
            drift
            for drift in deferred
            if not own_work[drift].is_over
            or history.since(drift.baseline.head).isdisjoint(own_work[drift].commits)
        ]
        find_drift(space, unsettled)
        follow_renames(space, [drift for drift in drifts if not drift.edits], history)

        commits = CommitIndex(space, history, [drift.file for drift in drifts], self._brief)
        verdicts = {
            drift: self._verdict(drift, commits, own_work[drift], own_conflicts) for drift in drifts
        }
        verdicts = with_changed_names(space, verdicts, len(drifts) == 1 and not self._brief)
        found = list(verdicts.values())
        return _with_diffs(space, found) if self._with_diff else found

    def _verdict(
        self, drift: Drift, commits: CommitIndex, own: OwnWork, own_conflicts: bool
    ) -> Staleness:
        baseline = drift.baseline
        relation: Relation = "unknown"
        since: frozenset[str] = frozenset()
        if not baseline.missing:
            relation = commits.history.relation(baseline.head)
            since = commits.history.since(baseline.head)
        task = self._space.task_for(drift.file.path)
        approval = task.baseline if task and task.is_under_way else None
        if task and approval:
            since -= work_commits(self._space, task, drift.file.plan)

        others = since - own.all_commits
        files = [
            commits.report(path, drift.affected[path], others) for path in sorted(drift.affected)
        ]
        blocks = [
            BlockStatus(path=path, line=block.at.line, state=edits.judgements[block].state)
            for path, edits in drift.edits.items()
            for block in edits.blocks
        ]
        if approval and relation == "ancestor":  # What no other commit touched is the task's work.
            files = [file for file in files if file.commits]
            if not own_conflicts:
                touched = {file.path for file in files}
                blocks = [b for b in blocks if b.state != "conflicts" or b.path in touched]
        if approval or own_conflicts or _is_only_applied(drift, own):
            advice, why = advise(drift, files, blocks)
        else:
            files = _without_own_work(files, own)
            advice, why = advise_on_work(drift, files, blocks, own)
        branch_work = self._branch_work.get(drift.file.path)
        if advice == "replan" and branch_work:
            advice, why = advise_on_branch(drift, files, blocks, own, branch_work)

        age = self._now - baseline.time
        in_future = age < -CLOCK_SKEW.total_seconds()
        commit_count = None if relation == "unknown" else commits.count(drift, since)
        reasons = self._fixed_rule(age, relation, commit_count)
        return Staleness(
            path=drift.file.path,
            slug=drift.file.plan.slug,
            stale=in_future or bool(reasons),
            reasons=reasons,
            age_seconds=int(age),
            base=baseline.head,
            base_source="inferred" if baseline.inferred_from else "recorded",
            inferred_from=baseline.inferred_from,
            head=self._space.git.head,
            commits_since=commit_count,
            advice=advice,
            why=why,
            files=files,
            blocks=blocks,
            error="the plan is dated in the future" if in_future else None,
            hint=self._hint(drift, relation),
            status=drift.file.plan.status,
            work=own.work,
            own_commits=list(own.commits),
            landing=own.landing,
        )

    def _fixed_rule(self, age: float, relation: Relation, commit_count: int | None) -> list[Reason]:
        holds: dict[Reason, bool] = {
            "age": age > self._max_age,
            "commits": relation == "ancestor" and bool(commit_count),
            "rewritten": relation == "rewritten",
            "base-missing": relation == "unknown",
        }
        return [reason for reason in holds if holds[reason]]

    def _hint(self, drift: Drift, relation: Relation) -> str | None:
        """What would make the verdict more complete."""
        git = self._space.git
        if relation == "unknown" and git.shallow:
            return (
                "This clone is shallow. For the full answer run `git fetch --unshallow` "
                "(in CI, `fetch-depth: 0`)."
            )
        if relation == "unknown":
            return (
                f"For the full answer run `git fetch origin {drift.baseline.head}`. If a squash "
                "merge dropped that commit, `planfile rebase` gives the plan a new base."
            )
        unmerged = [edits for edits in drift.edits.values() if edits.result is None]
        if any(edits.base.text.content is None for edits in unmerged) and git.partial:
            return (
                "This clone is partial, so blocks could not be merged. "
                "Run `git fetch --refetch --no-filter`."
            )
        if drift.baseline.inferred_from == "saved":
            return "Saving the plan moves that base. `planfile stamp PATH` pins it."
        return None


def _with_diffs(space: Workspace, verdicts: list[Staleness]) -> list[Staleness]:
    blobs = space.git.blobs({(v.base, file.path) for v in verdicts for file in v.files if v.base})

    def diff(base: str | None, file: AffectedFile) -> str:
        old, new = blobs.get((base or "", file.path)), space.read(file.renamed_to or file.path)
        if any(b"\0" in content for content in (old, new) if content):
            return f"Binary file {file.path} differs\n"
        return unified(file.path, old, new, file.renamed_to)

    return [
        each.model_copy(update={"diff": "".join(diff(each.base, file) for file in each.files)})
        for each in verdicts
    ]


def _without_own_work(files: list[AffectedFile], own: OwnWork) -> list[AffectedFile]:
    """The files that somebody else has changed too. One that the plan created is not new."""
    if own.landing is None:
        return files
    done = set(own.landing.done)
    found = []
    for file in files:
        is_edited = file.uncommitted and not (own.landing.uncommitted and file.path in done)
        if file.commits or is_edited:
            is_own = file.status == "added" and file.path in done
            found.append(file.model_copy(update={"status": "modified"}) if is_own else file)
    return found


def _is_only_applied(drift: Drift, own: OwnWork) -> bool:
    """Whether an open plan's blocks are in the work tree, and none of its work is committed."""
    has_blocks_in = any(edits.having("applied") for edits in drift.edits.values())
    return has_blocks_in and not own.commits and drift.file.plan.status == "open"


def _can_wait(space: Workspace, drift: Drift) -> bool:
    """Whether a plan's work can be judged before its drift is known."""
    file = drift.file
    is_known = file.plan.criteria or space.task_for(file.path)
    return file.is_inferred and not (drift.baseline.missing or is_known)
