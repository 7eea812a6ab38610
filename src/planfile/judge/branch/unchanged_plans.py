"""The plans that a branch carries out, though it does not change them.

One from a host's plan mode is in this clone alone, and another may be on the target already. Only
the work can tell, so a plan counts if it is more on the branch than before it.
"""

from collections.abc import Collection, Sequence

from planfile.base.errors import PlanfileError
from planfile.formats.patterns import Patterns
from planfile.formats.protocol import PlanFile
from planfile.judge.branch.branch import Branch
from planfile.judge.changes.baselines import plan_baseline
from planfile.judge.content.criteria import judge_criteria
from planfile.judge.content.sides import Wanted, read_sides
from planfile.judge.verify.work import Work
from planfile.workspace.host_plans import is_private
from planfile.workspace.loading import load_all


def from_plan_mode(branch: Branch) -> list[str]:
    space = branch.space
    paths = [path for path in space.plans.of_hosts() if path not in branch.files]
    files = load_all(space, paths, closed=True).files.values()
    return _carried_out(branch, [file for file in files if is_private(space, file)])


def from_the_target(branch: Branch) -> list[str]:
    space = branch.space
    paths = [path for path in space.plans.among(branch.files) if space.is_file(path)]
    return _carried_out(branch, list(load_all(space, paths, closed=False).files.values()))


def _carried_out(branch: Branch, files: Sequence[PlanFile]) -> list[str]:
    git = branch.space.git
    touched = [file for file in files if file.plan.status != "abandoned"]
    touched = [file for file in touched if _planned_among(file, branch.changed)]
    found = []
    for file in touched:
        try:
            baseline = plan_baseline(branch.space, file)
            base = branch.fork if baseline.missing else baseline.head
            if _is_its_work(branch, file, base and git.merge_base([base, branch.tip])):
                found.append(file.path)
        except PlanfileError:  # It can still be named.
            continue
    return found


def _is_its_work(branch: Branch, file: PlanFile, base: str | None) -> bool:
    """`base` is the last commit that both the plan and the branch build on."""
    git, plan = branch.space.git, file.plan
    changed, before = set(branch.changed), set[str]()
    if base in {commit.id for commit in branch.commits}:
        since = git.at(branch.tip).differences([base])[base].keys()
        changed &= since | (set() if branch.span.until else git.dirty.keys())
    else:
        before = set(git.at(branch.fork).differences([base])[base])
    done = _planned_among(file, changed)
    if not done:
        return False
    is_on_this_branch = plan.branch == git.branch and branch.tip == git.head
    is_on_the_target = plan.branch is None or f"/{branch.ref}".endswith(f"/{plan.branch}")
    if not (is_on_this_branch or is_on_the_target) and _has_gone_its_own_way(branch, plan.branch):
        return False
    is_for_it = is_on_this_branch and not is_on_the_target
    is_new = len(done) > len(_planned_among(file, before))
    if any(each.form == "has" for each in plan.criteria):
        return (is_for_it and is_new) or _adds_a_text(branch, file)
    is_most = 2 * len(done) > len({change.path for change in plan.changes})
    is_plain = done[1:] or is_private(branch.space, file) or len(changed) == 1
    return is_new and (is_for_it or bool(is_most and is_plain))


def _has_gone_its_own_way(branch: Branch, name: str | None) -> bool:
    git = branch.space.git
    tip = git.resolve(f"refs/heads/{name}")
    return tip is not None and git.merge_base([tip, branch.tip]) != tip


def _adds_a_text(branch: Branch, file: PlanFile) -> bool:
    """Whether the branch brings one that a criterion asks for."""
    span = branch.span
    (sides,) = read_sides(branch.space, [Wanted(file, span.baseline, span.until)])
    then, now = (
        judge_criteria(file, sides._replace(after=files), Work([], {}), {})
        for files in (sides.before, sides.after)
    )
    pairs = zip(then, now, strict=True)
    return any(
        new.form == "has" and (old.state, new.state) == ("unmet", "met") for old, new in pairs
    )


def _planned_among(file: PlanFile, paths: Collection[str]) -> list[str]:
    planned = Patterns(change.path for change in file.plan.changes)
    return sorted({entry for path in paths if (entry := planned.match(path))})
