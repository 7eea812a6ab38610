"""The lock that writers of a work tree's state take in turn. Its file names who holds it."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from planfile.base.errors import PlanfileError
from planfile.base.system import try_lock

_PATIENCE_SECONDS = 5
_SILENT_SECONDS = 1  # A shorter wait is not worth a word.
_PAUSE_SECONDS = 0.01
_MAX_NOTE_BYTES = 200

# Is told of a long wait. The library does not print, so the command line sets it.
on_wait: Callable[[str], None] | None = None


def acquire(path: str, *, wait: bool) -> int:
    """Take the lock, and return what `release` needs. With `wait`, try for a few seconds."""
    descriptor = try_lock(path)
    if descriptor is None and wait:
        descriptor = _keep_trying(path, _SILENT_SECONDS)
    if descriptor is None and wait:
        if on_wait:
            on_wait(f"waiting: {_refusal(path).message}")
        descriptor = _keep_trying(path, _PATIENCE_SECONDS - _SILENT_SECONDS)
    if descriptor is None:
        raise _refusal(path)
    _write_note(descriptor, f"{os.getpid()} {_own_command()}")
    return descriptor


def release(descriptor: int) -> None:
    _write_note(descriptor, "")
    os.close(descriptor)


def _keep_trying(path: str, seconds: float) -> int | None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        time.sleep(_PAUSE_SECONDS)
        descriptor = try_lock(path)
        if descriptor is not None:
            return descriptor
    return None


def _own_command() -> str:
    """The program and, for planfile's own, the subcommand. Other arguments may be private."""
    program = os.path.basename(sys.argv[0])
    if program.startswith("planfile"):
        return " ".join([program, *sys.argv[1:2]])
    return program


def _write_note(descriptor: int, note: str) -> None:
    with suppress(OSError):  # The lock must work on a full disk.
        os.ftruncate(descriptor, 0)
        os.write(descriptor, os.fsencode(note))


def _refusal(path: str) -> PlanfileError:
    note = ""
    with suppress(OSError), open(path, "rb") as file:
        note = os.fsdecode(file.read(_MAX_NOTE_BYTES))
    process, _, command = note.partition(" ")
    if process.isdecimal():
        holder = f"`{command}` (process {process})"
        ending = f"end it with `kill -9 {process}`"
    else:
        holder = "another process"
        ending = "end it (`lsof` on that file names it)"
    hint = f"Let it finish (`fg` resumes a suspended command), or {ending}. Then try again."
    return PlanfileError("locked", f"{holder} holds {path}", hint)
