"""Find the commands by which an agent would approve its own plan.

In act mode everything else passes. So where the checker denies what it cannot know, this guesses.
"""

import functools

from planfile import hosts

from .denials import Denied
from .parser import parse
from .planfile_cli import PLANFILE_WITH_VALUE, is_python
from .syntax import MAX_DEPTH, Command, Parameter, Part, Script, Substitution, Text, Word

_PLANFILE = ("planfile", "git-planfile", "planfile.cli", "planfile.__main__")
_HOOK = ("planfile-hook", "planfile.hook")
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
_MAX_PHRASE = 3  # Words, as in `apply this plan`.


class ApprovalFinder:
    """Walks a script, guessing at the values of variables and at what commands print."""

    def __init__(self) -> None:
        self.variables: dict[str, str] = {}
        self.characters_left = _MAX_PARSED
        self.found = False

    def in_source(self, source: str) -> bool:
        """Whether the text of a command line approves."""
        if self._in_script(source):
            return True
        return self.characters_left < 0 and _in_bare_words(source)

    def in_command(self, argv: list[str], stdin: str, depth: int = 0) -> bool:
        """Whether one command approves, given the text on its input."""
        if not argv:
            return False
        if depth > MAX_DEPTH:
            return _in_bare_words(" ".join(argv))
        name, args = _program_name(argv[0]), argv[1:]
        if name == "script":  # It takes a script, or a command, or both a file and a command.
            return _in_bare_words(" ".join(args).replace("--command=", ""))
        if name in _SHELLS:  # Any argument may be the script.
            return any(map(self._in_script, [*args, stdin]))
        if name == "eval":
            return self._in_script(" ".join(args))
        for inner in _inner_commands(name, args, stdin):
            if name in ("env", "watch") and inner and " " in inner[0]:  # A command in one string.
                return self._in_script(" ".join(inner))
            if self.in_command(inner, stdin, depth + 1):
                return True
        return _is_approval(name, args, stdin)

    def _in_script(self, source: str) -> bool:
        self.characters_left -= len(source)
        if self.characters_left < 0:
            return False
        try:
            self._visit_script(parse(source))
        except (Denied, RecursionError):
            return self.found or _in_bare_words(source)
        return self.found

    def _visit_script(self, script: Script, stdin: str = "") -> str:
        """Search the script, and return a guess at what it prints."""
        piped = ""
        for pipeline in script:
            piped = stdin
            for command in pipeline:
                piped = self._visit_command(command, piped)
        return piped

    def _visit_command(self, command: Command, stdin: str) -> str:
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
        if argv and argv[0] in _PRINT_ARGUMENTS:
            printed = [arg for arg in argv[1:] if arg not in ("-n", "-e", "-v") and arg[:1] != "%"]
            return " ".join(printed).replace("\\n", "\n")
        return stdin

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


def _with_previous(args: list[str]) -> list[tuple[str, str]]:
    return list(zip(["", *args], args, strict=False))


def _inner_commands(name: str, args: list[str], stdin: str) -> list[list[str]]:
    """The commands that the program `name` would run."""
    if is_python(name):
        return [_python_command(args)]
    if name == "find":
        commands: list[list[str]] = []
        for arg in args:
            if commands:
                commands[-1].append(arg)
            if arg in ("-exec", "-execdir", "-ok"):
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
    for index, (previous, arg) in enumerate(_with_previous(args)):
        if arg.startswith("-m") and arg != "-m":
            return [arg.removeprefix("-m"), *args[index + 1 :]]
        if not arg.startswith("-") and previous not in ("-W", "-X"):
            return args[index:]
    return []


def _wrapped_command(args: list[str], with_value: list[str]) -> list[str]:
    """What is left after a wrapper's own options, numbers, assignments and subcommands."""
    for index, (previous, arg) in enumerate(_with_previous(args)):
        is_option = arg.startswith("-") or previous in with_value
        is_assignment = "=" in arg and "==" not in arg and previous != "-S"
        if not (is_option or is_assignment or arg[:1].isdigit() or arg in _WRAPPER_SUBCOMMANDS):
            return args[index:]
    return []


def _is_approval(name: str, args: list[str], stdin: str) -> bool:
    if name in _PLANFILE:
        return _planfile_approves(args)
    host = _host_started_by(name)
    if host:
        prompts = [arg.removeprefix("--prompt=") for arg in args] + [stdin]
        if "--act" in args:  # Without quotes, a skill and its flag are separate arguments.
            prompts += [f"{arg} --act" for arg in args]
        return any(_prompt_approves(prompt, host) for prompt in prompts)
    return name in _HOOK


def _host_started_by(program: str) -> hosts.Host | None:
    for name in hosts.NAMES:  # Loading a host takes time, so its name is looked for first.
        if name in program and program in hosts.load(name).programs:
            return hosts.load(name)
    return None


@functools.lru_cache  # Many commands can share one long input.
def _prompt_approves(prompt: str, host: hosts.Host) -> bool:
    from planfile.guard.messages import read_message

    return read_message(prompt, host).approves


def _planfile_approves(args: list[str]) -> bool:
    """Whether the command is `planfile act` or `planfile verify --yes`."""
    with_value = PLANFILE_WITH_VALUE.split()
    for previous, arg in _with_previous(args):
        if not arg.startswith("-") and previous not in with_value:
            return arg == "act" or (arg == "verify" and any(map(_is_yes_flag, args)))
    return False


def _is_yes_flag(arg: str) -> bool:
    return arg == "--yes" or (arg.startswith("-") and arg[1:].isalpha() and "y" in arg)


def _in_bare_words(source: str) -> bool:
    """Search text that cannot be parsed. Quotes are dropped, and any word may be a program."""
    plain = source.replace("\\\n", "").translate(str.maketrans(";&|()`<>", " " * 8, "\\'\""))
    words = plain.split()
    for index, word in enumerate(words):
        name = _program_name(word)
        args = words[index + 1 : index + _MAX_BARE_WORDS]
        if _host_started_by(name):
            # Its prompt may also be piped in, and may be a phrase.
            nearby = words[max(index - _MAX_PHRASE - 1, 0) : index + _MAX_BARE_WORDS]
            phrases = [" ".join(nearby[at : at + _MAX_PHRASE]) for at in range(len(nearby))]
            args += words[max(index - 2, 0) : index] + phrases
        if _is_approval(name, args, ""):
            return True
    return False
