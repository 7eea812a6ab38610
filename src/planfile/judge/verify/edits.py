"""What the work did to single files: their texts before and after, and the lines that differ."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from planfile.formats.protocol import PlanFile
from planfile.judge.content.sides import CannotTell, Wanted, read_sides
from planfile.judge.spans import Span
from planfile.workspace.workspace import Workspace

_MOST_LINES = 1000  # For a diff, which may take quadratic time. Beyond that, there is one hunk.


@dataclass
class Edit:
    """A text is empty if the file is not there."""

    before: str
    after: str

    @cached_property
    def hunks(self) -> list[tuple[list[str], list[str]]]:
        """The old and the new lines of each changed place. Blank lines are no change."""
        old, new = _lines(self.before), _lines(self.after)
        for _ in ("the common end", "the common start"):
            while old and new and old[-1] == new[-1]:
                del old[-1], new[-1]
            old.reverse()
            new.reverse()
        if len(old) + len(new) > _MOST_LINES:
            counts = Counter(old), Counter(new)
            return [([*(counts[0] - counts[1]).elements()], [*(counts[1] - counts[0]).elements()])]
        places = SequenceMatcher(None, old, new).get_opcodes()
        return [(old[a:b], new[c:d]) for kind, a, b, c, d in places if kind != "equal"]

    @cached_property
    def changed_lines(self) -> list[str]:
        return [line for old, new in self.hunks for line in (*old, *new)]


ReadEdits = Callable[[Collection[str]], Mapping[str, Edit]]


def edits_in(space: Workspace, file: PlanFile, span: Span) -> ReadEdits:
    """A reader that leaves out the files that are binary or too large."""

    def read(paths: Collection[str]) -> dict[str, Edit]:
        (sides,) = read_sides(space, [Wanted(file, span.baseline, span.until, set(paths))])
        found = {}
        for path in paths:
            with suppress(CannotTell):
                found[path] = Edit(sides.before.text(path) or "", sides.after.text(path) or "")
        return found

    return read


def _lines(text: str) -> list[str]:
    return list(filter(None, map(str.rstrip, text.expandtabs(4).split("\n"))))
