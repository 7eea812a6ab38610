"""Locks, permissions and other processes, as a POSIX system has them. On the hook's path."""

import os
from contextlib import suppress

from planfile.base.errors import PlanfileError

SHELL = "/bin/sh"


def require_posix() -> None:
    try:
        import fcntl  # noqa: F401
    except ImportError as error:
        message = "planfile needs a POSIX system; on Windows, run it in WSL"
        raise PlanfileError("unsupported", message) from error


def try_lock(path: str) -> int | None:
    """Take an exclusive lock, or return None if it is held.

    Closing the descriptor frees it, and so does a crash.
    """
    require_posix()
    import fcntl

    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        os.close(descriptor)
        if isinstance(error, BlockingIOError):
            return None
        raise
    return descriptor


def is_ours(path: str) -> bool:
    """Whether this user owns the file, and so can change its mode."""
    return os.lstat(path).st_uid == os.geteuid()


def is_running(process: int) -> bool:
    """Whether this user has such a process."""
    try:
        os.kill(process, 0)
    except (OSError, OverflowError):
        return False
    return process > 0 and not _is_zombie(process)


def _is_zombie(process: int) -> bool:
    """A dead process is listed until its parent collects it, which in a container may be never."""
    try:
        with open(f"/proc/{process}/stat", "rb") as status:
            return status.read().rpartition(b")")[2].startswith(b" Z")
    except OSError:  # Only Linux has this file.
        return False


def processes() -> dict[int, tuple[int, str]]:
    """The parent and the command line of each process. Empty if `ps` cannot tell."""
    import subprocess  # Too slow for each call of the hook.

    command = ["ps", "-A", "-ww", "-o", "pid=", "-o", "ppid=", "-o", "args="]
    try:
        listed = subprocess.run(command, capture_output=True, timeout=5).stdout
    except (OSError, subprocess.TimeoutExpired):
        return {}
    rows = [line.split(None, 2) for line in os.fsdecode(listed).split("\n")]
    rows = [row for row in rows if len(row) == 3 and (row[0] + row[1]).isdecimal()]
    return {int(process): (int(parent), line) for process, parent, line in rows}


def copy_permissions(source: str, descriptor: int, mode: int | None = None) -> None:
    """Give a file another's group and owner as far as this user may, and its mode or `mode`."""
    status = os.stat(source)
    with suppress(OSError):
        os.fchown(descriptor, -1, status.st_gid)
        os.fchown(descriptor, status.st_uid, -1)
    os.fchmod(descriptor, mode or status.st_mode & 0o7777)
