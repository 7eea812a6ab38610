"""Where things stand in a plan's text: its header, blocks and sections."""

from collections.abc import Collection

from planfile.formats.header import Header
from planfile.formats.lexer import BodyLines
from planfile.formats.native.outline import parse_headings
from planfile.formats.native.placement import place_blocks
from planfile.formats.native.sections import Section, find_sections


class Document:
    """The body that follows a header. `added` are the keys of a team's own sections."""

    def __init__(self, header: Header, added: Collection[str] = ()) -> None:
        self.header = header
        self.lines = header.lines
        self.body = BodyLines(self.lines, header.end)
        self.placements = place_blocks(self.body, self.lines)
        self.sections = find_sections(parse_headings(self.body.masked), len(self.lines), added)
        self.sections_by_name: dict[str, list[Section]] = {}
        for section in self.sections:
            self.sections_by_name.setdefault(section.name, []).append(section)

    def named(self, name: str) -> list[Section]:
        return self.sections_by_name.get(name, [])

    def lines_of(self, name: str) -> set[int]:
        """The indexes of the lines in the sections of this name, with their headings."""
        return {i for section in self.named(name) for i in range(section.index, section.end)}

    def first_text(self, indexes: range) -> int | None:
        """The first of these lines that is neither blank nor a comment."""
        for index in indexes:
            if self.lines[index].strip() and index not in self.body.comments:
                return index
        return None
