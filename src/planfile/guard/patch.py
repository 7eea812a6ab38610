"""The files that one of Codex's patches touches."""

from __future__ import annotations

import re

_FRAME = ("*** Begin Patch", "*** End Patch", "*** End of File")


def patch_headers(patch: str) -> list[tuple[str, str]]:
    """Each (verb, path). Codex accepts an indented header, so one counts here too."""
    lines = (line.strip() for line in patch.split("\n"))
    headers = (
        line[3:].partition(":") for line in lines if line.startswith("*** ") and line not in _FRAME
    )
    return [(verb.strip(), path.strip()) for verb, _, path in headers]


def patch_in(command: str) -> str | None:
    """The patch, if a shell command is nothing but `apply_patch` with a quoted here-document."""
    if not command.startswith("apply_patch"):
        return None
    first, *body = command.rstrip().split("\n")
    opening = re.fullmatch(r"""apply_patch +<< *(['"])(\w+)\1""", first.rstrip())
    return (
        "\n".join(body[:-1])
        if opening and body[-1:] == [opening[2]] and opening[2] not in body[:-1]
        else None
    )
