"""Search a script for a kind of command, behind the usual wrappers.

In act mode all but a few commands pass. So where the checker denies what it cannot know, this
guesses.
"""

from .denials import Denied
from .parser import parse
from .planfile_cli import is_python
from .syntax import MAX_DEPTH, Command, Parameter, Part, Script, Substitution, Text, Word

_SHELLS = ("sh", "bash", "dash", "zsh", "ksh", "fish", "shell", "su", "source", ".")
_PRINT_ARGUMENTS = ("echo", "printf", "yes", "which", "command")

# Programs that run the command in their arguments, and those of their options that take a value.
_WRAPPER_GROUPS = {
    "command builtin nohup setsid unbuffer coproc bunx": "",
    "uv uvx pipx": """--from --with -w --with-editable --with-requirements -p --python --project
        --directory --package --extra --group --env-file --index --index-url --spec""",
    "poetry pdm hatch pipenv pixi rye npm pnpm yarn": "-C -e",
    "conda mamba micromamba": "-n --name -p --prefix",
    "sudo doas": "-u --user -g --group -D",
    "npx": "-p --package",
    "env": "-u --unset -C --chdir",
    "exec": "-a",
    "time": "-f -o",
    "timeout": "-s --signal -k --kill-after",
    "nice watch": "-n",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "xargs": "-I -n -L -P -s -d -a -E",
}
_WRAPPERS = {name: options for names, options in _WRAPPER_GROUPS.items() for name in names.split()}
_WRAPPER_SUBCOMMANDS = ("run", "tool", "exec", "dlx")

_MAX_PARSED = 200_000  # Characters, those of scripts within scripts included.
_MAX_GUESS = 256  # Characters. It keeps `a=$a$a` from growing without end.
_MAX_BARE_WORDS = 32  # How many are taken for one command, in text that cannot be parsed.


class Finder:
    """Walks a script, guessing at the values of variables and at what commands print.

    A subclass says what is sought.
    """

    def __init__(self) -> None:
        self.variables: dict[str, str] = {}
        self.characters_left = _MAX_PARSED
        self.found = False

    def is_sought(self, name: str, args: list[str], stdin: str) -> bool:
        raise NotImplementedError

    def bare_arguments(self, name: str, before: list[str], after: list[str]) -> list[str]:
        """What a program may be given, of the words around it in text that cannot be parsed."""
        return after

    def printed_by(self, argv: list[str], stdin: str) -> str:
        if argv and argv[0] in _PRINT_ARGUMENTS:
            printed = [arg for arg in argv[1:] if arg not in ("-n", "-e", "-v") and arg[:1] != "%"]
            return " ".join(printed).replace("\\n", "\n")
        return stdin

    def in_source(self, source: str) -> bool:
        """Whether the text of a command line runs such a command."""
        if self._in_script(source):
            return True
        return self.characters_left < 0 and self._in_unparsed(source)

    def in_command(self, argv: list[str], stdin: str, depth: int = 0) -> bool:
        """Whether one command is or runs one, given the text on its input."""
        if not argv:
            return False
        if depth > MAX_DEPTH:
            return self._in_unparsed(" ".join(argv))
        name, args = _program_name(argv[0]), argv[1:]
        if name == "script":  # It takes a script, or a command, or both a file and a command.
            return self._in_unparsed(" ".join(args).replace("--command=", ""))
        if name in _SHELLS:  # Any argument may be the script.
            return any(map(self._in_script, [*args, stdin]))
        if name == "eval":
            return self._in_script(" ".join(args))
        for inner in _inner_commands(name, args, stdin):
            if name in ("env", "watch") and inner and " " in inner[0]:  # A command in one string.
                return self._in_script(" ".join(inner))
            if self.in_command(inner, stdin, depth + 1):
                return True
        return self.is_sought(name, args, stdin)

    def _in_unparsed(self, source: str) -> bool:
        """Search text that cannot be parsed. Quotes are dropped, and any word may be a program."""
        spaced = str.maketrans(";&|()`<>", " " * 8, "\\'\"")
        words = source.replace("\\\n", "").translate(spaced).split()
        for index, name in enumerate(map(_program_name, words)):
            before = words[max(index - _MAX_BARE_WORDS, 0) : index]
            after = words[index + 1 : index + _MAX_BARE_WORDS]
            if self.is_sought(name, self.bare_arguments(name, before, after), ""):
                return True
        return False

    def _in_script(self, source: str) -> bool:
        self.characters_left -= len(source)
        if self.characters_left < 0:
            return False
        try:
            self._visit_script(parse(source))
        except (Denied, RecursionError):
            return self.found or self._in_unparsed(source)
        return self.found

    def _visit_script(self, script: Script, stdin: str = "") -> str:
        """Search the script, and return a guess at what it prints."""
        piped = ""
        for pipeline in script:
            piped = stdin
            for command in pipeline:
                piped = self.visit_command(command, piped)
        return piped

    def visit_command(self, command: Command, stdin: str) -> str:
        for name, values in command.assignments:
            self.variables[name] = " ".join(map(self._guess_word, values))[:_MAX_GUESS]
        argv = []
        for word in command.words:
            if any(isinstance(part, Parameter | Substitution) and not part.quoted for part in word):
                argv += self._guess_word(word).split()
            else:
                argv.append(self._guess_word(word))
        for redirect in command.redirects:
            target = self._guess_word(redirect.target)
            if redirect.operator.startswith("<"):
                stdin = target
        if command.keyword:
            return self._visit_script(command.body, stdin)
        if not self.found:
            self.found = self.in_command(argv, stdin)
        return self.printed_by(argv, stdin)

    def _guess_word(self, word: Word) -> str:
        return "".join(map(self._guess_part, word))

    def _guess_part(self, part: Part) -> str:
        if isinstance(part, Text):
            return part.text
        if isinstance(part, Substitution):
            return self._visit_script(part.script).strip()
        if isinstance(part, Parameter):  # `$PYTHON` is most likely python.
            default = self._guess_word(part.operand) or part.name.lower()
            return self.variables.get(part.name) or default
        self._guess_word(part.expression)  # For the commands in it.
        return "0"


def _program_name(word: str) -> str:
    """The name in a path, or in a package's specification such as `name@1` or `name==1`."""
    return word.rpartition("/")[2].partition("@")[0].partition("==")[0]


def with_previous(args: list[str]) -> list[tuple[str, str]]:
    return list(zip(["", *args], args, strict=False))


def _inner_commands(name: str, args: list[str], stdin: str) -> list[list[str]]:
    """The commands that the program `name` would run."""
    if is_python(name):
        return [_python_command(args)]
    if name in ("find", "bfs"):
        commands: list[list[str]] = []
        for arg in args:
            if commands:
                commands[-1].append(arg)
            if arg in ("-exec", "-execdir", "-ok", "-okdir"):
                commands.append([])
        return commands
    if name not in _WRAPPERS or (name == "command" and args[:1] in (["-v"], ["-V"])):
        return []
    command = _wrapped_command(args, _WRAPPERS[name].split())
    if name == "xargs" and command:
        command = [arg for arg in command if arg != "{}"] + stdin[:_MAX_GUESS].split()
    return [command]


def _python_command(args: list[str]) -> list[str]:
    """The module or the script, and its arguments."""
    for index, (previous, arg) in enumerate(with_previous(args)):
        if arg.startswith("-m") and arg != "-m":
            return [arg.removeprefix("-m"), *args[index + 1 :]]
        if not arg.startswith("-") and previous not in ("-W", "-X"):
            return args[index:]
    return []


def _wrapped_command(args: list[str], with_value: list[str]) -> list[str]:
    """What is left after a wrapper's own options, numbers, assignments and subcommands."""
    for index, (previous, arg) in enumerate(with_previous(args)):
        is_option = arg.startswith("-") or previous in with_value
        is_assignment = "=" in arg and "==" not in arg and previous != "-S"
        if not (is_option or is_assignment or arg[:1].isdigit() or arg in _WRAPPER_SUBCOMMANDS):
            return args[index:]
    return []
