"""From the best run of commits to an answer."""

from planfile.drift.landing.runs import ENOUGH, Run
from planfile.drift.model import WorkState

# A run's score from which it is the whole work, and from which it may be.
_LANDED, _NEAR_MISS = 5.7, 4.0
_BELONGS = 2.6  # From this `belonging` on, a run that has too little is part of the work.
_FEW_FILES = 4


def weigh(run: Run, *, strict: bool) -> WorkState:
    """`unknown` stands for a near miss. With `strict`, only tests and docs may be left out."""
    is_complete = run.has_all_code if strict else _has_enough(run)
    if not run.is_tied:
        is_like_the_work = is_complete and len(run.files) > 1 and not run.is_earlier
        return "unknown" if is_like_the_work and run.score >= _NEAR_MISS else "pending"
    if run.score >= _LANDED:
        return "landed" if is_complete else "partial"
    if is_work_on_it(run) and not is_complete:
        return "partial"
    if run.search.clues.is_begun and run.with_plan and run.files:  # Its ticks and git agree.
        return "partial"
    return "unknown" if run.score >= _NEAR_MISS or run.search.clues.is_closed else "pending"


def is_work_on_it(run: Run) -> bool:
    if not run.files or not run.is_tied or run.is_earlier:
        return False
    creates_as_planned = bool(run.as_promised) and len(run.names) + len(run.lines) > 1
    return creates_as_planned or run.belonging >= _BELONGS


def _has_enough(run: Run) -> bool:
    """Work often goes into other files than planned. Its names, lines or ticks can show that."""
    clues = run.search.clues
    lacks_code = not run.has_all_code and run.search.unkept.names > 0
    if len(clues.files) <= _FEW_FILES and lacks_code and not clues.is_closed:
        return False
    if not clues.files or run.share_of_files >= ENOUGH:
        return True
    if len(clues.files) > _FEW_FILES and run.share >= ENOUGH:
        return True
    return clues.is_closed and run.share >= 0.55 and len(run.never_created) < 2
