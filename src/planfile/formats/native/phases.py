"""The phases of `changes-by-file`: its subheadings, except those that only introduce a file."""

import re
from bisect import bisect_right
from collections.abc import Collection

from planfile.formats.lexer import CHECKBOX
from planfile.formats.markup import is_clearly_file
from planfile.formats.native.captions import ListedFiles, unlisted_path
from planfile.formats.native.sections import Section

_SAYS_PHASE = re.compile(r"\W*(?:[xX]\] )?(?:phase|stage|step|milestone)\b", re.I)


def says_phase(title: str) -> bool:
    return bool(_SAYS_PHASE.match(title))


class Phases:
    """A heading with no bullets under it is a phase only among others, and if it says so."""

    def __init__(self, sections: list[Section], paths: Collection[str]) -> None:
        titles: dict[int, str] = {}  # By line.
        filled = set()
        listed = ListedFiles(paths)
        for section in sections:
            top, *headings = section.headings
            current = None
            for heading in headings:
                if heading.level == top.level + 1 and not _is_file(heading.title, listed):
                    current = heading.index
                    box = CHECKBOX.match(heading.title)
                    titles[current] = heading.title[box.end() if box else 0 :]
                if heading.bullets and current is not None:
                    filled.add(current)
        self._starts = [
            index for index in titles if index in filled or (filled and says_phase(titles[index]))
        ]
        self.titles = tuple(titles[index] for index in self._starts)

    def at(self, index: int) -> int | None:
        """The phase of a line. What stands above the first heading is part of the first phase."""
        if not self._starts:
            return None
        return max(bisect_right(self._starts, index), 1)


def _is_file(title: str, listed: ListedFiles) -> bool:
    line = f"### {title}"
    path = listed.titled_by(line)
    if path:
        # `Create a.py` is a step.
        first_word = title.split()[0].rstrip(":").lower()
        return first_word not in ("create", "add", "edit", "update", "modify", "change")
    return is_clearly_file(unlisted_path(line) or "")
