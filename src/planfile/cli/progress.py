"""A spinner on the terminal, whenever a command has been silent for a second."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from time import monotonic

_PATIENCE_SECONDS = 1
_FRAME_SECONDS = 0.1
_CLEAR_LINE = "\r\x1b[K"


class Spinner:
    def __init__(self) -> None:
        self._reset()
        if hasattr(os, "register_at_fork"):  # Windows has to get as far as `require_posix`.
            os.register_at_fork(after_in_child=self._reset)  # The lock may be held at that moment.

    def _reset(self) -> None:
        self._terminal = threading.RLock()
        self._silent_since = monotonic()
        self._is_drawn = False

    @contextmanager
    def running(self, label: str) -> Iterator[None]:
        if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
            yield
            return
        finished = threading.Event()
        threading.Thread(target=self._spin, args=(label, finished), daemon=True).start()
        try:
            yield
        finally:
            with self.hidden():
                finished.set()

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Have the terminal, to print or to ask."""
        with self._terminal:
            if self._is_drawn:
                self._draw("")
            try:
                yield
            finally:
                self._silent_since = monotonic()

    def _spin(self, label: str, finished: threading.Event) -> None:
        started, frames = monotonic(), cycle("|/-\\")
        while not finished.wait(_FRAME_SECONDS):
            with self._terminal:
                if monotonic() - self._silent_since >= _PATIENCE_SECONDS:
                    self._draw(f"{next(frames)} {label}, {monotonic() - started:.0f} s")

    def _draw(self, text: str) -> None:
        """Not through `sys.stderr`, whose lock a forked worker could inherit while it is held."""
        self._is_drawn = bool(text)
        with suppress(OSError):
            if os.tcgetpgrp(2) == os.getpgrp():  # A job in the background has no line of its own.
                room = (os.get_terminal_size(2).columns or 80) - 1
                os.write(2, f"{_CLEAR_LINE}{text[:room]}".encode())


spinner = Spinner()
