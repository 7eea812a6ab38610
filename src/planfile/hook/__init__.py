"""`planfile-hook HOST [--user | --local]`: the program that a host runs for each event."""

import gc
import os
import sys
import time


def main() -> None:
    """It runs before every tool call, so it spares the collector's passes and the clean-up."""
    gc.disable()  # Importing makes many objects, and next to no cycles.
    from planfile.hook.answering import answer

    output = answer(sys.argv[1:], _read_input)
    _send(1, output.stdout)
    _send(2, output.stderr)
    time.sleep(output.linger)
    os._exit(output.status)


def _read_input() -> bytes:
    return sys.stdin.buffer.read() if sys.stdin else b""


def _send(descriptor: int, text: str) -> None:
    """A stream that is closed, or that nobody reads, must not change the exit status."""
    data = text.encode(errors="backslashreplace")
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    except OSError:
        return
