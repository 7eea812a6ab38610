"""How far the work on a plan in phases has got."""

from collections.abc import Collection, Sequence

from planfile.formats.model import Plan, last_phase
from planfile.judge.content.criteria import CriterionResult


def phase_done(
    plan: Plan, done: Collection[str], missing: Collection[str], criteria: Sequence[CriterionResult]
) -> int | None:
    """The phase up to whose end all is done, if work is left and none of that has begun."""
    last = last_phase(plan)
    first_phases = {change.path: change.phase for change in reversed(plan.changes)}
    by_criteria = [(phase, each.path) for each in plan.criteria for phase in each.phases]
    first_phases |= {path: phase for phase, path in sorted(by_criteria, reverse=True)}
    begun = [first_phases.get(path) or 1 for path in done]
    left = [first_phases.get(path) or last for path in missing]
    for criterion, found in zip(plan.criteria, criteria, strict=True):
        if criterion.asks_for_an_edit and found.state == "met":
            begun.append(min(criterion.phases, default=1))
        elif criterion.asks_for_an_edit and found.state == "unmet":
            left.append(max(criterion.phases, default=last))
        elif found.state == "unmet":
            return None
    return max(begun) if begun and left and max(begun) < min(left) else None
