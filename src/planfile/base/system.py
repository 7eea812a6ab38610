"""Every call that needs a POSIX system: locks, permissions, process groups and `fork`.

The hook takes the lock, so each function imports what it needs.
"""

from __future__ import annotations

import os

from planfile.base.errors import PlanfileError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from multiprocessing.connection import Connection
    from subprocess import Popen
    from typing import TypeVar

    Result = TypeVar("Result")

SHELL = "/bin/sh"
_MIN_ITEMS_PER_PROCESS = 100  # For fewer, a process costs more than it saves.
# Runs a script beside a watchdog. The watchdog reads a pipe that closes when planfile ends,
# however it ends, and then kills the script's process group.
_WITH_WATCHDOG = (
    'exec 3<&0 </dev/null; ( (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & ); exec "$@" 3<&-'
)
_POLL_SECONDS = 0.05
_PIPE_BYTES = 1024 * 1024  # The most that a pipe holds.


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
    import subprocess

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
    from contextlib import suppress

    status = os.stat(source)
    with suppress(OSError):
        os.fchown(descriptor, -1, status.st_gid)
        os.fchown(descriptor, status.st_uid, -1)
    os.fchmod(descriptor, mode or status.st_mode & 0o7777)


def find_bash() -> str | None:
    from shutil import which

    return which("bash") or which("/bin/bash")


def run_script(
    command: Sequence[str], cwd: str, on_output: Callable[[bytes], None], timeout: float
) -> int | None:
    """Run a shell's command line, then kill all that it started.

    Returns its status, or None on a timeout. Both of its streams go to `on_output`, piece by piece.
    """
    import signal
    import subprocess
    from contextlib import suppress

    with subprocess.Popen(
        [SHELL, "-c", _WITH_WATCHDOG, "sh", *command],
        cwd=cwd,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        try:
            return _follow(process, on_output, timeout)
        except subprocess.TimeoutExpired:
            return None
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def _follow(
    process: Popen[bytes], on_output: Callable[[bytes], None], timeout: float
) -> int | None:
    """Pass its output on until it ends. A child in the background may keep the pipe open longer."""
    import selectors
    from time import monotonic

    assert process.stdout
    deadline = monotonic() + timeout
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        while True:
            status = process.poll()
            is_last_read = status is not None or monotonic() >= deadline
            if selector.select(0 if is_last_read else _POLL_SECONDS):
                output = os.read(process.stdout.fileno(), _PIPE_BYTES)
                if not output:
                    return process.wait(max(deadline - monotonic(), 0))
                on_output(output)
            if is_last_read:
                return status


def touch_at_the_end(path: str) -> Popen[bytes]:
    """A context at whose end a file's time is set, even if this process is killed."""
    from subprocess import DEVNULL, PIPE, Popen

    command = [SHELL, "-c", 'read -r _; touch -c "$1"', "sh", path]
    return Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)


def within_limits(work: Callable[[], Result], seconds: int, memory: int) -> Result:
    """Do work that may never end in a process of its own, with that much more memory.

    A failure that planfile does not expect, or a limit, raises `ChildProcessError`.
    """
    from multiprocessing import get_context

    def serve(pipe: Connection) -> None:
        try:
            _limit(seconds, memory)
            pipe.send(work())
        except PlanfileError as error:
            pipe.send(error)
        except MemoryError:
            pipe.send(ChildProcessError(f"it needs more than the limit of {memory >> 20} MiB"))
        except Exception as error:
            pipe.send(ChildProcessError(str(error)))

    context = get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    with sender:
        worker = context.Process(target=serve, args=(sender,))
        worker.start()
    try:
        result: Result | Exception = receiver.recv()
    except EOFError as error:
        raise ChildProcessError(f"it runs longer than the limit of {seconds} seconds") from error
    finally:
        worker.kill()
        worker.join()
        receiver.close()
    if isinstance(result, Exception):
        raise result
    return result


def _limit(seconds: int, memory: int) -> None:
    """Processor time is counted, so a busy machine refuses nothing more than an idle one."""
    import resource
    from contextlib import suppress

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # There is a lower limit already.
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    with suppress(OSError, ValueError), open("/proc/self/statm") as sizes:  # Only Linux heeds it.
        most = int(sizes.read().split()[0]) * resource.getpagesize() + memory
        resource.setrlimit(resource.RLIMIT_AS, (most, most))


def in_parallel(
    work: Callable[[Sequence[str]], Result], items: Sequence[str], jobs: int
) -> list[Result]:
    """Share the items among up to `jobs` processes, and return each share's result in order.

    A process pool would need semaphores, which an agent's sandbox may forbid.
    """
    count = min(jobs, len(items) // _MIN_ITEMS_PER_PROCESS)
    if count <= 1:
        return [work(items)]
    from multiprocessing import get_context

    def serve(share: Sequence[str], pipe: Connection) -> None:
        try:
            pipe.send(work(share))
        except (Exception, KeyboardInterrupt) as error:
            pipe.send(error)

    bounds = [len(items) * number // count for number in range(count + 1)]
    own_share, *other_shares = (items[bounds[n] : bounds[n + 1]] for n in range(count))
    context = get_context("fork")
    workers = []
    try:
        for share in other_shares:
            receiver, sender = context.Pipe(duplex=False)
            with sender:
                worker = context.Process(target=serve, args=(share, sender))
                worker.start()
            workers.append((worker, receiver))
        results = [work(own_share)] + [receiver.recv() for _, receiver in workers]
    except EOFError as error:
        raise PlanfileError("system", "a worker process was killed", "Try again.") from error
    finally:
        for worker, receiver in workers:
            worker.kill()
            worker.join()
            receiver.close()
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return results
