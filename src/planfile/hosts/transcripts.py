"""Reading a host's transcript, a file of JSON lines.

Its format is the host's own business and may change. What cannot be read is passed over.
"""

import json
import os
import time
from collections.abc import Callable

_LONGEST_WAIT, _POLL = 2.0, 0.02
_MOST_BYTES = 8 * 1024 * 1024  # A plan stands in it a few times over.


def entries(path: str, word: str, *, from_end: bool, size: int = _MOST_BYTES) -> list[object]:
    """The entries near one end of the file that have a word in them, the outermost first."""
    if not os.path.isfile(path):
        return []
    try:
        with open(path, "rb") as file:
            if from_end:
                file.seek(max(os.path.getsize(path) - size, 0))
            lines = file.read(size).split(b"\n")
    except OSError:
        return []
    wanted = word.encode(errors="replace")
    found = [_parse(line) for line in lines if wanted in line]
    return found[::-1] if from_end else found


def wait_for(look: Callable[[], list[object]]) -> list[object]:
    """A transcript lags a little, so look until there are entries, or it has taken too long."""
    deadline = time.monotonic() + _LONGEST_WAIT
    while not (found := look()) and time.monotonic() < deadline:
        time.sleep(_POLL)
    return found


def _parse(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
