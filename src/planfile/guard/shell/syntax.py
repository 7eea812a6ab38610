"""The tree that the parser builds.

It records what can run and what can be written. It leaves out which branch runs, because every
command is checked as if it did.
"""

from typing import NamedTuple

MAX_DEPTH = 24

Word = list["Part"]
Pipeline = list["Command"]
Script = list[Pipeline]


class Text(NamedTuple):
    text: str
    quoted: bool = True


class Parameter(NamedTuple):
    """`$name` or `${name<operator><operand>}`. The operator of `${#name}` is "length"."""

    name: str
    operand: Word
    operator: str = ""
    quoted: bool = True


class Substitution(NamedTuple):
    """A script inside a word. `opener` is `$(` (for backticks too), `<(` or `>(`."""

    opener: str
    script: Script
    quoted: bool = True


class Arithmetic(NamedTuple):
    expression: Word


class Redirect(NamedTuple):
    """As in `2>file`. The target of a here-document is its body."""

    descriptor: str
    operator: str
    target: Word


class Command:
    """A simple command, or the compound one that `keyword` opens."""

    def __init__(self, keyword: str = "") -> None:
        self.keyword = keyword
        # An array has several values, and so has the variable of a `for`.
        self.assignments: list[tuple[str, list[Word]]] = []
        self.words: list[Word] = []
        self.body: Script = []
        self.redirects: list[Redirect] = []


Part = Text | Parameter | Substitution | Arithmetic
