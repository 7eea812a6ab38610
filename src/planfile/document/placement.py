"""Which file each block is for: the one named on the line before it, else its bullet's."""

from __future__ import annotations

import re
from collections.abc import Sequence

from planfile.document.blocks import Scan, Span
from planfile.document.entries import BULLET, CHECKBOX, clean_path, looks_like_path, split_change

_LABEL = re.compile(r"^(?:#{1,6}\s+|//\s+)?(?:\**(?:file|path)\**:\**\s+)?", re.I)


def place_blocks(scan: Scan) -> None:
    """Give each span its path, and mask the lines that name one."""
    if not scan.spans:
        return
    masked = scan.masked
    end = next((i for i in range(scan.spans[-1].end, len(masked)) if masked[i].startswith("## ")), len(masked))
    bullets = {index: _bullet_paths(line) for index, line in enumerate(masked[:end]) if BULLET.match(line)}
    listed = {path for paths in bullets.values() for path in paths}
    path: str | None = None
    path_index: int | None = None
    floor = 0
    for span in scan.spans:
        for index in range(floor, span.start):
            nested = masked[index][:1].isspace() and path is not None
            if index in bullets and not (nested and not any(map(looks_like_path, bullets[index]))):
                path, path_index = next(iter(bullets[index]), None), None
            elif masked[index].startswith("## "):
                path = path_index = None
        above = next((index for index in range(span.start - 1, floor - 1, -1) if masked[index].strip()), None)
        if above is not None and above not in bullets and (named := _named(masked, above, span, listed)):
            path, path_index = named, above
            masked[above] = ""
        span.path, span.path_index, floor = path, path_index, span.end


def _bullet_paths(line: str) -> list[str]:
    text = BULLET.sub("", line, count=1)
    return split_change(text[box.end() :] if (box := CHECKBOX.match(text)) else text)[0]


def _named(masked: Sequence[str], index: int, span: Span, listed: set[str]) -> str | None:
    """The path on a line, unless the line is prose, a heading or the end of a wrapped bullet."""
    line = masked[index].strip()
    text = _LABEL.sub("", line).replace(":**", "**").removesuffix(":")
    path = clean_path(text)
    if path in listed:
        return path
    bare = clean_path(text.partition(" (")[0]) if text.endswith(")") else path
    fenced = span.fence is not None and span.fence.start < index
    if not fenced and masked[index][0].isspace() and masked[index - 1].strip():
        return None
    if bare in listed or (looks_like_path(bare) and ("/" in bare.split(" ")[0] or " " not in bare)):
        return bare
    return path if " " not in path and line[0] != "#" and line[-1] not in ":.,-" else None
