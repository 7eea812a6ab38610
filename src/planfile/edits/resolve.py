"""What each file holds once its blocks are in it, given what an earlier `apply` and the person have done to it."""

from __future__ import annotations

from planfile.commands.rollback import Applied, Undo
from planfile.drift.base import find_bases
from planfile.drift.worktree import fingerprint_of
from planfile.edits.matching import Target
from planfile.edits.mismatch import explain
from planfile.errors import Refusal
from planfile.formats.model import Block, Change
from planfile.workspace.loading import Loaded
from planfile.workspace.workspace import Workspace


def resolve_all(
    space: Workspace,
    loaded: Loaded,
    files: dict[str, Change],
    before: dict[str, bytes | None],
    undo: Undo,
) -> dict[str, bytes | None]:
    base = find_bases(space, [loaded])[loaded.path].commit
    at_base = {
        path: Target(blob)
        for (_, path), blob in space.git.blobs([(base, p) for p in files if base]).items()
    }
    after, problems = {}, []
    for path, change in files.items():
        now, earlier = Target(before[path]), undo.files.get(path)
        applied = _still_applied(earlier, now) if earlier else set()
        if earlier and not applied:  # Put back by hand since.
            del undo.files[path]
            earlier = None
        applied |= {block for block in change.blocks if now.gained(block, at_base.get(path))}
        pending = [block for block in change.blocks if block not in applied]
        if earlier and (
            outdated := _superseded(applied - set(change.blocks), pending, Target(earlier.original))
        ):
            after[path] = _redone(
                path, now, Target(earlier.original), applied, [*(applied - outdated), *pending]
            )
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


def _redone(
    path: str, now: Target, original: Target, applied: set[Block], wanted: list[Block]
) -> bytes | None:
    expected, result = original.apply(list(applied)), original.apply(wanted)
    if expected is None or expected.content != now.content or result is None:
        message = f"a block for {path} was amended after it was applied, and the file has changed in other ways too"
        raise Refusal(
            "mismatch", message, "Nothing was changed. Write the block for the file as it is now."
        )
    return result.content
