"""Whether two texts at one path are versions of one plan."""

from planfile.formats.model import Plan


def is_replaced(old: Plan, new: Plan) -> bool:
    """Whether `new` is another task's plan. Some tools write every plan to the same file."""
    has_other_aim = (old.title, old.goal) != (new.title, new.goal)
    if old.status == "open":
        return has_other_aim and not _listed(old) <= _listed(new)
    if old.generated or new.generated:
        return old.generated != new.generated
    return has_other_aim and _listed(old) != _listed(new)


def _listed(plan: Plan) -> set[str]:
    return {change.path for change in plan.changes}
