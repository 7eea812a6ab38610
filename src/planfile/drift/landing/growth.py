"""Growing a run from one commit, and picking the best."""

from collections.abc import Sequence

from planfile.drift.landing.runs import Run, Search
from planfile.drift.landing.traces import ON_TOPIC, Trace

_MOST_SEEDS = 6
# How many commits may lie between two of a run: as a rule, and if the later one is on its topic.
_NEAR, _FAR = 4, 40


def best_run(search: Search) -> Run | None:
    alone = sorted((Run(search, [trace]) for trace in search.traces), key=lambda run: -run.score)
    runs: list[Run] = []
    for seed in alone[:_MOST_SEEDS]:
        if not any(seed.traces[0] in run.traces for run in runs):
            runs.append(grow(search, seed.traces))
    return max(runs, key=lambda run: run.score + run.is_tied, default=None)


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
    return min(abs(trace.number - own.number) for own in run.traces)


def _goes_on(run: Run, trace: Trace) -> bool:
    distance = _distance(run, trace)
    if distance > _FAR:
        return False
    new_files = len(trace.files.keys() - run.files)
    new_content = len(trace.names - run.names) + len(trace.lines - run.lines)
    if trace.messages - run.messages or (trace.marked and (new_files or new_content)):
        return True
    has_title = trace.title > ON_TOPIC
    is_focused = trace.focus >= 0.5
    if run.first < trace.number < run.last and distance <= _NEAR:
        return (is_focused or has_title) and not trace.for_another
    if run.marked or (trace.for_another and not has_title):  # Its own commits would say so.
        return False

    if run.last < run.search.written <= trace.number and not run.is_tied:
        return False

    planned = run.search.clues.files
    is_on_topic = has_title or any(
        planned[path] == "create" for path in trace.created - run.created
    )
    if trace.number < run.first:  # The work that a plan builds on fits it too.
        if trace.number < run.search.written <= run.first and not run.with_plan:
            return False
        is_a_step = is_focused and distance <= 2 and (new_content > 0 or trace.echo > 0.4)
        return new_files > 0 and distance <= _NEAR and (is_on_topic or is_a_step)
    if distance > _NEAR:
        return is_on_topic and new_files >= len(planned) / 5 > 0
    if new_files:
        return is_on_topic or is_focused or (trace.with_plan and new_content > 0)
    is_much = new_content >= (len(run.names) + len(run.lines)) / 4 + 2
    return is_much and (is_on_topic or is_focused)
