"""The records that are kept for the user, so that no repository is written to before a task.

On the hook's path.
"""

from __future__ import annotations

import os

from planfile.base.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from planfile.hook.run import HookRun

_KEPT_SECONDS = 30 * 24 * 3600
_LONGEST_NAME = 100


def user_store() -> Store:
    base = os.environ.get("XDG_STATE_HOME", "")
    if not os.path.isabs(base):
        base = os.path.expanduser("~/.local/state")
    return Store(base, wait=False, folder=os.path.join(base, "planfile"))


def record_for(kind: str, run: HookRun) -> str:
    """The name of a conversation's record of some kind."""
    session = "".join(char for char in run.event.session if char.isascii() and char.isalnum())
    return f"{kind}-{run.host.name}-{session[:_LONGEST_NAME]}.json"


def open_for_writing() -> Store:
    """The store, which only the user can read, rid of the records that nobody came back for."""
    import time
    from contextlib import suppress

    store = user_store()
    with suppress(OSError):  # Writing to it says what is wrong.
        os.makedirs(store.folder, mode=0o700, exist_ok=True)
        for entry in os.scandir(store.folder):
            if entry.name.endswith(".json") and entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                os.unlink(entry)
    return Store(store.root, folder=store.folder)


def mark_cleared(run: HookRun) -> None:
    """Mark a conversation that may have begun with a yes to the dialog of the one before."""
    open_for_writing().write(record_for("cleared", run), {})


def is_marked_cleared(run: HookRun) -> bool:
    return user_store().has(record_for("cleared", run))


def unmark_cleared(run: HookRun) -> None:
    user_store().remove(record_for("cleared", run))
