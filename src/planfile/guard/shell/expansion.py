"""From words to arguments: variables, substitutions, arithmetic, globs and braces."""

from __future__ import annotations

from .scanner import NAME_CHARS
from .syntax import Arithmetic, Objection, Parameter, Part, Script, Substitution, Text, Word, quote
from .values import NAME, NUMBER, SEVERAL, TEXT, kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_INHERITED = {
    **dict.fromkeys(
        ("?", "#", "$", "!", "RANDOM", "SECONDS", "LINENO", "PIPESTATUS", "UID"), NUMBER
    ),
    **dict.fromkeys(
        ("HOME", "PWD", "OLDPWD", "TMPDIR", "USER", "VIRTUAL_ENV", "CLAUDE_PROJECT_DIR"), NAME
    ),
}

# Setting one of these changes what the shell does, or what a program does if it is already exported.
_STEERING = (
    "_ PATH CDPATH HOME IFS ENV SHELL SHELLOPTS GLOBIGNORE EXECIGNORE POSIXLY_CORRECT PS4 TMPDIR"
)
_STEERING += " EDITOR VISUAL BROWSER UNZIP GZIP RANDOM SRANDOM OPTIND HISTCMD HISTFILE SECONDS"
_STEERING_STARTS = (
    "BASH",
    "GIT_",
    "GH_",
    "LD_",
    "DYLD_",
    "XDG_",
    "PYTHON",
    "NODE_",
    "PERL",
    "LESS",
    "SSH_",
)
_STEERING_ENDS = ("PAGER", "_OPTIONS", "_OPTS", "_CONFIG_PATH", "_HOME", "_COMMAND")

_EXPORTABLE = """
    LANG LANGUAGE TZ TERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE GREP_COLORS CI
    GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT GIT_LITERAL_PATHSPECS GIT_CONFIG_NOSYSTEM GIT_NO_LAZY_FETCH
    GH_REPO GH_HOST GH_FORCE_TTY GH_PROMPT_DISABLED GH_NO_UPDATE_NOTIFIER
    PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED PYTHONIOENCODING PYTHONUTF8
"""


def check_export(name: str, value: str) -> None:
    """Refuse to put a variable in a program's environment, unless it is known to be harmless."""
    no_pager = name.endswith("PAGER") and value in ("", "cat")
    if not (
        name.isidentifier() and (no_pager or name.startswith("LC_") or name in _EXPORTABLE.split())
    ):
        raise Objection(f"setting {quote(name)} can change what a program does")


class Expander:
    """Expands words, and keeps the kind of each variable: the widest of all that it has been given."""

    __slots__ = ("run", "variables")

    def __init__(self, run: Callable[[Script, str], str]) -> None:
        self.run = (
            run  # Judges a script, given the kind of its input, and returns the kind of its output.
        )
        self.variables: dict[str, str] = {}

    def assign(self, name: str, kind: str) -> None:
        if not name.isidentifier():
            raise Objection(f"{quote(name)} is not a plain variable name")
        if (
            name in _STEERING.split()
            or name.startswith(_STEERING_STARTS)
            or name.endswith(_STEERING_ENDS)
        ):
            raise Objection(f"setting {quote(name)} can change what a program does")
        self.widen(name, kind)

    def widen(self, name: str, kind: str) -> None:
        self.variables[name] = max(kind, self.variables.get(name, kind))

    def argument(self, word: Word) -> str:
        """`word` as a command receives it."""
        pieces = [self._part(part) for part in word]
        split = {piece for part, piece in zip(word, pieces, strict=True) if _is_split(part)}
        if any(TEXT in piece for piece in split):
            return TEXT + SEVERAL
        # The same text with everything blanked out that quotes protect from globs and braces.
        shape = "".join(
            piece if isinstance(part, Text) and not part.quoted else " " * len(piece)
            for part, piece in zip(word, pieces, strict=True)
        )
        text = "".join(pieces)
        matched = _blur_patterns(text, shape)
        return matched + SEVERAL if matched != text or NAME in split else text

    def text(self, word: Word) -> str:
        """`word` where it is neither split nor matched against files."""
        return "".join(map(self._part, word))

    def _part(self, part: Part) -> str:
        if isinstance(part, Text):
            return part.text
        if isinstance(part, Parameter):
            return self._parameter(part)
        if isinstance(part, Arithmetic):
            self.evaluate(self.text(part.expression))
            return NUMBER
        output = self.run(part.script, TEXT)
        return output if part.opener == "$(" else "/dev/fd/" + NUMBER

    def _parameter(self, parameter: Parameter) -> str:
        kind = self.variables.get(parameter.name) or _INHERITED.get(parameter.name, TEXT)
        operand = self.text(parameter.operand)
        match parameter.operator:
            case "length":
                return NUMBER
            case "" | "%" | "%%" | "?" | ":?":
                return kind
            case "#" | "##" if operand.endswith("/"):
                return kind
            case "-" | ":-" | "+" | ":+":
                return kind_of(kind, operand)
            case "=" | ":=":
                self.assign(parameter.name, kind_of(kind, operand))
            case ":":
                self.evaluate(operand)
        return TEXT

    def evaluate(self, expression: str) -> None:
        """Bash evaluates the text of a variable in arithmetic, and a subscript in it can run a command."""
        names = "".join(char if char in NAME_CHARS else " " for char in expression).split()
        names = [name for name in names if name.isidentifier() and _INHERITED.get(name) != NUMBER]
        opaque = any(char in expression for char in (NAME, TEXT, "[", "$", "`"))
        if opaque or any(self.variables.get(name, NUMBER) != NUMBER for name in names):
            raise Objection("arithmetic on a value that may not be a number can run a command")
        for name in names:  # Any of them may be assigned to.
            self.assign(name, NUMBER)


def _is_split(part: Part) -> bool:
    if isinstance(part, Parameter):
        return not part.quoted or part.name == "@"
    return isinstance(part, Substitution) and not part.quoted


def _blur_patterns(text: str, shape: str) -> str:
    """Put a mark in place of the stretch of `text` that globs and braces make uncertain."""
    spots = [find(char) for char in "*?" if char in shape for find in (shape.find, shape.rfind)]
    if 0 <= shape.find("[") < shape.rfind("]"):
        spots += shape.find("["), shape.rfind("]")
    start, end = shape.find("{"), shape.rfind("}")
    ranged = any(".." in piece.partition("}")[0] for piece in shape.split("{")[1:])
    if 0 <= start < end and (ranged or "," in shape[start:end]):
        choices = text[start:].translate(str.maketrans("{},", "   ")).replace("..", " ").strip()
        if kind_of(choices) == TEXT and not text[:start].strip(NAME + NUMBER):
            return TEXT
        if shape[start + 1 : end].replace("..", "", 1).isdigit() and text == shape[start : end + 1]:
            return NUMBER
        spots += start, end
    if not spots:
        return text
    start, end = min(spots), max(spots) + 1
    return text[:start] + (TEXT if TEXT in text[start:end] else NAME) + text[end:]
