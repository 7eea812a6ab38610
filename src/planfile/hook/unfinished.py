"""What is known to be left of a task's work, when its agent stops."""

from planfile.commands.verify import Verification
from planfile.formats.model import last_phase
from planfile.formats.protocol import PlanFile


def known_missing(file: PlanFile, result: Verification) -> list[str]:
    """A file that was inferred from prose may never have been meant."""
    return [path for path in result.missing if file.lists(path) and path not in result.unclaimed]


def is_known_unfinished(file: PlanFile, result: Verification) -> bool:
    """A plan in phases may rest after each of them."""
    has_unmet = any(criterion.state == "unmet" for criterion in result.criteria)
    is_left = has_unmet or known_missing(file, result) or result.not_run or result.failed
    return bool(is_left) and not _is_between_phases(file, result)


def _is_between_phases(file: PlanFile, result: Verification) -> bool:
    """Whether, for some phase, all up to its end is done and nothing after it has begun."""
    plan, last = file.plan, last_phase(file.plan)
    first_phases = {change.path: change.phase for change in reversed(plan.changes)}
    begun = [first_phases.get(path) or 1 for path in result.done]
    left = [first_phases.get(path) or last for path in known_missing(file, result)]
    for criterion, found in zip(plan.criteria, result.criteria, strict=True):
        if criterion.asks_for_an_edit and found.state == "met":
            begun.append(min(criterion.phases, default=1))
        elif criterion.asks_for_an_edit and found.state == "unmet":
            left.append(max(criterion.phases, default=last))
    return max(begun, default=1) < min(left, default=last)
