"""Reading and writing a SEARCH/REPLACE block."""

import re
from collections.abc import Iterator

from planfile.formats.lexer import BlockSpan, markers
from planfile.formats.markup import as_code
from planfile.formats.model import Block, Position
from planfile.formats.rules import Rule, Violation

_MARKER_RUN = re.compile(r"<+|=+|>+")
_USUAL_LENGTH = 7
# A marker of another tool, or one of ours with the wrong length or indentation.
_NEAR_MARKER = re.compile(
    r"[ \t]*+(?:[<>+=-]{3,}+[ \t]*+(?:SEARCH|REPLACE)|[<>+=-]{5,}+[ \t]*+(?i:search|replace)"
    r"|[<>]{5,}+[ \t]*+(?:ORIGINAL|UPDATED|END)|<{7}|>{7})[ \t]*+(?:(?<=\w)>++[ \t]*)?"
)


def read_block(span: BlockSpan, lines: list[str]) -> Block:
    """A well-formed block. It loses the indentation of its markers, if every line has that."""
    content = lines[span.start + 1 : span.end - 1]
    if span.indent and all(line.startswith(span.indent) or not line.strip() for line in content):
        content = [line[len(span.indent) :] for line in content]
    content = [f"{line}\n" for line in content]
    divider = span.dividers[0] - span.start - 1
    at = Position(span.start + 1, len(span.indent) + 1)
    return Block(search="".join(content[:divider]), replace="".join(content[divider + 1 :]), at=at)


def leaked_markers(span: BlockSpan, lines: list[str]) -> Iterator[Violation]:
    """The lines in a block that look like markers, unless its own are lengthened to hold them."""
    for index in range(span.start + 1, span.end - 1):
        needed = _length_to_hold(lines[index])
        if needed > span.marker_length:
            message = "this line looks like a marker, but would be read as the file's text"
            longer = ", ".join(map(as_code, markers(needed + 1)))
            hint = f"Remove it. If it belongs in the file, lengthen the block's markers: {longer}."
            yield Violation(Rule.LEAKED_MARKER, index, message, hint)


def _length_to_hold(line: str) -> int:
    """The least length of markers between which a line is plainly content."""
    if not _NEAR_MARKER.fullmatch(line):
        return 0
    marker = line.lstrip()
    return max(len(marker) - len(marker.lstrip("<>+=-")), _USUAL_LENGTH) + 1


def write_block(block: Block, indent: str = "") -> list[str]:
    """A block's lines, with markers that none of its own lines can be taken for."""
    search = block.search.split("\n")[:-1]
    replace = block.replace.split("\n")[:-1]
    taken = {len(run[0]) for run in map(_MARKER_RUN.match, search + replace) if run}
    needed = max(map(_length_to_hold, search + replace), default=0)
    length = _USUAL_LENGTH
    while length in taken or length < needed:
        length += 2
    opener, divider, closer = markers(length)
    return [indent + line if line else "" for line in [opener, *search, divider, *replace, closer]]
