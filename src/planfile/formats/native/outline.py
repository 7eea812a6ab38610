"""The Markdown structure of a plan's body: headings, and the bullets and paragraphs under each."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_TIGHT_HEADING = re.compile(r"\n {0,3}##(?=[^\W\d])")
_HARD_SPACE = re.compile(r"(\n[ \t]*+(?:#++|[-*+]|\d++[.)]))[\xa0\u202f\u3000]")
_TYPED_BULLET = re.compile(r"(\n[ \t]*+)[•◦▪–](?=[^\S\n])")


@dataclass
class Item:
    """A top-level bullet. Wrapped lines are joined, and `nested` holds the bullets under it."""

    index: int
    text: str = ""
    nested: list[str] = field(default_factory=list)


@dataclass
class Part:
    """A heading and what follows it, up to the next heading of any level."""

    index: int
    level: int
    title: str
    items: list[Item] = field(default_factory=list)
    paragraphs: list[Item] = field(default_factory=list)
    wrapped: list[int] = field(default_factory=list)  # Lines that continue the one before.


@cache
def _markdown() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # Blocks only, since inline rules would make `__init__` bold. With HTML on, a `<placeholder>` would
    # swallow the heading after it; references and setext headings would swallow lines too.
    parser = MarkdownIt("zero", {"maxNesting": 40}).enable(["heading", "list", "hr"])
    parser.core.ruler.enableOnly(["block"])
    return parser


def outline(masked: Sequence[str]) -> list[Part]:
    """The first part has level 0, and holds whatever stands before any heading."""
    text = "\n".join(["", *masked])
    for typed, meant in (
        (_TIGHT_HEADING, r"\g<0> "),
        (_TYPED_BULLET, r"\1-"),
        (_HARD_SPACE, r"\1 "),
    ):
        text = typed.sub(meant, text)
    tokens = _markdown().parse(text[1:])
    parts = [Part(0, 0, "")]
    item: Item | None = None
    pieces: list[list[str]] = []  # The open item's own text, then each nested bullet's.
    depth = 0
    for number, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type == "list_item_open":
            depth += 1
            if item is None:
                item, pieces = Item(start), []
                parts[-1].items.append(item)
            pieces.append([])
        elif token.type == "list_item_close":
            depth -= 1
            if item and not depth:
                item.text, *item.nested = (" ".join(piece) for piece in pieces)
                item = None
        elif token.type == "inline":
            opening = tokens[number - 1]
            joined = " ".join(
                line.strip().removesuffix(" \\") for line in token.content.split("\n")
            )
            if opening.type == "heading_open" and masked[start][:4].lstrip().startswith("#"):
                parts.append(Part(start, len(opening.markup), joined))
                continue
            parts[-1].wrapped += range(start + 1, end)
            if item:
                pieces[0 if depth == 1 else -1].append(joined)
            else:
                parts[-1].paragraphs.append(Item(start, joined))
    return parts
