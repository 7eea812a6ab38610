"""What has happened to a plan's files on the target: others' changes, and its own earlier work."""

import time
from typing import NamedTuple

from planfile.base.errors import PlanfileError
from planfile.formats.patterns import Patterns
from planfile.formats.protocol import PlanFile
from planfile.judge.branch.branch import Branch
from planfile.judge.branch.versions import Versions
from planfile.judge.changes.baselines import UNSHALLOW
from planfile.judge.changes.drift import Drift
from planfile.judge.stale.model import InferredFrom
from planfile.judge.stale.verdict import Judge
from planfile.task.task import Baseline
from planfile.workspace.loading import cited_paths

_UNKNOWN = "Git cannot show which of its files the target has changed"
_CLOSED = "It was closed on the target already."


class OnTarget(NamedTuple):
    """`moved` is None if git cannot tell. `note` says so, or how it was inferred."""

    moved: list[str] | None
    earlier: frozenset[str] = frozenset()  # Planned, and changed by the plan's own commits.
    settled: frozenset[str] = frozenset()  # Listed when the plan was closed there.
    note: str = ""


def look_at_target(versions: Versions) -> OnTarget:
    branch, file = versions.branch, versions.file
    try:
        theirs = versions.at(branch.fork)
    except PlanfileError:  # Then none of its work is taken for done.
        theirs = None
    if theirs and theirs.plan.status == "done":
        settled = frozenset(change.path for change in theirs.plan.changes)
        return OnTarget(None, settled=settled, note=_CLOSED)
    git = branch.space.git
    baseline = _baseline(versions, on_target=theirs is not None)
    common = git.merge_base([baseline.head, branch.target]) if baseline.head else None
    if common is None:
        return OnTarget(None, note=f"{_UNKNOWN}. {UNSHALLOW}" if git.shallow else "")

    # The base may have commits that the target has got since, in a squash.
    differences = git.at(branch.target).differences({common, baseline.head})
    changed = differences[common].keys() & differences[baseline.head].keys()
    planned = Patterns(change.path for change in file.plan.changes)
    earlier = set(filter(planned.match, _earlier_work(branch, theirs, baseline) if theirs else ()))
    if theirs and file.plan.status == "done" and not any(map(planned.match, branch.changed)):
        earlier |= set(filter(planned.match, git.at(branch.fork).differences([common])[common]))
    cited = set(cited_paths(branch.space, file))
    moved = [
        path
        for path in sorted(changed - earlier - set(versions.names))
        if (planned.match(path) or path in cited) and not file.has_document(path)
    ]
    note = ""
    if file.plan.head and baseline.inferred_from:
        note = "Its base is not in this clone, so the target is compared from the plan's date."
    return OnTarget(moved, frozenset(earlier), note=note)


def _baseline(versions: Versions, *, on_target: bool) -> Baseline:
    """The commit that the plan records, or else the target as it was when the plan was made."""
    branch, plan = versions.branch, versions.file.plan
    git = branch.space.git
    recorded = git.full_ids([plan.head]).get(plan.head) if plan.head else None
    made = plan.generated.timestamp() if plan.generated else None
    if recorded:
        return Baseline(time=made or time.time(), head=recorded, dirty={})

    fork = git.at(branch.fork)
    additions = fork.additions(fork.files.intersection(versions.names) if on_target else ())
    # A rebase gives the commit that added the plan another parent, but keeps its author's time.
    arrival = next(iter([*additions.values(), *versions.edits]), None)
    made = made or (arrival.time if arrival else time.time())
    parent = next(iter(arrival.parents), None) if arrival else branch.tip
    latest = git.merge_base([parent, branch.target]) if parent else None
    head = git.at(latest).last_commit_until(made) if latest else None
    source: InferredFrom = "generated" if plan.generated else "added"
    return Baseline(time=made, head=head, dirty={}, inferred_from=source)


def _earlier_work(branch: Branch, file: PlanFile, baseline: Baseline) -> set[str]:
    """The planned files that its own commits changed before the fork, as lower in a stack."""
    git = branch.space.git
    (verdict,) = Judge(branch.space, brief=True).drifts([Drift(file, baseline)])
    if not verdict.own_commits:
        return set()
    later = git.history(verdict.own_commits, branch.fork)
    earlier = git.commits(set(verdict.own_commits) - later.keys(), merges=True)
    planned = Patterns(change.path for change in file.plan.changes)
    return {path for commit in earlier for path in commit.paths if planned.match(path)}
