"""Telling progress, which keeps an approval, from an edit of the plan.

It reads a plan through the parser's own `Header` and `BodyLines`, so the two cannot disagree.
"""

import re

from planfile.formats.deviations import deviation_sections
from planfile.formats.done_when import read_done_when
from planfile.formats.front_matter import read_front_matter
from planfile.formats.header import RECORD_KEYS, Entry, Header
from planfile.formats.lexer import BOX, BULLET_MARK, BodyLines

OWN_KEYS = ("mode", "status", "generated", "head", "branch", *RECORD_KEYS)  # planfile sets these.

# These are compiled on first use, because most plans need neither.
_YAML_SCALAR_LINE = r"""(?x) (?: \w+ | "\w+" | '\w+' ) [ ]*:
    (?: [ ]+ (?: \w(?:[^:'"]|:\S)*? | '(?:[^']|'')*' | "(?:[^"\\]|\\["\\]|\\u[0-9a-f]{4})*" ) )?
    (?: [ ]++\#.* | [ ]*+ )"""
_MORE_THAN_TEXT = r"^\W*#|```|~~~|<!--|-->|<<<|>>>"
# Text must follow on the same line, or else `[x]` could be a path or a link.
_BEFORE_BOX = rf"[^\S\n]*+(?:{BULLET_MARK}\s++(?:#++[ \t]++)?|###++[ \t]++)"
_BOX_IN_PLACE = rf"(?m)^({_BEFORE_BOX}){BOX}(?=[^\S\n]++\S)"


def without_progress(text: str) -> list[str]:
    """The lines that an approval is bound to: with no tick, no deviation and no `OWN_KEYS`."""
    header = Header(text)
    lines = list(header.lines)
    if any(state != " " for state in re.findall(BOX, text)):
        lines = _without_ticks(lines, BodyLines(lines, header.end))
    for section in reversed(list(deviation_sections(lines))):
        if _holds_only_reasons(lines, section, header):
            del lines[section.start : section.stop]
    while lines and not lines[-1].strip(" \t"):
        lines.pop()
    own = {index for index, entry in header.by_line.items() if _is_own_key(header, entry)}
    kept = [line for index, line in enumerate(lines) if index not in own]
    if not header.front and read_front_matter(kept):
        kept.insert(0, "\n")  # Below a key, `---` is a rule. No line can be equal to this marker.
    return kept


def _holds_only_reasons(lines: list[str], section: range, header: Header) -> bool:
    """Nothing in it may be read as a part of the plan, or change how the rest is read."""
    own = lines[section.start : section.stop]
    if section.start < header.end or not own[0].startswith("## "):
        return False
    if any(re.search(_MORE_THAN_TEXT, line) for line in own[1:]) or read_done_when(own).lines:
        return False
    masked = BodyLines(lines, header.end).masked
    is_ended = all(line.startswith("## ") for line in masked[section.stop :][:1])
    return is_ended and masked[section.start : section.stop] == own


def _is_own_key(header: Header, entry: Entry) -> bool:
    """In YAML it must be a scalar on one line: anything else can change how other keys are read."""
    if entry.key not in OWN_KEYS:
        return False
    if not entry.in_yaml:
        return True
    below = next(header.yaml_lines(after=entry.line_index), None)
    goes_on = below is not None and below not in header.by_line
    line = header.lines[entry.line_index]
    return not goes_on and line.isprintable() and bool(re.fullmatch(_YAML_SCALAR_LINE, line))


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
