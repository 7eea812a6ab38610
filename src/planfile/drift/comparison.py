"""How the files that were changed compare with those that a plan lists."""

from collections.abc import Collection
from typing import NamedTuple

from planfile.drift.baselines import plan_baseline
from planfile.drift.versions import PlannedFile, resolve_files
from planfile.formats.model import Plan, blocks_by_file
from planfile.formats.patterns import Patterns, is_glob, with_parents
from planfile.formats.protocol import PlanFile
from planfile.paths import resolved
from planfile.workspace.workspace import Workspace


class Comparison(NamedTuple):
    """The lists of a `Verification`."""

    done: list[str]
    missing: list[str]
    unplanned: list[str]
    forbidden: list[str]
    tolerated: list[str]

    @property
    def in_scope(self) -> bool:
        return not self.forbidden and self.unplanned == self.tolerated


def compare(space: Workspace, plan: Plan, changed: Collection[str]) -> Comparison:
    # Git knows a file by the name that its links lead to.
    listed = {_real_name(space, change.path): change.path for change in plan.changes}
    planned = Patterns({*listed, *listed.values()})
    parents = {folder for name in listed for folder in with_parents(name)}
    scope_in, scope_out = Patterns(plan.scope.in_), Patterns(plan.scope.out)

    result = Comparison([], _missing(listed, changed), [], [], [])
    for path in sorted(changed):
        if scope_out.match(path):
            result.forbidden.append(path)
        elif planned.match(path) or path in parents:  # A submodule changes with its files.
            result.done.append(path)
        else:
            result.unplanned.append(path)
            if plan.kind != "review" and scope_in.match(path):
                result.tolerated.append(path)
    return result


def _real_name(space: Workspace, path: str) -> str:
    if not space.is_file(path):
        return path
    return resolved(space.root, path) or path


def _missing(listed: dict[str, str], changed: Collection[str]) -> list[str]:
    touched = {name for path in changed for name in with_parents(path)}
    missing = []
    for name, path in listed.items():
        if name.rstrip("/") in touched or path in touched:
            continue
        if not (is_glob(name) and any(map(Patterns([name]).match, changed))):
            missing.append(path)
    return missing


def unapplied(space: Workspace, file: PlanFile) -> list[str]:
    """The files in which a block's place is still as the block found it."""
    blocks = blocks_by_file(file.plan)
    if not blocks:
        return []
    baseline = plan_baseline(space, file)
    planned = [PlannedFile(file.path, baseline, path, blocks[path]) for path in blocks]
    paths = []
    for path, edits in zip(blocks, resolve_files(space, planned), strict=True):
        if any(edits.judgements[block].untouched for block in edits.having("applies")):
            paths.append(path)
    return paths
