"""Changing several files all or nothing, even if the process is killed or the disk fills.

1. `staging.json` names the files, and each new content is written beside its file.
2. `staging.json` is renamed `committed.json`. This is the point of no return.
3. Each staged file is renamed into place, which needs no space.

`recover` undoes a transaction that stopped before step 2, and completes one that stopped after it.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from planfile.drift.worktree import fingerprint
from planfile.errors import PlanfileError
from planfile.files import stage
from planfile.paths import STATE_DIR, why_unsafe
from planfile.store import Store
from planfile.text import listing

STAGING, COMMITTED = "staging.json", "committed.json"
_SHAPE = {
    "steps": [{"path": str, "staged": str | None, "was": str}],
    "created": [str],
    "emptied": [str],
}


def commit(store: Store, contents: Mapping[str, bytes | None], emptied: list[str]) -> None:
    """Give each path its content, or delete it for None; then remove the `emptied` folders if empty."""
    token = os.urandom(4).hex()
    steps = [
        {
            "path": path,
            "staged": None
            if content is None
            else os.path.join(os.path.dirname(path), f".planfile-{token}-{n}"),
            "was": fingerprint(os.path.join(store.root, path)),
        }
        for n, (path, content) in enumerate(contents.items())
    ]
    created = missing_folders(
        store.root, [path for path, content in contents.items() if content is not None]
    )
    with store:
        store.write(STAGING, {"steps": steps, "created": created, "emptied": emptied})
        try:
            for step, (path, content) in zip(steps, contents.items(), strict=True):
                if content is not None:
                    stage(f"{store.root}/{step['staged']}", content, f"{store.root}/{path}")
            os.rename(store.path(STAGING), store.path(COMMITTED))
        except OSError as error:
            message = f"cannot write {path}: {error.strerror}"
            raise PlanfileError("unwritable", message, "Nothing was changed.") from error
        finally:
            recover(store)


def recover(store: Store) -> None:
    if not any(os.path.exists(store.path(name)) for name in (STAGING, COMMITTED)):
        return
    with store:
        if journal := _journal(store, STAGING):
            for step in journal["steps"]:
                _discard(store.root, step["staged"])
            _prune(store.root, journal["created"])
            store.remove(STAGING)
        if journal := _journal(store, COMMITTED):
            edited = [
                step["path"] for step in journal["steps"] if not _complete(store.root, **step)
            ]
            _prune(store.root, journal["emptied"])
            store.remove(COMMITTED)
            if edited:
                message = f"an interrupted change was completed, but not in what was edited since: {listing(edited)}"
                raise PlanfileError(
                    "interrupted", message, "Run the command that was interrupted again."
                )


def missing_folders(root: str, paths: list[str]) -> list[str]:
    """The folders that writing these paths would create."""
    found = set()
    for path in paths:
        while (path := os.path.dirname(path)) and not os.path.lexists(os.path.join(root, path)):
            found.add(path)
    return sorted(found)


def _journal(store: Store, name: str) -> dict[str, Any] | None:
    journal = store.read(name, _SHAPE, "Move it out of the way, then look at `git status`.")
    if journal:
        paths = [
            path for step in journal["steps"] for path in (step["path"], step["staged"]) if path
        ]
        for path in paths + journal["created"] + journal["emptied"]:
            if os.path.dirname(path) != STATE_DIR and (why := why_unsafe(store.root, path)):
                raise PlanfileError(
                    "damaged-state", f"{STATE_DIR}/{name}: {path} {why}", "Delete that record."
                )
    return journal


def _complete(root: str, path: str, staged: str | None, was: str) -> bool:
    """False if the file was edited since the crash. That edit stays."""
    target = os.path.join(root, path)
    if not os.path.lexists(os.path.join(root, staged or path)):  # Done already.
        return True
    try:
        if fingerprint(target) != was:
            _discard(root, staged)
            return False
        if staged is None:
            os.unlink(target)
        else:
            os.replace(os.path.join(root, staged), target)
    except OSError as error:
        hint = "Mend that, and the next planfile command completes the change."
        raise PlanfileError("unwritable", f"cannot write {path}: {error.strerror}", hint) from error
    return True


def _discard(root: str, path: str | None) -> None:
    if path and os.path.lexists(os.path.join(root, path)):
        os.unlink(os.path.join(root, path))


def _prune(root: str, folders: list[str]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            os.rmdir(os.path.join(root, folder))
