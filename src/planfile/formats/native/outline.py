"""The Markdown structure of a plan's body: headings, and the bullets and paragraphs under each."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from planfile.formats.lexer import TYPED_BULLETS
from planfile.formats.model import Position

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# What authors type, and the Markdown that they mean. Each pattern starts at a line break.
_CORRECTIONS = (
    (re.compile(r"\n {0,3}##(?=[^\W\d])"), r"\g<0> "),  # ##goal
    (re.compile(rf"(\n[ \t]*+)[{TYPED_BULLETS}](?=[^\S\n])"), r"\1-"),
    (re.compile(r"(\n[ \t]*+(?:#++|[-*+]|\d++[.)]))[\xa0\u202f\u3000]"), r"\1 "),  # A hard space.
)


@dataclass
class Item:
    """A paragraph or a top-level bullet, on one line. `nested` holds the bullets under it."""

    index: int
    text: str = ""
    nested: list[str] = field(default_factory=list)
    ticked: bool | None = None  # `Document.bullets` sets these two.
    at: Position = field(default_factory=Position)

    @property
    def whole_text(self) -> str:
        return " ".join([self.text, *self.nested])


@dataclass
class Heading:
    """A heading and what follows it, up to the next heading of any level."""

    index: int
    level: int
    title: str
    bullets: list[Item] = field(default_factory=list)
    paragraphs: list[Item] = field(default_factory=list)
    wrapped: list[int] = field(default_factory=list)  # Lines that continue the one before.


def parse_headings(masked: list[str]) -> list[Heading]:
    markdown = "\n".join(["", *masked])
    for typed, meant in _CORRECTIONS:
        markdown = typed.sub(meant, markdown)
    tokens = _markdown().parse(markdown[1:])
    headings = [Heading(0, 0, "")]  # For whatever stands before the first.
    bullet = Item(0)
    texts: list[list[str]] = []  # The open bullet's own paragraphs, then each nested bullet's.
    depth = 0
    for number, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type == "list_item_open":
            if depth == 0:
                bullet, texts = Item(start), []
                headings[-1].bullets.append(bullet)
            depth += 1
            texts.append([])
        elif token.type == "list_item_close":
            depth -= 1
            if depth == 0:
                bullet.text, *bullet.nested = map(" ".join, texts)
        elif token.type == "inline":
            opening = tokens[number - 1]
            text = " ".join(line.strip().removesuffix(" \\") for line in token.content.split("\n"))
            if opening.type == "heading_open" and masked[start][:4].lstrip().startswith("#"):
                headings.append(Heading(start, len(opening.markup), text))
                continue
            headings[-1].wrapped += range(start + 1, end)
            if depth == 0:
                headings[-1].paragraphs.append(Item(start, text))
            else:
                texts[0 if depth == 1 else -1].append(text)
    return headings[1:]


@cache
def _markdown() -> MarkdownIt:
    from markdown_it import MarkdownIt  # Slow to load, and another tool's plan seldom needs it.

    # Blocks only, since inline rules would make `__init__` bold. With HTML on, a `<placeholder>`
    # would swallow the heading after it; references and setext headings would swallow lines too.
    parser = MarkdownIt("zero", {"maxNesting": 40}).enable(["heading", "list", "hr"])
    parser.core.ruler.enableOnly(["block"])
    return parser
