"""Changing several files all or nothing, even if the process is killed or the disk fills.

1. `staging.json` names the files, and each new content is written beside its file. If a file is
   no longer as it was read, that is the end.
2. `staging.json` is renamed `committed.json`. This is the point of no return.
3. Each staged file is renamed into place, which needs no space.

`recover` undoes a transaction that stopped before step 2, and completes one that stopped after it.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from planfile.base.errors import PlanfileError, Refusal
from planfile.base.files import is_read_only, remove, stage
from planfile.base.fingerprints import fingerprint, fingerprint_bytes
from planfile.base.paths import STATE_DIR, why_unsafe
from planfile.base.store import Store
from planfile.base.text import listing
from planfile.base.trust import mark

_STAGING = "staging.json"
_COMMITTED = "committed.json"


@dataclass
class _Step:
    path: str
    staged: str | None  # None if it deletes.
    was: str  # The fingerprint of the file that it replaces.


@dataclass
class _Journal:
    steps: list[_Step]
    created: list[str]
    emptied: list[str]


def commit(
    store: Store,
    contents: Mapping[str, bytes | None],
    read: Mapping[str, bytes | None],
    emptied: Sequence[str] = (),
) -> None:
    """Give each path its content, or delete it for None. Remove the `emptied` folders if empty.

    `read` is what each file held when its new content was worked out. It must still hold that.
    """
    root = store.root
    token = os.urandom(4).hex()
    written = {path: content for path, content in contents.items() if content is not None}
    staged = {
        path: os.path.join(os.path.dirname(path), f".planfile-{token}-{number}")
        for number, path in enumerate(written)
    }
    _refuse_if_read_only(root, read)
    was = {path: fingerprint(f"{root}/{path}") for path in contents if path not in read}
    was |= {path: fingerprint_bytes(content) for path, content in read.items()}
    steps = [_Step(path, staged.get(path), was[path]) for path in contents]
    journal = _Journal(steps, missing_folders(root, written), list(emptied))
    _refuse_if_unsafe(store, journal)
    with store:
        store.write(_STAGING, journal)
        path = STATE_DIR
        try:
            for path, content in written.items():
                # The state holds copies of files, which may be private.
                stage(f"{root}/{staged[path]}", content, f"{root}/{path}", private=_is_state(path))
                if _is_state(path):
                    mark(f"{root}/{staged[path]}")
            _refuse_if_changed(root, was)
            store.rename(_STAGING, _COMMITTED)
        except OSError as error:
            message = f"cannot write {path}: {error.strerror}"
            raise PlanfileError("unwritable", message, "Nothing was changed.") from error
        finally:
            recover(store)


def recover(store: Store) -> None:
    if store.has(_STAGING) or store.has(_COMMITTED):
        with store:
            _undo_staging(store)
            _complete_committed(store)


def missing_folders(root: str, paths: Iterable[str]) -> list[str]:
    """The folders that writing these paths would create."""
    found = set()
    for path in paths:
        folder = os.path.dirname(path)
        while folder and not os.path.lexists(os.path.join(root, folder)):
            found.add(folder)
            folder = os.path.dirname(folder)
    return sorted(found)


def _refuse_if_read_only(root: str, paths: Iterable[str]) -> None:
    for path in paths:
        if is_read_only(f"{root}/{path}"):
            hint = "Nothing was changed. If it is meant to be edited, make it writable."
            raise Refusal("read-only", f"{path} is read-only", hint)


def _refuse_if_changed(root: str, fingerprints: Mapping[str, str]) -> None:
    changed = [path for path, was in fingerprints.items() if fingerprint(f"{root}/{path}") != was]
    if changed:
        hint = "Nothing was changed. Run the command again."
        raise Refusal("changed", f"changed while planfile was running: {listing(changed)}", hint)


def _is_state(path: str) -> bool:
    return os.path.normpath(path).startswith(f"{STATE_DIR}/")


def _undo_staging(store: Store) -> None:
    journal = _read_journal(store, _STAGING)
    if journal is None:
        return
    for step in journal.steps:
        if step.staged:
            remove(os.path.join(store.root, step.staged))
    _remove_if_empty(store.root, journal.created)
    store.remove(_STAGING)


def _complete_committed(store: Store) -> None:
    journal = _read_journal(store, _COMMITTED)
    if journal is None:
        return
    edited = []
    for step in journal.steps:
        if not _complete_step(store.root, step.path, step.staged, step.was):
            edited.append(step.path)
    _remove_if_empty(store.root, journal.emptied)
    store.remove(_COMMITTED)
    if edited:
        message = "an interrupted change was completed, except in files that were edited since"
        hint = "Run the command that was interrupted again."
        raise PlanfileError("interrupted", f"{message}: {listing(edited)}", hint)


def _complete_step(root: str, path: str, staged: str | None, was: str) -> bool:
    """False if the file was edited since the crash. That edit stays."""
    target = os.path.join(root, path)
    if not os.path.lexists(os.path.join(root, staged or path)):  # Done already.
        return True
    try:
        unchanged = fingerprint(target) == was
        if unchanged and staged:
            os.replace(os.path.join(root, staged), target)
        elif unchanged:
            os.unlink(target)
        elif staged:
            os.unlink(os.path.join(root, staged))
    except OSError as error:
        hint = "Fix that, and the next planfile command completes the change."
        raise PlanfileError("unwritable", f"cannot write {path}: {error.strerror}", hint) from error
    return unchanged


def _read_journal(store: Store, name: str) -> _Journal | None:
    way_out = "Move it out of the way, then look at `git status`."
    journal = store.read(name, _Journal, way_out)
    try:
        if journal:
            _refuse_if_unsafe(store, journal)
    except PlanfileError as error:
        message = f"{STATE_DIR}/{name}: {error.message}"
        raise PlanfileError("damaged-state", message, way_out) from error
    return journal


def _refuse_if_unsafe(store: Store, journal: _Journal) -> None:
    paths = [path for step in journal.steps for path in (step.path, step.staged) if path]
    for path in [*paths, *journal.created, *journal.emptied]:
        if _is_state(path):
            store.require_writable(path.removeprefix(f"{STATE_DIR}/"))
        elif why := why_unsafe(store.root, path):
            raise Refusal("unsafe-path", f"{path} {why}", "Nothing was changed.")


def _remove_if_empty(root: str, folders: list[str]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            os.rmdir(os.path.join(root, folder))
