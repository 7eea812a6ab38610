"""The standard streams, made safe to write to when they are closed or nobody reads them.

The command then runs to its end, and its exit status still tells its result.
"""

import errno
import io
import os
import sys
from typing import Any

_NO_READER = (errno.EPIPE, errno.EBADF, errno.ECONNRESET)


class Sink(io.FileIO):
    """A descriptor that drops what it cannot write. `error` keeps any real failure."""

    error: OSError | None = None

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in _NO_READER:
                self.error = error
            return len(data)


def protect() -> Sink:
    """Replace `sys.stdout` and `sys.stderr`, and return what lies under the former."""
    _fill_closed_descriptors()
    if sys.stdin is None:
        sys.stdin = io.TextIOWrapper(io.BytesIO())
    output = Sink(1, "w", closefd=False)
    unbuffered = getattr(sys.stdout, "write_through", False)
    sys.stdout = _as_text(output, by_line=unbuffered or output.isatty())
    sys.stderr = _as_text(Sink(2, "w", closefd=False), by_line=True)
    return output


def _fill_closed_descriptors() -> None:
    """Otherwise the next file to be opened would get the number, and the output with it."""
    descriptor = os.open(os.devnull, os.O_RDWR)
    while descriptor <= 2:
        descriptor = os.open(os.devnull, os.O_RDWR)
    os.close(descriptor)


def _as_text(sink: Sink, by_line: bool) -> io.TextIOWrapper:
    buffer = io.BufferedWriter(sink)
    return io.TextIOWrapper(buffer, "utf-8", "surrogateescape", line_buffering=by_line)
