"""The plans that a branch carries out, though it does not change them.

One from a host's plan mode is in this clone alone, and another may be on the target already. Other
work may change the same files, and a report must not quote the wrong plan, so it takes more.
"""

from collections.abc import Collection, Mapping, Sequence

from planfile.base.errors import PlanfileError
from planfile.base.text import to_bytes
from planfile.formats.patterns import Patterns
from planfile.formats.protocol import PlanFile
from planfile.formats.wording import words
from planfile.judge.branch.branch import Branch
from planfile.judge.changes.baselines import plan_baseline
from planfile.judge.content.criteria import judge_criteria
from planfile.judge.content.sides import Wanted, read_sides
from planfile.judge.verify.edits import edits_in
from planfile.judge.verify.work import Work
from planfile.workspace.endings import ending_of
from planfile.workspace.host_plans import is_private_plan, without_stamp
from planfile.workspace.loading import load_all


def from_plan_mode(branch: Branch) -> list[str]:
    space = branch.space
    paths = [path for path in space.plans.of_hosts() if path not in branch.files]
    files = load_all(space, paths, closed=True).files.values()
    return _carried_out(branch, [file for file in files if is_private_plan(space, file)])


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
    space, git, plan = branch.space, branch.space.git, file.plan
    changed, before = set(branch.changed), set[str]()
    if base in {commit.id for commit in branch.commits}:
        since = git.at(branch.tip).differences([base])[base].keys()
        changed &= since | (set() if branch.span.until else git.dirty.keys())
    else:
        before = set(git.at(branch.fork).differences([base])[base])
    done = _planned_among(file, changed)
    is_new = len(done) > len(_planned_among(file, before))
    ending = ending_of(space, file.path)
    is_named = git.branch in (plan.branch, ending.branch) and branch.tip == git.head
    is_the_target = not git.branch or f"/{branch.ref}".endswith(f"/{git.branch}")
    if (is_new and is_named and not is_the_target) or _has_any(branch, ending.files):
        return True
    if any(each.form == "has" for each in plan.criteria):
        return bool(done) and _adds_most_texts(branch, file)
    if is_private_plan(space, file) and ending.files:
        return False
    is_most = 2 * len(done) > len({change.path for change in plan.changes})
    return is_new and is_most and bool(done[1:] or len(changed) == 1) and _adds_a_name(branch, file)


def _has_any(branch: Branch, fingerprints: Mapping[str, str]) -> bool:
    """Whether the branch has had one of these files with that very content."""
    versions = {pair for commit in branch.commits for pair in commit.new_ids().items()}
    edited = () if branch.span.until else branch.changed.intersection(fingerprints)
    versions.update((path, branch.space.fingerprint(path)) for path in edited)
    return any(id and (path, id) in versions for path, id in fingerprints.items())


def _adds_a_name(branch: Branch, file: PlanFile) -> bool:
    """Whether its files gain one of the plan's names, if that has any which they lacked."""
    paths = [change.path for change in file.plan.changes if change.path in branch.changed]
    edits = edits_in(branch.space, file, branch.span)(paths).values()
    before = words(to_bytes(" ".join(edit.before for edit in edits)))
    after = words(to_bytes(" ".join(edit.after for edit in edits)))
    in_paths = words(to_bytes(" ".join(change.path for change in file.plan.changes)))
    body = without_stamp(file.text) if is_private_plan(branch.space, file) else file.full_text()
    names = (file.wording.names & words(to_bytes(body))) - in_paths
    return names <= before or not names.isdisjoint(before ^ after)


def _adds_most_texts(branch: Branch, file: PlanFile) -> bool:
    """Of those that its criteria ask for, and that are not there yet."""
    span = branch.span
    (sides,) = read_sides(branch.space, [Wanted(file, span.baseline, span.until)])
    then, now = (
        judge_criteria(file, sides._replace(after=files), Work([], {}), {})
        for files in (sides.before, sides.after)
    )
    pairs = zip(then, now, strict=True)
    states = [new.state for old, new in pairs if (old.form, old.state) == ("has", "unmet")]
    return 2 * states.count("met") > len(states)


def _planned_among(file: PlanFile, paths: Collection[str]) -> list[str]:
    planned = Patterns(change.path for change in file.plan.changes)
    return sorted({entry for path in paths if (entry := planned.match(path))})
