"""From words to arguments: variables, substitutions, arithmetic, globs and braces."""

from collections.abc import Callable

from planfile import hosts

from .denials import Denied, quote
from .scanner import NAME_CHARS
from .syntax import Arithmetic, Parameter, Part, Script, Substitution, Text, Word
from .values import NAME, NUMBER, SEVERAL, TEXT, kind_of

# What the shell's variables hold before a command sets them. Any other may hold any text.
_NUMBER_VARIABLES = ("?", "#", "$", "!", "RANDOM", "SECONDS", "LINENO", "PIPESTATUS", "UID")
_NAME_VARIABLES = ("HOME", "PWD", "OLDPWD", "TMPDIR", "USER", "VIRTUAL_ENV")

# Setting one of these changes what the shell does, or a program if it is already exported.
_UNSAFE_VARIABLES = """
    _ PATH CDPATH HOME IFS ENV SHELL SHELLOPTS GLOBIGNORE EXECIGNORE POSIXLY_CORRECT PS4 TMPDIR
    EDITOR VISUAL BROWSER UNZIP GZIP RANDOM SRANDOM OPTIND HISTCMD HISTFILE SECONDS
"""
_UNSAFE_PREFIXES = "BASH GIT_ GH_ LD_ DYLD_ XDG_ PYTHON NODE_ PERL LESS SSH_"
_UNSAFE_SUFFIXES = ("PAGER", "_OPTIONS", "_OPTS", "_CONFIG_PATH", "_HOME", "_COMMAND")
# The same in zsh. It ties `path` to PATH, and keeps its options, commands and aliases in arrays.
_UNSAFE_IN_ZSH = """
    path cdpath fpath FPATH manpath MANPATH module_path MODULE_PATH mailpath MAILPATH
    fignore FIGNORE psvar PSVAR watch WATCH NULLCMD READNULLCMD TMPPREFIX ZDOTDIR STTY ARGV0
    PROMPT4 histchars HISTCHARS KEYBOARD_HACK UID EUID GID EGID USERNAME argv pipestatus dirstack
    options commands functions aliases galiases saliases nameddirs mapfile
    dis_functions dis_aliases dis_galiases dis_saliases
"""

_SAFE_TO_EXPORT = """
    LANG LANGUAGE TZ TERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE GREP_COLORS CI
    GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT GIT_LITERAL_PATHSPECS GIT_CONFIG_NOSYSTEM
    GIT_NO_LAZY_FETCH GH_REPO GH_HOST GH_FORCE_TTY GH_PROMPT_DISABLED GH_NO_UPDATE_NOTIFIER
    PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED PYTHONIOENCODING PYTHONUTF8
"""


def check_export(name: str, value: str) -> None:
    """Deny a variable in a program's environment, unless it is known to be harmless."""
    disables_pager = name.endswith("PAGER") and value in ("", "cat")
    is_safe = disables_pager or name.startswith("LC_") or name in _SAFE_TO_EXPORT.split()
    if not (name.isidentifier() and is_safe):
        raise _unsafe_variable(name)


def _unsafe_variable(name: str) -> Denied:
    return Denied(f"setting {quote(name)} can change what a program does")


class Expander:
    """Expands words, and keeps for each variable the widest kind of value that it was given."""

    def __init__(self, check_script: Callable[[Script, str], str]) -> None:
        self.check_script = check_script  # From the kind of its input to that of its output.
        self.variables: dict[str, str] = {}

    def assign(self, name: str, kind: str) -> None:
        if not name.isidentifier():
            raise Denied(f"{quote(name)} is not a plain variable name")
        has_prefix = name.startswith(tuple(_UNSAFE_PREFIXES.split()))
        if has_prefix or name.endswith(_UNSAFE_SUFFIXES) or name in _UNSAFE_VARIABLES.split():
            raise _unsafe_variable(name)
        if name in _UNSAFE_IN_ZSH.split():
            raise Denied(f"setting {quote(name)} changes what zsh does, so pick another name")
        self.widen(name, kind)

    def export(self, name: str, value: str) -> None:
        check_export(name, value)
        self.widen(name, TEXT)

    def widen(self, name: str, kind: str) -> None:
        self.variables[name] = max(kind, self.variables.get(name, kind))

    def argument(self, word: Word) -> str:
        """`word` as a command receives it."""
        text = ""
        unquoted = ""  # The same text, with blanks for what is safe from globs and braces.
        split_kinds = set()
        for part in word:
            piece = self._part(part)
            text += piece
            unquoted += piece if isinstance(part, Text) and not part.quoted else " " * len(piece)
            if _is_split(part):
                split_kinds.add(piece)
        if TEXT in split_kinds:
            return TEXT + SEVERAL
        expanded = _expand_patterns(text, unquoted)
        if expanded != text or NAME in split_kinds:
            return expanded + SEVERAL
        return text

    def text(self, word: Word) -> str:
        """`word` where it is neither split nor matched against files."""
        return "".join(map(self._part, word))

    def _part(self, part: Part) -> str:
        if isinstance(part, Text):
            return part.text
        if isinstance(part, Parameter):
            return self._parameter(part)
        if isinstance(part, Arithmetic):
            self.check_arithmetic(self.text(part.expression))
            return NUMBER
        output = self.check_script(part.script, TEXT)
        if part.opener == "$(":
            return output
        return "/dev/fd/" + NUMBER

    def _parameter(self, parameter: Parameter) -> str:
        kind = self.variables.get(parameter.name) or _inherited_kind(parameter.name)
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
                self.check_arithmetic(operand)
        return TEXT

    def check_arithmetic(self, expression: str) -> None:
        """Deny all but numbers: bash evaluates a variable's text, and a subscript can run code."""
        words = "".join(char if char in NAME_CHARS else " " for char in expression).split()
        names = [word for word in words if word.isidentifier() and word not in _NUMBER_VARIABLES]
        has_text = any(char in expression for char in (NAME, TEXT, "[", "$", "`"))
        if has_text or any(self.variables.get(name, NUMBER) != NUMBER for name in names):
            raise Denied("arithmetic on a value that may not be a number can run a command")
        for name in names:  # Any of them may be assigned to.
            self.assign(name, NUMBER)


def _inherited_kind(variable: str) -> str:
    if variable in _NUMBER_VARIABLES:
        return NUMBER
    if variable in _NAME_VARIABLES:
        return NAME
    for name in hosts.NAMES:  # Loading a host takes time, so its name is looked for first.
        if name in variable.lower() and variable == hosts.load(name).project_variable:
            return NAME
    return TEXT


def _is_split(part: Part) -> bool:
    """Whether the shell splits the value of `part` into words."""
    if isinstance(part, Parameter):
        return not part.quoted or part.name == "@"
    return isinstance(part, Substitution) and not part.quoted


def _expand_patterns(text: str, unquoted: str) -> str:
    """Put a placeholder for the stretch of `text` from its first glob or brace to its last."""
    positions = [index for index, char in enumerate(unquoted) if char in "*?"]
    if 0 <= unquoted.find("[") < unquoted.rfind("]"):
        positions += unquoted.find("["), unquoted.rfind("]")

    start, end = unquoted.find("{"), unquoted.rfind("}")
    has_range = any(".." in piece.partition("}")[0] for piece in unquoted.split("{")[1:])
    if 0 <= start < end and (has_range or "," in unquoted[start:end]):
        choices = text[start:].translate(str.maketrans("{},", "   ")).replace("..", " ").strip()
        if kind_of(choices) == TEXT and not text[:start].strip(NAME + NUMBER):  # As in `{-i,a}`.
            return TEXT
        is_numeric = unquoted[start + 1 : end].replace("..", "", 1).isdigit()
        if is_numeric and text == unquoted[start : end + 1]:  # As in `{1..3}`.
            return NUMBER
        positions += start, end

    if not positions:
        return text
    start, end = min(positions), max(positions) + 1
    kind = TEXT if TEXT in text[start:end] else NAME
    return text[:start] + kind + text[end:]
