"""Reading and writing a SEARCH/REPLACE block."""

import re
from collections.abc import Iterator

from planfile.formats.lexer import BlockSpan, Fence
from planfile.formats.model import Block, Position
from planfile.formats.rules import Rule, Violation

_MARKER_RUN = re.compile(r"<+|=+|>+")
_USUAL_LENGTH = 7
# A marker of another tool, or one of ours with the wrong length or indentation.
_NEAR_MARKER = re.compile(
    r"[ \t]*+(?:[<>+=-]{3,}+[ \t]*+(?:SEARCH|REPLACE)|[<>+=-]{5,}+[ \t]*+(?i:search|replace)"
    r"|[<>]{5,}+[ \t]*+(?:ORIGINAL|UPDATED|END)|<{7}|>{7})[ \t]*+(?:(?<=\w)>++[ \t]*)?"
)
_HINT = (
    "A block is `<<<<<<< SEARCH`, `=======` and `>>>>>>> REPLACE`, "
    "each alone on a line, equally indented."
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


def explain_malformed(found: BlockSpan | Fence | int) -> Violation:
    """The violation for one of `BodyLines.malformed`."""
    if isinstance(found, int):
        return Violation(Rule.MALFORMED_BLOCK, found, "this marker closes no block", _HINT)
    if isinstance(found, Fence):
        hint = f"Close it with a line of {found.marks[:16]}."
        return Violation(Rule.UNCLOSED_FENCE, found.start, "this code fence is never closed", hint)
    if not found.closed:
        return Violation(Rule.MALFORMED_BLOCK, found.start, "this block is never closed", _HINT)
    if not found.dividers:
        message = f"this block has no `{'=' * found.marker_length}`"
        return Violation(Rule.MALFORMED_BLOCK, found.start, message, _HINT)
    message = f"this line or line {found.dividers[0] + 1} could be the block's divider"
    hint = "Lengthen its markers: `{}`, `{}`, `{}`.".format(*_markers(found.marker_length + 2))
    return Violation(Rule.AMBIGUOUS_DIVIDER, found.dividers[1], message, hint)


def leaked_markers(span: BlockSpan, lines: list[str]) -> Iterator[Violation]:
    """The lines in a block that look like markers, unless its own are lengthened to hold them."""
    for index in range(span.start + 1, span.end - 1):
        needed = _length_to_hold(lines[index])
        if needed > span.marker_length:
            message = "this line looks like a marker, but would be read as the file's text"
            markers = "`{}`, `{}`, `{}`".format(*_markers(needed + 1))
            hint = f"Remove it. If it belongs in the file, lengthen the block's markers: {markers}."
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
    opener, divider, closer = _markers(length)
    return [indent + line if line else "" for line in [opener, *search, divider, *replace, closer]]


def _markers(length: int) -> tuple[str, str, str]:
    return f"{'<' * length} SEARCH", "=" * length, f"{'>' * length} REPLACE"
