"""`stamp`: tie a plan to this moment and commit."""

from planfile.base.paths import PathLike
from planfile.commands.switching import refuse_if_anothers
from planfile.formats.model import Plan
from planfile.judge.changes.blocks import note_applied_blocks
from planfile.workspace.loading import load
from planfile.workspace.saving import restamp
from planfile.workspace.workspace import open_workspace


def stamp(plan: PathLike, *, cwd: PathLike | None = None) -> Plan:
    """Record the time and HEAD in a plan, in or outside the repository. No other byte changes."""
    space = open_workspace(cwd)
    with space.lock():
        file = load(space, space.plans.locate(plan))
        refuse_if_anothers(space, file.path)
        note_applied_blocks(space, file)
        return restamp(space, file).plan
