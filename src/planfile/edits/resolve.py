"""What a file holds once its blocks are in it, given what an earlier `apply` has done to it."""

from collections.abc import Sequence

from planfile.edits.matching import FileText, Mismatch
from planfile.edits.state import AppliedFile, is_applied, still_applied
from planfile.errors import Refusal
from planfile.fingerprints import fingerprint_bytes
from planfile.formats.model import Block, Change


def resolve(
    change: Change, now: FileText, base: FileText | None, earlier: AppliedFile | None
) -> FileText | list[Mismatch]:
    """The file with all the change's blocks in it, or why some do not apply."""
    applied = {block for block in change.blocks if is_applied(block, now, base)}
    if earlier:
        applied |= still_applied(earlier, now)
    pending = [block for block in change.blocks if block not in applied]
    if earlier:
        original = FileText(earlier.original)
        amended = _amended(applied - set(change.blocks), pending, original)
        if amended:
            return _redo(change.path, now, original, applied, [*(applied - amended), *pending])
    return now.apply(pending) or now.mismatches(pending)


def record_apply(
    blocks: Sequence[Block], before: bytes | None, after: bytes | None, earlier: AppliedFile | None
) -> AppliedFile:
    """The undo data for a file that `apply` changes from `before` to `after`."""
    if earlier is None:
        return AppliedFile(before, fingerprint_bytes(after), blocks)
    if earlier.fingerprint == fingerprint_bytes(before):
        return AppliedFile(earlier.original, fingerprint_bytes(after), blocks)
    # It was edited by hand between two runs, and `rollback` refuses until that edit is gone.
    unedited = FileText(earlier.original).apply(blocks)
    if unedited is None:
        return earlier._replace(blocks=blocks)
    return AppliedFile(earlier.original, fingerprint_bytes(unedited.content), blocks)


def _amended(dropped: set[Block], pending: list[Block], original: FileText) -> set[Block]:
    """The applied blocks that the plan has since replaced with others for the same lines."""

    def overlap(old: Block, new: Block) -> bool:
        return any(mismatch.why == "overlap" for mismatch in original.mismatches([old, new]))

    return {old for old in dropped if any(overlap(old, new) for new in pending)}


def _redo(
    path: str, now: FileText, original: FileText, applied: set[Block], wanted: list[Block]
) -> FileText:
    """Start again from the original, provided that nothing but `apply` has changed the file."""
    expected, result = original.apply(list(applied)), original.apply(wanted)
    if expected is None or expected.content != now.content or result is None:
        message = (
            f"a block for {path} was amended after it was applied, "
            "and the file has changed in other ways too"
        )
        hint = "Nothing was changed. Write the block for the file as it is now."
        raise Refusal("mismatch", message, hint)
    return result
