"""Carrying a plan to today's code."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

from pydantic import Field

from planfile.drift.base import find_bases
from planfile.drift.evidence import Evidence
from planfile.drift.judge import Judge
from planfile.drift.model import Staleness
from planfile.edits.diff import diff
from planfile.edits.matching import blocks_between
from planfile.edits.merge import Carry
from planfile.errors import Refusal
from planfile.files import decode
from planfile.formats.model import Block
from planfile.formats.native.lint import lint
from planfile.formats.native.plan import NativePlan
from planfile.formats.native.rewrite import rewrite
from planfile.formats.rules import Rule
from planfile.model import Model
from planfile.workspace.loading import Loaded, load
from planfile.workspace.stamping import (
    keep_revision,
    restamp,
    stamp_now,
    unusable_stamp,
    with_own_stamp,
)
from planfile.workspace.workspace import Workspace

_UNREAD_BLOCKS = (
    Rule.MALFORMED_BLOCK,
    Rule.AMBIGUOUS_DIVIDER,
    Rule.HOMELESS_BLOCK,
    Rule.UNLISTED_FILE,
)


class Rebase(Model):
    """`staleness` is the plan's before the rebase; where `ok` is false, it names the conflict.
    `diff` is the change to the plan, and `revision` is where its earlier text was kept. `warnings` say what
    is left to do by hand."""

    ok: bool
    path: str
    staleness: Staleness
    diff: str = ""
    revision: str | None = None
    warnings: list[str] = Field(default_factory=list)


def carry_plan(space: Workspace, original: Loaded, dry_run: bool) -> Rebase:
    """Call it under the lock, unless it is a dry run."""
    path = original.path
    loaded = with_own_stamp(space, original, space.task_for(path))
    _refuse_if_unfit(loaded)
    case = Evidence(loaded, find_bases(space, [loaded])[path])
    (staleness,) = Judge(space, [case]).verdicts(every_conflict=True)
    if staleness.advice == "replan":
        return Rebase(ok=False, path=path, staleness=staleness)

    blocks = {
        line: new for carry in case.carries.values() for line, new in _new_blocks(carry).items()
    }
    moved = {path: file.renamed_to for path, file in case.affected.items() if file.renamed_to}
    text = rewrite(NativePlan(loaded.text, added=space.added_sections), blocks, moved)
    carried = load(space, path, decode(text.encode(errors="surrogateescape"), "the rebased plan"))
    warnings = list(_warnings(space, loaded, carried, moved))
    revision = None if dry_run else keep_revision(space, original)
    text = carried.with_keys(stamp_now(space)) if dry_run else restamp(space, carried).text
    change = diff(path, original.text.encode(), text.encode())
    return Rebase(
        ok=True, path=path, staleness=staleness, diff=change, revision=revision, warnings=warnings
    )


def _warnings(
    space: Workspace, before: Loaded, after: Loaded, moved: Mapping[str, str]
) -> Iterator[str]:
    had_blocks = {
        moved.get(change.path, change.path) for change in before.plan.changes if change.blocks
    }
    for change in after.plan.changes:
        if change.path in had_blocks and not change.blocks:
            yield f"{change.path} has its blocks already. If nothing is left to do there, remove its bullet."
    for old, new in moved.items():
        if shlex.quote(new) != new and any(
            old in validator.command for validator in after.plan.validators
        ):
            yield f"A validator names {old}, which is now {new}. That name needs quoting, so mend it by hand."
    for fault in lint(after.native(), datetime.now(UTC)):
        if fault.rule in (Rule.OUT_OF_SCOPE, Rule.FILE_LISTED_TWICE):
            yield f"Line {fault.index + 1}: {fault.message}. {fault.hint}"
    task = space.task_for(before.path)
    if task and task.approves(before.text) and not task.approves(after.text):
        yield "The plan has changed, so it has to be approved again."


def _refuse_if_unfit(loaded: Loaded) -> None:
    """A new stamp would vouch for blocks that were never carried."""
    if fault := next(
        (fault for fault in loaded.native().faults if fault.rule in _UNREAD_BLOCKS), None
    ):
        raise Refusal("invalid", f"{loaded.path}:{fault.index + 1}: {fault.message}", fault.hint)
    if error := unusable_stamp(loaded):
        raise Refusal("invalid", f"{loaded.path}: {error.message}", error.hint)


def _new_blocks(carry: Carry) -> dict[int, Sequence[Block]]:
    """What replaces each block, by its line. Those that still apply stay as written, if they can."""
    if carry.goal is None:
        return {}
    kept = carry.having("applies")
    after_kept = carry.now.apply(kept)
    added = blocks_between(after_kept, carry.goal) if after_kept else []
    result = carry.now.apply([*kept, *added])
    if result is None or result.lines != carry.goal.lines:
        kept, added = [], blocks_between(carry.now, carry.goal)
    lines = sorted({block.at.line for block in carry.blocks} - {block.at.line for block in kept})
    return {line: added if line == lines[0] else [] for line in lines}
