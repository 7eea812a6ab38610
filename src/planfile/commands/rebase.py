"""`rebase`: bring a plan's paths and blocks up to today's code."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext

from pydantic import Field

from planfile.base.errors import Refusal
from planfile.base.files import require_readable
from planfile.base.model import Model
from planfile.base.paths import PathLike
from planfile.commands.moving import where_it_runs
from planfile.commands.switching import refuse_if_anothers, refuse_if_closed
from planfile.edits import transaction
from planfile.edits.diff import unified
from planfile.edits.generate import rebased_blocks
from planfile.formats.model import Block
from planfile.formats.native.plan import NativePlan
from planfile.formats.native.rewrite import rewrite
from planfile.formats.protocol import PlanFile
from planfile.judge.changes.baselines import plan_baseline
from planfile.judge.changes.drift import Drift
from planfile.judge.check.diagnostics import check_plan
from planfile.judge.stale.model import Staleness, log_details
from planfile.judge.stale.verdict import Judge
from planfile.task.task import digest
from planfile.task.undo import Undo
from planfile.workspace.loading import load, parse_plan
from planfile.workspace.saving import keep_revision, restamp
from planfile.workspace.stamps import Stamp, require_stamp
from planfile.workspace.workspace import Workspace, open_workspace


class Rebase(Model):
    """How a rebase went.

    `staleness` is the plan's before the rebase; where `ok` is false, it names the conflict.
    `diff` is the change to the plan, and `revision` is where its earlier text was kept.
    `warnings` say what is left to do by hand.
    """

    ok: bool
    path: str
    staleness: Staleness
    diff: str = ""
    revision: str | None = None
    warnings: list[str] = Field(default_factory=list)


def rebase(
    plan: PathLike | None = None,
    *,
    dry_run: bool = False,
    by: str = "library",
    cwd: PathLike | None = None,
) -> Rebase:
    """Follow renames, merge the blocks into today's code, restamp. A conflict changes nothing."""
    space, plan = where_it_runs(open_workspace(cwd), plan)
    with nullcontext() if dry_run else space.lock():
        found = load(space, space.plan_path(plan))
        refuse_if_closed(found.plan)
        if not dry_run:
            refuse_if_anothers(space, found.path)
        file = found.native()
        file.require_readable_blocks()  # A new stamp would vouch for blocks that were not rebased.
        require_stamp(space, file)

        drift = Drift(file, plan_baseline(space, file))
        (verdict,) = Judge(space).drifts([drift], own_conflicts=True)
        if verdict.advice == "replan":
            if not dry_run:
                space.log("rebase", file.plan, outcome="conflict", by=by, **log_details(verdict))
            return Rebase(ok=False, path=file.path, staleness=verdict)

        moved = {path: old.renamed_to for path, old in drift.affected.items() if old.renamed_to}
        rebased = _rewritten(space, file, drift, moved)
        _refuse_if_spoilt(space, file, rebased)
        warnings = list(_warnings(space, file, rebased, moved))
        if dry_run:
            revision = None
            text = rebased.with_keys(Stamp.now(space).header_keys())
        else:
            revision = keep_revision(space, file)
            text = restamp(space, rebased).text
            _forget_applied_blocks(space, file.path)
            space.log("rebase", file.plan, outcome="rebased", by=by, **log_details(verdict))
    diff = unified(file.path, file.text.encode(), text.encode())
    return Rebase(
        ok=True, path=file.path, staleness=verdict, diff=diff, revision=revision, warnings=warnings
    )


def _rewritten(
    space: Workspace, file: NativePlan, drift: Drift, moved: Mapping[str, str]
) -> PlanFile:
    blocks: dict[int, Sequence[Block]] = {}
    for edits in drift.edits.values():
        blocks |= rebased_blocks(edits)
    text = rewrite(file, blocks, moved)
    require_readable(text, "the rebased plan")
    return parse_plan(space, file.path, text)


def _refuse_if_spoilt(space: Workspace, old: PlanFile, new: PlanFile) -> None:
    """The new text may have the errors that the old one had, and no others."""
    if new.text == old.text:
        return
    errors = [found for found in check_plan(space, new).diagnostics if found.severity == "error"]
    if not errors:
        return
    had = Counter(found.code for found in check_plan(space, old).diagnostics)
    has = Counter(found.code for found in errors)
    for found in errors:
        if has[found.code] > had[found.code]:
            message = f"the rebased plan would be invalid: line {found.line}: {found.message}"
            hint = f"Nothing was changed. Edit the plan by hand, or re-plan. {found.hint}"
            raise Refusal("invalid", message, hint)


def _forget_applied_blocks(space: Workspace, plan: str) -> None:
    """The plan's blocks now start from today's text, so none of them is one that was applied."""
    undo = Undo.load(space.store, plan)
    if undo.files:
        undo.files = {path: file.rebased() for path, file in undo.files.items()}
        transaction.commit(space.store, {undo.path: undo.to_bytes()}, {})


def _warnings(
    space: Workspace, old: PlanFile, new: PlanFile, moved: Mapping[str, str]
) -> Iterator[str]:
    had_blocks = [change.path for change in old.plan.changes if change.blocks]
    new_names = {moved.get(path, path) for path in had_blocks}
    for change in new.plan.changes:
        if change.path in new_names and not change.blocks:
            yield (
                f"{change.path} already has its blocks applied. "
                "If nothing is left to do there, remove its bullet."
            )
    for old_name, new_name in moved.items():
        in_command = any(old_name in validator.command for validator in new.plan.validators)
        if in_command and shlex.quote(new_name) != new_name:
            yield (
                f"A validator names {old_name}, which is now {new_name}. "
                "That name needs quoting, so fix it by hand."
            )
    task = space.task_for(old.path)
    if task and task.is_approved and digest(old.text) != digest(new.text):
        yield "The plan has changed, so it has to be approved again."
