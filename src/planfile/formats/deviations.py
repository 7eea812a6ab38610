"""The section `Deviations`: the author's reasons for work that differs from the plan."""

import re
from collections.abc import Iterator, Sequence

from planfile.formats.fences import fenced_lines
from planfile.formats.lexer import BULLET, CHECKBOX, HEADING
from planfile.formats.markup import clean_path

DEVIATIONS = "deviations"
_TITLE = re.compile(r"(?i)[\W\d_]{0,12}deviations(?: from (?:the )?plan)?[\W_]{0,8}")
_ENTRY = re.compile(
    r"(?P<paths>(?:[*, ]*+(?:and )?`[^`]++`)++|(?=\S*[./]\S)[^\s:]++)"
    r"(?:[\s:：—–]|(?<!\s)[*-]++|[*-]++(?!\S))++(?P<why>.+)"  # `--force` may start a reason.
)


def deviation_sections(lines: Sequence[str]) -> Iterator[range]:
    """The lines of each, with its heading."""
    if not any("deviations" in line.lower() for line in lines):
        return
    fenced = fenced_lines([*lines])
    start, level = None, 0
    for index, line in enumerate([*lines, "# End"]):
        heading = None if index in fenced else HEADING.match(line)
        if heading and start is not None and len(heading["hashes"]) <= level:
            yield range(start, index)
            start = None
        if heading and start is None and _TITLE.fullmatch(heading["text"]):
            start, level = index, max(len(heading["hashes"]), 2)


def without_deviations(lines: Sequence[str]) -> list[str]:
    """The same number of lines, with those blank."""
    hidden = {index for section in deviation_sections(lines) for index in section}
    return ["" if index in hidden else line for index, line in enumerate(lines)]


def read_deviations(lines: Sequence[str]) -> dict[str, str]:
    """The reason for each path, folder or glob. Those that name none are under the empty path."""
    items: list[str] = []
    for section in deviation_sections(lines):
        for line in lines[section.start + 1 : section.stop]:
            if bullet := BULLET.match(line):
                mark = CHECKBOX.match(line, bullet.end()) or bullet
                items.append(line[mark.end() :].strip())
            elif items and line[:1].isspace():
                items[-1] += f" {line.strip()}"
    others = [
        item for item in items if not (_ENTRY.match(item) or item.lower().strip(".") == "none")
    ]
    found = {"": others} if others else {}
    for entry in filter(None, map(_ENTRY.match, items)):
        for path in re.findall(r"`([^`]+)`", entry["paths"]) or [entry["paths"]]:
            found.setdefault(clean_path(path), []).append(entry["why"].strip())
    return {path: " ".join(dict.fromkeys(reasons)) for path, reasons in found.items()}
