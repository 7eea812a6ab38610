"""`rollback`: undo `apply`."""

from planfile.edits import transaction
from planfile.errors import PlanfileError, Refusal
from planfile.files import read_bytes
from planfile.formats.model import Plan
from planfile.model import Model
from planfile.paths import PathLike, why_unsafe
from planfile.task.undo import UNDO_PATH, Undo
from planfile.text import listing
from planfile.workspace.finding import name_of
from planfile.workspace.loading import load
from planfile.workspace.workspace import open_workspace


class Rollback(Model):
    """`restored` is empty if there was nothing to undo. `rollback` is the plan's own sentence."""

    path: str
    restored: list[str]
    rollback: str


def rollback(
    plan: PathLike | None = None, *, by: str = "library", cwd: PathLike | None = None
) -> Rollback:
    """Restore exactly what `apply` changed. If any of it was edited since, nothing is touched."""
    space = open_workspace(cwd)
    with space.lock():
        undo = Undo.load(space.store, space.plan_path(plan))
        try:
            undone = load(space, undo.plan).plan
        except PlanfileError:  # The undo data is enough.
            undone = Plan(path=undo.plan, slug=name_of(undo.plan))

        originals, edited = {}, []
        for path, applied in undo.files.items():
            if read_bytes(space.absolute(path)) == applied.original:
                continue
            originals[path] = applied.original
            if why_unsafe(space.root, path) or space.fingerprint(path) != applied.fingerprint:
                edited.append(path)
        if edited:
            hint = "Nothing was restored. Undo those edits and try again, or go back with git."
            raise Refusal("edited", f"edited since `apply`: {listing(edited)}", hint)
        if undo.files:
            transaction.commit(space.store, originals | {UNDO_PATH: None}, undo.folders)
            space.log("rollback", undone, by=by)
    return Rollback(path=undo.plan, restored=list(originals), rollback=undone.rollback)
