"""sed and awk, whose scripts can write files and run programs."""

from __future__ import annotations

from .options import Invocation, uncertain
from .scanner import DIGITS, NAME_CHARS, Scanner
from .syntax import Objection, quote
from .values import NUMBER, is_known

_AWK_KEYWORDS = ("print", "printf", "return", "else", "do", "in", "case", "exit")


def sed(name: str, args: list[str]) -> None:
    call = Invocation(name, args, "-e --expression")
    call.forbid("-i -I --in-place")
    call.permit(
        "-n --quiet --silent -E -r --regexp-extended -s --separate -u --unbuffered -z --null-data --posix"
        " --sandbox --debug"
    )
    script = _Script(name, "\n".join(call.values("-e --expression") or call.operands[:1]))
    while script.peek():
        _sed_command(script)


def awk(name: str, args: list[str]) -> None:
    call = Invocation(name, args, "-F --field-separator -v --assign", ordered=True)
    call.permit("--csv --posix")
    script = _Script(name, "".join(call.operands[:1]))
    printing = False
    unclosed = 0
    for token in _awk_tokens(script):
        if token in ("|", "@") or token.endswith("system"):
            raise Objection(f"awk's {quote(token)} can run a program")
        if token == ">" and printing and not unclosed:
            raise Objection("awk's `print >` writes a file")
        if token in ("print", "printf"):
            printing, unclosed = True, 0
        elif token in (";", "}"):
            printing = False
        unclosed += (token == "(") - (token == ")")


class _Script(Scanner):
    __slots__ = ()

    def __init__(self, name: str, source: str) -> None:
        super().__init__(source.replace(NUMBER, "1"), depth=0)
        if not is_known(self.source):
            raise uncertain(name)

    def delimited(self, delimiter: str, *, regex: bool, escapes_in_brackets: bool = False) -> None:
        """Step over a string or a regular expression, and its closing delimiter."""
        if delimiter in "\\\n[]" + DIGITS:
            raise self.confusion()
        while not self.take(delimiter):
            if self.sees("\n"):
                raise self.confusion()
            if self.take("\\"):
                self.next_char()
            elif self.next_char() == "[" and regex:
                self._brackets(escapes_in_brackets)

    def _brackets(self, escapes: bool) -> None:
        self.take("^")
        self.take("]")
        while not self.take("]"):
            if self.take("[:"):
                self.span(NAME_CHARS)
                self.expect(":]")
            elif self.sees("[.", "[=", "\n"):
                raise self.confusion()
            elif self.next_char() == "\\" and escapes:
                self.next_char()


def _sed_command(script: _Script) -> None:
    """Step over one command, or one piece of the address before it."""
    script.span(" \t\n;,~+$!{}" + DIGITS)
    if not script.peek():
        return
    letter = script.next_char()
    if letter in "/\\":
        script.delimited("/" if letter == "/" else script.next_char(), regex=True)
        script.span("IM")
    elif letter in "sy":
        delimiter = script.next_char()
        script.delimited(delimiter, regex=letter == "s")
        script.delimited(delimiter, regex=False)
        script.span("gpiImM \t" + DIGITS)  # The flags `w` and `e` are left, and read as commands.
    elif letter in "aic":
        while script.peek() and not script.take("\n"):
            if not script.take("\\\\", "\\\n"):
                script.next_char()
    elif letter in "#rR":
        script.span("\n", inside=False)
    elif letter in ":btT":
        script.span(" \t")
        if (
            script.span(" \t\n;", inside=False).rstrip("}").strip(NAME_CHARS)
        ):  # Seds disagree on its end.
            raise script.confusion()
    elif letter in "wWe":
        raise Objection(
            f"sed's `{letter}` {'runs a program' if letter == 'e' else 'writes a file'}"
        )
    elif letter not in "pPdDnNgGhHxlqQzF=":
        raise Objection("the sed script is not understood")


def _awk_tokens(script: _Script) -> list[str]:
    """The program's tokens, with `0` for each literal and `;` for each line break that ends a statement."""
    tokens = [";"]
    while script.peek():
        if script.span(" \t") or script.take("\\\n"):
            continue
        last = tokens[-1]
        after_value = last in (")", "]", "++", "--") or (
            last[0] in NAME_CHARS and last not in _AWK_KEYWORDS
        )
        if script.sees("#"):
            script.span("\n", inside=False)
        elif script.take("\n"):
            tokens += [";"] if last not in (",", "&&", "||", "?", ":") else []
        elif script.take('> "/dev/stderr";', '> "/dev/stderr"}', '> "/dev/stderr" }'):
            tokens.append(";")
        elif script.take('"'):
            script.delimited('"', regex=False)
            tokens.append("0")
        elif not after_value and script.take("/"):
            script.delimited("/", regex=True, escapes_in_brackets=True)
            tokens.append("0")
        else:
            token = (
                script.span(DIGITS + ".")
                or script.span(NAME_CHARS)
                or script.take("&&", "||", "++", "--")
            )
            tokens.append("0" if token.startswith(".") else token or script.next_char())
    return tokens
