"""The files that are kept for a conversation outside any repository. Most are mere marks."""

import os
import time
from contextlib import suppress
from typing import Literal

from planfile.base.files import read_bytes
from planfile.base.text import to_bytes, to_text
from planfile.hook.run import HookRun

Kind = Literal[
    "draft",  # A plan in the host's own plan mode.
    "yes",  # To a dialog, and not acted on yet. If it is empty, the answer is not known yet.
    "prompt",  # The time and HEAD of the last one, for a host whose mode cannot be told.
    "warnings",  # For an agent that hears nothing before a call.
    "news",  # For the next prompt.
    "question",  # The stale question, for the end of the turn.
    "told",  # What it is told only once.
    "compacted",  # The agent is due a briefing.
]
_KEPT_SECONDS = 30 * 24 * 3600
_LONGEST_NAME = 100


def folder() -> str:
    base = os.environ.get("XDG_STATE_HOME", "")
    if not os.path.isabs(base):
        base = os.path.expanduser("~/.local/state")
    return os.path.join(base, "planfile")


def name(run: HookRun, kind: str) -> str:
    session = "".join(char for char in run.event.session if char.isascii() and char.isalnum())
    return f"{run.host.name}-{session[:_LONGEST_NAME]}.{kind}"


def has(run: HookRun, kind: Kind) -> bool:
    return os.path.exists(_path(run, kind))


def read(run: HookRun, kind: Kind) -> str:
    return to_text(read_bytes(_path(run, kind)) or b"")


def add(run: HookRun, kind: Kind, text: str = "") -> None:
    with suppress(OSError):  # A mark that is lost costs a warning, or a plan that is not tracked.
        prepare()
        with open(_path(run, kind), "ab") as file:
            file.write(to_bytes(text))


def take(run: HookRun, kind: Kind) -> str:
    """A mark's text. The mark is removed, so that only one of several calls gets it."""
    taken = f"{_path(run, kind)}.{os.getpid()}"
    with suppress(OSError):
        os.rename(_path(run, kind), taken)
        text = to_text(read_bytes(taken) or b"")
        os.unlink(taken)
        return text
    return ""


def prepare() -> None:
    """Make the folder, which only the user can read. Rid it of what nobody has come back for."""
    os.makedirs(folder(), mode=0o700, exist_ok=True)
    for entry in os.scandir(folder()):
        with suppress(FileNotFoundError):
            if entry.name != "lock" and entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                os.unlink(entry)


def _path(run: HookRun, kind: Kind) -> str:
    return os.path.join(folder(), name(run, kind))
