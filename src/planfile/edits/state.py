"""Whether a block has been applied. `check`, `stale`, `apply` and `verify` all ask here."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from planfile.edits.matching import FileText, Mismatch, split_lines
from planfile.fingerprints import fingerprint_bytes
from planfile.formats.model import Block

BlockState = Literal["applies", "merges", "applied", "conflicts"]


class AppliedFile(NamedTuple):
    """What `apply` did to one file."""

    original: bytes | None  # Before the first `apply`.
    fingerprint: str  # After the last.
    blocks: Sequence[Block]


def block_states(
    blocks: Sequence[Block], now: FileText, base: FileText | None = None
) -> dict[Block, BlockState]:
    """Each block's state as far as the text shows it. A merge may still resolve a conflict."""
    states: dict[Block, BlockState] = dict.fromkeys(blocks, "applied")
    pending = [block for block in blocks if not is_applied(block, now, base)]
    for block in pending:
        states[block] = "applies"
    for mismatch in now.mismatches(pending):
        states[mismatch.block] = "conflicts"
    return states


def is_applied(block: Block, now: FileText, base: FileText | None = None) -> bool:
    """Whether the text proves it. `base` is the file that the block was written for, if known."""
    search, replace = split_lines(block.search), split_lines(block.replace)
    if base and base.count(replace) and not _only_adds(block):
        return False  # REPLACE was there before, in another part of the file.
    if not search:
        return now.content is not None and now.lines == replace
    if _contains(block.search, block.replace):
        return False  # REPLACE is only what is left of SEARCH, so finding it proves nothing.
    if now.count(replace) != 1:
        return False
    first = next(now.find(replace))
    last = first + len(replace) - len(search)
    return all(first <= start <= last for start in now.find(search))


def still_applied(earlier: AppliedFile, now: FileText) -> set[Block]:
    """The blocks of an earlier `apply` that were not undone, however the file was edited since."""
    if now.content in (None, earlier.original):
        return set()
    if fingerprint_bytes(now.content) == earlier.fingerprint:
        return set(earlier.blocks)
    original = FileText(earlier.original)
    return {block for block in earlier.blocks if not _is_undone(block, now, original)}


def _is_undone(block: Block, now: FileText, original: FileText) -> bool:
    old_start, start = original.locate(block), now.locate(block)
    if isinstance(old_start, Mismatch) or isinstance(start, Mismatch):
        return False
    if not block.search or is_applied(block, now):
        return False
    if not _only_adds(block) and not now.count(split_lines(block.replace)):
        return True
    # Its SEARCH may be what it or another block put there, so only the neighbours can tell.
    return _neighbours(original, old_start, block) == _neighbours(now, start, block)


def _neighbours(file: FileText, start: int, block: Block) -> tuple[list[str], list[str]]:
    end = start + block.search.count("\n")
    return file.lines[start - 1 : start], file.lines[end : end + 1]


def _only_adds(block: Block) -> bool:
    return bool(block.search) and _contains(block.replace, block.search)


def _contains(text: str, lines: str) -> bool:
    """Whether these whole lines stand together in the text."""
    return f"\n{lines}" in f"\n{text}"
