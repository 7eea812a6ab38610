"""Find the commands by which an agent would approve its own plan.

In act mode all else passes, so this leans the other way from the judge: it guesses at what it cannot know,
and looks for one thing instead of refusing the rest.
"""

from __future__ import annotations

from .own import VALUED, is_python
from .parser import parse
from .syntax import MAX_DEPTH, Command, Objection, Parameter, Part, Script, Substitution, Text, Word

_APPROVALS = ("go", "proceed", "apply this plan")
_AGENTS = ("claude", "claude-code", "codex", "gemini", "gemini-cli")
_PLANFILE = ("planfile", "git-planfile", "planfile.cli", "planfile.__main__")
_HOOK = ("planfile-hook", "planfile.hook")
_SHELLS = ("sh", "bash", "dash", "zsh", "ksh", "fish", "shell", "su", "source", ".")

# Programs that run the command in their arguments, with those of their options that take a value.
_UV_VALUED = """
    --from --with -w --with-editable --with-requirements -p --python --project --directory --package --extra
    --group --env-file --index --index-url --spec
"""
_WRAPPERS = {
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "unbuffer", "coproc", "bunx"), ""),
    **dict.fromkeys(("uv", "uvx", "pipx"), _UV_VALUED),
    **dict.fromkeys(
        ("poetry", "pdm", "hatch", "pipenv", "pixi", "rye", "npm", "pnpm", "yarn"), "-C -e"
    ),
    **dict.fromkeys(("conda", "mamba", "micromamba"), "-n --name -p --prefix"),
    **dict.fromkeys(("sudo", "doas"), "-u --user -g --group -D"),
    "npx": "-p --package",
    "env": "-u --unset -C --chdir",
    "exec": "-a",
    "time": "-f -o",
    "timeout": "-s --signal -k --kill-after",
    "nice": "-n",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "watch": "-n",
    "xargs": "-I -n -L -P -s -d -a -E",
}
_WRAPPER_VERBS = ("run", "tool", "exec", "dlx")

_MAX_PARSED = 200_000  # Characters, those of scripts within scripts included.
_MAX_GUESS = 256  # Characters. It keeps `a=$a$a` from growing without end.
_WINDOW = 32  # Words after a program's name that the cautious look takes for its arguments.


class Search:
    __slots__ = ("budget", "found", "variables")

    def __init__(self) -> None:
        self.variables: dict[str, str] = {}
        self.budget = _MAX_PARSED
        self.found = False

    def source(self, source: str) -> bool:
        """Whether the script approves."""
        return self._nested(source) or (self.budget < 0 and _looks_like_approval(source))

    def argv(self, argv: list[str], stdin: str, depth: int = 0) -> bool:
        """Whether the command approves, given the text on its input."""
        if not argv:
            return False
        if depth > MAX_DEPTH:
            return _looks_like_approval(" ".join(argv))
        name, args = _program(argv[0]), argv[1:]
        if name == "script":  # It takes a script, or a command, or both a file and a command.
            return _looks_like_approval(" ".join(args).replace("--command=", ""))
        if name in _SHELLS:  # Any argument may be the script.
            return any(map(self._nested, [*args, stdin]))
        if name == "eval":
            return self._nested(" ".join(args))
        inner = _inner_commands(name, args, stdin)
        if (
            name in ("env", "watch") and inner[0] and " " in inner[0][0]
        ):  # The command as one string.
            return self._nested(" ".join(inner[0]))
        return _is_approval(name, args, stdin) or any(
            self.argv(each, stdin, depth + 1) for each in inner
        )

    def _nested(self, source: str) -> bool:
        self.budget -= len(source)
        if self.budget < 0:
            return False
        try:
            self._script(parse(source))
        except (Objection, RecursionError):
            return self.found or _looks_like_approval(source)
        return self.found

    def _script(self, script: Script, stdin: str = "") -> str:
        """Search the script, and return a guess at what it prints."""
        flow = ""
        for pipeline in script:
            flow = stdin
            for command in pipeline:
                flow = self._command(command, flow)
        return flow

    def _command(self, command: Command, stdin: str) -> str:
        for name, values in command.assignments:
            self.variables[name] = " ".join(map(self._text, values))[:_MAX_GUESS]
        argv = [arg for word in command.words for arg in self._arguments(word)]
        for redirect in command.redirects:
            target = self._text(redirect.target)
            stdin = target if redirect.operator.startswith("<") else stdin
        if command.keyword:
            return self._script(command.body, stdin)
        self.found = self.found or self.argv(argv, stdin)
        if argv[:1] in (["echo"], ["printf"], ["yes"], ["which"], ["command"]):
            printed = [
                arg for arg in argv[1:] if arg not in ("-n", "-e", "-v") and not arg.startswith("%")
            ]
            return " ".join(printed).replace("\\n", "\n")
        return stdin

    def _arguments(self, word: Word) -> list[str]:
        text = self._text(word)
        split = any(isinstance(part, Parameter | Substitution) and not part.quoted for part in word)
        return text.split() if split else [text]

    def _text(self, word: Word) -> str:
        return "".join(map(self._part, word))

    def _part(self, part: Part) -> str:
        if isinstance(part, Text):
            return part.text
        if isinstance(part, Substitution):
            return self._script(part.script).strip()
        if isinstance(part, Parameter):  # `$PYTHON` is most likely python.
            operand = self._text(part.operand)
            return self.variables.get(part.name) or operand or part.name.lower()
        self._text(part.expression)
        return "0"


def _program(word: str) -> str:
    """The name in a path or in a package's specification."""
    return word.rpartition("/")[2].partition("@")[0].partition("==")[0]


def _with_previous(args: list[str]) -> zip[tuple[str, str]]:
    return zip(["", *args], args, strict=False)


def _inner_commands(name: str, args: list[str], stdin: str) -> list[list[str]]:
    if is_python(name):
        return [_python_target(args)]
    if name == "find":
        starts = [
            index + 1 for index, arg in enumerate(args) if arg in ("-exec", "-execdir", "-ok")
        ]
        return [
            args[start:end] for start, end in zip(starts, [*starts[1:], len(args)], strict=False)
        ]
    if name not in _WRAPPERS:
        return []
    command = _wrapped(name, args)
    if name == "xargs" and command:
        return [[arg for arg in command if arg != "{}"] + stdin[:_MAX_GUESS].split()]
    return [command]


def _python_target(args: list[str]) -> list[str]:
    """The module or the script, and its arguments."""
    for index, (before, arg) in enumerate(_with_previous(args)):
        if arg.startswith("-m") and arg != "-m":
            return [arg[2:], *args[index + 1 :]]
        if not arg.startswith("-") and before not in ("-W", "-X"):
            return args[index:]
    return []


def _wrapped(name: str, args: list[str]) -> list[str]:
    if name == "command" and args[:1] in (["-v"], ["-V"]):
        return []
    valued = _WRAPPERS[name].split()
    for index, (before, arg) in enumerate(_with_previous(args)):
        is_setting = arg[:1].isdigit() or ("=" in arg and "==" not in arg and before != "-S")
        if not (arg.startswith("-") or before in valued or is_setting or arg in _WRAPPER_VERBS):
            return args[index:]
    return []


def _is_approval(name: str, args: list[str], stdin: str) -> bool:
    if name in _PLANFILE:
        valued = VALUED.split()
        pairs = _with_previous(args)
        verbs = [arg for before, arg in pairs if not arg.startswith("-") and before not in valued][
            :1
        ]
        says_yes = any(
            arg == "--yes" or (arg[:1] == "-" and arg[1:].isalpha() and "y" in arg) for arg in args
        )
        return verbs == ["act"] or (verbs == ["verify"] and says_yes)
    if name in _AGENTS:
        prompts = [arg.removeprefix("--prompt=") for arg in (*args, stdin[:_MAX_GUESS])]
        act = "--act" in args
        return any(_approves_prompt(prompt, act) for prompt in prompts)
    return name in _HOOK


def _approves_prompt(prompt: str, act: bool) -> bool:
    words = prompt.lower().strip().rstrip(".!?,;:…").split()
    skill = words[0].lstrip("/$") if words else ""
    if skill.startswith("planfile-"):
        return skill == "planfile-act" or act or "--act" in words
    return " ".join(words) in _APPROVALS


def _looks_like_approval(source: str) -> bool:
    """The cautious look, for what cannot be parsed: any word may be a program, whatever the quotes."""
    plain = source.replace("\\\n", "").translate(str.maketrans(";&|()`<>", " " * 8, "\\'\""))
    words = plain.replace("apply this plan", "go").split()
    for index, word in enumerate(words):
        if (name := _program(word)) in _PLANFILE + _HOOK + _AGENTS:
            around = (
                words[max(index - 2, 0) : index] if name in _AGENTS else []
            )  # As in `echo go | claude`.
            if _is_approval(name, words[index + 1 : index + _WINDOW] + around, ""):
                return True
    return False
