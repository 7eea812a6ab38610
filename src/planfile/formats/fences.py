"""Code fences. It is on the hook's path: standard library only."""

import re
from typing import NamedTuple

_FENCE = re.compile(r"[ \t]*+(?P<marks>`{3,}+|~{3,}+)(?P<info>.*)")
# These are compiled on first use, because only `find_fences` needs them.
_LIST_MARK = r"^\s*+(?:[-*] |\d{1,3}\. )?"
# What follows the marks of a fence that opens: "python", "ts title=a.ts". Not "and then".
_LANGUAGE = r"[a-z][\w+#-]*(?:$|\s*[{:,]|\s.*[=./]\S)|\{"


class FenceLine(NamedTuple):
    """A line that starts with the marks of a fence."""

    marks: str
    info: str

    @property
    def can_open(self) -> bool:
        """With another backtick, it is a code span."""
        return not (self.marks.startswith("`") and "`" in self.info)


def fence_line(line: str) -> FenceLine | None:
    found = _FENCE.fullmatch(line)
    return FenceLine(found["marks"], found["info"]) if found else None


def find_fences(lines: list[str], *, nested: bool = True) -> list[tuple[int, int]]:
    """The opening and closing line of each fence in free text. An unclosed one counts as text.

    Words may follow the marks that close a fence. If `nested`, a fence that names a language
    inside fenced Markdown opens an inner block.
    """
    fences = []
    opening, marks, depth, can_nest = 0, "", 0, False
    for index, line in enumerate(lines):
        fence = ("```" in line or "~~~" in line) and fence_line(re.sub(_LIST_MARK, "", line))
        if not fence or "```" in fence.info:
            continue
        language = fence.info.strip()
        if depth == 0:
            if fence.can_open:
                opening, marks, depth = index, fence.marks, 1
                can_nest = nested and language in ("markdown", "md", "mdx")
        elif not fence.marks.startswith(marks):
            continue
        elif not re.match(_LANGUAGE, language if can_nest else fence.info):
            depth -= 1
            if depth == 0:
                fences.append((opening, index))
        elif can_nest:
            depth += 1
    if depth and nested:
        return find_fences(lines, nested=False)
    return fences


def fenced_lines(lines: list[str]) -> set[int]:
    """The indexes of each fence's lines, with those that open and close it."""
    return {index for start, end in find_fences(lines) for index in range(start, end + 1)}


def without_fences(lines: list[str]) -> str:
    """The text outside the fences. Their closing lines stay, as words may follow the marks."""
    prose = list(lines)
    for opening, closing in find_fences(lines):
        prose[opening:closing] = [""] * (closing - opening)
    return "\n".join(prose)
