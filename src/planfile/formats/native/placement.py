"""Which file each block is for: the one named on the line before it, else its bullet's."""

from __future__ import annotations

import re
from collections.abc import Sequence

from planfile.formats.native.blocks import Scan, Span
from planfile.formats.native.entries import (
    BULLET,
    CHECKBOX,
    clean_path,
    code_spans,
    is_file_path,
    looks_like_path,
    split_change,
)

_LABEL = re.compile(r"^(?:#{1,6}\s+|//\s+)?(?:\**(?:file|path)\**:\**\s+)?", re.I)
_WORD = re.compile(r"""[^\s`"'*:=,]+""")


def place_blocks(scan: Scan, lines: Sequence[str]) -> None:
    """Give each span its path, and mask the lines that name one."""
    if not scan.spans:
        return
    masked = scan.masked
    end = next(
        (i for i in range(scan.spans[-1].end, len(masked)) if masked[i].startswith("## ")),
        len(masked),
    )
    bullets = {
        index: _bullet_paths(line) for index, line in enumerate(masked[:end]) if BULLET.match(line)
    }
    listed = {path for paths in bullets.values() for path in paths}
    paths: list[str] = []
    path_index: int | None = None
    floor = depth = 0
    for span in scan.spans:
        for index in range(floor, span.start):
            indent = len(masked[index]) - len(masked[index].lstrip())
            if index in bullets and (
                not paths or indent < depth + 2 or any(map(is_file_path, bullets[index]))
            ):
                paths, path_index, depth = bullets[index][:1], None, indent
            elif masked[index].startswith("## "):
                paths, path_index = [], None
        above = next(
            (index for index in range(span.start - 1, floor - 1, -1) if masked[index].strip()),
            floor - 1,
        )
        if (
            above >= floor
            and above not in bullets
            and (named := _named(masked, above, span, listed))
        ):
            paths, path_index = named, above
            masked[above] = ""
        # What is masked between them is a fence's first line, as in ```python:app.py, or a comment.
        elif named := _among(" ".join(lines[above + 1 : span.start]), listed, unlisted=True):
            paths, path_index = named, None
        span.path, span.path_index, floor = (
            paths[0] if len(paths) == 1 else None,
            path_index,
            span.end,
        )


def _bullet_paths(line: str) -> list[str]:
    text = BULLET.sub("", line, count=1)
    return list(split_change(text[box.end() :] if (box := CHECKBOX.match(text)) else text)[0])


def _named(masked: Sequence[str], index: int, span: Span, listed: set[str]) -> list[str]:
    """The paths that a line introduces a block with. The end of a wrapped bullet introduces none."""
    line = masked[index].strip()
    text = _LABEL.sub("", line).replace(":**", "**").removesuffix(":")
    path = clean_path(text)
    if path in listed:
        return [path]
    bare = clean_path(text.partition(" (")[0]) if text.endswith(")") else path
    fenced = span.fence is not None and span.fence.start < index
    if not fenced and masked[index][0].isspace() and masked[index - 1].strip():
        return []
    if bare in listed or (looks_like_path(bare) and ("/" in bare.split(" ")[0] or " " not in bare)):
        return [bare]
    if " " not in path and line[0] != "#" and line[-1] not in ":.,-":
        return [path]
    if line.startswith("## ") or masked[index][0].isspace():
        return []
    heading, label = line[0] == "#", line.rstrip("*").endswith(":")
    # In any other sentence, a path that does not lead it is only mentioned.
    return _among(
        line if heading or label else " ".join(line.split()[:2]), listed, unlisted=heading
    )


def _among(text: str, listed: set[str], unlisted: bool) -> list[str]:
    """The listed files among some words or, with `unlisted` and none of them, whatever is clearly a file."""
    words = list(
        dict.fromkeys(
            clean_path(word.rstrip(".")) for word in (*code_spans(text), *_WORD.findall(text))
        )
    )
    known = [word for word in words if word in listed and looks_like_path(word)]
    return known or [word for word in words if unlisted and is_file_path(word)]
