"""The stretch of history in which `verify` looks for a plan's work."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from planfile.base.errors import PlanfileError
from planfile.formats.model import protected
from planfile.formats.patterns import Patterns
from planfile.formats.protocol import PlanFile
from planfile.judge.changes.baselines import plan_baseline, require_commit
from planfile.judge.pausing import resumed
from planfile.judge.stale.verdict import Judge
from planfile.judge.verify.work import Work, committed_work, find_work
from planfile.task.task import Baseline, Task
from planfile.workspace.stamps import require_stamp
from planfile.workspace.workspace import Workspace

Since = Literal["approval", "ref", "base"]


class Span(NamedTuple):
    baseline: Baseline
    since: Since
    until: str | None = None  # The last commit, or None for the work tree.
    task: Task | None = None  # It tells its own changes from others'.
    commits: Sequence[str] = ()  # If there are any, only these count.

    def work(self, space: Workspace, file: PlanFile, leftovers: Collection[str]) -> Work:
        base = self.baseline.head
        if self.until:
            work = committed_work(space, file, base, self.until, self.commits)
        else:
            work = find_work(space, file, self.baseline, self.task, leftovers)
        if self.since == "ref" and base:
            return work._replace(moves=_renamed_before(space, file, base))
        return work


def find_span(space: Workspace, file: PlanFile, until: str | None) -> Span:
    """The first that there is: the task's, the plan's own commits, or all since its base."""
    end = None if until is None else require_commit(space.git, until)
    task = space.task_for(file.path) or resumed(space, file.path)
    if task and task.baseline:
        return Span(task.baseline, "approval", end, task)

    require_stamp(space, file)
    baseline = plan_baseline(space, file)
    commits = [] if end else _own_commits(space, file)
    if commits and not _has_left_its_scope(space, file, baseline):
        parent = space.git.resolve(f"{commits[0]}^")
        before = Baseline(time=baseline.time, head=parent, dirty={})
        return Span(before, "base", commits[-1], commits=commits)
    if baseline.missing:
        hint = "Fetch it, or pass `--base REF`."
        raise PlanfileError("no-base", "the plan's base is not in this clone", hint)
    return Span(baseline, "base", end)


def _renamed_before(space: Workspace, file: PlanFile, fork: str) -> dict[str, str]:
    """The planned files that were renamed between the commit that a plan records and the fork."""
    git, head = space.git, file.plan.head
    gone = {each.path for each in file.plan.changes if each.action == "modify"} - git.files
    start = git.full_ids([head]).get(head) if gone and head else None
    renames = git.renames([(start, fork)])[start, fork] if start and not git.partial else {}
    return {path: renames[path] for path in gone if path in renames}


def _own_commits(space: Workspace, file: PlanFile) -> list[str]:
    """Those of a plan that has landed. Another tool's plan may also have stopped halfway."""
    verdict = Judge(space, brief=True).plan(file)
    landing = verdict.landing
    if landing is None or landing.uncommitted:
        return []
    if verdict.work == "landed":
        return verdict.own_commits
    if not file.is_inferred or landing.undone:
        return []
    may_go_on = any(changed.path in landing.left for changed in verdict.files)
    return [] if may_go_on and not landing.was_mostly_done else verdict.own_commits


def _has_left_its_scope(space: Workspace, file: PlanFile, baseline: Baseline) -> bool:
    """Whether a forbidden file has changed since the base. An inference must not hide that."""
    if not protected(file.plan) or baseline.missing:
        return False
    changed = find_work(space, file, baseline, None).paths
    return any(map(Patterns(protected(file.plan)).match, changed))
