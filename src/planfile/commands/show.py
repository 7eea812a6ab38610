"""`show`: read a plan."""

from planfile.base.paths import PathLike
from planfile.formats.model import Plan
from planfile.workspace.loading import cited_paths, load
from planfile.workspace.workspace import open_workspace


def show(plan: PathLike | None = None, *, cwd: PathLike | None = None) -> Plan:
    """Read a plan, planfile's or another tool's, without judging it."""
    space = open_workspace(cwd)
    file = load(space, space.plan_path(plan))
    cites = tuple(filter(space.is_file, cited_paths(space, file)))
    return file.plan.model_copy(update={"cites": cites})
