"""How much of each plan was carried out.

A plan's criteria, its blocks and a task's own record are exact. All else is an inference.
"""

from collections.abc import Collection, Sequence

from planfile.base.file_kinds import is_code, required
from planfile.base.text import count
from planfile.judge.authorship import work_commits
from planfile.judge.changes.drift import Drift
from planfile.judge.changes.history import History
from planfile.judge.landing.blocks import BlockWork, find_block_work, has_moved_on
from planfile.judge.landing.by_criteria import with_criteria
from planfile.judge.landing.growth import best_run, grow
from planfile.judge.landing.inference import evidence, infer, is_near_miss, is_work_on_it
from planfile.judge.landing.model import Landing, OwnWork, WorkState
from planfile.judge.landing.presence import Tree
from planfile.judge.landing.progress import Progress, find_progress
from planfile.judge.landing.search import Search, search_all
from planfile.judge.landing.timeline import Timeline
from planfile.judge.pausing import resumed
from planfile.judge.verify.comparison import compare
from planfile.judge.verify.work import find_work
from planfile.workspace.loading import load_judged
from planfile.workspace.workspace import Workspace


def judge_work(space: Workspace, history: History, drifts: Sequence[Drift]) -> dict[Drift, OwnWork]:
    return with_criteria(space, history, _by_history(space, history, drifts))


def _by_history(
    space: Workspace, history: History, drifts: Sequence[Drift]
) -> dict[Drift, OwnWork]:
    known = {drift: _from_task(space, history, drift) or _untouched(drift) for drift in drifts}
    found = {drift: own for drift, own in known.items() if own}
    # A task's record has the files that it changed, but not whether its commits still hold.
    others = [drift for drift, own in known.items() if own is None or _is_committed(own)]
    if not others:
        return found
    timeline = Timeline(space, history, [drift.baseline for drift in others])
    tree = Tree(space, timeline)
    searches = search_all(space, timeline, others)

    def judge(chosen: dict[Drift, Search]) -> None:
        blocks = find_block_work(timeline, tree, chosen)
        for drift, search in chosen.items():
            if own := known[drift]:
                found[drift] = _without_undone(timeline, tree, search, own)
            elif drift.edits:
                found[drift] = _from_blocks(timeline, tree, drift, search, blocks[drift])
            else:
                found[drift] = _inferred(timeline, tree, drift, search)

    judge(searches)
    waiting = tree.read_earlier()  # What seemed to be gone may have moved.
    judge({drift: search for drift, search in searches.items() if search.clues in waiting})
    return found


def _is_committed(own: OwnWork) -> bool:
    return own.work == "landed" and bool(own.commits)


def _planned(drift: Drift) -> list[str]:
    return list(dict.fromkeys(change.path for change in drift.file.plan.changes))


def _from_task(space: Workspace, history: History, drift: Drift) -> OwnWork | None:
    """None unless the plan has a task that has done something."""
    task = space.task_for(drift.file.path)
    if task and not task.is_under_way:  # It is being planned again, and the work has stopped.
        return None
    task = task or resumed(space, drift.file.path)
    baseline = task.baseline if task else None
    if task is None or baseline is None or space.git.lacks(baseline.head):
        return None
    file = load_judged(space, task.plan)
    work = find_work(space, file, baseline, task)
    comparison = compare(space, file, work, None)
    if not comparison.done:
        return None
    unapplied = {path for path, edits in drift.edits.items() if edits.having("applies")}
    missing = {*comparison.missing, *unapplied}
    left = [path for path in _planned(drift) if work.moves.get(path, path) in missing]
    own = work_commits(space, task, file.plan) & history.since(drift.baseline.head)
    commits = [
        commit.id
        for commit in reversed(history.commits.values())
        if commit.id in own and len(commit.parents) < 2 and any(map(is_code, commit.paths))
    ]
    landing = Landing(
        exact=True,
        done=[path for path in _planned(drift) if path not in left],
        left=left,
        uncommitted=any(path in space.git.dirty for path in comparison.done),
        evidence=["the task's own record"],
    )
    return OwnWork("partial" if left else "landed", landing, commits, frozenset(commits))


def _without_undone(timeline: Timeline, tree: Tree, search: Search, own: OwnWork) -> OwnWork:
    traces = [each for each in search.traces if timeline.commits[each.number].id in own.commits]
    undone = find_progress(tree, search, traces, {trace.number for trace in traces}).undone
    if not undone or own.landing is None:
        return own
    done = [path for path in own.landing.done if path not in undone]
    lists = {"done": done, "left": sorted(undone), "undone": sorted(undone)}
    return own._replace(work="partial", landing=own.landing.model_copy(update=lists))


def _untouched(drift: Drift) -> OwnWork | None:
    """The answer that needs no history, if there is one."""
    if drift.edits and not has_moved_on(drift):
        prose = [path for path in drift.affected if path not in drift.edits]
        if not any(drift.affected[path].role == "changes" for path in prose):
            return OwnWork("pending")
    if drift.baseline.inferred_from or drift.baseline.missing or drift.edits:
        return None
    if not drift.file.plan.changes:
        return None if drift.file.is_inferred else OwnWork("unknown")
    only_cited = all(file.role == "cites" for file in drift.affected.values())
    if only_cited and not drift.file.is_inferred:
        return OwnWork("pending")
    return None


def _from_blocks(
    timeline: Timeline, tree: Tree, drift: Drift, search: Search, blocks: BlockWork
) -> OwnWork:
    """The files that have no block are done if the same run of commits has changed them."""
    prose = {path for path in _planned(drift) if path not in drift.edits}
    numbers, done, undone = set(blocks.numbers), blocks.progress.done, blocks.progress.undone
    signs = [f"{count(len(done), 'file')} with all blocks applied"] if done else []
    run = None
    if blocks.begun:
        seeds = [trace for trace in search.traces if trace.number in numbers]
        run = grow(search, seeds) if seeds and prose else None
    else:
        run = best_run(search)
        if run is None or not is_work_on_it(run) or run.files.isdisjoint(prose):
            return OwnWork("pending")
    if run:
        progress = find_progress(tree, search, run.traces, numbers)
        done, undone = done | (progress.done & prose), undone | (progress.undone & prose)
        numbers |= {trace.number for trace in run.traces if not prose.isdisjoint(trace.files)}
    if undone and not done:
        return OwnWork("pending")
    is_complete = done >= {*drift.edits, *required(_planned(drift))}
    work: WorkState = "landed" if is_complete else "partial"
    return _own_work(timeline, drift, work, numbers, Progress(done, undone), signs, exact=not prose)


def _inferred(timeline: Timeline, tree: Tree, drift: Drift, search: Search) -> OwnWork:
    suspects = [each for each in search.traces if each.names_the_plan or each.names or each.lines]
    perhaps_own = frozenset(path for trace in suspects for path in trace.created)
    run = best_run(search)
    work: WorkState = "unknown" if run and is_near_miss(run) else "pending"
    if run and is_work_on_it(run):
        progress = find_progress(tree, search, run.traces)
        work = infer(run, progress)
        if work in ("landed", "partial"):
            numbers = [trace.number for trace in run.traces]
            touched = {path for number in numbers for path in timeline.commits[number].paths}
            progress.done.update(touched - search.clues.files.keys())
            own = _own_work(timeline, drift, work, numbers, progress, evidence(run), exact=False)
            return own._replace(perhaps_own=perhaps_own)
    may_be_own = run is not None and run.is_tied and (work == "unknown" or is_work_on_it(run))
    can_tell = search.clues.files and not drift.baseline.missing
    answer = work if can_tell else "unknown"
    return OwnWork(answer, is_near_miss=may_be_own, perhaps_own=perhaps_own)


def _own_work(
    timeline: Timeline,
    drift: Drift,
    work: WorkState,
    numbers: Collection[int],
    progress: Progress,
    signs: list[str],
    *,
    exact: bool,
) -> OwnWork:
    commits = [timeline.commits[number] for number in sorted(numbers) if number != timeline.today]
    merged = [each for commit in commits for each in timeline.brought_by(commit)]
    landing = Landing(
        exact=exact,
        done=[path for path in _planned(drift) if path in progress.done],
        left=[path for path in _planned(drift) if path not in progress.done],
        undone=[path for path in _planned(drift) if path in progress.undone],
        uncommitted=timeline.today in numbers,
        evidence=signs,
    )
    ids = [commit.id for commit in commits]
    return OwnWork(work, landing, ids, frozenset([*ids, *(each.id for each in merged)]))
