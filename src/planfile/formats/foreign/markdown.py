"""A plan's Markdown, as front matter and a flat list of elements.

This is a line scanner because plans are not CommonMark where it matters. They nest fences of equal
length, leave them open, stack `**Label**:` lines, and use `[Files]` as a heading.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from planfile.formats.fences import find_fences, without_fences
from planfile.formats.foreign.phrases import starts_instruction
from planfile.formats.front_matter import read_front_matter
from planfile.formats.lexer import HEADING, TICKS, indent_of
from planfile.formats.wording import is_code_fence

_BRACKETED_HEADING = re.compile(r"\[[A-Z][A-Za-z ]{2,30}\]")
# Any one sign may stand in a box, but `[x](target)` is a link. Kiro stars an optional task.
_CHECKBOX = r"\[ ?(?P<tick>[xXoO]|[^\w\]]|)\ufe0f? ?\](?![(\[:])(?P<optional>\*(?= ))?"
_BOX = re.compile(_CHECKBOX)
_BULLET = re.compile(rf"(?:[-*+•]|\d{{1,3}}[.)])(?:\s++|(?={_CHECKBOX}))|(?=\[[ xX]\] )")
# GSD's plans have tags where others have headings.
_SECTION_TAG = re.compile(
    r"<(?P<name>objective|execution_context|context|tasks|verification|success_criteria|output)>"
)
_FILES_TAG = re.compile(r"<files>((?:(?!</?files>).)*+)</files>", re.DOTALL)
_RULER = re.compile(r"[-*_=|: ]+")  # A horizontal rule, or the line under a title or table header.
_PHASE = re.compile(r"(?i)[\W\d]{0,8}phase \w")
_LABEL = re.compile(r"\*\*|[A-Z][\w ]{1,32}:(?: |$)")
_YAML_FIELD = re.compile(r"(?P<indent>\s*+(?:- )?)(?P<key>\w+):(?P<value>.*)")


@dataclass
class Element:
    type: Literal["heading", "paragraph", "item", "table header", "row", "code"]
    lines: list[str]
    depth: int = 0  # A heading's level, or the indent of anything else.
    ticked: bool | None = None  # None if it has no checkbox.
    optional: bool = False  # Whether the plan can be done without this task.
    numbered: bool = False
    is_source: bool = False  # Whether it is a fence that may hold source code.

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    def is_section(self) -> bool:
        """Whether it is a heading of one of the two top levels."""
        return self.type == "heading" and self.depth <= 2


@dataclass(frozen=True)
class Markdown:
    front_matter: dict[str, str]
    todos: list[dict[str, str]]  # Cursor keeps its tasks in the front matter.
    elements: list[Element]
    lists: dict[str, str]  # Each value of the front matter, with a line for each entry.
    file_tags: list[str]  # The text of each `<files>` tag.
    artifacts: list[dict[str, str]]  # What GSD's `must_haves` say of each file.

    def phases(self) -> list[Element]:
        """The headings of its phases, if it has several."""
        found = [
            each for each in self.elements if each.type == "heading" and _PHASE.match(each.text)
        ]
        level = min((each.depth for each in found), default=0)
        top = [each for each in found if each.depth == level]
        return top if top[1:] else []

    def steps(self) -> Iterator[str]:
        """The first line of each heading, task and numbered item. GSD names its tasks in a tag."""
        for element in self.elements:
            if element.type == "heading" or element.numbered or element.ticked is not None:
                yield element.lines[0]
            names = (line.strip() for line in element.lines if "<name>" in line)
            yield from (name.removeprefix("<name>") for name in names)
        yield from (todo.get("content", "") for todo in self.todos)


def read_markdown(lines: list[str]) -> Markdown:
    data: dict[str, object] = {}
    front = read_front_matter(lines)
    if front:
        data = front.data
        if front.error:
            data = _read_invalid_yaml(lines[front.start + 1 : front.end])
        if data or not front.error:  # Otherwise the `---` lines are horizontal rules.
            lines = lines[front.end + 1 :]
    todos = data.get("todos")
    if not isinstance(todos, list):
        todos = []
    elements = _read_elements(lines)
    lists = {key: _as_lines(value) for key, value in data.items()}
    todos = [_strings(todo) for todo in todos]
    return Markdown(_strings(data), todos, elements, lists, _file_tags(lines), _artifacts(data))


def _artifacts(data: dict[str, object]) -> list[dict[str, str]]:
    wanted = data.get("must_haves")
    artifacts = wanted.get("artifacts") if isinstance(wanted, dict) else None
    return [_strings(each) for each in artifacts] if isinstance(artifacts, list) else []


def _as_lines(value: object) -> str:
    entries = value if isinstance(value, list) else [value]
    texts = (entry.get("path") if isinstance(entry, dict) else entry for entry in entries)
    return "\n".join(text for text in texts if isinstance(text, str))


def _file_tags(lines: list[str]) -> list[str]:
    """A tag in a fence or in backticks is only an example."""
    if not any("<files>" in line for line in lines):
        return []
    return _FILES_TAG.findall(without_fences(lines).replace("`<files>", ""))


def _strings(data: object) -> dict[str, str]:
    if not isinstance(data, dict):
        return {}
    return {key: value for key, value in data.items() if isinstance(value, str)}


def _read_invalid_yaml(lines: list[str]) -> dict[str, object]:
    """The top keys, their lists and the to-dos. One unquoted colon makes the YAML invalid."""
    data: dict[str, object] = {}
    todos: list[dict[str, str]] = []
    entries: list[str] = []  # Those of the last top key.
    in_todos = False
    for line in lines:
        field = _YAML_FIELD.match(line)
        if not field:
            if line.lstrip().startswith("- "):
                entries.append(line.lstrip()[2:])
            continue
        key = field["key"]
        value = field["value"].strip().strip("\"'>|")
        if not field["indent"]:
            in_todos = key == "todos"
            entries = []
            data[key] = todos if in_todos else value.strip("[]") or entries
        elif in_todos:
            if "-" in field["indent"] or not todos:
                todos.append({})
            todos[-1][key] = value
    return data


def _read_elements(lines: list[str]) -> list[Element]:
    expanded = [line.expandtabs(4) for line in lines]
    elements: list[Element] = []
    start = 0
    for opening, closing in find_fences(lines):
        elements += _read_prose(expanded[start:opening])
        code, is_source = expanded[opening + 1 : closing], is_code_fence(lines[opening])
        elements.append(Element("code", code, indent_of(lines[opening]), is_source=is_source))
        expanded[closing] = expanded[closing].lstrip().lstrip("`~").strip()  # Words after it.
        start = closing
    return elements + _read_prose(expanded[start:])


def _read_prose(lines: list[str]) -> list[Element]:
    """The elements between two fences. Indented text is code here too."""
    elements: list[Element] = []
    in_list = False
    for above, line in pairwise(["", *lines]):
        element = _read_line(line)
        if element is None:
            if elements and above.strip() == elements[-1].lines[-1]:
                _underline(elements[-1], line)
            continue
        is_indented = element.type == "paragraph" and element.depth > 0
        in_list = element.type == "item" or (in_list and is_indented)
        if elements and above.strip() and _extend(elements[-1], element, line):
            continue
        if elements and is_indented and element.depth >= 4 and not in_list:
            element = Element("code", [line], element.depth)
        elements.append(element)
    return elements


def _read_line(line: str) -> Element | None:
    text = line.lstrip("> ").strip()
    if not text or _RULER.fullmatch(text):
        return None
    heading = HEADING.match(line)
    if heading:
        title = heading["text"].strip().rstrip("#").strip()
        return _with_box("heading", title, len(heading["hashes"]))
    tag = _SECTION_TAG.fullmatch(line.rstrip())
    if tag:
        return Element("heading", [tag["name"].replace("_", " ")], 2)
    if _BRACKETED_HEADING.fullmatch(text):
        return Element("heading", [text], 2)
    if text.startswith("</") and text.endswith(">") and " " not in text:
        return None
    bullet = _BULLET.match(text)
    if bullet:
        item = _with_box("item", text[bullet.end() :], indent_of(line))
        item.numbered = text[0].isdigit()
        return item
    return Element("row" if text.startswith("|") else "paragraph", [text], indent_of(line))


def _with_box(kind: Literal["heading", "item"], text: str, depth: int) -> Element:
    box = _BOX.match(text)
    if not box:
        return Element(kind, [text], depth)
    rest = text[box.end() :].strip()
    return Element(kind, [rest], depth, box["tick"] in TICKS, bool(box["optional"]))


def _underline(element: Element, ruler: str) -> None:
    if element.type == "paragraph" and ruler.startswith("==="):
        element.type, element.depth = "heading", 1
    elif element.type == "row" and "|" in ruler:
        element.type = "table header"


def _extend(last: Element, element: Element, line: str) -> bool:
    """Add a line to the element just above it, if it belongs there, and say whether it did."""
    if last.type == "code" and element.type != "heading":
        last.lines.append(line)
        return True
    if last.type not in ("paragraph", "item") or element.type != "paragraph":
        return False
    if _LABEL.match(element.text) or starts_instruction(element.text):
        return False
    last.lines += element.lines
    return True
