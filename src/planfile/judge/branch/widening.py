"""Whether a plan came to allow more after its work began."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from planfile.base.errors import PlanfileError
from planfile.formats.model import Plan
from planfile.formats.patterns import Patterns
from planfile.judge.branch.branch import Branch
from planfile.judge.branch.versions import Versions
from planfile.judge.changes.baselines import UNSHALLOW

_UNKNOWN = "Git cannot show whether its files or scope grew"


class Widening(NamedTuple):
    """The fields of a `PlanReport`. `note` says why `widened` is None, if that can be helped."""

    widened: bool | None
    files_added: Sequence[str] = ()
    scope_in_added: Sequence[str] = ()
    scope_out_removed: Sequence[str] = ()
    criteria_removed: Sequence[str] = ()
    note: str = ""


def find_widening(versions: Versions, work: Collection[str], *, begun: bool) -> Widening:
    """With `begun`, some work is on the target."""
    branch = versions.branch
    if not work and not begun:
        return Widening(False)
    if branch.is_cut_off:
        return Widening(None, note=f"{_UNKNOWN}. {UNSHALLOW}")
    start = branch.fork if begun else _last_commit_before(branch, set(work))
    try:
        on_target = versions.at(branch.fork)
        before = versions.at(start)
        on_branch = (versions.at(commit.id) for commit in versions.edits)
        first = before or next(filter(None, on_branch), None)
    except PlanfileError as error:
        return Widening(None, note=f"{_UNKNOWN}: {error.message}. {error.hint}".rstrip())

    # What the target's version allows was not this branch's doing.
    widening = _widening(versions.file.plan, [old.plan for old in (first, on_target) if old])
    if widening.widened:
        return widening
    is_unknown = before is None or (not begun and _has_work_in_a_merge(branch, work))
    return Widening(None) if is_unknown else widening


def _last_commit_before(branch: Branch, work: set[str]) -> str | None:
    """What the target has got since, as by squashing the branch below, did not begin the work."""
    first_changes: dict[str, int] = {}
    for number, commit in enumerate(branch.commits):
        for path, new_id in commit.new_ids().items():
            if new_id == branch.ids_at_fork.get(path):
                first_changes.pop(path, None)
            elif path in work:
                first_changes.setdefault(path, number)
    if not first_changes:
        return branch.tip
    return next(iter(branch.commits[min(first_changes.values())].parents), None)


def _has_work_in_a_merge(branch: Branch, work: Collection[str]) -> bool:
    """Whether a file differs at the tip, though none of the branch's own commits changed it."""
    committed = branch.ids_at_fork.keys() & work
    return bool(committed.difference(*(commit.paths for commit in branch.commits)))


def _widening(plan: Plan, earlier: Sequence[Plan]) -> Widening:
    """What a plan allows that none of its earlier versions did."""
    if not earlier:
        return Widening(False)
    listed = [change.path for old in earlier for change in old.changes]
    files = _not_covered((change.path for change in plan.changes), listed)
    scope_in = _not_covered(plan.scope.in_, [entry for old in earlier for entry in old.scope.in_])
    scope_out = _not_covered(earlier[0].scope.out, plan.scope.out)
    for old in earlier[1:]:
        scope_out = list(filter(Patterns(old.scope.out).covers, scope_out))
    kept = {each.meaning for each in plan.criteria}
    in_all = set.intersection(*({each.meaning for each in old.criteria} for old in earlier))
    criteria = [each.text for each in earlier[0].criteria if each.meaning in in_all - kept]
    is_wider = bool(files or scope_in or scope_out or criteria)
    return Widening(is_wider, files, scope_in, scope_out, criteria)


def _not_covered(entries: Iterable[str], by: Iterable[str]) -> list[str]:
    patterns = Patterns(by)
    return [entry for entry in dict.fromkeys(entries) if not patterns.covers(entry)]
