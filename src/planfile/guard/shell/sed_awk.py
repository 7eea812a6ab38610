"""sed and awk, whose scripts can write files and run programs."""

from .denials import Denied, quote, unknown_argument
from .rules import Arguments
from .scanner import DIGITS, NAME_CHARS, Scanner
from .values import NUMBER, is_known

_SED_FLAGS = """
    -n --quiet --silent -E -r --regexp-extended -s --separate -u --unbuffered -z --null-data
    --posix --sandbox --debug
"""
_AWK_KEYWORDS = ("print", "printf", "return", "else", "do", "in", "case", "exit")


class _Script(Scanner):
    """The script of sed or awk."""

    def __init__(self, program: str, source: str) -> None:
        super().__init__(source.replace(NUMBER, "1"))
        if not is_known(self.source):
            raise unknown_argument(program)

    def skip_past(self, delimiter: str, *, regex: bool, escapes_in_brackets: bool = False) -> None:
        """Step over a string or a regular expression, and its closing delimiter."""
        if delimiter in "\\\n[]" + DIGITS:
            raise self.syntax_error()
        while not self.take(delimiter):
            if self.at("\n"):
                raise self.syntax_error()
            char = self.next_char()
            if char == "\\":
                self.next_char()
            elif char == "[" and regex:
                self._skip_brackets(escapes_in_brackets)

    def _skip_brackets(self, escapes: bool) -> None:
        self.take("^")
        self.take("]")
        while not self.take("]"):
            if self.take("[:"):
                self.take_while(NAME_CHARS)
                self.expect(":]")
            elif self.at("[.", "[=", "\n"):
                raise self.syntax_error()
            elif self.next_char() == "\\" and escapes:
                self.next_char()


def sed(name: str, args: list[str]) -> None:
    parsed = Arguments(name, args, "-e --expression")
    parsed.forbid("-i -I --in-place")
    parsed.allow_only(_SED_FLAGS)
    expressions = parsed.values("-e --expression") or parsed.operands[:1]
    script = _Script(name, "\n".join(expressions))
    while script.peek():
        if not script.take_while(" \t\n;,~+$!{}" + DIGITS):  # Separators and line addresses.
            _check_sed_command(script)


def _check_sed_command(script: _Script) -> None:
    """Step over one command, or a regular expression in the address before it."""
    letter = script.next_char()
    if letter in "/\\":  # An address: `/regex/`, or `\,regex,` with any delimiter.
        delimiter = "/" if letter == "/" else script.next_char()
        script.skip_past(delimiter, regex=True)
        script.take_while("IM")
    elif letter in "sy":  # Substitute or transliterate.
        delimiter = script.next_char()
        script.skip_past(delimiter, regex=letter == "s")
        script.skip_past(delimiter, regex=False)
        script.take_while("gpiImM \t" + DIGITS)  # The flags `w` and `e` are read as commands.
    elif letter in "aic":  # Text to print.
        while script.peek() and not script.take("\n"):
            if not script.take("\\\\", "\\\n"):
                script.next_char()
    elif letter in "#rR":  # A comment, or a file to read.
        script.take_until("\n")
    elif letter in ":btT":  # A label. Versions of sed disagree on where an unusual one ends.
        script.take_while(" \t")
        label = script.take_until(" \t\n;").rstrip("}")
        if label.strip(NAME_CHARS):
            raise script.syntax_error()
    elif letter in "wW":
        raise Denied(f"sed's `{letter}` writes a file")
    elif letter == "e":
        raise Denied("sed's `e` runs a program")
    elif letter not in "pPdDnNgGhHxlqQzF=":
        raise Denied("the sed script is not understood")


def awk(name: str, args: list[str]) -> None:
    parsed = Arguments(name, args, "-F --field-separator -v --assign", posix=True)
    parsed.allow_only("--csv --posix")
    in_print = False
    unclosed = 0  # Between parentheses, `>` compares.
    for token in _awk_tokens(_Script(name, "".join(parsed.operands[:1]))):
        if token in ("|", "@") or token.endswith("system"):
            raise Denied(f"awk's {quote(token)} can run a program")
        if token == ">" and in_print and not unclosed:
            raise Denied("awk's `print >` writes a file")
        if token in ("print", "printf"):
            in_print, unclosed = True, 0
        elif token in (";", "}"):
            in_print = False
        unclosed += (token == "(") - (token == ")")


def _awk_tokens(script: _Script) -> list[str]:
    """The tokens, with `0` for a literal and `;` for a line break that ends a statement."""
    tokens = [";"]
    while script.peek():
        if script.take_while(" \t") or script.take("\\\n"):
            continue
        if script.at("#"):
            script.take_until("\n")
        elif script.take("\n"):
            if tokens[-1] not in (",", "&&", "||", "?", ":"):
                tokens.append(";")
        elif script.take('> "/dev/stderr";', '> "/dev/stderr"}', '> "/dev/stderr" }'):
            tokens.append(";")
        elif script.take('"'):
            script.skip_past('"', regex=False)
            tokens.append("0")
        elif not _ends_value(tokens[-1]) and script.take("/"):  # After a value, `/` divides.
            script.skip_past("/", regex=True, escapes_in_brackets=True)
            tokens.append("0")
        elif script.take_while(DIGITS + "."):
            tokens.append("0")
        else:
            token = script.take_while(NAME_CHARS) or script.take("&&", "||", "++", "--")
            tokens.append(token or script.next_char())
    return tokens


def _ends_value(token: str) -> bool:
    is_name_or_literal = token[0] in NAME_CHARS and token not in _AWK_KEYWORDS
    return is_name_or_literal or token in (")", "]", "++", "--")
