"""Which file each block is for. The first of these that names a file decides:

1. its caption, which is the last line of Markdown before it;
2. a comment or a fence's first line (```python:app.py) between that line and the block;
3. the last bullet since the previous block;
4. the previous block of its section.

A bullet counts for its first file. If anything else names several, the block has no file.
"""

import re
from typing import NamedTuple

from planfile.formats.lexer import BULLET, CHECKBOX, BlockSpan, BodyLines
from planfile.formats.markup import clean_path, code_spans, could_be_path, is_clearly_file
from planfile.formats.native.changes import split_change

# What may precede the path in a caption: `### `, `// `, `**File:** `.
_CAPTION_PREFIX = re.compile(r"^(?:#{1,6}\s+|//\s+)?(?:\**(?:file|path)\**:\**\s+)?", re.I)
_WORD = re.compile(r"""[^\s`"'*:=,]+""")


class Placement(NamedTuple):
    """A block's file, if that is clear, and the line of the caption that names it, if one does."""

    span: BlockSpan
    path: str | None
    caption: int | None


def place_blocks(body: BodyLines, lines: list[str]) -> list[Placement]:
    """Place each block, and mask the captions in `body`."""
    if not body.blocks:
        return []
    masked = body.masked
    bullets = _paths_by_bullet(body)
    listed = {path for paths in bullets.values() for path in paths}
    placements = []
    paths: list[str] = []
    caption: int | None = None
    previous_end = bullet_indent = 0
    for span in body.blocks:
        above = previous_end - 1  # The last line of Markdown, if there is one between the blocks.
        for index in range(previous_end, span.start):
            line = masked[index]
            if line.strip():
                above = index
            if line.startswith("## "):
                paths, caption = [], None
            elif index in bullets:
                indent = len(line) - len(line.lstrip())
                is_nested = paths and indent >= bullet_indent + 2
                if not is_nested or any(map(is_clearly_file, bullets[index])):
                    paths, caption, bullet_indent = bullets[index][:1], None, indent
        captioned = []
        if above >= previous_end and above not in bullets:
            captioned = _caption_paths(masked, above, span, listed)
        if captioned:
            paths, caption = captioned, above
            masked[above] = ""
        else:
            hinted = _files_among(" ".join(lines[above + 1 : span.start]), listed, unlisted=True)
            if hinted:
                paths, caption = hinted, None
        placements.append(Placement(span, paths[0] if len(paths) == 1 else None, caption))
        previous_end = span.end
    return placements


def _paths_by_bullet(body: BodyLines) -> dict[int, list[str]]:
    """The paths of each bullet, by its line, up to the end of the last block's section."""
    bullets = {}
    for index, line in enumerate(body.masked):
        if line.startswith("## ") and index >= body.blocks[-1].end:
            break
        bullet = BULLET.match(line)
        if bullet:
            prefix = CHECKBOX.match(line, bullet.end()) or bullet
            bullets[index] = split_change(line[prefix.end() :])[0]
    return bullets


def _caption_paths(masked: list[str], index: int, span: BlockSpan, listed: set[str]) -> list[str]:
    """The files that a line names as a caption. It is a path, or a sentence that leads to one."""
    line = masked[index].strip()
    text = _CAPTION_PREFIX.sub("", line).replace(":**", "**").removesuffix(":")
    path = clean_path(text)
    if path in listed:
        return [path]
    is_indented = masked[index][0].isspace()
    is_fenced = span.fence and span.fence.start < index
    if is_indented and not is_fenced and masked[index - 1].strip():
        return []  # The end of a wrapped bullet.

    is_heading = line.startswith("#")
    name = clean_path(text.partition(" (")[0]) if text.endswith(")") else path  # a.py (new)
    starts_with_path = " " not in name or "/" in name.split(" ")[0]
    if name in listed or (starts_with_path and could_be_path(name)):
        return [name]
    if " " not in path and not is_heading and line[-1] not in ":.,-":  # Makefile
        return [path]

    if is_indented or line.startswith("## "):
        return []
    if is_heading or line.rstrip("*").endswith(":"):  # In `a.py`:
        return _files_among(line, listed, unlisted=is_heading)
    return _files_among(" ".join(line.split()[:2]), listed, unlisted=False)  # Create a.py.


def _files_among(text: str, listed: set[str], *, unlisted: bool) -> list[str]:
    """The listed files in a text. If there are none, `unlisted` allows any that clearly is one."""
    words = [*code_spans(text), *_WORD.findall(text)]
    paths = dict.fromkeys(clean_path(word.rstrip(".")) for word in words)
    known = [path for path in paths if path in listed and could_be_path(path)]
    if known or not unlisted:
        return known
    return [path for path in paths if is_clearly_file(path)]
