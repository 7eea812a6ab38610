"""Finding the baseline from which changes are counted: a plan's, a ref's or an approval's."""

import os
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Literal

from planfile.base.errors import PlanfileError
from planfile.base.fingerprints import fingerprint_bytes, still_has
from planfile.base.git import MOST_UNTRACKED, Commit, Git
from planfile.base.paths import respelt
from planfile.formats.model import Plan, protected
from planfile.formats.patterns import Patterns
from planfile.formats.protocol import PlanFile
from planfile.judge.changes.ignored_files import protected_fingerprints
from planfile.judge.changes.work_tree import changed_in_submodules, changed_since
from planfile.judge.content.languages import language_of
from planfile.task.task import Baseline
from planfile.task.undo import Undo
from planfile.workspace.stamps import Stamp, noted_edits, stamp_of
from planfile.workspace.workspace import Workspace

_MOST_TEXTS, _LONGEST_TEXT = 100, 1_000_000
_FETCH_IT = "Fetch it; in CI, use `fetch-depth: 0`."
UNSHALLOW = (
    "This clone is shallow. In CI, use `fetch-depth: 0` (on GitLab, `GIT_DEPTH: 0`); elsewhere, "
    "run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`."
)


def plan_baseline(space: Workspace, file: PlanFile) -> Baseline:
    return plan_baselines(space, [file])[file.path]


def plan_baselines(space: Workspace, files: Sequence[PlanFile]) -> dict[str, Baseline]:
    """The work tree that each plan was made against: the one it records, or else the likeliest."""
    git = space.git
    stamps = {file.path: stamp_of(space, file) for file in files}
    heads = {stamp.head for stamp in stamps.values() if stamp.head and stamp.head != "none"}
    full_ids = git.full_ids(heads)
    undated = [path for path, stamp in stamps.items() if stamp.generated is None]
    committed = [path for path in undated if path in git.files and git.dirty.get(path, True)]
    added_by = git.additions(committed)
    baselines = {}
    for path, stamp in stamps.items():
        saved = os.path.getmtime(space.absolute(path))
        baseline = _from_stamp(git, stamp, full_ids, added_by.get(path), saved)
        baselines[path] = baseline.with_files(noted_edits(space, path, stamp))
    return baselines


def _from_stamp(
    git: Git, stamp: Stamp, full_ids: dict[str, str], added_by: Commit | None, saved: float
) -> Baseline:
    made = saved
    if stamp.generated:
        made = stamp.generated.timestamp()
    elif added_by:
        made = added_by.time
    baseline = Baseline(time=made, head=None, dirty={})

    if stamp.head == "none":
        return baseline
    if stamp.head in full_ids:
        return replace(baseline, head=full_ids[stamp.head])
    if stamp.head:
        return replace(baseline, head=stamp.head, missing=True)
    if added_by:  # Plans often arrive together with their work, so take that commit's parent.
        parent = added_by.parents[0] if added_by.parents else None
        return replace(
            baseline, head=parent, missing=added_by.id in git.shallow, inferred_from="added"
        )

    # A time without seconds is a whole minute, and the file may know where in it.
    if stamp.generated and not stamp.generated.second and made <= saved < made + 60:
        made = saved
    head = _head_at(git, made)
    missing = head is None and bool(git.shallow)
    source: Literal["generated", "saved"] = "generated" if stamp.generated else "saved"
    return replace(baseline, head=head, missing=missing, inferred_from=source)


def _head_at(git: Git, moment: float) -> str | None:
    in_reflog = (move.commit for move in git.reflog if move.time <= moment)
    return next(in_reflog, None) or git.last_commit_until(moment)


def looked_up(git: Git, baseline: Baseline) -> Baseline:
    """A stored baseline, which says whether git has pruned its commit since."""
    return replace(baseline, missing=git.lacks(baseline.head))


def require_commit(git: Git, ref: str) -> str:
    commit = git.resolve(ref)
    if commit is None:
        names = (re.sub(r"\b(?:main|master)$", name, ref) for name in ("main", "master"))
        meant = next(filter(git.resolve, names), None)
        hint = f"Did you mean `{meant}`?" if meant else _how_to_fetch(git)
        raise PlanfileError("no-base", f"`{ref}` is not a commit in this clone", hint)
    return commit


def _how_to_fetch(git: Git) -> str:
    return UNSHALLOW if git.shallow else _FETCH_IT


def ref_baseline(git: Git, ref: str, until: str | None = None) -> Baseline:
    """Where HEAD, or `until`, left `ref`. What has landed there since is not this work."""
    commit, end = require_commit(git, ref), until or git.head
    fork = git.merge_base([commit, end]) if end else None
    if fork is None:
        message = f"`{ref}` and {until or 'HEAD'} have no common commit in this clone"
        raise PlanfileError("no-base", message, _how_to_fetch(git))
    if fork == until and fork != commit:
        raise PlanfileError("usage", f"`{ref}` comes after the end of the range")
    return Baseline(time=time.time(), head=fork, dirty={})


def approval_baseline(
    space: Workspace, plan: Plan, earlier: Baseline | None, now: Baseline
) -> Baseline:
    """Where a task's work starts. A second approval keeps the baseline of the first."""
    baseline = earlier
    if baseline is None:  # What `apply` wrote before the plan was abandoned is still its work.
        applied = Undo.load(space.store, plan.path).files
        baseline = now.with_files(_named_in_crowd(space, plan))
        baseline = baseline.with_files(
            {path: fingerprint_bytes(applied[path].original) for path in applied}
        )
        # Of the files that are already changed within submodules, `verify` would report these.
        inner = changed_in_submodules(space.git, now, now.dirty.keys() - space.git.crowd.keys())
        forbidden = filter(Patterns(protected(plan)).match, inner)
        baseline = baseline.with_files({path: space.fingerprint(path) for path in forbidden})

    # Git says nothing of ignored files and those in submodules, so note the planned ones.
    seen = {*changed_since(space.git, baseline), *baseline.dirty}
    unseen = {}
    for change in plan.changes:
        if change.path in seen or change.path in space.git.files or change.path.endswith("/"):
            continue
        if respelt(space.root, change.path):  # That is another file, which git knows.
            continue
        if space.is_file(change.path) or not space.exists(change.path):
            unseen[change.path] = space.fingerprint(change.path)
    ignored = protected_fingerprints(space, protected(plan), baseline)
    baseline = baseline.with_files(ignored | baseline.dirty | unseen)
    return replace(baseline, texts=_uncommitted_texts(space, plan, baseline) | baseline.texts)


def _named(plan: Plan) -> Patterns:
    return Patterns([*(each.path for each in plan.changes), *(each.path for each in plan.criteria)])


def _named_in_crowd(space: Workspace, plan: Plan) -> dict[str, str]:
    """The files that a plan speaks of are judged by their content, even among very many."""
    crowd = space.git.crowd
    named = chain(filter(_named(plan).match, crowd), filter(Patterns(protected(plan)).match, crowd))
    return {path: space.fingerprint(path) for path in islice(named, MOST_UNTRACKED)}


def _uncommitted_texts(space: Workspace, plan: Plan, baseline: Baseline) -> dict[str, str]:
    """Git will not be able to show how these were. Only source code is kept, so no secrets."""
    named = _named(plan)
    paths = [path for path in baseline.dirty if named.match(path) and language_of(path)]
    texts = {}
    for path in paths[:_MOST_TEXTS]:
        is_small = space.is_file(path) and os.path.getsize(space.absolute(path)) < _LONGEST_TEXT
        if is_small and still_has(space.root, path, baseline.dirty[path]):
            texts[path] = (space.read(path) or b"").decode(errors="replace")
    return texts
