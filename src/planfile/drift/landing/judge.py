"""How much of each plan was carried out.

A task's own record and a plan's blocks are exact, and come first. All else is an inference.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from planfile.drift.affected import Drift
from planfile.drift.authorship import own_commits
from planfile.drift.comparison import compare
from planfile.drift.history import History
from planfile.drift.landing.blocks import BlockWork, find_block_work, has_moved_on
from planfile.drift.landing.growth import best_run, grow
from planfile.drift.landing.kinds import is_code, may_be_left
from planfile.drift.landing.runs import Run, Search
from planfile.drift.landing.search import search_all
from planfile.drift.landing.timeline import Timeline
from planfile.drift.landing.traces import ON_TOPIC
from planfile.drift.landing.weighing import is_work_on_it, weigh
from planfile.drift.model import Landing, WorkState
from planfile.drift.pausing import resumed
from planfile.drift.work import find_work
from planfile.text import count
from planfile.workspace.workspace import Workspace


class OwnWork(NamedTuple):
    """What was found of one plan's work."""

    work: WorkState
    landing: Landing | None = None
    commits: Sequence[str] = ()  # The plan's own, oldest first.
    all_commits: frozenset[str] = frozenset()  # Those, and all that their merges brought.
    is_near_miss: bool = False  # Some commits point to the plan, but not surely enough.
    perhaps_own: frozenset[str] = frozenset()  # Created by commits that have some sign of it.


def judge_work(space: Workspace, history: History, drifts: Sequence[Drift]) -> dict[Drift, OwnWork]:
    known = {drift: _from_task(space, history, drift) or _untouched(drift) for drift in drifts}
    found = {drift: own for drift, own in known.items() if own}
    others = [drift for drift in drifts if drift not in found]
    if others:
        timeline = Timeline(space, history, [drift.baseline for drift in others])
        searches = search_all(space, timeline, others)
        for drift, search, blocks in zip(
            others, searches, find_block_work(timeline, others), strict=True
        ):
            if drift.edits:
                found[drift] = _from_blocks(timeline, drift, search, blocks)
            else:
                found[drift] = _inferred(timeline, drift, search)
    return found


def _planned(drift: Drift) -> list[str]:
    return list(dict.fromkeys(change.path for change in drift.file.plan.changes))


def _from_task(space: Workspace, history: History, drift: Drift) -> OwnWork | None:
    """None unless the plan has a task that has done something."""
    task = space.task_for(drift.file.path)
    if task and not task.acting:  # It is being planned again, and the work has stopped.
        return None
    task = task or resumed(space, drift.file.path)
    baseline = task.baseline if task else None
    if (
        task is None
        or baseline is None
        or (baseline.head and not space.git.full_ids([baseline.head]))
    ):
        return None
    comparison = compare(space, drift.file, find_work(space, drift.file, baseline, task), None)
    if not comparison.done:
        return None
    unapplied = {path for path, edits in drift.edits.items() if edits.having("applies")}
    left = [path for path in _planned(drift) if path in comparison.missing or path in unapplied]
    own = own_commits(space.git, task) & history.since(drift.baseline.head)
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


def _untouched(drift: Drift) -> OwnWork | None:
    """The answer that needs no history, if there is one."""
    if drift.edits and not has_moved_on(drift):
        prose = [path for path in drift.affected if path not in drift.edits]
        if not any(drift.affected[path].role == "changes" for path in prose):
            return OwnWork("pending")
    if drift.baseline.inferred_from or drift.baseline.missing or drift.edits:
        return None
    if not drift.file.plan.changes:
        return OwnWork("unknown") if drift.file.is_native else None
    if all(file.role == "cites" for file in drift.affected.values()) and drift.file.is_native:
        return OwnWork("pending")
    return None


def _from_blocks(timeline: Timeline, drift: Drift, search: Search, blocks: BlockWork) -> OwnWork:
    """The files that have no block are done if the same run of commits has changed them."""
    prose = [path for path in _planned(drift) if path not in drift.edits]
    numbers, done = set(blocks.numbers), set(blocks.done)
    run = None
    if blocks.begun:
        seeds = [trace for trace in search.traces if trace.number in numbers]
        run = grow(search, seeds) if seeds and prose else None
    else:
        run = best_run(search)
        if run is None or not is_work_on_it(run) or run.files.isdisjoint(prose):
            return OwnWork("pending")
    if run:
        done |= run.files.intersection(prose)
        numbers |= {
            trace.number for trace in run.traces if not trace.files.keys().isdisjoint(prose)
        }
    left = [path for path in _planned(drift) if path not in done]
    is_complete = all(path in prose and may_be_left(path) for path in left)
    evidence = [f"{count(len(blocks.done), 'file')} with all blocks applied"] if blocks.done else []
    work: WorkState = "landed" if is_complete else "partial"
    return _own_work(timeline, drift, work, numbers, done, evidence, exact=not prose)


def _inferred(timeline: Timeline, drift: Drift, search: Search) -> OwnWork:
    run = best_run(search)
    work = weigh(run, strict=drift.file.is_native) if run else "pending"
    suspects = [each for each in search.traces if each.names_the_plan or each.names or each.lines]
    perhaps_own = frozenset(path for trace in suspects for path in trace.created)
    if run is None or work in ("pending", "unknown"):
        can_tell = search.clues.files and not drift.baseline.missing
        is_near_miss = run is not None and run.is_tied and work == "unknown"
        answer = work if can_tell else "unknown"
        return OwnWork(answer, is_near_miss=is_near_miss, perhaps_own=perhaps_own)
    numbers = [trace.number for trace in run.traces]
    touched = {path for number in numbers for path in timeline.commits[number].paths}
    done = run.files | (touched - search.clues.files.keys())
    own = _own_work(timeline, drift, work, numbers, done, _evidence(run), exact=False)
    return own._replace(perhaps_own=perhaps_own)


def _evidence(run: Run) -> list[str]:
    signs = {
        f"{count(len(run.as_promised), 'file')} created or deleted as planned": run.as_promised,
        f"{len(run.names)} of its names": run.names,
        f"{len(run.lines)} of its lines of code": run.lines,
        "a commit message that it specifies": run.messages,
        "its name or number in a commit message": run.marked,
        "its title in a commit message": run.title > ON_TOPIC and not run.marked,
        "committed together with the plan": run.with_plan,
        "marked as done": run.search.clues.is_closed,
        "but started before the plan existed": run.is_earlier,
    }
    return [text for text, sign in signs.items() if sign]


def _own_work(
    timeline: Timeline,
    drift: Drift,
    work: WorkState,
    numbers: Collection[int],
    done: Collection[str],
    evidence: list[str],
    *,
    exact: bool,
) -> OwnWork:
    commits = [timeline.commits[number] for number in sorted(numbers) if number != timeline.today]
    merged = [each for commit in commits for each in timeline.brought_by(commit)]
    landing = Landing(
        exact=exact,
        done=[path for path in _planned(drift) if path in done],
        left=[path for path in _planned(drift) if path not in done],
        uncommitted=timeline.today in numbers,
        evidence=evidence,
    )
    ids = [commit.id for commit in commits]
    return OwnWork(work, landing, ids, frozenset([*ids, *(each.id for each in merged)]))
