"""A plan's stamp (the time, HEAD and branch), and what is noted beside it under `.planfile/`."""

from __future__ import annotations

import hashlib
import os
from datetime import UTC, datetime

from planfile.drift import worktree
from planfile.errors import PlanfileError, Refusal
from planfile.files import write_text
from planfile.formats.header import format_time, header_faults, read_header
from planfile.formats.model import Plan
from planfile.formats.rules import Rule
from planfile.formats.source import Source
from planfile.task.task import Task
from planfile.workspace.loading import Loaded, load
from planfile.workspace.workspace import PathLike, Workspace


def stamp(plan: PathLike, *, cwd: PathLike | None = None) -> Plan:
    """Record the time and HEAD in a plan, changing no other byte. It may lie outside the repository."""
    space = Workspace(cwd)
    with space.store:
        loaded = load(space, space.locate(plan))
        if loaded.document is None and (obstacle := _obstacle(loaded)):
            raise Refusal(
                "unstampable",
                f"cannot add a stamp to {loaded.path}: {obstacle}",
                "It was left as it is.",
            )
        return restamp(space, loaded).plan


def _obstacle(loaded: Loaded) -> str | None:
    """Why a stamp would spoil another tool's file."""
    source = Source(loaded.text)
    header = read_header(source, bare=False)
    if os.path.splitext(loaded.path)[1].lower() not in (
        "",
        ".md",
        ".markdown",
        ".mdx",
        ".mdc",
        ".txt",
    ):
        return "it is not Markdown"
    front = [line for line in source.lines[: header.end] if line.strip()][1:-1]
    if source.lines[:1] == ["+++"] or (front and not (header.entries and front[0][0] != "{")):
        return "its front matter is not one `key: value` per line"
    taken = [key for key in ("generated", "head") if header.get(key) and key not in header.values()]
    return f"its own `{taken[0]}` would be overwritten" if taken else None


def stamp_now(space: Workspace) -> dict[str, str | None]:
    return {
        "generated": format_time(datetime.now(UTC)),
        "head": space.git.head or "none",
        "branch": space.git.branch,
    }


def stamp_of(plan: Plan) -> dict[str, str]:
    """A stamp as a task keeps it, with "" for a key that is absent."""
    if plan.generated is None:
        return {}
    return {
        "generated": format_time(plan.generated),
        "head": plan.head or "",
        "branch": plan.branch or "",
    }


def unusable_stamp(loaded: Loaded) -> PlanfileError | None:
    """Why a plan's time or base cannot be told from its header, if it cannot."""
    if (document := loaded.document) is None:
        return None
    lines = {entry.index for entry in document.header.entries if entry.key in ("generated", "head")}
    for fault in header_faults(document.header, document.source, None):
        spoilt = (
            fault.index in lines
            and fault.rule in (Rule.MALFORMED_VALUE, Rule.REPEATED_KEY)
            and not fault.fix
        )
        if spoilt or (fault.rule is Rule.MISSING_KEY and fault.at == "generated"):
            return PlanfileError("bad-header", fault.message, fault.hint)
    return None


def restamp(space: Workspace, loaded: Loaded, **others: str | None) -> Loaded:
    """Write a plan with a new stamp. Call it under the lock."""
    values = stamp_now(space) | others
    if loaded.document is None:
        del values["branch"]  # Some tools have that key already, with a meaning of their own.
    stamped = load(space, loaded.path, loaded.with_keys(values))
    unread = (
        stamped.document and stamped.document.header.front and stamped.document.header.front.error
    )
    if stamped.plan.head != values["head"] or unread:
        hint = "Write its front matter as one `key: value` per line."
        raise Refusal("bad-front-matter", f"cannot add a stamp to {loaded.path}", hint)
    write_text(space.absolute(loaded.path), stamped.text)
    note_edits(space, stamped.plan)
    if task := space.task_for(loaded.path):
        task.stamp = stamp_of(stamped.plan)
        task.save(space.store)
    return stamped


def with_own_stamp(space: Workspace, loaded: Loaded, task: Task | None) -> Loaded:
    """The plan under the stamp that its task recorded, whatever was written over that since."""
    if task is None or not task.stamp or stamp_of(loaded.plan) == task.stamp:
        return loaded
    try:
        return load(
            space,
            loaded.path,
            loaded.with_keys({key: value or None for key, value in task.stamp.items()}),
        )
    except Refusal:  # Front matter too broken to take it, which `check` reports.
        return loaded


def restore_stamp(space: Workspace, path: str) -> Loaded:
    """Load a plan, first putting its task's stamp back if it was lost or altered."""
    loaded = load(space, path)
    restored = with_own_stamp(space, loaded, space.task_for(path))
    if restored.text != loaded.text:
        write_text(space.absolute(path), restored.text)
    return restored


def note_edits(space: Workspace, plan: Plan) -> None:
    """Note the uncommitted edits that a plan is made on top of, so that they are no news later."""
    dirty = {
        path: mark
        for path, mark in worktree.snapshot(space.git)["dirty"].items()
        if not space.is_plan(path)
    }
    if dirty:
        space.store.write(_note_name(plan), {"stamp": stamp_of(plan), "dirty": dirty})
    else:
        space.store.remove(_note_name(plan))


def noted_edits(space: Workspace, plan: Plan) -> dict[str, str]:
    """With no note for this very stamp, there are none, and every edit counts."""
    try:
        note = space.store.read(_note_name(plan), {"stamp": {str: str}, "dirty": {str: str}})
    except PlanfileError:
        return {}
    same = note and all(
        note["stamp"].get(key) == stamp_of(plan).get(key) for key in ("generated", "head")
    )
    return dict(note["dirty"]) if note and same else {}


def _note_name(plan: Plan) -> str:
    return f"notes/{hashlib.sha256(os.fsencode(plan.path)).hexdigest()[:16]}.json"


def keep_revision(space: Workspace, loaded: Loaded) -> str:
    """Save a plan's text before it is rewritten, and return where. Call it under the lock."""
    folder = space.store.path(f"revisions/{space.name_of(loaded.path)}")
    number = 1
    while os.path.exists(path := f"{folder}/{number}.md"):
        number += 1
    write_text(path, loaded.text)
    return os.path.relpath(path, space.root)
