"""Child processes: a validator's shell, and forks that do work for this one."""

import os
import selectors
import signal
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from shutil import which
from subprocess import DEVNULL, PIPE, Popen
from time import monotonic
from typing import TypeVar

from planfile.base.errors import PlanfileError
from planfile.base.system import SHELL

Result = TypeVar("Result")

# Runs a script beside a watchdog. The watchdog reads a pipe that closes when planfile ends,
# however it ends, and then kills the script's process group.
_WITH_WATCHDOG = (
    'exec 3<&0 </dev/null; ( (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & ); exec "$@" 3<&-'
)
_POLL_SECONDS = 0.05
_PIPE_BYTES = 1024 * 1024  # The most that a pipe holds.


def find_bash() -> str | None:
    return which("bash") or which("/bin/bash")


def run_script(
    command: Sequence[str], cwd: str, on_output: Callable[[bytes], None], timeout: float
) -> int | None:
    """Run a shell's command line, then kill all that it started.

    Returns its status, or None on a timeout. Both of its streams go to `on_output`, piece by piece.
    """
    with Popen(
        [SHELL, "-c", _WITH_WATCHDOG, "sh", *command],
        cwd=cwd,
        stdin=PIPE,
        stdout=PIPE,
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
    command = [SHELL, "-c", 'read -r _; touch -c "$1"', "sh", path]
    return Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)


def within_limits(work: Callable[[], Result], seconds: int, memory: int) -> Result:
    """Do work that may never end in a process of its own, with that much more memory.

    A failure that planfile does not expect, or a limit, raises `ChildProcessError`.
    """

    def limited() -> Result:
        try:
            _limit(seconds, memory)
            return work()
        except PlanfileError:
            raise
        except MemoryError:
            raise ChildProcessError(f"it needs more than the limit of {memory >> 20} MiB") from None
        except Exception as error:
            raise ChildProcessError(str(error)) from None

    try:
        with _forked(limited) as wait:
            return wait()
    except EOFError as error:
        raise ChildProcessError(f"it runs longer than the limit of {seconds} seconds") from error


def _limit(seconds: int, memory: int) -> None:
    """Processor time is counted, so a busy machine refuses nothing more than an idle one."""
    import resource  # Windows lacks it, and has to get as far as `require_posix`.

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # There is a lower limit already.
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    with suppress(OSError, ValueError), open("/proc/self/statm") as sizes:  # Only Linux heeds it.
        most = int(sizes.read().split()[0]) * resource.getpagesize() + memory
        resource.setrlimit(resource.RLIMIT_AS, (most, most))


def in_parallel(
    work: Callable[[Sequence[str]], Result], items: Sequence[str], jobs: int, least: int
) -> list[Result]:
    """Share the items among up to `jobs` processes, and return each share's result in order.

    A process for fewer than `least` items would cost more than it saves. A pool would need
    semaphores, which an agent's sandbox may forbid.
    """
    count = max(min(jobs, len(items) // least), 1)
    bounds = [len(items) * number // count for number in range(count + 1)]
    own_share, *other_shares = (items[bounds[n] : bounds[n + 1]] for n in range(count))
    try:
        with ExitStack() as stack:
            waits = [stack.enter_context(_forked(partial(work, share))) for share in other_shares]
            return [work(own_share), *(wait() for wait in waits)]
    except EOFError as error:
        raise PlanfileError("system", "a worker process was killed", "Try again.") from error


@contextmanager
def _forked(work: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Start work in a fork. The function waits for it, and raises `EOFError` if it was killed."""
    from multiprocessing import get_context  # It is slow to load, and few runs fork.

    def serve() -> None:
        try:
            sender.send(work())
        except (Exception, KeyboardInterrupt) as error:
            sender.send(error)

    def wait() -> Result:
        result: Result | BaseException = receiver.recv()
        if isinstance(result, BaseException):
            raise result
        return result

    context = get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    with sender:
        worker = context.Process(target=serve)
        worker.start()
    try:
        yield wait
    finally:
        worker.kill()
        worker.join()
        receiver.close()
