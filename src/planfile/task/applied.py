"""The blocks that were in their files already when a plan was stamped again.

The new base has them, so nothing else tells an insertion that was made from one that is to come.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

from planfile.base.errors import PlanfileError
from planfile.base.fingerprints import fingerprint_bytes
from planfile.base.store import Store, record_name
from planfile.edits.matching import FileText
from planfile.formats.model import Block

_PREFIX = "notes/applied-"


@dataclass
class _Applied:
    blocks: list[str]


def note_applied(store: Store, plan: str, found: Mapping[FileText, Collection[Block]]) -> None:
    keys = [_key(text, block) for text in found for block in found[text]]
    if keys:
        store.write(record_name(_PREFIX, plan), _Applied(keys))
    else:
        store.remove(record_name(_PREFIX, plan))


def noted_as_applied(
    store: Store, plan: str, base: FileText, blocks: Collection[Block]
) -> frozenset[Block]:
    """Those of these blocks that were found applied in this very text."""
    record = None
    with suppress(PlanfileError):
        record = store.read(record_name(_PREFIX, plan), _Applied)
    keys = set(record.blocks) if record else set()
    return frozenset(block for block in blocks if keys and _key(base, block) in keys)


def _key(text: FileText, block: Block) -> str:
    return fingerprint_bytes(repr((text.id, block.search, block.replace)).encode())
