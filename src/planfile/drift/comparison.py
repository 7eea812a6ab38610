"""Which changes count as a plan's work, and how they compare with its list of files."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Literal, NamedTuple

from planfile.drift import worktree
from planfile.drift.base import Clue, find_bases
from planfile.drift.evidence import current
from planfile.drift.history import History
from planfile.edits.matching import Target
from planfile.errors import PlanfileError, Refusal
from planfile.formats.model import Plan
from planfile.formats.patterns import Patterns, is_glob, with_parents
from planfile.git import Git
from planfile.paths import resolved
from planfile.workspace.loading import Loaded, is_file
from planfile.workspace.stamping import noted_edits, unusable_stamp, with_own_stamp
from planfile.workspace.workspace import Workspace

if TYPE_CHECKING:
    from planfile.task.task import Snapshot


Since = Literal["approval", "ref", "base"]


class Start(NamedTuple):
    """The work tree before the work, and which moment that is."""

    tree: Snapshot
    since: Since
    clue: Clue | None = None


def starting_point(space: Workspace, loaded: Loaded, ref: str | None) -> Start:
    git, task = space.git, space.task_for(loaded.path)
    if ref is not None:
        commit = git.resolve(ref)
        # Where the branches parted, so that what landed on `ref` since is not blamed on this work.
        fork = git.merge_base([commit, git.head]) if commit and git.head else None
        if fork is None:
            why = (
                f"`{ref}` and HEAD have no common commit" if commit else f"`{ref}` names no commit"
            )
            raise PlanfileError(
                "no-base", f"{why} in this clone", "Fetch it; in CI, use `fetch-depth: 0`."
            )
        return Start({"time": 0, "head": fork, "dirty": {}}, "ref")
    if task and task.baseline:
        return Start(task.baseline, "approval")
    loaded = with_own_stamp(space, loaded, task)
    if error := unusable_stamp(loaded):
        raise Refusal("invalid", f"{loaded.path}: {error.message}", error.hint)
    base = find_bases(space, [loaded])[loaded.path]
    if base.missing:
        raise PlanfileError(
            "no-base", "the plan's base is not in this clone", "Fetch it, or pass `--base REF`."
        )
    return Start(
        {"time": base.time, "head": base.commit, "dirty": noted_edits(space, loaded.plan)},
        "base",
        base.clue,
    )


def pulled_in(git: Git, approval: Snapshot, paths: Collection[str]) -> list[str]:
    """Those paths that were changed only by commits that came from a remote since the approval."""
    if not paths:
        return []
    moves = (move for move in git.reflog if move.time >= int(approval["time"]))
    if not any(move.why.startswith(("pull", "merge", "rebase")) for move in moves):
        return []
    history = History(git, [approval["head"]])
    since, own = (
        history.since(approval["head"]),
        worktree.made_here(git, approval) | git.unpublished(approval["head"]),
    )
    commits = {path: history.touching([path], since) for path in paths if path not in git.dirty}
    return [
        path
        for path, found in commits.items()
        if found and own.isdisjoint(commit.id for commit in found)
    ]


def unapplied(space: Workspace, plan: Plan) -> list[str]:
    """The files in which lines that a block takes out are still there."""
    files = (
        (change, Target(current(space, change.path))) for change in plan.changes if change.blocks
    )
    return [
        change.path
        for change, now in files
        if any(
            b.search not in b.replace and not now.shows(b) and not now.mismatches([b])
            for b in change.blocks
        )
    ]


def compare(space: Workspace, plan: Plan, changed: Collection[str]) -> dict[str, list[str]]:
    # Git knows a file by the name that its links lead to.
    entries = {
        (is_file(space, path) and resolved(space.root, path)) or path: path
        for path in (change.path for change in plan.changes)
    }
    touched = {name for path in changed for name in with_parents(path)}
    globs = {name: Patterns([name]) for name in entries if is_glob(name)}
    missing = [
        path
        for name, path in entries.items()
        if touched.isdisjoint([name.rstrip("/"), path])
        and not (name in globs and any(map(globs[name].match, changed)))
    ]
    wanted, allowed, banned = (
        Patterns({*entries, *entries.values()}),
        Patterns(plan.scope.in_),
        Patterns(plan.scope.out),
    )
    holders = {
        folder for name in entries for folder in with_parents(name)
    }  # A submodule changes with its files.
    forbidden = [path for path in changed if banned.match(path)]
    rest = sorted(set(changed) - set(forbidden))
    unplanned = [path for path in rest if not wanted.match(path) and path not in holders]
    return {
        "done": sorted(set(rest) - set(unplanned)),
        "missing": missing,
        "unplanned": unplanned,
        "forbidden": forbidden,
        "tolerated": [path for path in unplanned if plan.kind != "review" and allowed.match(path)],
    }
