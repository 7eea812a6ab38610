"""Walk a command's tree, and refuse the first thing in it that is not known to only read."""

from __future__ import annotations

from . import git, own, patterns
from .expansion import Expander, check_export
from .options import Invocation
from .outputs import output_of
from .parser import parse
from .syntax import Command, Objection, Redirect, Script, Substitution, Text, quote
from .values import MARKS, NAME, NUMBER, TEXT, is_known, kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MAX_LENGTH = 20_000
MAX_REPEATS = 32  # Further turns of loops, in all.
MAX_WRAPPERS = 8  # One inside the other.

_SYSTEM_FOLDERS = ("/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
_SHELLS = ("bash", "sh", "dash", "zsh")
_SINKS = ("/dev/null", "/dev/stdout", "/dev/stderr")
_COMPARISONS = ("-eq", "-ne", "-lt", "-le", "-gt", "-ge")


class Judge:
    """The methods that walk the tree take the kind of a command's input and return that of its output."""

    __slots__ = ("allow", "expander", "explore", "place", "repeats", "wrappers")

    def __init__(self, explore: bool, allow: Sequence[str], place: own.Place) -> None:
        self.explore = explore
        self.allow = allow
        self.place = place
        self.expander = Expander(self._script)
        self.wrappers = 0
        self.repeats = 0

    def objection(self, source: str) -> str | None:
        if len(source) > MAX_LENGTH:
            return f"it is longer than {MAX_LENGTH} characters"
        if any(char in source for char in "\0" + MARKS):
            return "it holds a control character"
        try:
            self._script(parse(source), TEXT)
        except Objection as refusal:
            return str(refusal)
        except (
            RecursionError
        ):  # The limits on depth hold for each script, and scripts can hold scripts.
            return "it is nested too deeply"
        return None

    def _script(self, script: Script, stdin: str) -> str:
        output = NUMBER
        for pipeline in script:
            flow = stdin
            for command in pipeline:
                flow = self._command(command, flow)
            output = max(output, flow)
        return output

    def _command(self, command: Command, stdin: str) -> str:
        for redirect in command.redirects:
            stdin = self._redirect(redirect, stdin)
        output = self._compound(command, stdin) if command.keyword else self._simple(command, stdin)
        return TEXT if any(map(_merges_errors, command.redirects)) else output

    def _redirect(self, redirect: Redirect, stdin: str) -> str:
        """Returns the kind of the command's input after `redirect`."""
        operator, descriptor = redirect.operator, redirect.descriptor
        if operator.startswith("<") and descriptor.lstrip(
            "0"
        ):  # `1<file >/dev/stdout` empties the file.
            raise Objection(f"{quote(descriptor + operator)} is not understood")
        match operator, redirect.target:
            case "<", [Substitution(opener="<(", script=script)]:
                return self._script(script, TEXT)
        target = self.expander.text(redirect.target)
        if operator in ("<", "<<", "<<-", "<<<"):
            return TEXT
        if target not in _SINKS and not (operator.endswith("&") and target in ("1", "2", "-")):
            raise Objection(
                f"the redirection {quote(f'{descriptor}{operator} {target}')} writes a file"
            )
        return stdin

    def _compound(self, command: Command, stdin: str) -> str:
        keyword = command.keyword
        if keyword == "function":
            raise Objection("it defines a function, which can stand in for any command")
        if keyword not in ("(", "{"):
            self._require_explore(keyword)
        if keyword in ("for", "while", "until"):
            return self._loop(command, stdin)
        words = [self.expander.text(word) for word in command.words]
        if keyword == "[[":
            self._test(words)
        return self._script(command.body, stdin)

    def _loop(self, command: Command, stdin: str) -> str:
        """A turn sees what the turn before it has set, so go round until nothing changes."""
        for name, values in command.assignments:
            self.expander.assign(name, kind_of(*map(self.expander.argument, values)))
        while self.repeats <= MAX_REPEATS:
            before, cwd = dict(self.expander.variables), self.place.cwd
            for word in command.words:
                self.expander.text(word)
            output = self._script(command.body, stdin)
            if (before, cwd) == (self.expander.variables, self.place.cwd):
                return output
            self.repeats += 1
        raise Objection("it has too many loops to follow")

    def _test(self, words: list[str]) -> None:
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
            if word in _COMPARISONS:
                self.expander.evaluate(f"{before} {after}")
            elif word == "-v" and not after.isidentifier():
                raise Objection("`[[ -v` on a subscript can run a command")

    def _simple(self, command: Command, stdin: str) -> str:
        argv = [self.expander.argument(word) for word in command.words]
        for name, words in command.assignments:
            self._require_explore(f"{name}=…")
            # Only an array's values are split like arguments. For the others, this errs on the safe side.
            values = [self.expander.argument(word) for word in words]
            if not argv:
                self.expander.assign(name, kind_of(*values))
            elif (name, argv[0]) != ("IFS", "read"):
                check_export(name, " ".join(values))
                self.expander.widen(name, TEXT)
            elif any(values):  # It cuts the names that it reads anywhere.
                stdin = TEXT
        return self._run(argv, stdin)

    def _run(self, argv: list[str], stdin: str) -> str:
        if not argv:
            return NUMBER
        if not is_known(argv[0]):
            raise Objection("the name of a command is not known until it runs")
        if (args := own.arguments(argv, self.place)) is not None:
            own.check(args, self.place)
            return TEXT
        folder, _, name = argv[0].rpartition("/")
        name = name if folder in _SYSTEM_FOLDERS else argv[0]
        try:
            return self._explore(name, argv[1:], stdin) if self.explore else _strict(name, argv[1:])
        except Objection:
            if self._is_allowed(argv):
                return TEXT
            raise

    def _is_allowed(self, argv: list[str]) -> bool:
        if not any(patterns.matches(pattern, argv) for pattern in self.allow):
            return False
        from .approval import Search

        return not Search().argv(argv, "")  # However wide a pattern is, it hands over no approval.

    def _explore(self, name: str, args: list[str], stdin: str) -> str:
        from . import readers, wrappers

        if readers.asks_version(name, args):
            return TEXT
        if self._builtin(name, args, stdin):
            return NAME if args else TEXT
        if name in _SHELLS:
            return self._shell(*wrappers.shell_script(name, args), stdin=stdin)
        if (commands := wrappers.unwrap(name, args, stdin)) is not None:
            return self._wrapped(name, args, commands, stdin)
        readers.check(name, args)
        return output_of(name, args, stdin)

    def _descend(self) -> None:
        self.wrappers += 1
        if self.wrappers > MAX_WRAPPERS:
            raise Objection("it has too many wrappers to follow")

    def _shell(self, script: str, *parameters: str, stdin: str) -> str:
        self._descend()
        for name in "@*0123456789":
            self.expander.widen(name, kind_of(NAME, *parameters))
        output = self._script(parse(script), stdin)
        self.wrappers -= 1
        return output

    def _wrapped(self, name: str, args: list[str], commands: list[list[str]], stdin: str) -> str:
        if "-execdir" in args:
            self.place.cwd = None
        self._descend()
        outputs = [self._run(command, stdin) if command else TEXT for command in commands]
        self.wrappers -= 1
        if name in ("find", "fd", "fdfind"):
            outputs.append(
                TEXT if {"-printf", "-ls", "-l", "--format"}.intersection(args) else NAME
            )
        return max(outputs)

    def _builtin(self, name: str, args: list[str], stdin: str) -> bool:
        """Follow a command that changes the shell's own state. False if it is none of them."""
        match name:
            case "cd" | "pushd" | "popd":
                self.place.enter(args[0] if len(args) == 1 and name != "popd" else TEXT)
            case "read" | "mapfile" | "readarray":
                call = Invocation(name, args, "-d -a" if name == "read" else "-d", ordered=True)
                call.permit("-r" if name == "read" else "-t")
                for variable in call.values("-a") + call.operands or ["REPLY", "MAPFILE"]:
                    self.expander.assign(variable, TEXT if any(call.values("-d")) else stdin)
            case "export":
                for variable, _, value in (arg.partition("=") for arg in args):
                    check_export(variable, value)
                    self.expander.widen(variable, TEXT)
            case "unset":
                for variable in args:
                    self.expander.assign(variable, NUMBER)
            case _:
                return False
        return True

    def _require_explore(self, what: str) -> None:
        if not self.explore:
            raise _not_strict(what)


def _merges_errors(redirect: Redirect) -> bool:
    """Whether error messages may reach the output, whose kind is then anyone's guess."""
    match redirect.target:
        case [Text(text="/dev/null")]:
            return False
    return redirect.descriptor == "2" or redirect.operator.startswith("&")


def _not_strict(what: str) -> Objection:
    return Objection(f"{quote(what)} is not on the strict list")


def _strict(name: str, args: list[str]) -> str:
    if name == "git":
        call = git.split_globals(args)
        verb = "-c" if call.has("-c") else "".join(call.operands[:1] or args[:1])
        if verb not in git.STRICT:
            raise _not_strict(f"git {verb}")
        git.git(name, args)
    elif name == "gh":
        from . import web

        web.gh(name, args)
        if not web.is_strict(args):
            raise _not_strict(" ".join([name, *args[:2]]))
    else:
        raise _not_strict(name)
    return output_of(name, args, TEXT)
