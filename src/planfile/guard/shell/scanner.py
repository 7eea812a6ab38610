"""Bash's words: quotes, escapes and expansions. One pass, and no backtracking."""

from __future__ import annotations

from .syntax import (
    MAX_DEPTH,
    Arithmetic,
    Objection,
    Parameter,
    Part,
    Script,
    Substitution,
    Text,
    Word,
    quote,
)

BREAKS = " \t\n;&|<>()"
DIGITS = "0123456789"
NAME_CHARS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" + DIGITS

_SPECIAL_PARAMETERS = "@*#?$!-"
_OPERATORS = (":-", ":+", ":?", ":=", "##", "%%", "-", "+", "?", "=", "#", "%", "/", "^", ",", ":")
_ESCAPES = dict(zip("abefnrtv\\'\"?", "\a\b\x1b\f\n\r\t\v\\'\"?", strict=True))


class Scanner:
    """A cursor over the source. Words hold scripts, which are left to the parser that extends it."""

    __slots__ = ("at", "depth", "source")

    def __init__(self, source: str, depth: int) -> None:
        self.source = source
        self.at = 0
        self.depth = depth

    def enclosed_script(self) -> Script:
        """The script from here to its closing parenthesis."""
        raise NotImplementedError

    def separate_script(self, source: str) -> Script:
        raise NotImplementedError

    def peek(self) -> str:
        return self.source[self.at : self.at + 1]

    def sees(self, *texts: str) -> bool:
        return self.source.startswith(texts, self.at)

    def take(self, *texts: str) -> str:
        """Step over the first of `texts` that stands here, and return it."""
        for text in texts:
            if self.source.startswith(text, self.at):
                self.at += len(text)
                return text
        return ""

    def expect(self, text: str) -> None:
        if not self.take(text):
            raise self.confusion()

    def span(self, chars: str, *, inside: bool = True) -> str:
        """Step over a run of characters that are among `chars`, or that are not."""
        source, start, end = self.source, self.at, self.at
        while end < len(source) and (source[end] in chars) == inside:
            end += 1
        self.at = end
        return source[start:end]

    def confusion(self) -> Objection:
        rest = self.source[self.at : self.at + 20]
        return Objection(
            f"the syntax at {quote(rest)} is not understood" if rest else "it is incomplete"
        )

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Objection(f"it is nested more than {MAX_DEPTH} levels deep")

    def word(self, breaks: str = BREAKS) -> Word:
        """The word that starts here, which is empty if none does."""
        parts: Word = []
        while char := self.peek():
            if opener := char in "<>" and self.take("<(", ">("):
                parts.append(Substitution(opener, self.enclosed_script(), quoted=True))
            elif char in breaks:
                break
            elif not self.take("\\\n"):
                parts += self._unquoted(breaks)
        return parts

    def _unquoted(self, breaks: str) -> Word:
        if self.take("\\"):
            return [Text(self.next_char(), quoted=True)]
        if self.take("'"):
            text = self.span("'", inside=False)
            self.expect("'")
            return [Text(text, quoted=True)]
        if self.take("$'"):
            return [self._ansi_c()]
        if self.take('"', '$"'):
            parts = self.quoted('"')
            self.expect('"')
            return parts
        if self.sees("$", "`"):
            return [self._expansion(quoted=False)]
        return [
            Text(self.next_char() + self.span(breaks + "\\'\"$`<>", inside=False), quoted=False)
        ]

    def quoted(self, ends: str) -> Word:
        """Text as between double quotes, up to one of `ends`."""
        parts: Word = [Text("", quoted=True)]
        while (char := self.peek()) and char not in ends:
            if char in "$`":
                parts.append(self._expansion(quoted=True))
            elif char != "\\":
                parts.append(Text(self.span(ends + "\\$`", inside=False), quoted=True))
            elif not self.take("\\\n"):
                parts.append(Text(self._escape(ends + "\\$`"), quoted=True))
        return parts

    def next_char(self) -> str:
        if not (char := self.peek()):
            raise self.confusion()
        self.at += 1
        return char

    def _escape(self, escapable: str) -> str:
        self.at += 1
        char = self.next_char()
        return char if char in escapable else "\\" + char

    def _ansi_c(self) -> Part:
        pieces = [self.span("'\\", inside=False)]
        known = True
        while self.take("\\"):
            char = self.next_char()
            known = known and char in _ESCAPES
            pieces += _ESCAPES.get(char, ""), self.span("'\\", inside=False)
        self.expect("'")
        # Numeric escapes are not decoded. A parameter without a name stands for text that is not known.
        return Text("".join(pieces), quoted=True) if known else Parameter("", quoted=True)

    def _expansion(self, quoted: bool) -> Part:
        if self.take("`"):
            return self._backticks(quoted)
        if self.take("$(("):
            return self.arithmetic()
        if self.take("$("):
            return Substitution("$(", self.enclosed_script(), quoted)
        if self.take("${"):
            return self._braced(quoted)
        if self.sees("$["):
            raise self.confusion()
        self.expect("$")
        name = self.take(*_SPECIAL_PARAMETERS, *DIGITS) or self.span(NAME_CHARS)
        if self.sees("\\\n"):  # Bash joins the lines first, so the expansion may go on.
            raise self.confusion()
        return Parameter(name, quoted) if name else Text("$", quoted)

    def _backticks(self, quoted: bool) -> Substitution:
        pieces = [self.span("`\\", inside=False)]
        while self.sees("\\"):
            if self.sees('\\"', "\\\n"):  # What these mean depends on what surrounds the backticks.
                raise self.confusion()
            pieces += self._escape("\\$`"), self.span("`\\", inside=False)
        self.expect("`")
        return Substitution("$(", self.separate_script("".join(pieces)), quoted)

    def _braced(self, quoted: bool) -> Parameter:
        length = not self.sees("#}") and self.take("#")
        name = self.span(NAME_CHARS) or self.take(*"@*#?")
        if not name:
            raise self.confusion()
        if self.take("["):
            if self.take("@"):
                quoted = False  # Like an unquoted expansion, it gives any number of words.
            elif not self.take("*"):
                self.span(DIGITS + "-")
            self.expect("]")
        operator = "length" if length else self.take(*_OPERATORS)
        operand = self._operand() if operator and not length else None
        self.expect("}")
        return Parameter(name, quoted, operator, operand)

    def _operand(self) -> Word:
        """Whether single quotes quote here depends on the operator and the context, so they are refused."""
        self.descend()
        parts = self.quoted("}'\"(")
        while self.take('"'):
            parts += self.quoted('"')
            self.expect('"')
            parts += self.quoted("}'\"(")
        self.depth -= 1
        return parts

    def arithmetic(self) -> Arithmetic:
        """The expression from here to its `))`."""
        self.descend()
        parts = self.quoted("()'\"")
        unclosed = 0
        while parenthesis := self.take("(") or (unclosed and self.take(")")):
            unclosed += 1 if parenthesis == "(" else -1
            parts += Text(parenthesis, quoted=True), *self.quoted("()'\"")
        self.expect("))")
        self.depth -= 1
        return Arithmetic(parts)
