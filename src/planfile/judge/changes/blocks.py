"""The versions of a file that its blocks are judged by: the plan's, today's and the undo data's."""

import os
from collections.abc import Collection, Sequence
from typing import NamedTuple

from planfile.base.fingerprints import fingerprint_bytes, still_has
from planfile.base.paths import resolved, respelt
from planfile.edits.matching import FileText
from planfile.edits.resolve import AppliedFile, Resolution
from planfile.edits.state import BaseText
from planfile.formats.model import Block, blocks_by_file
from planfile.formats.protocol import PlanFile
from planfile.judge.authorship import Authorship
from planfile.judge.changes.baselines import plan_baseline
from planfile.judge.changes.size_limit import read_committed, require_small
from planfile.judge.changes.work_tree import changed_since
from planfile.task.applied import note_applied, noted_as_applied
from planfile.task.task import Baseline
from planfile.task.undo import all_undo_data
from planfile.workspace.workspace import Workspace


class PlannedFile(NamedTuple):
    """A file that a plan has blocks for."""

    plan: str
    baseline: Baseline  # The plan's.
    path: str
    blocks: Sequence[Block]
    renamed_to: str | None = None
    unchanged: bool = False  # It is known to be as it was at the baseline.


def planned_files(space: Workspace, file: PlanFile, baseline: Baseline) -> list[PlannedFile]:
    """Each file of a plan that has blocks. One that was moved as planned is followed."""
    moves = {change.path: change.moved_to for change in file.plan.changes}
    found = []
    for path, blocks in blocks_by_file(file.plan).items():
        new = moves[path]
        is_gone = new and (not space.exists(path) or respelt(space.root, path) == new)
        renamed_to = new if new and is_gone and space.is_file(new) else None
        found.append(PlannedFile(file.path, baseline, path, blocks, renamed_to))
    return found


def resolve_files(
    space: Workspace, files: Sequence[PlannedFile], *, on_disk: bool = False
) -> list[Resolution]:
    """Git is asked for all at once. Unless `on_disk`, what it holds may stand in for a file."""
    undo = all_undo_data(space.store) if files else {}
    items = []
    for file in files:
        # Git and the undo data know a file by the name that its links lead to.
        file = file._replace(path=resolved(space.root, file.path) or file.path)
        require_small(space, [file.renamed_to or file.path])
        now = FileText(space.read(file.renamed_to or file.path))
        records = undo.get(file.plan, {})
        applied = records.get(file.renamed_to or "") or records.get(file.path)
        items.append(_Item(file, now, applied))
    items = _without_undone(space, items)
    versions = _Versions(space, [item for item in items if not item.is_plain()])

    found = []
    for item in items:
        base, now = versions.base(item), item.now
        if not on_disk and versions.is_hidden(item, base):
            base, now = versions.as_git_holds(item, base)
        has = noted_as_applied(space.store, item.file.plan, base.text, item.file.blocks)
        found.append(Resolution(item.file.blocks, base._replace(has=has), now, item.applied))
    return found


def note_applied_blocks(space: Workspace, file: PlanFile) -> None:
    """Call this before a plan is stamped again, while its old base can still tell."""
    if not blocks_by_file(file.plan) or os.path.isabs(file.path):
        return
    planned = planned_files(space, file, plan_baseline(space, file))
    applied = {each.now: each.having("applied") for each in resolve_files(space, planned)}
    note_applied(space.store, file.path, applied)


class _Item(NamedTuple):
    file: PlannedFile
    now: FileText
    applied: AppliedFile | None

    def is_plain(self) -> bool:
        """Whether the file on disk is all that there is to know."""
        if self.applied or not self.file.unchanged:
            return False
        return not self.now.mismatches(self.file.blocks)


def _without_undone(space: Workspace, items: list[_Item]) -> list[_Item]:
    """Forget what `apply` wrote in a file that now has nothing but others' commits."""
    undone: set[tuple[str, str]] = set()
    for plan in {item.file.plan for item in items if item.applied}:
        task = space.task_for(plan)
        if task and task.baseline and not space.git.lacks(task.baseline.head):
            written = [item.file.path for item in items if item.applied and item.file.plan == plan]
            undone.update((plan, path) for path in Authorship(space, task).not_own(written))
    return [
        item._replace(applied=None) if (item.file.plan, item.file.path) in undone else item
        for item in items
    ]


class _Versions:
    """What git holds of these files."""

    def __init__(self, space: Workspace, items: Sequence[_Item]) -> None:
        self._space = space
        self._changed: dict[str, Collection[str]] = {}  # Since each task's approval.
        self._places = {_place(item.file) for item in items if not item.file.baseline.missing}
        self._blobs = read_committed(space.git, {place for place in self._places if place[0]})
        differing = {
            item.file.path
            for item in items
            if self._blobs.get(_place(item.file)) not in (None, item.now.content)
        }
        self._converted = space.git.converted(differing)

    def base(self, item: _Item) -> BaseText:
        file = item.file
        noted = file.baseline.dirty.get(file.path)
        blob = self._blobs.get(_place(file))
        id = fingerprint_bytes(blob) if noted is None else noted
        if file.baseline.missing:
            return BaseText(id, FileText(None), exact=False)
        if _place(file) not in self._places:
            return BaseText(id, item.now)

        if noted is not None:  # It had uncommitted edits, of which only the fingerprint was kept.
            if not file.renamed_to and still_has(self._space.root, file.path, noted):
                noted = fingerprint_bytes(item.now.content)  # That of a large file is another.
            known = [None, item.now.content]
            if item.applied:
                known += [item.applied.last.start, item.applied.original]
            for content in known:
                if fingerprint_bytes(content) == noted:
                    return BaseText(id, FileText(content), else_today=self._is_as_approved(file))
        if blob is not None and file.path in self._converted:
            blob = self._space.git.checked_out(*_place(file))
        exact = noted is None and (blob is not None or not self._space.git.partial)
        return BaseText(id, FileText(blob), exact, exact and self._is_as_approved(file))

    def is_hidden(self, item: _Item, base: BaseText) -> bool:
        """Whether a sparse checkout or a filter hides the text that the blocks speak of."""
        path = item.file.renamed_to or item.file.path
        if item.now.content is None:
            return path in self._space.git.skipped
        if item.file.path not in self._converted or path in self._space.git.dirty:
            return False
        return bool(base.text.mismatches(item.file.blocks))

    def as_git_holds(self, item: _Item, base: BaseText) -> tuple[BaseText, FileText]:
        git = self._space.git
        in_head = (git.head or "", item.file.renamed_to or item.file.path)
        blobs = read_committed(git, {place for place in (_place(item.file), in_head) if place[0]})
        then = FileText(blobs.get(_place(item.file)))
        return base._replace(text=then), FileText(blobs.get(in_head))

    def _is_as_approved(self, file: PlannedFile) -> bool:
        """Whether no work can have been done in it, since nobody has changed it after a yes."""
        task, git = self._space.task_for(file.plan), self._space.git
        if task is None or not task.is_under_way:
            return True
        if task.id not in self._changed:
            is_pruned = git.lacks(task.entered.head)
            self._changed[task.id] = git.files if is_pruned else changed_since(git, task.entered)
        return file.path not in self._changed[task.id]


def _place(file: PlannedFile) -> tuple[str, str]:
    return file.baseline.head or "", file.path
