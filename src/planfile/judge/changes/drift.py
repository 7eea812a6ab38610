"""What has happened to the files that plans change or cite. Git is asked for all at once."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from planfile.base.paths import resolved
from planfile.edits.merge import resolve_conflicts
from planfile.edits.resolve import Resolution
from planfile.formats.model import blocks_by_file
from planfile.formats.patterns import Patterns, is_folder_or_glob, with_parents
from planfile.formats.protocol import PlanFile
from planfile.judge.changes.blocks import PlannedFile, resolve_files
from planfile.judge.changes.history import History
from planfile.judge.changes.renames import find_renames
from planfile.judge.changes.work_tree import Changes, FileStatus
from planfile.task.task import Baseline
from planfile.workspace.loading import cited_paths
from planfile.workspace.workspace import Workspace


@dataclass
class FileDrift:
    """A file that is not as it was at the baseline."""

    status: FileStatus
    role: Literal["changes", "cites"]
    listed: bool = False  # The plan lists it as a change by name, not only by folder or glob.
    renamed_to: str | None = None


@dataclass(eq=False)
class Drift:
    """One plan against today's work tree. `find_drift` fills it in."""

    file: PlanFile
    baseline: Baseline
    names_files: bool = False
    committed: dict[str, str] = field(default_factory=dict)  # As from `Git.differences`.
    affected: dict[str, FileDrift] = field(default_factory=dict)
    edits: dict[str, Resolution] = field(default_factory=dict)  # For the files that have blocks.
    lost: dict[str, str] = field(default_factory=dict)  # By file, what a criterion lacks now.
    never_new: list[str] = field(default_factory=list)  # To create, though the base has them.


def find_drift(space: Workspace, drifts: Sequence[Drift]) -> None:
    """Renames are followed only for plans that have blocks, which are merged across them."""
    comparable = [drift for drift in drifts if not drift.baseline.missing]
    differences = space.git.differences({drift.baseline.head for drift in comparable})
    for drift in comparable:
        drift.committed = differences[drift.baseline.head]
        _find_affected(space, drift)
    follow_renames(space, [drift for drift in comparable if blocks_by_file(drift.file.plan)])
    _resolve_blocks(space, drifts)


def _find_affected(space: Workspace, drift: Drift) -> None:
    changes = Changes(space.git, drift.baseline, drift.committed)
    planned = [change.path for change in drift.file.plan.changes]
    cited = cited_paths(space, drift.file)
    found = {}
    for path in cited:
        status = _status(space, changes, path)
        if status and status != "added" and not path.endswith("/"):
            found[path] = FileDrift(status, "cites")
    drift.names_files = bool(planned or found) or any(map(space.is_file, cited))

    wide = [path for path in planned if _is_folder_or_glob(space, path)]
    if wide:
        patterns = Patterns(wide)
        for path, status in changes.all().items():
            if patterns.match(path):
                found[path] = FileDrift(status, "changes")
    for path in planned:
        status = _status(space, changes, path)
        if status:
            found[path] = FileDrift(status, "changes", listed=True)

    to_create = {each.path for each in drift.file.plan.changes if each.action == "create"}
    had = [path for path in to_create - found.keys() if space.is_file(path)]
    if had and not ((task := space.task_for(drift.file.path)) and task.approval):
        drift.never_new = sorted(path for path in had if path not in drift.baseline.dirty)

    for path, file in found.items():
        if path != drift.file.path and (file.listed or not space.plans.includes(path)):
            drift.affected[path] = file


def _is_folder_or_glob(space: Workspace, path: str) -> bool:
    return is_folder_or_glob(path) or os.path.isdir(space.absolute(path))


def _status(space: Workspace, changes: Changes, path: str) -> FileStatus | None:
    status = changes.of(path)
    if status or not os.path.isfile(space.absolute(path)):
        return status
    # Git reports a change behind a symbolic link under the real name, and one inside a
    # submodule only as a change to the submodule.
    real_names = with_parents(resolved(space.root, path) or "")
    return "modified" if any(map(changes.of, real_names)) else None


def follow_renames(
    space: Workspace, drifts: Sequence[Drift], history: History | None = None
) -> None:
    deleted = [
        (drift, path, file)
        for drift in drifts
        for path, file in drift.affected.items()
        if file.status == "deleted"
    ]
    gone = [(drift.baseline.head, path) for drift, path, _ in deleted]
    renames = find_renames(space, gone, history)
    for drift, path, file in deleted:
        file.renamed_to = renames.get((drift.baseline.head, path))


def _resolve_blocks(space: Workspace, drifts: Sequence[Drift]) -> None:
    """A file that has changed by the plan's own blocks alone is not affected."""
    planned = []
    for drift in drifts:
        for path, blocks in blocks_by_file(drift.file.plan).items():
            file = drift.affected.get(path)
            renamed_to = file.renamed_to if file else None
            unchanged = file is None and not drift.baseline.missing
            entry = PlannedFile(
                drift.file.path, drift.baseline, path, blocks, renamed_to, unchanged
            )
            planned.append((drift, entry))
    resolutions = resolve_files(space, [entry for _, entry in planned])
    resolve_conflicts(resolutions)
    for (drift, entry), resolution in zip(planned, resolutions, strict=True):
        drift.edits[entry.path] = resolution
        if not entry.renamed_to and resolution.is_own_work():
            drift.affected.pop(entry.path, None)
