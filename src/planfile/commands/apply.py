"""`apply`: work out every file's new text, then write all or nothing."""

import os
import re
from collections.abc import Iterable
from contextlib import nullcontext

from pydantic import Field

from planfile.base.errors import Refusal
from planfile.base.model import Model
from planfile.base.paths import PathLike, resolved, respelt, why_unsafe
from planfile.commands.gate import require_approval
from planfile.commands.moving import where_it_runs
from planfile.commands.switching import refuse_if_anothers
from planfile.edits import transaction
from planfile.edits.diff import unified
from planfile.edits.mismatch import explain
from planfile.edits.resolve import Resolution
from planfile.formats.protocol import PlanFile
from planfile.judge.changes.baselines import plan_baseline
from planfile.judge.changes.blocks import planned_files, resolve_files
from planfile.task.undo import Undo
from planfile.workspace.loading import load
from planfile.workspace.workspace import Workspace, open_workspace

_MAX_MISMATCHES_SHOWN = 10  # For one file.
_UTF_8 = re.compile(r"utf-?8", re.IGNORECASE)
_WIDE_ENCODING = re.compile(r"utf-?(16|32)|ucs", re.IGNORECASE)  # Even ASCII is different there.


class Application(Model):
    """What `apply` did.

    `changed` are the files written, `unchanged` those that had their blocks already, and
    `remaining` the planned files that have no blocks, which are left to do by hand. Of those
    changed, `emptied` have no text left, and `reverted` lost a block that the plan no longer has.
    Of those unchanged, `edited` no longer have a block as an earlier run wrote it. `dropped` still
    have what an earlier run wrote, though the plan has no block for them now.
    """

    path: str
    dry_run: bool
    changed: list[str]
    unchanged: list[str]
    remaining: list[str]
    diff: str
    emptied: list[str] = Field(default_factory=list)
    reverted: list[str] = Field(default_factory=list)
    edited: list[str] = Field(default_factory=list)
    dropped: list[str] = Field(default_factory=list)


def apply(
    plan: PathLike | None = None,
    *,
    dry_run: bool = False,
    by: str = "library",
    cwd: PathLike | None = None,
) -> Application:
    """Apply the approved plan's blocks. A dry run writes nothing, so it needs no approval."""
    space, plan = where_it_runs(open_workspace(cwd), plan)
    with nullcontext() if dry_run else space.lock():
        file = load(space, space.plan_path(plan)).native()
        if not dry_run:
            refuse_if_anothers(space, file.path)
            require_approval(space, file)
        file.require_readable_blocks()
        undo = Undo.load(space.store, file.path)
        files = _resolve_all(space, file)
        old = {path: each.now.content for path, each in files.items()}
        results = {path: each.result.content for path, each in files.items() if each.result}
        new = {path: content for path, content in results.items() if content != old[path]}
        _refuse_hard_links(space, new)
        _refuse_other_encodings(space, {path: files[path] for path in new})
        diff = "".join(unified(path, old[path], new[path]) for path in new)
        if new and not dry_run:
            undo.files |= {path: files[path].record() for path in new}
            undo.folders += transaction.missing_folders(space.root, new)
            read = {path: old[path] for path in new}
            transaction.commit(space.store, new | {undo.path: undo.to_bytes()}, read)
            space.log("apply", file.plan, by=by)
    planned = dict.fromkeys(change.path for change in file.plan.changes if not change.blocks)
    return Application(
        path=file.path,
        dry_run=dry_run,
        changed=list(new),
        unchanged=[path for path in files if path not in new],
        remaining=list(planned),
        diff=diff,
        emptied=[path for path in new if old[path] and not new[path]],
        reverted=[path for path in new if files[path].reverts()],
        edited=[path for path in files if path not in new and files[path].was_edited()],
        dropped=[path for path in undo.files if path not in files and _is_left(space, undo, path)],
    )


def _is_left(space: Workspace, undo: Undo, path: str) -> bool:
    """Whether a file still has blocks from an earlier run. A rebase has taken its own as read."""
    record = undo.files[path]
    return bool(record.blocks) and space.read(path) not in (None, record.original)


def _resolve_all(space: Workspace, file: PlanFile) -> dict[str, Resolution]:
    """Each file with blocks, by the path that its links lead to, if all of them can be written."""
    planned = planned_files(space, file, plan_baseline(space, file))
    names = _names_by_real_path(space, [each.renamed_to or each.path for each in planned])
    files = dict(zip(names, resolve_files(space, planned, on_disk=True), strict=True))
    problems = []
    for path, resolution in files.items():
        if resolution.stuck:
            message = (
                f"a block for {path} was amended after it was applied, "
                "and the file or the plan's base has changed too"
            )
            hint = (
                "Nothing was changed. Make the new change by hand, or undo the earlier one "
                "and apply again. `planfile rollback` does that, unless the file was edited since."
            )
            raise Refusal("mismatch", message, hint)
        for mismatch in resolution.mismatches()[:_MAX_MISMATCHES_SHOWN]:
            found = explain(mismatch, names[path], resolution.now)
            problems.append(f"{file.path}:{found.index + 1}: {found.message}\n{found.hint}")
    if problems:
        hint = "Nothing was changed. If the code has changed, try `planfile rebase`."
        raise Refusal("mismatch", "\n".join(["the blocks do not all apply", *problems]), hint)
    return files


def _names_by_real_path(space: Workspace, paths: list[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for name in paths:
        real = resolved(space.root, name) or name
        why = why_unsafe(space.root, name)
        if not why and space.exists(real) and not space.is_file(real):
            why = "is not a regular file"
        spelling = None if why else respelt(space.root, name)
        if spelling:
            why = f"is spelt `{spelling}` on this disk, which ignores letter case"
        if not why and real in names:
            why = f"is the same file as `{names[real]}`"
        if why:
            raise Refusal("unsafe-path", f"`{name}` {why}", "Nothing was changed. Fix the plan.")
        if not space.exists(real) and real in space.git.skipped:
            hint = "Nothing was changed. Add its folder with `git sparse-checkout add`."
            raise Refusal("sparse", f"`{name}` exists, but outside the sparse checkout", hint)
        names[real] = name
    for folder in transaction.missing_folders(space.root, names):
        if folder in names:
            message = f"`{folder}` would be both a file and a folder"
            raise Refusal("unsafe-path", message, "Fix the plan.")
    return names


def _refuse_hard_links(space: Workspace, paths: Iterable[str]) -> None:
    """Replacing a file would part it from its other names, and writing into it would edit them."""
    for path in paths:
        if space.exists(path) and os.stat(space.absolute(path)).st_nlink > 1:
            hint = "Nothing was changed. Make that change by hand, or replace the file with a copy."
            raise Refusal("unsafe-path", f"`{path}` has another hard link", hint)


def _refuse_other_encodings(space: Workspace, files: dict[str, Resolution]) -> None:
    """A plan's text is UTF-8, and would make a second encoding in a file that has another."""
    declared = space.git.attributes("working-tree-encoding", files)
    for path, file in files.items():
        encoding = declared.get(path, "UTF-8")
        is_ascii = all(block.replace.isascii() for block in file.blocks)
        if _WIDE_ENCODING.match(encoding) or not (is_ascii or _UTF_8.fullmatch(encoding)):
            message = f"{path} has working-tree-encoding={encoding}, and its blocks are UTF-8"
        elif not is_ascii and not file.now.is_utf8():
            message = f"{path} is not UTF-8, and a block for it has text that is not ASCII"
        else:
            continue
        hint = "Nothing was changed. Make that change by hand, in the file's encoding."
        raise Refusal("encoding", message, hint)
