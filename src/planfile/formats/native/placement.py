"""Which file each block is for. Where the plan leaves a doubt, the block has no file.

A block's file is named by a caption, a comment or its fence's first line, and these must agree.
If none of them names one, the layout may: see `_Placer._implied`.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from planfile.formats.lexer import BULLET, CHECKBOX, HEADING, BlockSpan, BodyLines, indent_of
from planfile.formats.markup import is_clearly_file
from planfile.formats.native.captions import ListedFiles, is_for_file, only_compares, unlisted_path
from planfile.formats.native.changes import Listing, split_change
from planfile.formats.native.sections import is_section_title, says_phase

_POINTS_AHEAD = re.compile(r":\W*$|\b(?:here|below|following)\b", re.I)
_NO_CAPTION = range(0)


class Placement(NamedTuple):
    """A block's file, if that is clear, and the lines of the caption that names it, if one does."""

    span: BlockSpan
    path: str | None
    caption: range = _NO_CAPTION


def place_blocks(body: BodyLines, lines: list[str]) -> list[Placement]:
    """Place each block, and mask the captions in `body`."""
    placements = []
    for section, blocks in _sections_with_blocks(body):
        placer = _Placer(body, lines, section)
        placements += [placer.place(span) for span in blocks]
    for placement in placements:
        for index in placement.caption:
            body.masked[index] = ""
    return placements


def _sections_with_blocks(body: BodyLines) -> Iterator[tuple[range, list[BlockSpan]]]:
    """Only by the standard headings, since any other may yet turn out to be a caption."""
    if not body.blocks:
        return
    starts = [0]
    for index, line in enumerate(body.masked):
        heading = HEADING.match(line)
        if heading and is_section_title(heading["text"]):
            starts.append(index)
    block_starts = [span.start for span in body.blocks]
    for start, end in zip(starts, [*starts[1:], len(body.masked)], strict=True):
        blocks = body.blocks[bisect_left(block_starts, start) : bisect_left(block_starts, end)]
        if blocks:
            yield range(start + 1, end), blocks


def _file_bullets(masked: list[str], section: range) -> dict[int, Listing]:
    """The bullets that list files, by line. A nested one counts only if it plainly does."""
    bullets: dict[int, Listing] = {}
    outer_indent = 0
    for index in section:
        line = masked[index]
        bullet = BULLET.match(line)
        if not bullet:
            continue
        prefix = CHECKBOX.match(line, bullet.end()) or bullet
        listing = split_change(line[prefix.end() :])
        is_nested = bullets and indent_of(line) >= outer_indent + 2
        if not is_nested or any(map(is_clearly_file, listing.paths)):
            bullets[index] = listing
            outer_indent = indent_of(line)
    return bullets


class _Placer:
    """Reads one section from top to bottom, a block at a time."""

    def __init__(self, body: BodyLines, lines: list[str], section: range) -> None:
        self._body = body
        self._lines = lines
        self._masked = body.masked
        self._bullets = _file_bullets(body.masked, section)
        paths = [path for listing in self._bullets.values() for path in listing.paths]
        self._listed = ListedFiles(paths)
        headings = [index for index in section if HEADING.match(body.masked[index])]
        self._landmarks = sorted([*self._bullets, *headings])
        self._position = section.start
        self._blocks_follow_bullets = False  # An earlier block stood right after its bullet.

        self._owner: int | None = None  # The line of the bullet or file's heading above.
        self._owners: list[Listing] = []  # All of those since the last block or other heading.
        self._listing = Listing([], "")  # The last of them.
        self._previous: Placement | None = None  # The last block since then.
        self._prose: list[int] = []  # The other lines since any of these.

    def place(self, span: BlockSpan) -> Placement:
        gap = range(self._position, span.start)
        for index in gap:
            self._read_line(index)
        last = max((index for index in gap if self._masked[index].strip()), default=None)
        placement = self._decide(span, last, self._hints(span, gap, last))
        self._position = span.end
        self._previous, self._owners, self._prose = placement, [], []
        return placement

    def _read_line(self, index: int) -> None:
        line = self._masked[index]
        heading = HEADING.match(line)
        title = heading and self._listed.titled_by(line.strip())
        if index in self._bullets:
            self._set_owner(index, self._bullets[index])
        elif title:
            self._owners = []
            self._set_owner(index, Listing([title], ""))
        elif heading and len(heading["hashes"]) <= 3:
            self._owner, self._owners, self._previous, self._prose = None, [], None, [index]
        elif line.strip(" \t-*_") and not BULLET.match(line):
            self._prose.append(index)

    def _set_owner(self, index: int, listing: Listing) -> None:
        self._owner, self._listing, self._previous, self._prose = index, listing, None, []
        self._owners.append(listing)

    def _hints(self, span: BlockSpan, gap: range, last: int | None) -> str:
        """The comments after the last line of Markdown, and the first line of the block's fence."""
        after = gap if last is None else range(last + 1, gap.stop)
        indexes = [index for index in after if index in self._body.comments]
        if span.fence and span.fence.start in gap:
            indexes.append(span.fence.start)
        return " ".join(self._lines[index] for index in indexes)

    def _decide(self, span: BlockSpan, last: int | None, hints: str) -> Placement:
        hinted = self._listed.named_in(hints)
        hinted = hinted or set(filter(is_clearly_file, self._listed.others_in(hints)))
        if only_compares(hints):
            hinted = set()
        if last is not None and not BULLET.match(self._masked[last]):
            placement = self._by_title(span, last) or self._by_sentence(span, last)
            if placement and hinted - {placement.path}:
                return placement._replace(path=None)
            if placement and (placement.path or not hinted):
                return placement
        if hinted:
            return Placement(span, hinted.pop() if len(hinted) == 1 else None)
        is_nested_bullet = last not in self._bullets
        if last is not None and is_nested_bullet and self._points_elsewhere(self._masked[last]):
            return Placement(span, None)
        return Placement(span, self._implied(span))

    def _points_elsewhere(self, text: str) -> bool:
        """Whether a part of a bullet introduces the block, and names another file than it."""
        others = self._listed.named_in(text) - set(self._listing.paths)
        return bool(others and _POINTS_AHEAD.search(text))

    def _by_title(self, span: BlockSpan, index: int) -> Placement | None:
        """By a line that is a path, and little else."""
        line = self._masked[index]
        path = self._listed.titled_by(line.strip())
        is_fenced = span.fence and span.fence.start < index
        if indent_of(line) and not is_fenced and self._masked[index - 1].strip():
            # It may be the end of a wrapped bullet.
            if path and path not in self._listing.paths:
                return Placement(span, None)
        elif not path and not self._listed.named_in(line):
            path = unlisted_path(line.strip())
        return Placement(span, path, range(index, index + 1)) if path else None

    def _by_sentence(self, span: BlockSpan, last: int) -> Placement | None:
        """By the paragraph or heading that ends on this line, if it names any file."""
        paragraph = self._paragraph(last)
        text = " ".join(self._masked[index].strip() for index in paragraph)
        named, others = self._listed.named_in(text), self._listed.others_in(text)
        if indent_of(self._masked[paragraph.start]):  # In a bullet, which may mention any file.
            return Placement(span, None) if self._points_elsewhere(text) else None
        if not named and not others:
            return None
        is_heading = text.startswith("#")
        caption = _NO_CAPTION if is_heading and says_phase(text.lstrip("# ")) else paragraph
        if is_heading and not named:
            named, others = others, set()
        if len(named) != 1:
            return Placement(span, None, caption)

        (path,) = named
        implied = self._implied(span)
        continues_bullet = paragraph.start - 1 == self._owner and text[0].islower()
        follows_another = implied and self._has_one_owner()
        is_titled = is_heading or self._listed.titled_by(self._masked[paragraph.start].strip())
        only_mentions = only_compares(text) if is_titled else not is_for_file(text, path)
        in_doubt = others or only_mentions or continues_bullet or follows_another
        if continues_bullet:
            caption = _NO_CAPTION
        return Placement(span, None if in_doubt and path != implied else path, caption)

    def _paragraph(self, last: int) -> range:
        start = last
        for index in reversed(self._prose[:-1]):
            is_heading = HEADING.match(self._masked[index]) or HEADING.match(self._masked[start])
            if index != start - 1 or is_heading:
                break
            if indent_of(self._masked[index]) and not indent_of(self._masked[start]):
                break
            start = index
        return range(start, last + 1)

    def _implied(self, span: BlockSpan) -> str | None:
        """The file of a block that nothing names, where the layout allows only one."""
        if len(self._listed.paths) == 1:
            return next(iter(self._listed.paths))
        if self._previous and not self._prose:
            return self._previous.path
        if self._owner is None:
            return None
        path = self._file_of_owner(span)
        owner_line = self._masked[self._owner]
        prose = [self._masked[index] for index in self._prose if not indent_of(self._masked[index])]
        first_line = self._lines[span.fence.start if span.fence else span.start]
        if not prose and indent_of(first_line) > indent_of(owner_line):
            return path

        earlier = prose[: -len(self._paragraph(self._prose[-1]))] if prose else []
        if self._listed.named_in(" ".join(earlier)) - {path}:
            return None
        if self._previous:
            is_enclosed = self._owner not in self._bullets or self._interrupts_list(span)
            return path if is_enclosed and self._previous.path == path else None
        if self._has_one_owner():
            self._blocks_follow_bullets |= self._owner in self._bullets and not prose
            return path
        if not prose and (self._blocks_follow_bullets or self._interrupts_list(span)):
            self._blocks_follow_bullets = True
            return path
        return None

    def _has_one_owner(self) -> bool:
        return len({tuple(listing.paths) for listing in self._owners}) == 1

    def _file_of_owner(self, span: BlockSpan) -> str | None:
        """Of a move, a block can only edit the old file or create the new one."""
        paths = self._listing.paths
        if self._listing.is_move:
            creates = span.dividers[:1] == [span.start + 1]
            return paths[1] if creates else paths[0]
        return paths[0] if len(paths) == 1 else None

    def _interrupts_list(self, span: BlockSpan) -> bool:
        """Whether a bullet follows, before any heading."""
        position = bisect_left(self._landmarks, span.end)
        return position < len(self._landmarks) and self._landmarks[position] in self._bullets
