"""JSON for the hook's path.

Importing `json` takes longer than all the rest of a decision, because it loads `re`. Its scanner is
written in C and needs neither. Most runs of the hook only read, so they never load `json`.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    """The defaults of `json.JSONDecoder`."""

    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_int = int
    parse_float = parse_constant = float


def loads(data: bytes | str) -> Any:
    """As `json.loads`, which takes over on bad input, or if Python has changed its scanner."""
    try:
        from _json import make_scanner

        scan = make_scanner(_Options)  # type: ignore[arg-type]
        text = data if isinstance(data, str) else data.decode()
        text = text.strip(" \t\r\n")
        value, end = scan(text, 0)
        if end == len(text):
            return value
    except Exception:  # Which one depends on the version of Python, and on what it has loaded.
        pass
    import json

    return json.loads(data)


def dumps(value: object) -> str:
    import json

    return json.dumps(value)
