"""Applying an approved plan's blocks: resolve them all, then write all or nothing."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import nullcontext

from planfile import transaction
from planfile.document.diff import diff
from planfile.document.edits import Target
from planfile.document.mismatch import explain
from planfile.document.model import Block, Change
from planfile.errors import Refusal
from planfile.files import read_bytes
from planfile.model import Model
from planfile.paths import resolved, trespass
from planfile.plans.base import find_bases
from planfile.plans.loading import Loaded, load
from planfile.plans.workspace import PathLike, Workspace
from planfile.run import undo as undoing
from planfile.run.log import record
from planfile.run.planning import refuse_if_closed
from planfile.run.undo import Applied, Undo
from planfile.worktree import fingerprint_of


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
    plan: PathLike | None = None, *, dry_run: bool = False, by: str = "library", cwd: PathLike | None = None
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
        after = _resolve_all(space, loaded, files, before, undo)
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
            why = trespass(space.root, change.path)
            if os.path.lexists(space.absolute(real)) and not os.path.isfile(space.absolute(real)):
                why = why or "is not a regular file"
            if seen.setdefault(real, change.path) != change.path:
                why = why or f"is the same file as `{seen[real]}`"
            if why:
                raise Refusal("unsafe-path", f"`{change.path}` {why}", "Nothing was changed. Mend the plan.")
            yield real, change
    if clash := next((path for path in transaction.missing_folders(space.root, list(seen)) if path in seen), None):
        raise Refusal("unsafe-path", f"`{clash}` would be both a file and a folder", "Mend the plan.")


def _resolve_all(
    space: Workspace, loaded: Loaded, files: dict[str, Change], before: dict[str, bytes | None], undo: Undo
) -> dict[str, bytes | None]:
    base = find_bases(space, [loaded])[loaded.path].commit
    at_base = {path: Target(blob) for (_, path), blob in space.git.blobs([(base, p) for p in files if base]).items()}
    after, problems = {}, []
    for path, change in files.items():
        now, earlier = Target(before[path]), undo.files.get(path)
        applied = _still_applied(earlier, now) if earlier else set()
        if earlier and not applied:  # Put back by hand since.
            del undo.files[path]
            earlier = None
        applied |= {block for block in change.blocks if now.gained(block, at_base.get(path))}
        pending = [block for block in change.blocks if block not in applied]
        if earlier and (outdated := _superseded(applied - set(change.blocks), pending, Target(earlier.original))):
            after[path] = _redone(path, now, Target(earlier.original), applied, [*(applied - outdated), *pending])
            continue
        if (result := now.apply(pending)) is not None:
            after[path] = result.content
            continue
        for mismatch in now.mismatches(pending)[:10]:
            fault = explain(mismatch, change.path, now)
            problems.append(f"{loaded.path}:{fault.index + 1}: {fault.message}\n{fault.hint}")
    if problems:
        hint = "Nothing was changed. If the code has moved on, try `planfile rebase`."
        raise Refusal("mismatch", "the blocks do not all apply\n" + "\n".join(problems), hint)
    return after


def _still_applied(earlier: Applied, now: Target) -> set[Block]:
    """Those of an earlier run's blocks that were not undone, however the file was edited since."""
    blocks = {Block(search=search, replace=replace) for search, replace in earlier.blocks}
    if earlier.original == now.content or now.content is None:
        return set()
    if earlier.after == fingerprint_of(now.content):
        return blocks
    original = Target(earlier.original)
    return {block for block in blocks if not now.still_has(block, original)}


def _superseded(dropped: set[Block], pending: list[Block], original: Target) -> set[Block]:
    """The applied blocks that the plan has since replaced with others for the same lines."""
    clashes = ((old, original.mismatches([old, new])) for old in dropped for new in pending)
    return {old for old, found in clashes if any(mismatch.why == "overlap" for mismatch in found)}


def _redone(path: str, now: Target, original: Target, applied: set[Block], wanted: list[Block]) -> bytes | None:
    expected, result = original.apply(list(applied)), original.apply(wanted)
    if expected is None or expected.content != now.content or result is None:
        message = f"a block for {path} was amended after it was applied, and the file has changed in other ways too"
        raise Refusal("mismatch", message, "Nothing was changed. Write the block for the file as it is now.")
    return result.content


def _remember(
    undo: Undo, files: dict[str, Change], before: dict[str, bytes | None], changed: dict[str, bytes | None]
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
