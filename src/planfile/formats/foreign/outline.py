"""A plan as its front matter and a flat list of blocks.

This is a line scanner because plans are not CommonMark where it matters: they nest fences of equal
length, leave them open, stack `**Label**:` lines without a blank between, and use `[Files]` as a heading.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from planfile.formats.foreign.wording import STARTS_ORDER
from planfile.formats.front_matter import read_front_matter
from planfile.formats.source import Source

_FENCE = re.compile(r"\s*+(?:[-*] |\d{1,3}\. )?(`{3,}+|~{3,}+)([^`]*)")
_HEADING = re.compile(r" {0,3}(#{1,6})\s(.*)")
_BRACKETED = re.compile(r"\[([A-Z][A-Za-z ]{2,30})\]")
_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s++(?:\[([ xX~-])\](?![(\[])\*?)?(.*)")
_RULE = re.compile(r"[-*_=|: ]+")
_STARTS_AFRESH = re.compile(r"\*\*|[A-Z][\w ]{1,32}:(?: |$)")
_BRANCH = re.compile(r"[│| ]*+[├└]")
_FIELD = re.compile(r"(\s*+(?:- )?)(\w+):(.*)")


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    TABLE_HEADER = auto()
    ROW = auto()
    CODE = auto()


@dataclass
class Block:
    """`depth` is a heading's level, else the indent. `ticked` is None where there is no checkbox."""

    kind: Kind
    lines: list[str]
    depth: int = 0
    ticked: bool | None = None

    @property
    def text(self) -> str:
        return " ".join(self.lines)


@dataclass(frozen=True)
class Outline:
    fields: dict[str, str]
    todos: list[dict[str, str]]
    blocks: list[Block]


def read_outline(text: str) -> Outline:
    lines = Source(text).lines
    front = read_front_matter(lines)
    if front is None or front.start == front.end:
        return Outline({}, [], _blocks(lines))
    data = _salvage(lines[front.start + 1 : front.end]) if front.error else front.data
    if front.error and not data:  # Two horizontal rules, with part of the plan between them.
        return Outline({}, [], _blocks(lines))
    todos = data.get("todos")
    return Outline(
        _strings(data),
        [_strings(todo) for todo in todos] if isinstance(todos, list) else [],
        _blocks(lines[front.end + 1 :]),
    )


def _strings(data: object) -> dict[str, str]:
    items = data.items() if isinstance(data, dict) else ()
    return {key: value for key, value in items if isinstance(value, str)}


def _salvage(lines: Sequence[str]) -> dict[str, object]:
    """What can be read of invalid YAML. One unquoted colon in an overview is enough to get here."""
    data: dict[str, object] = {}
    todos: list[dict[str, str]] = []
    section = ""
    for match in filter(None, map(_FIELD.match, lines)):
        indent, key, value = match[1], match[2], match[3].strip().strip("\"'>|")
        if not indent:
            section = key
            data[key] = todos if key == "todos" else value
        elif section == "todos":
            if "-" in indent or not todos:
                todos.append({})
            todos[-1][key] = value
    return data


def _blocks(lines: Sequence[str]) -> list[Block]:
    fences = _fences(lines, nested=True) or _fences(lines, nested=False) or {}
    blocks: list[Block] = []
    start = 0
    for opening, closing in fences.items():
        blocks += _prose(lines[start:opening])
        code = [line.expandtabs(4) for line in lines[opening + 1 : closing]]
        blocks.append(Block(Kind.CODE, code, _indent(lines[opening])))
        start = closing + 1
    return [*blocks, *_prose(lines[start:])]


def _fences(lines: Sequence[str], *, nested: bool) -> dict[int, int] | None:
    """The opening and closing line of each fence; None if reading them as `nested` leaves one open.

    Inside quoted Markdown, a fence that names a language opens an inner block. A fence that is never
    closed counts as text, so that it cannot swallow the rest of the plan.
    """
    fences: dict[int, int] = {}
    opening, marker, depth, quotes_markdown = 0, "", 0, False
    for index, line in enumerate(lines):
        if not (match := _FENCE.fullmatch(line)):
            continue
        language = match[2].strip()
        if not depth:
            opening, marker, depth = index, match[1], 1
            quotes_markdown = nested and language in ("markdown", "md", "mdx")
        elif match[1].startswith(marker):
            depth += quotes_markdown if language else -1
            if not depth:
                fences[opening] = index
    return None if depth and nested else fences


def _prose(lines: Sequence[str]) -> Iterator[Block]:
    last: Block | None = None
    in_list = False
    for above, line in pairwise(["", *(line.expandtabs(4) for line in lines)]):
        if not (block := _block(line)):
            if last and above.strip() == last.lines[-1]:
                _underline(last, line)
            continue
        in_list = block.kind is Kind.ITEM or (
            in_list and block.depth > 0 and block.kind is Kind.PARAGRAPH
        )
        if last and above.strip() and _continues(last, block, line):
            if last.kind is Kind.CODE or _BRANCH.match(line):
                last.kind = Kind.CODE
                last.lines.append(line)
            else:
                last.lines += block.lines
            continue
        if last:
            yield last
        indented = (
            block.kind is Kind.PARAGRAPH and block.depth >= 4 and last is not None and not in_list
        )
        last = Block(Kind.CODE, [line], block.depth) if indented or _BRANCH.match(line) else block
    if last:
        yield last


def _underline(block: Block, rule: str) -> None:
    if block.kind is Kind.PARAGRAPH and rule.startswith("==="):
        block.kind, block.depth = Kind.HEADING, 1
    elif block.kind is Kind.ROW and "|" in rule:
        block.kind = Kind.TABLE_HEADER


def _block(line: str) -> Block | None:
    text = line.lstrip("> ").strip()
    if not text or _RULE.fullmatch(text):
        return None
    if heading := _HEADING.match(line):
        return Block(Kind.HEADING, [heading[2].strip().rstrip("#").strip()], len(heading[1]))
    if _BRACKETED.fullmatch(text):
        return Block(Kind.HEADING, [text], 2)
    if item := _ITEM.match(text):
        return Block(
            Kind.ITEM, [item[2].strip()], _indent(line), item[1] in "xX" if item[1] else None
        )
    return Block(Kind.ROW if text.startswith("|") else Kind.PARAGRAPH, [text], _indent(line))


def _continues(last: Block, block: Block, line: str) -> bool:
    if last.kind is Kind.CODE:
        return block.kind is not Kind.HEADING
    if _BRANCH.match(line):
        return last.kind is Kind.PARAGRAPH and last.lines[-1].endswith("/")
    wraps = last.kind in (Kind.PARAGRAPH, Kind.ITEM) and block.kind is Kind.PARAGRAPH
    return wraps and not (_STARTS_AFRESH.match(block.text) or STARTS_ORDER.match(block.text))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
