"""Applying an approved plan's blocks: resolve them all, then write all or nothing."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import nullcontext

from planfile.commands import rollback as undoing
from planfile.commands.log import record
from planfile.commands.plan import refuse_if_closed
from planfile.commands.rollback import Applied, Undo
from planfile.drift.worktree import fingerprint_of
from planfile.edits import transaction
from planfile.edits.diff import diff
from planfile.edits.matching import Target
from planfile.edits.resolve import resolve_all
from planfile.errors import Refusal
from planfile.files import read_bytes
from planfile.formats.model import Change
from planfile.model import Model
from planfile.paths import resolved, why_unsafe
from planfile.workspace.loading import Loaded, load
from planfile.workspace.workspace import PathLike, Workspace


class Application(Model):
    """`changed` are the files written, `unchanged` those that had their blocks already, and
    `remaining` the planned files that have no blocks, which are left to do by hand."""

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
    space = Workspace(cwd)
    with nullcontext() if dry_run else space.store:
        loaded = load(space, space.target(plan))
        loaded.native()
        if not dry_run:
            require_approval(space, loaded)
        undo = Undo.load(space.store, loaded.path)
        files = dict(_real_files(space, loaded))
        before = {path: read_bytes(space.absolute(path)) for path in files}
        after = resolve_all(space, loaded, files, before, undo)
        changed = {path: content for path, content in after.items() if content != before[path]}
        if changed and not dry_run:
            _remember(undo, files, before, changed)
            undo.folders += transaction.missing_folders(space.root, list(changed))
            transaction.commit(space.store, {**changed, undoing.PATH: undo.dump()}, [])
            record(space, "apply", loaded.plan, by=by)
    return Application(
        path=loaded.path,
        dry_run=dry_run,
        changed=list(changed),
        unchanged=[path for path in files if path not in changed],
        remaining=[change.path for change in loaded.plan.changes if not change.blocks],
        diff="".join(diff(path, before[path], content) for path, content in changed.items()),
    )


def require_approval(space: Workspace, loaded: Loaded, alternative: str = "") -> None:
    refuse_if_closed(loaded.plan)
    task = space.task_for(loaded.path)
    if task is None or not task.approves(loaded.text):
        why = "was edited after it was approved" if task and task.acting else "is not approved"
        hint = f"A person approves it with `planfile act {loaded.path}`, or by telling the agent `go`.{alternative}"
        raise Refusal("not-approved", f"{loaded.path} {why}", hint)


def _real_files(space: Workspace, loaded: Loaded) -> Iterator[tuple[str, Change]]:
    """Each change that has blocks, under the path that its links lead to."""
    seen: dict[str, str] = {}
    for change in loaded.plan.changes:
        if change.blocks:
            real = resolved(space.root, change.path) or change.path
            why = why_unsafe(space.root, change.path)
            if os.path.lexists(space.absolute(real)) and not os.path.isfile(space.absolute(real)):
                why = why or "is not a regular file"
            if seen.setdefault(real, change.path) != change.path:
                why = why or f"is the same file as `{seen[real]}`"
            if why:
                raise Refusal(
                    "unsafe-path", f"`{change.path}` {why}", "Nothing was changed. Mend the plan."
                )
            yield real, change
    if clash := next(
        (path for path in transaction.missing_folders(space.root, list(seen)) if path in seen), None
    ):
        raise Refusal(
            "unsafe-path", f"`{clash}` would be both a file and a folder", "Mend the plan."
        )


def _remember(
    undo: Undo,
    files: dict[str, Change],
    before: dict[str, bytes | None],
    changed: dict[str, bytes | None],
) -> None:
    for path, content in changed.items():
        first = path not in undo.files
        applied = undo.files.setdefault(path, Applied.starting_from(before[path]))
        if first or applied.after == fingerprint_of(before[path] or b""):
            applied.after = fingerprint_of(content or b"")
        elif alone := Target(applied.original).apply(files[path].blocks):
            # It was edited by hand between two runs, and `rollback` refuses until that edit is gone.
            applied.after = fingerprint_of(alone.content or b"")
        applied.blocks = [[block.search, block.replace] for block in files[path].blocks]
