"""The blocks that were skipped: their place is still as they found it."""

from collections.abc import Mapping

from planfile.base.git import Base
from planfile.base.paths import resolved
from planfile.base.text import to_bytes
from planfile.edits.matching import FileText, join_lines
from planfile.edits.resolve import Resolution
from planfile.edits.state import BaseText, Judgement, judge
from planfile.formats.model import Block, blocks_by_file
from planfile.formats.protocol import PlanFile
from planfile.judge.changes.baselines import plan_baseline
from planfile.judge.changes.blocks import planned_files, resolve_files
from planfile.judge.changes.size_limit import paths_with_blocks, read_committed
from planfile.judge.content.sides import planned_moves
from planfile.judge.spans import Span
from planfile.workspace.workspace import Workspace


def unapplied(space: Workspace, file: PlanFile, span: Span, phase: int | None) -> dict[str, str]:
    """Each file with such a block at the end of the span, and why."""
    if not blocks_by_file(file.plan):
        return {}
    base, until = span.baseline.head, span.until
    texts = _in_commit(space, file, base, until) if until else _on_disk(space, file)
    skipped = {path: _skipped(texts[path]) for path in texts}
    found: dict[str, str] = {}
    for change in file.plan.changes:
        for block in change.blocks if change.is_due(phase) else ():
            if block in skipped[change.path]:
                why = f"the block at line {block.at.line} of the plan is not applied"
                found.setdefault(change.path, why)
    return found


def _skipped(texts: Resolution) -> set[Block]:
    """A change of white space in a block's place is no work, unless that is all that it does."""
    found = _untouched(texts.judgements)
    applied = {block for block, each in texts.judgements.items() if each.state == "applied"}
    if texts.judgements.keys() <= found | applied:
        return found
    plain = {
        block: Block(search=_plain(block.search), replace=_plain(block.replace))
        for block in texts.judgements
    }
    blocks = [each for each in plain.values() if each.search not in ("", each.replace)]
    then, now = (_plain("\n".join(text.lines)) for text in (texts.base.text, texts.now))
    base = BaseText("", FileText(to_bytes(then)))
    untouched = _untouched(judge(blocks, base, FileText(to_bytes(now))))
    return found | {block for block in plain.keys() - applied if plain[block] in untouched}


def _untouched(judgements: Mapping[Block, Judgement]) -> set[Block]:
    pairs = judgements.items()
    return {block for block, each in pairs if each.state == "applies" and each.untouched}


def _plain(text: str) -> str:
    return join_lines(filter(None, map(str.strip, text.split("\n"))))


def _on_disk(space: Workspace, file: PlanFile) -> dict[str, Resolution]:
    planned = planned_files(space, file, plan_baseline(space, file))
    paths = [each.path for each in planned]
    return dict(zip(paths, resolve_files(space, planned), strict=True))


def _in_commit(space: Workspace, file: PlanFile, base: Base, until: str) -> dict[str, Resolution]:
    """Git knows a file by the name that its links lead to."""
    moves = planned_moves(file)
    real = {path: resolved(space.root, path) or path for path in paths_with_blocks(file.plan)}
    places = {(commit, name) for commit in (base, until) if commit for name in real.values()}
    blobs = read_committed(space.git, places)
    found = {}
    for path, blocks in blocks_by_file(file.plan).items():
        then = FileText(blobs.get((base or "", real[path])))
        now = FileText(blobs.get((until, real[path]), blobs.get((until, moves.get(path, path)))))
        found[path] = Resolution(blocks, BaseText("", then), now, None)
    return found
