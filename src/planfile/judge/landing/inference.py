"""From the best run of commits, and what is there of its work, to an answer."""

from planfile.base.text import count
from planfile.judge.landing.model import WorkState
from planfile.judge.landing.progress import Progress
from planfile.judge.landing.runs import Run
from planfile.judge.landing.weighing import POSSIBLE, SURE, score

_NAMES_FOR_FILES = 3  # So many can stand in for a list of files.


def is_sure(run: Run) -> bool:
    return run.is_tied and score(run) >= SURE


def is_work_on_it(run: Run) -> bool:
    """Less is asked of a run that claims only a part of the work."""
    if is_sure(run):
        return True
    return run.is_tied and bool(run.files) and not run.is_earlier and score(run) >= POSSIBLE


def is_near_miss(run: Run) -> bool:
    is_plausible = run.is_tied or (len(run.files) > 1 and not run.is_earlier)
    return is_plausible and score(run) >= POSSIBLE


def infer(run: Run, progress: Progress) -> WorkState:
    """For a run that `is_work_on_it`."""
    clues, unkept = run.search.clues, run.search.unkept
    needed = clues.required or progress.done | progress.undone
    if progress.undone and needed.isdisjoint(progress.done) and not progress.has_remains:
        return "pending"
    if not progress.done and not progress.undone:
        return "unknown"
    if not needed <= progress.done or clues.to_add(unkept.names):
        return "partial"
    if clues.is_begun and not clues.files:  # Only its boxes tell how much there is to do.
        return "partial"
    return "landed" if is_sure(run) and _has_its_content(run) else "unknown"


def _has_its_content(run: Run) -> bool:
    clues = run.search.clues
    if not clues.files:
        return len(run.names) >= _NAMES_FOR_FILES
    if run.names or run.lines or clues.is_closed:
        return True
    # It must have had no new name to bring, and have taken nothing that the plan relies on.
    return not run.search.unkept.names and not any(trace.removed for trace in run.traces)


def evidence(run: Run) -> list[str]:
    signs = {
        f"{count(len(run.as_promised), 'file')} created or deleted as planned": run.as_promised,
        f"{len(run.names)} of its names": run.names,
        f"{len(run.lines)} of its lines of code": run.lines,
        "a commit message that it specifies": run.messages,
        "its name or number in a commit message": run.marked,
        "its title in a commit message": run.has_title and not run.marked,
        "committed together with the plan": run.with_plan,
        "marked as done": run.search.clues.is_closed,
        "but started before the plan existed": run.is_earlier,
    }
    return [text for text, sign in signs.items() if sign]
