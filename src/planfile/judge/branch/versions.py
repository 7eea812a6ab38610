"""Whether two texts at one path are versions of one plan."""

from planfile.formats.model import Plan


def is_replaced(old: Plan, new: Plan) -> bool:
    """Whether `new` is another task's plan. Some tools write every plan to the same file."""
    has_other_aim = _aim(old) != _aim(new)
    if old.status == "open":
        return has_other_aim and not _listed(old) <= _listed(new)
    if old.generated or new.generated:
        return old.generated != new.generated
    return has_other_aim and _listed(old) != _listed(new)


def _aim(plan: Plan) -> tuple[str, str]:
    """A title that is only the plan's name says nothing, and changes when it is archived."""
    title = "" if plan.title == plan.slug else plan.title
    return title, plan.goal


def _listed(plan: Plan) -> set[str]:
    return {change.path for change in plan.changes}
