"""The tree that the parser builds.

It records what can run and what can be written. Which branch runs, and in what order, is left out: every
command is judged as if it did run.
"""

from __future__ import annotations

MAX_DEPTH = 24


class Objection(Exception):
    """The command writes, or is not understood. The message is a clause for the agent."""


def quote(text: str) -> str:
    """`text` for a message: short, on one line, with an ellipsis for what cannot be shown."""
    shown = "".join(char if char.isprintable() else "…" for char in text[:60])
    return f"`{shown.replace('……', '…')}{'…' if len(text) > 60 else ''}`"


class Text:
    __slots__ = ("quoted", "text")

    def __init__(self, text: str, quoted: bool) -> None:
        self.text = text
        self.quoted = quoted


class Parameter:
    """`$name` or `${name<operator><operand>}`. The operator of `${#name}` is "length"."""

    __slots__ = ("name", "operand", "operator", "quoted")

    def __init__(
        self, name: str, quoted: bool, operator: str = "", operand: Word | None = None
    ) -> None:
        self.name = name
        self.quoted = quoted
        self.operator = operator
        self.operand = operand or []


class Substitution:
    """A script inside a word. `opener` is `$(` (for backticks too), `<(` or `>(`."""

    __slots__ = ("opener", "quoted", "script")

    def __init__(self, opener: str, script: Script, quoted: bool) -> None:
        self.opener = opener
        self.script = script
        self.quoted = quoted


class Arithmetic:
    __slots__ = ("expression",)

    def __init__(self, expression: Word) -> None:
        self.expression = expression


class Redirect:
    """The target of a here-document is its body."""

    __slots__ = ("descriptor", "operator", "target")

    def __init__(self, descriptor: str, operator: str, target: Word) -> None:
        self.descriptor = descriptor
        self.operator = operator
        self.target = target


class Command:
    """A simple command, or the compound one that `keyword` opens.

    An array's assignment has several values, and so has the variable of a `for`.
    """

    __slots__ = ("assignments", "body", "keyword", "redirects", "words")

    def __init__(self, keyword: str = "") -> None:
        self.keyword = keyword
        self.assignments: list[tuple[str, list[Word]]] = []
        self.words: list[Word] = []
        self.body: Script = []
        self.redirects: list[Redirect] = []


Part = Text | Parameter | Substitution | Arithmetic
Word = list[Part]
Pipeline = list[Command]
Script = list[Pipeline]
