"""Where things stand in a plan's text: its header, blocks and sections."""

from collections.abc import Collection, Iterator

from planfile.formats.done_when import read_done_when
from planfile.formats.header import Header
from planfile.formats.lexer import BULLET, CHECKBOX, TICKS, BodyLines
from planfile.formats.model import Position
from planfile.formats.native.outline import Item, parse_headings
from planfile.formats.native.placement import place_blocks
from planfile.formats.native.sections import Section, find_sections, is_none
from planfile.formats.rules import Rule, Violation


class Document:
    """`added` are the keys of a team's own sections. Its readers `report` what does not fit."""

    def __init__(self, text: str, added: Collection[str] = ()) -> None:
        self.header = Header(text)
        self.source = self.header.source
        self.lines = self.source.lines
        self.body = BodyLines(self.lines, self.header.end)
        self.faults = list(self.body.faults)
        self.placements = place_blocks(self.body, self.lines)
        no_text = {*range(self.header.end), *self.body.comments, *self.body.block_lines()}
        self.done_when = read_done_when(_blanked(self.lines, no_text))
        # It may stand anywhere, so the other sections are read as if it were not there.
        self._set_aside = self.body.comments | self.done_when.lines
        self.markdown = _blanked(self.body.masked, self.done_when.lines)
        self.sections = find_sections(parse_headings(self.markdown), len(self.lines), added)
        self.sections_by_name: dict[str, list[Section]] = {}
        for section in self.sections:
            self.sections_by_name.setdefault(section.name, []).append(section)

    def named(self, name: str) -> list[Section]:
        return self.sections_by_name.get(name, [])

    def lines_of(self, name: str) -> set[int]:
        """The indexes of the lines in the sections of this name, with their headings."""
        return {i for section in self.named(name) for i in range(section.index, section.end)}

    def outside_blocks(self) -> Iterator[tuple[int, str]]:
        """The lines of the body that are in no block, each after its index."""
        in_blocks = self.body.block_lines()
        body = range(self.header.end, len(self.lines))
        return ((index, self.lines[index]) for index in body if index not in in_blocks)

    def first_text(self, indexes: range) -> int | None:
        """The first of these lines that is neither blank nor a comment."""
        for index in indexes:
            if self.lines[index].strip() and index not in self._set_aside:
                return index
        return None

    def prose(self, name: str) -> str:
        """A section's text without comments. Wrapped lines are joined, but not tables or quotes."""
        pieces = []
        for section in self.named(name):
            wrapped = {index for heading in section.headings for index in heading.wrapped}
            for index in section.content:
                line = self.lines[index].rstrip()
                if index in wrapped and not line.lstrip().startswith(("|", ">")):
                    pieces.append(f" {line.lstrip()}")
                elif index not in self._set_aside:
                    pieces.append(f"\n{line}")
        return "".join(pieces).strip().removesuffix("\n---").strip()

    def bullets(self, name: str) -> list[Item]:
        """The bullets of a list, without their checkboxes and without `- none`."""
        items = []
        for bullet in (bullet for section in self.named(name) for bullet in section.bullets):
            box = CHECKBOX.match(bullet.text)
            text = bullet.text[box.end() :] if box else bullet.text
            ticked = box[1] in TICKS if box else None
            mark = BULLET.match(self.lines[bullet.index])
            at = Position(bullet.index + 1, mark.end() + 1 if mark else 1)
            if bullet.nested or not is_none(text):
                items.append(Item(bullet.index, text, bullet.nested, ticked, at))
        return items

    def report(self, rule: Rule, where: Item | int, message: str, hint: str, at: str = "") -> None:
        if isinstance(where, Item):
            at, where = where.text[:8], where.index
        self.faults.append(Violation(rule, where, message, hint, at))


def _blanked(lines: list[str], indexes: Collection[int]) -> list[str]:
    return ["" if index in indexes else line for index, line in enumerate(lines)]
