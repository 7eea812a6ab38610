"""`rollback`: undo `apply`."""

import os

from planfile.base.errors import PlanfileError, Refusal
from planfile.base.fingerprints import fingerprint_bytes
from planfile.base.model import Model
from planfile.base.paths import PathLike, why_unsafe
from planfile.base.text import listing
from planfile.commands.moving import where_it_runs
from planfile.commands.switching import refuse_if_anothers
from planfile.edits import transaction
from planfile.formats.model import Plan
from planfile.task.undo import Undo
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
    space, plan = where_it_runs(open_workspace(cwd), plan)
    with space.lock():
        undo = Undo.load(space.store, space.plan_path(plan))
        refuse_if_anothers(space, undo.plan)
        try:
            undone = load(space, undo.plan).plan
        except PlanfileError:  # The undo data is enough.
            undone = Plan(path=undo.plan, slug=name_of(undo.plan))

        # A file that is as it was may only be stashed, so its undo data stays.
        now = {path: space.read(path) for path in undo.files}
        changed = {path: now[path] for path in now if now[path] != undo.files[path].original}
        edited = [
            path
            for path, content in changed.items()
            if why_unsafe(space.root, path)
            or os.path.islink(space.absolute(path))
            or fingerprint_bytes(content) != undo.files[path].fingerprint
        ]
        if edited:
            hint = "Nothing was restored. Undo those edits and try again, or go back with git."
            raise Refusal("edited", f"edited since `apply`: {listing(edited)}", hint)
        if changed:
            originals = {path: undo.files.pop(path).original for path in changed}
            contents = originals | {undo.path: undo.to_bytes()}
            transaction.commit(space.store, contents, changed, undo.folders)
            space.log("rollback", undone, by=by)
    return Rollback(path=undo.plan, restored=list(changed), rollback=undone.rollback)
