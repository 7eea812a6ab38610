"""Spreading work that is bound by the processor over several processes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from planfile.errors import PlanfileError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Result = TypeVar("Result")
_LEAST_SHARE = 100  # For fewer items, a process costs more than it saves.


def spread(
    work: Callable[[Sequence[str]], Result], items: Sequence[str], jobs: int
) -> list[Result]:
    """The result for each share of the items, in order. This process takes the first share.

    Not a pool, whose semaphores an agent's sandbox may forbid.
    """
    count = max(min(jobs, len(items) // _LEAST_SHARE), 1)
    if count == 1:
        return [work(items)]
    from multiprocessing import get_context

    def serve(share: Sequence[str], pipe: Connection) -> None:
        try:
            pipe.send(work(share))
        except (Exception, KeyboardInterrupt) as error:
            pipe.send(error)

    first, *others = (
        items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count)
    )
    context, workers = get_context("fork"), []
    try:
        for share in others:
            receiver, sender = context.Pipe(duplex=False)
            with sender:
                worker = context.Process(target=serve, args=(share, sender))
                worker.start()
            workers.append((worker, receiver))
        results = [work(first), *(receiver.recv() for _, receiver in workers)]
    except EOFError as error:
        raise PlanfileError("system", "a worker process was killed", "Try again.") from error
    finally:
        for worker, receiver in workers:
            worker.kill()
            worker.join()
            receiver.close()
    if failure := next((result for result in results if isinstance(result, BaseException)), None):
        raise failure
    return results
