"""`apply`: work out every file's new text, then write all or nothing."""

from contextlib import nullcontext

from planfile.drift.baselines import plan_baseline
from planfile.edits import transaction
from planfile.edits.diff import unified
from planfile.edits.matching import FileText
from planfile.edits.mismatch import explain
from planfile.edits.resolve import record_apply, resolve
from planfile.edits.state import still_applied
from planfile.errors import Refusal
from planfile.formats.model import Change
from planfile.formats.protocol import PlanFile
from planfile.model import Model
from planfile.paths import PathLike, resolved, why_unsafe
from planfile.task.undo import UNDO_PATH, Undo
from planfile.workspace.loading import load
from planfile.workspace.modes import require_approval
from planfile.workspace.workspace import Workspace, open_workspace

_MAX_MISMATCHES_SHOWN = 10  # For one file.


class Application(Model):
    """What `apply` did.

    `changed` are the files written, `unchanged` those that had their blocks already, and
    `remaining` the planned files that have no blocks, which are left to do by hand.
    """

    path: str
    dry_run: bool
    changed: list[str]
    unchanged: list[str]
    remaining: list[str]
    diff: str


def apply(
    plan: PathLike | None = None,
    *,
    dry_run: bool = False,
    by: str = "library",
    cwd: PathLike | None = None,
) -> Application:
    """Apply the approved plan's blocks. A dry run writes nothing, so it needs no approval."""
    space = open_workspace(cwd)
    with nullcontext() if dry_run else space.lock():
        file = load(space, space.plan_path(plan)).native()
        if not dry_run:
            require_approval(space, file)
        undo = Undo.load(space.store, file.path)
        changes = _changes_by_real_path(space, file)
        old = {path: space.read(path) for path in changes}
        results = _resolve_all(space, file, changes, old, undo)
        new = {path: content for path, content in results.items() if content != old[path]}
        if new and not dry_run:
            for path in new:
                earlier = undo.files.get(path)
                undo.files[path] = record_apply(changes[path].blocks, old[path], new[path], earlier)
            undo.folders += transaction.missing_folders(space.root, new)
            transaction.commit(space.store, new | {UNDO_PATH: undo.to_bytes()})
            space.log("apply", file.plan, by=by)
    return Application(
        path=file.path,
        dry_run=dry_run,
        changed=list(new),
        unchanged=[path for path in changes if path not in new],
        remaining=[change.path for change in file.plan.changes if not change.blocks],
        diff="".join(unified(path, old[path], new[path]) for path in new),
    )


def _changes_by_real_path(space: Workspace, file: PlanFile) -> dict[str, Change]:
    """Each change that has blocks, under the path that its links lead to."""
    changes: dict[str, Change] = {}
    for change in file.plan.changes:
        if not change.blocks:
            continue
        real = resolved(space.root, change.path) or change.path
        why = why_unsafe(space.root, change.path)
        if not why and space.exists(real) and not space.is_file(real):
            why = "is not a regular file"
        if not why and real in changes:
            why = f"is the same file as `{changes[real].path}`"
        if why:
            hint = "Nothing was changed. Mend the plan."
            raise Refusal("unsafe-path", f"`{change.path}` {why}", hint)
        changes[real] = change
    for folder in transaction.missing_folders(space.root, changes):
        if folder in changes:
            message = f"`{folder}` would be both a file and a folder"
            raise Refusal("unsafe-path", message, "Mend the plan.")
    return changes


def _resolve_all(
    space: Workspace,
    file: PlanFile,
    changes: dict[str, Change],
    old: dict[str, bytes | None],
    undo: Undo,
) -> dict[str, bytes | None]:
    """Each file's new content. Undo data for a file that was put back by hand is dropped."""
    head = plan_baseline(space, file).head
    blobs = space.git.blobs([(head, path) for path in changes if head])
    at_base = {path: FileText(blob) for (_, path), blob in blobs.items()}
    contents, problems = {}, []
    for path, change in changes.items():
        now = FileText(old[path])
        if path in undo.files and not still_applied(undo.files[path], now):
            del undo.files[path]
        result = resolve(change, now, at_base.get(path), undo.files.get(path))
        if isinstance(result, FileText):
            contents[path] = result.content
            continue
        for mismatch in result[:_MAX_MISMATCHES_SHOWN]:
            found = explain(mismatch, change.path, now)
            problems.append(f"{file.path}:{found.index + 1}: {found.message}\n{found.hint}")
    if problems:
        hint = "Nothing was changed. If the code has moved on, try `planfile rebase`."
        raise Refusal("mismatch", "\n".join(["the blocks do not all apply", *problems]), hint)
    return contents
