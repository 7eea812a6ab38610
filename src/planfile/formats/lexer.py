"""The line grammar of a plan: its header, fences, comments, block markers, bullets and checkboxes.

The parser and the approval both read a plan through this module, so they cannot disagree. It is on
the hook's path: standard library only.
"""

import re

from planfile.formats.fences import fence_line

BOM = "\ufeff"
RECORD_KEYS = ("approved_at", "amended", "last_verify")  # `done` writes these.
OWN_KEYS = ("mode", "status", "generated", "head", "branch", *RECORD_KEYS)  # planfile sets these.
TYPED_BULLETS = "•◦▪–"  # Not Markdown, but read as `-`.
BULLET_MARK = rf"(?:[-*+{TYPED_BULLETS}]|\d{{1,9}}[.)])"
BULLET = re.compile(rf"\s*+{BULLET_MARK}\s+")
TICKS = tuple("xX✓✔✅")
_BOX = rf"\[([{''.join(TICKS)} ~/>!?-]?)\]"  # Also begun, skipped, put off and in doubt.
CHECKBOX = re.compile(rf"{_BOX}\s+")
HEADING = re.compile(r" {0,3}(?P<hashes>#{1,6})\s+(?P<text>.*)")

_TITLE = re.compile(r"#{1,2}\s*plan\s*:(?P<slug>.*)|#(?!#)", re.I)
_TITLE_COMMENT = re.compile(r"<!--|\s#\s")
# `key: `, also as a bullet, in bold or in backticks.
_BARE_KEY = re.compile(r"\s*+(?:[-*+]\s+)?[*_`]*+(\w[\w-]*+)[*_`]*+\s*:(?:\*\*)?\s*")
_YAML_KEY = re.compile(r"""["']?(\w[\w-]*+)["']?\s*:(?:\s+|$)""")
_OPENER = re.compile(r"([ \t]*+)(<{5,}+)[ \t]*+SEARCH>?[ \t]*", re.I)
_CLOSER = re.compile(r"([ \t]*+)(>{5,}+)[ \t]*+REPLACE[ \t]*", re.I)
_MOST_RECOVERIES = 20  # Each has the rest of the text read again.

# These are compiled on first use, because most plans need neither.
_YAML_SCALAR_LINE = r"""(?x) (?: \w+ | "\w+" | '\w+' ) [ ]*:
    (?: [ ]+ (?: \w(?:[^:'"]|:\S)*? | '(?:[^']|'')*' | "(?:[^"\\]|\\["\\]|\\u[0-9a-f]{4})*" ) )?
    (?: [ ]++\#.* | [ ]*+ )"""
# Text must follow on the same line, or else `[x]` could be a path or a link.
_BEFORE_BOX = rf"[^\S\n]*+(?:{BULLET_MARK}\s++(?:#++[ \t]++)?|###++[ \t]++)"
_BOX_IN_PLACE = rf"(?m)^({_BEFORE_BOX}){_BOX}(?=[^\S\n]++\S)"


def line_end(text: str) -> str:
    """What lines are split at. `str.splitlines` also splits at a form feed, which git does not."""
    return "\r" if "\r" in text and "\n" not in text else "\n"


def split_lines(text: str) -> list[str]:
    """The lines, without a BOM and without their ends."""
    *ended, rest = text.removeprefix(BOM).split(line_end(text))
    lines = [line.removesuffix("\r") for line in ended]
    return [*lines, rest] if rest else lines


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def find_front_matter(lines: list[str]) -> tuple[int, int] | None:
    """The indexes of the two `---` lines. They are equal if the closing one is missing."""
    start = 0
    while start < len(lines) and not lines[start].strip():
        start += 1
    if start == len(lines) or lines[start].rstrip() != "---":
        return None
    for end in range(start + 1, len(lines)):
        if lines[end].rstrip() in ("---", "..."):
            return start, end
    return start, start


class HeaderLines:
    """The front matter and, with `bare`, the title and `key: value` lines that follow it."""

    def __init__(self, lines: list[str], *, bare: bool = True) -> None:
        self.front_lines = range(0)  # Those between the two `---`.
        self.title_index: int | None = None
        self.slug: str | None = None
        self.keys: dict[int, re.Match[str]] = {}  # By line. Group 1 is the key's name.
        self.strays: list[int] = []
        self.end = 0  # The first line of the body.
        front = find_front_matter(lines)
        if front:
            self.front_lines = range(front[0] + 1, front[1])
            self.end = front[1] + 1
        for index in self.front_lines:
            key = _YAML_KEY.match(lines[index])
            if key:
                self.keys[index] = key
        if bare:
            self._read_bare_lines(lines)

    def _read_bare_lines(self, lines: list[str]) -> None:
        in_comment = False
        for index in range(self.end, len(lines)):
            line = lines[index].strip()
            title = _TITLE.match(line)
            key = _BARE_KEY.match(lines[index])
            if in_comment or line.startswith("<!--"):
                in_comment = "-->" not in line
            elif title and self.title_index is None:
                self.title_index = index
                self.slug = _TITLE_COMMENT.split(title["slug"] or "")[0].strip(" \t`*#") or None
            elif line.startswith(("#", "<<<<<")) or fence_line(line):
                return
            elif key:
                self.keys[index] = key
            elif line.strip("-*_="):
                self.strays.append(index)
            self.end = index + 1


class Fence:
    """A code fence. `end` is its closing line, or 0 if it has none."""

    def __init__(self, start: int, marks: str) -> None:
        self.start = start
        self.end = 0
        self.marks = marks
        self.has_blocks = False


class BlockSpan:
    """Where a SEARCH/REPLACE block stands. `end` is the line after it."""

    def __init__(self, start: int, opener: re.Match[str], fence: Fence | None) -> None:
        self.start = start
        self.end = start + 1
        self.indent = opener[1]
        self.marker_length = len(opener[2])
        self.fence = fence
        self.dividers: list[int] = []
        self.closed = False

    @property
    def well_formed(self) -> bool:
        return self.closed and len(self.dividers) == 1


class BodyLines:
    """The blocks, fences and comments from line `start` on, and the Markdown that is left.

    Markdown would read a block's `=======` as a heading, end the block at a fence inside it, and
    alter its tabs. So these are found first, and `masked` has empty lines in their place.
    """

    def __init__(self, lines: list[str], start: int) -> None:
        self.masked = [""] * start + lines[start:]
        self.blocks: list[BlockSpan] = []
        self.fences: list[Fence] = []
        self.comments: set[int] = set()
        # A block, an unclosed fence, or the line of a marker that closes nothing.
        self.malformed: list[BlockSpan | Fence | int] = []
        self._lines = lines
        self._fence: Fence | None = None
        self._last_comment_end = max((i for i, s in enumerate(lines) if "-->" in s), default=-1)
        index = start
        while index < len(lines):
            index = self._read(index)
        self._abandon_fence()

    def block_lines(self) -> set[int]:
        return {index for block in self.blocks for index in range(block.start, block.end)}

    def _read(self, index: int) -> int:
        """Read what starts on a line, and return the line after it."""
        line, fence = self._lines[index], self._fence
        if not line.lstrip().startswith(("<", ">", "`", "~", "#")):
            return index + 1
        opener = _OPENER.fullmatch(line)
        if opener:
            return self._read_block(BlockSpan(index, opener, fence))
        found = fence_line(line)
        if _CLOSER.fullmatch(line):
            self.malformed.append(index)
            self.masked[index] = ""
        elif fence:
            if found and found.marks.startswith(fence.marks) and not found.info.strip():
                self._close_fence(fence, index)
            elif fence.has_blocks and line.startswith("## "):
                self._abandon_fence()
        elif found and found.can_open:
            self._fence = Fence(index, found.marks)
        elif line.lstrip().startswith("<!--") and index <= self._last_comment_end:
            return self._read_comment(index)
        return index + 1

    def _close_fence(self, fence: Fence, end: int) -> None:
        fence.end = end
        self.fences.append(fence)
        self._fence = None
        if fence.has_blocks:  # What else it holds may be a block's path.
            self.masked[fence.start] = self.masked[end] = ""
        else:
            self._mask(fence.start, end + 1)

    def _abandon_fence(self) -> None:
        if self._fence:
            self.malformed.append(self._fence)
            self.masked[self._fence.start] = ""
            self._fence = None

    def _read_comment(self, start: int) -> int:
        end = start
        while "-->" not in self._lines[end]:
            end += 1
        self._mask(start, end)
        self.comments.update(range(start, end))
        self.masked[end] = self._lines[end].partition("-->")[2].strip()
        if not self.masked[end]:
            self.comments.add(end)
        return end + 1

    def _read_block(self, block: BlockSpan) -> int:
        """A block's markers are equally long and indented, so longer ones can hold shorter ones."""
        divider = block.indent + "=" * block.marker_length
        while block.end < len(self._lines) and not block.closed:
            line = self._lines[block.end]
            marker = _CLOSER.fullmatch(line) or _OPENER.fullmatch(line)
            if marker and marker[1] == block.indent and len(marker[2]) == block.marker_length:
                if marker.re is _OPENER:
                    break
                block.closed = True
            elif line.rstrip(" \t") == divider:
                block.dividers.append(block.end)
            block.end += 1
        if not block.well_formed:
            self.malformed.append(block)
        if not block.closed and len(self.malformed) <= _MOST_RECOVERIES:
            block.end = self._likely_end(block)
        if block.fence:
            block.fence.has_blocks = True
        self.blocks.append(block)
        self._mask(block.start, block.end)
        return block.end

    def _likely_end(self, unclosed: BlockSpan) -> int:
        """The end of the block's section or fence, so that one error does not look like many."""
        for index in range(unclosed.start + 1, unclosed.end):
            line = self._lines[index]
            if line.startswith("## ") or (unclosed.fence and line.strip() == unclosed.fence.marks):
                return index
        return unclosed.end

    def _mask(self, start: int, end: int) -> None:
        self.masked[start:end] = [""] * (end - start)


def without_progress(text: str) -> list[str]:
    """The lines that an approval is bound to: with no box ticked, and without `OWN_KEYS`."""
    lines = split_lines(text)
    while lines and not lines[-1].strip(" \t"):
        lines.pop()
    header = HeaderLines(lines)
    own = {index for index in header.keys if _is_own_key(lines, header, index)}
    if any(state != " " for state in re.findall(_BOX, text)):
        lines = _without_ticks(lines, BodyLines(lines, header.end))
    kept = [line for index, line in enumerate(lines) if index not in own]
    if find_front_matter(kept) and not find_front_matter(lines):
        kept.insert(0, "\n")  # Below a key, `---` is a rule. No line can be equal to this marker.
    return kept


def _is_own_key(lines: list[str], header: HeaderLines, index: int) -> bool:
    """In YAML it must be a scalar on one line: anything else can change how other keys are read."""
    if header.keys[index][1].lower() not in OWN_KEYS:
        return False
    if index not in header.front_lines:
        return True
    for below in range(index + 1, header.front_lines.stop):
        if below in header.keys:
            break
        if lines[below].partition("#")[0].strip():
            return False
    return lines[index].isprintable() and bool(re.fullmatch(_YAML_SCALAR_LINE, lines[index]))


def _without_ticks(lines: list[str], body: BodyLines) -> list[str]:
    """Boxes count in a fence too, as some tools fence a whole plan. In a block they are code."""
    markdown = [masked or line for masked, line in zip(body.masked, lines, strict=True)]
    for index in body.block_lines():
        markdown[index] = ""
    unticked = re.sub(_BOX_IN_PLACE, r"\1[ ]", "\n".join(markdown)).split("\n")
    result = []
    for line, old, new in zip(lines, markdown, unticked, strict=True):
        if old != new:
            comment, _, spaces = line.rpartition(old)
            line = comment + new + spaces
        result.append(line)
    return result
