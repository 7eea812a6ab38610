"""How much of a plan's work is done, by its criteria. Where it has some, nothing is inferred."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from planfile.base.file_kinds import required
from planfile.formats.model import Criterion
from planfile.formats.patterns import Patterns
from planfile.judge.authorship import Authorship
from planfile.judge.changes.drift import Drift
from planfile.judge.changes.history import History
from planfile.judge.content.criteria import judge_criteria, mentions
from planfile.judge.content.definitions import parts_of
from planfile.judge.content.sides import CannotTell, Sides, Wanted, read_sides
from planfile.judge.landing.model import Landing, OwnWork
from planfile.judge.verify.last_result import standing_result
from planfile.judge.verify.work import Work
from planfile.task.task import Task
from planfile.workspace.workspace import Workspace


def with_criteria(
    space: Workspace, history: History, found: Mapping[Drift, OwnWork]
) -> dict[Drift, OwnWork]:
    """It also notes in each drift what its criteria have `lost`."""
    drifts = [each for each in found if each.file.plan.criteria and not each.baseline.missing]
    wanted = [_wanted(space, drift) for drift in drifts]
    decided = dict(found)
    for drift, sides in zip(drifts, read_sides(space, wanted), strict=True):
        lost = dict(_lost(drift, sides))
        drift.lost = {criterion.path: name for criterion, name in lost.items()}
        states = _states(drift, sides)
        task = space.task_for(drift.file.path)
        # A task may have removed such a name itself.
        states |= dict.fromkeys(_failed(space, task, drift) if task else lost, False)
        if states:
            decided[drift] = _own_work(space, history, drift, sides, states, found[drift])
    return decided


def _wanted(space: Workspace, drift: Drift) -> Wanted:
    """A re-plan moves the plan's base, but not the start of its task's work."""
    task = space.task_for(drift.file.path)
    if task and task.baseline and not space.git.lacks(task.baseline.head):
        planned = [change.path for change in drift.file.plan.changes]
        moves = Authorship(space, task).moved_by_others(planned)
        return Wanted(drift.file, task.baseline, moves=moves)
    return Wanted(drift.file, drift.baseline, committed=drift.committed)


def _states(drift: Drift, sides: Sides) -> dict[Criterion, bool]:
    """Whether each is met. One that was met from the start shows nothing."""
    work = Work(list(sides.changed), {})
    at_start = judge_criteria(drift.file, sides._replace(after=sides.before), work, {})
    today = judge_criteria(drift.file, sides, work, {})
    return {
        criterion: now.state == "met"
        for criterion, then, now in zip(drift.file.plan.criteria, at_start, today, strict=True)
        if criterion.asks_for_an_edit
        and (now.state == "unmet" or (now.state == "met" and then.state != "met"))
    }


def _failed(space: Workspace, task: Task, drift: Drift) -> list[Criterion]:
    """The commands that are known to fail on these very files."""
    has_failed = task.verified and task.verified.outcome == "validator-failed"
    result = standing_result(space, task) if has_failed else None
    commands = [each for each in drift.file.plan.criteria if each.form == "passes"]
    return [each for each in commands if result and result.exit_codes.get(each.value)]


def _lost(drift: Drift, sides: Sides) -> Iterator[tuple[Criterion, str]]:
    """The files and names that have gone, though the plan does not say that they will."""
    plan = drift.file.plan
    to_delete = Patterns(change.path for change in plan.changes if change.action == "delete")
    to_go = " ".join(each.value for each in plan.criteria if each.form == "no longer has")
    for criterion in plan.criteria:
        old, new = sides.names(criterion.path)
        if not criterion.path or to_delete.match(new) or not sides.before.has(old):
            continue
        name = criterion.value
        must_stay = criterion.form == "changes" and set(parts_of(name)).isdisjoint(parts_of(to_go))
        with suppress(CannotTell):
            if not sides.after.has(new):
                yield criterion, old
            elif must_stay and mentions(sides.before, old, name) > mentions(sides.after, new, name):
                yield criterion, f"{name} in {old}"


def _own_work(
    space: Workspace,
    history: History,
    drift: Drift,
    sides: Sides,
    states: Mapping[Criterion, bool],
    inferred: OwnWork,
) -> OwnWork:
    has_task = bool(inferred.landing and space.task_for(drift.file.path))
    if not (has_task or any(states.values())):
        return OwnWork("pending")
    planned = list(dict.fromkeys(change.path for change in drift.file.plan.changes))
    begun = {path for path in planned if any(map(Patterns([path]).match, sides.changed))}
    unmet = [criterion for criterion, is_met in states.items() if not is_met]
    left = {*planned} - begun | {criterion.path for criterion in unmet}
    left.update(path for path, edits in drift.edits.items() if edits.having("applies"))
    if has_task and inferred.landing:
        left.update(set(inferred.landing.left) - sides.moves.keys())
    is_whole = not (unmet or left & required(planned))
    has_its_text = any(is_met and each.form != "changes" for each, is_met in states.items())
    if not (is_whole or has_its_text or inferred.landing):  # Anybody may change a function.
        return OwnWork("pending" if drift.edits else "unknown")
    done = [path for path in planned if path not in left]
    landing = Landing(
        exact=True,
        done=done,
        left=[path for path in planned if path in left],
        uncommitted=not begun.isdisjoint(space.git.dirty),
        evidence=[f"{len(states) - len(unmet)} of {len(states)} criteria are met"],
        unmet=[criterion.text for criterion in unmet],
    )
    own = inferred._replace(
        work="landed" if is_whole else "partial",
        landing=landing,
        begun=frozenset(criterion.path for criterion, is_met in states.items() if is_met),
    )
    if own.commits or own.work != "landed":
        return own
    commits = [each.id for each in history.touching(done, history.since(drift.baseline.head))]
    return own._replace(commits=commits[::-1], all_commits=frozenset(commits))
