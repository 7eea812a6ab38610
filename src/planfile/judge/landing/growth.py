"""Growing a run from one commit, and picking the best."""

from collections.abc import Sequence

from planfile.judge.landing.runs import Run
from planfile.judge.landing.search import Search
from planfile.judge.landing.traces import Trace

_MOST_SEEDS = 6
# How many commits may lie between two of a run: as a rule, and if the later one is on its topic.
_NEAR, _FAR = 4, 40
_ADJACENT = 2
_ECHOES_A_TASK = 0.4


def best_run(search: Search) -> Run | None:
    alone = sorted((Run(search, [trace]) for trace in search.traces), key=_rank, reverse=True)
    runs = (grow(search, seed.traces) for seed in alone[:_MOST_SEEDS])
    return max(runs, key=lambda run: _rank(run) + run.is_tied, default=None)


def _rank(run: Run) -> float:
    """All signs count the same here, so the runs that the weights are fitted on stay the same."""
    return sum(run.signs.values())


def grow(search: Search, seeds: Sequence[Trace]) -> Run:
    """Take in the commits that go on with the work, the nearest first."""
    run = Run(search, seeds)
    others = [trace for trace in search.traces if trace not in seeds]
    while True:
        others.sort(key=lambda trace: _distance(run, trace))
        taken = next((trace for trace in others if _goes_on(run, trace)), None)
        if taken is None:
            return run
        others.remove(taken)
        run = Run(search, [*run.traces, taken])


def _distance(run: Run, trace: Trace) -> int:
    if not run.first <= trace.number <= run.last:
        return max(run.first - trace.number, trace.number - run.last)
    return min(abs(trace.number - own.number) for own in run.traces)


def _goes_on(run: Run, trace: Trace) -> bool:
    distance = _distance(run, trace)
    if distance > _FAR:
        return False
    adds_to_it = _new_files(run, trace) or _new_content(run, trace)
    if trace.messages - run.messages or (trace.marked and adds_to_it):
        return True
    if run.first < trace.number < run.last and distance <= _NEAR:
        fits = trace.is_focused or trace.has_title or _new_files(run, trace) > 0
        return fits and not trace.for_another
    if run.marked or (trace.for_another and not trace.has_title):  # Its own commits would say so.
        return False
    if trace.number < run.first:
        return _leads_up(run, trace, distance)
    return _follows(run, trace, distance)


def _leads_up(run: Run, trace: Trace, distance: int) -> bool:
    """This is the stricter test, because the work that a plan builds on fits it too."""
    if trace.number < run.search.written <= run.first and not run.with_plan:
        return False
    is_like_a_task = _new_content(run, trace) > 0 or trace.echo > _ECHOES_A_TASK
    is_a_step = trace.is_focused and distance <= _ADJACENT and is_like_a_task
    is_near = _new_files(run, trace) > 0 and distance <= _NEAR
    return is_near and (_is_on_topic(run, trace) or is_a_step)


def _follows(run: Run, trace: Trace, distance: int) -> bool:
    if run.last < run.search.written <= trace.number and not run.is_tied:
        return False
    is_on_topic = _is_on_topic(run, trace)
    new_files, new_content = _new_files(run, trace), _new_content(run, trace)
    if distance > _NEAR:
        has_a_fifth = new_files >= len(run.search.clues.files) / 5 > 0
        return is_on_topic and has_a_fifth
    fits = is_on_topic or trace.is_focused or (trace.with_plan and new_content > 0)
    return new_files > 0 and fits


def _new_files(run: Run, trace: Trace) -> int:
    return len(trace.files.keys() - run.files)


def _new_content(run: Run, trace: Trace) -> int:
    return len(trace.names - run.names) + len(trace.lines - run.lines)


def _is_on_topic(run: Run, trace: Trace) -> bool:
    planned = run.search.clues.files
    return trace.has_title or any(planned[path] == "create" for path in trace.created - run.created)
