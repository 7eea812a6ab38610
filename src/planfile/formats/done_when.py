"""The sections headed `Done when`, in a plan of any dialect, and the items in them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from planfile.formats.criteria import read_sentence
from planfile.formats.fences import fenced_lines
from planfile.formats.lexer import BULLET, CHECKBOX, TICKS, indent_of
from planfile.formats.model import Criterion, Position

MOST_CRITERIA = 500
TOO_MANY = f"the plan has more than {MOST_CRITERIA} criteria, which is the limit"

_HEADING = re.compile(r" {0,3}(#{1,6})(?!#)(?:\s+|(?<=##))(.*)")
_TITLE = re.compile(r"(?i)[\W\d_]{0,12}done[\s-]+when[\W_]{0,8}(?:\(.*\)\W{0,4})?")
_OTHER_TOPIC = re.compile(r"(?i)\W*(?:rollback|risks?|notes?|open questions|out of scope)\W*")
_COMMENT = re.compile(r"(?ms)^ *<!--.{0,5000}?-->")
_AS_A_LINE = 7  # The level of a title that is no heading, such as `**Done when:**`.
_HAS_NO_WORDS = re.compile(r"(?i)[\W_]*+(?:none|n/a)?[\W_]*+")
_STEP = re.compile(r"(?i)[\W_]*((?:[^\W\d_]+ ?\d+)\b|optional|manual)")
_PHASE = re.compile(r"(?i)(?:^|[(\[])[\W_]{0,12}phase (\d{1,3})\b")


class DoneWhen(NamedTuple):
    criteria: list[Criterion]  # Reading stops just past the limit.
    lines: set[int]  # The indexes of the sections' lines, with their headings.


@dataclass
class _Item:
    index: int
    indent: int
    text: str
    is_bullet: bool = False
    is_heading: bool = False


def read_done_when(lines: Sequence[str]) -> DoneWhen:
    found = DoneWhen([], set())
    if not any("when" in line.lower() and _TITLE.fullmatch(line.strip()) for line in lines):
        return found
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), "\n".join(lines))
    lines = text.split("\n")
    fenced = fenced_lines(lines)
    for section, phase in _sections(lines, fenced):
        found.lines.update(section)
        for item, label in _labelled(_items(lines, section[1:], fenced), phase):
            if len(found.criteria) <= MOST_CRITERIA:
                found.criteria.extend(_criteria(item, label, may_run=item.index not in fenced))
    return found


def with_phases(
    criteria: Sequence[Criterion], phases_of: Mapping[str, Sequence[int]]
) -> tuple[Criterion, ...]:
    """A criterion belongs to the phase that its label names, or else to those of its file."""
    found = []
    for criterion in criteria:
        label = _PHASE.search(criterion.text)
        phases = (int(label[1]),) if label else tuple(phases_of.get(criterion.path, ()))
        found.append(criterion.model_copy(update={"phases": phases}) if phases else criterion)
    return tuple(found)


def _sections(lines: Sequence[str], fenced: set[int]) -> Iterator[tuple[range, str]]:
    """The lines of each, and the title of the phase that it stands under."""
    start, level = None, 0
    phase, phase_level = "", 0
    for index, line in enumerate([*lines, "# "]):
        if index in fenced:
            continue
        heading = _HEADING.match(line)
        depth = len(heading[1]) if heading else _AS_A_LINE
        is_end = level == _AS_A_LINE and _ends_list(line)
        if heading:
            is_end = depth <= max(level, 2) or bool(_OTHER_TOPIC.fullmatch(heading[2]))
        if start is not None and is_end:
            yield range(start, index), phase
            start = None
        if start is not None:
            continue
        if heading and depth <= phase_level:
            phase = ""
        if heading and _PHASE.match(heading[2]):
            phase, phase_level = heading[2], depth
        if _TITLE.fullmatch(line.strip()) and not BULLET.match(line):
            start, level = index, depth


def _ends_list(line: str) -> bool:
    is_in_list = BULLET.match(line) or line[:1].isspace() or _HAS_NO_WORDS.fullmatch(line)
    return not (is_in_list or _STEP.match(line) or line.startswith("`"))


def _items(lines: Sequence[str], section: range, fenced: set[int]) -> list[_Item]:
    """Wrapped lines are joined. A line that is a criterion by itself continues no other."""
    items: list[_Item] = []
    goes_on = False
    for index in section:
        line = lines[index].expandtabs(4)
        heading = None if index in fenced else _HEADING.match(line)
        bullet = BULLET.match(line)
        text = (heading[2] if heading else line[bullet.end() if bullet else 0 :]).strip()
        if _HAS_NO_WORDS.fullmatch(text) or text.startswith(("```", "~~~")):
            goes_on = False
        elif goes_on and not (heading or bullet or _starts_anew(items[-1], line)):
            items[-1].text += f" {text}"
        else:
            items.append(_Item(index, indent_of(line), text, bool(bullet), bool(heading)))
            goes_on = not heading and index not in fenced
    return items


def _starts_anew(above: _Item, line: str) -> bool:
    if above.is_bullet and indent_of(line) > above.indent:
        return False
    return bool(_STEP.match(line) or read_sentence(line)[0].form)


def _labelled(items: list[_Item], outer: str) -> Iterator[tuple[_Item, str]]:
    """The items that state something, each with the step that a line above it has named."""
    group, indent = outer, -1
    for item, below in pairwise([*items, _Item(0, 0, "")]):
        if item.indent <= indent:
            group, indent = outer, -1
        if item.is_heading or _introduces(item, below):
            group, indent = item.text, item.indent if item.is_bullet else -1
        else:
            step = _STEP.match(group)
            yield item, f"{step[1]}: " if step else ""


def _introduces(item: _Item, below: _Item) -> bool:
    if item.is_bullet and below.indent <= item.indent:
        return False
    is_label = item.text.endswith((":", "：", "**")) or _STEP.match(item.text)
    return bool(below.text and is_label) and not read_sentence(item.text)[0].form


def _criteria(item: _Item, label: str, *, may_run: bool) -> Iterator[Criterion]:
    """A command in a fence may be only an example."""
    box = CHECKBOX.match(item.text)
    place = {
        "ticked": box[1] in TICKS if box else None,
        "at": Position(item.index + 1, item.indent + 1),
    }
    for criterion in read_sentence(label + item.text[box.end() if box else 0 :]):
        is_example = criterion.form == "passes" and not may_run
        yield (Criterion(text=criterion.text) if is_example else criterion).model_copy(update=place)
