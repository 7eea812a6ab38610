"""A cursor over text, for reading bash, sed and awk."""

from .denials import Denied, quote

DIGITS = "0123456789"
NAME_CHARS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" + DIGITS


class Scanner:
    """Each `take` method steps over some text and returns it, or returns "" if it is not there."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.position = 0

    def peek(self) -> str:
        return self.source[self.position : self.position + 1]

    def at(self, *texts: str) -> bool:
        return self.source.startswith(texts, self.position)

    def take(self, *texts: str) -> str:
        for text in texts:
            if self.source.startswith(text, self.position):
                self.position += len(text)
                return text
        return ""

    def take_while(self, chars: str) -> str:
        start = self.position
        while self.position < len(self.source) and self.source[self.position] in chars:
            self.position += 1
        return self.source[start : self.position]

    def take_until(self, chars: str) -> str:
        start = self.position
        while self.position < len(self.source) and self.source[self.position] not in chars:
            self.position += 1
        return self.source[start : self.position]

    def expect(self, text: str) -> None:
        if not self.take(text):
            raise self.syntax_error()

    def next_char(self) -> str:
        if not self.peek():
            raise self.syntax_error()
        return self.take(self.peek())

    def syntax_error(self) -> Denied:
        rest = self.source[self.position : self.position + 20]
        if not rest:
            return Denied("it is incomplete")
        return Denied(f"the syntax at {quote(rest)} is not understood")
