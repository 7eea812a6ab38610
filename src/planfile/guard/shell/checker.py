"""Walk a command's tree, and deny the first thing in it that is not known to only read."""

from . import allow, git, programs, usage, web, wrappers
from .denials import Denied, quote
from .expansion import Expander
from .outputs import output_kind
from .parser import parse
from .planfile_cli import Context, check_planfile, planfile_arguments
from .rules import STANDARD_DEVICES, Arguments
from .syntax import Command, Redirect, Script, Substitution, Text
from .values import NAME, NUMBER, PLACEHOLDERS, TEXT, is_known, kind_of

_MAX_LENGTH = 20_000
_MAX_LOOP_REPEATS = 32  # For all loops together.
_MAX_WRAPPERS = 8  # One inside the other.

_SYSTEM_FOLDERS = ("/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
_SHELLS = ("bash", "sh", "dash", "zsh")
_STATEFUL_BUILTINS = ("cd", "pushd", "popd", "read", "mapfile", "readarray", "export", "unset")
_COMPARISONS = ("-eq", "-ne", "-lt", "-le", "-gt", "-ge")


class Checker:
    """Checks one command against the strict list or the explore list.

    A method with a `stdin` takes the kind of the input (see `values`), and returns the output's.
    """

    def __init__(self, explore: bool, allow_patterns: list[str], context: Context) -> None:
        self.explore = explore
        self.allow_patterns = allow_patterns
        self.context = context
        self.expander = Expander(self._script)
        self.wrapper_depth = 0
        self.loop_repeats = 0

    def reason_to_deny(self, source: str) -> str | None:
        if len(source) > _MAX_LENGTH:
            return f"it is longer than {_MAX_LENGTH} characters"
        if any(char in source for char in "\0" + PLACEHOLDERS):
            return "it contains a control character"
        try:
            self._script(parse(source), TEXT)
        except Denied as denied:
            return str(denied)
        except RecursionError:  # Depth is limited for each script, but scripts can hold scripts.
            return "it is nested too deeply"
        return None

    def _script(self, script: Script, stdin: str) -> str:
        output = NUMBER
        for pipeline in script:
            piped = stdin
            for command in pipeline:
                piped = self._command(command, piped)
            output = max(output, piped)
        return output

    def _command(self, command: Command, stdin: str) -> str:
        for redirect in command.redirects:
            stdin = self._input_after(redirect, stdin)
        if command.keyword:
            output = self._compound_command(command, stdin)
        else:
            output = self._simple_command(command, stdin)
        if any(map(_may_print_errors, command.redirects)):
            return TEXT
        return output

    def _input_after(self, redirect: Redirect, stdin: str) -> str:
        """Check `redirect`, and return the kind of input that it leaves the command with."""
        operator, descriptor = redirect.operator, redirect.descriptor
        if operator.startswith("<") and descriptor.lstrip("0"):  # `1<a >/dev/stdout` empties `a`.
            raise Denied(f"{quote(descriptor + operator)} is not understood")
        match operator, redirect.target:
            case "<", [Substitution(opener="<(", script=script)]:
                return self._script(script, TEXT)
        target = self.expander.text(redirect.target)
        if operator in ("<", "<<", "<<-", "<<<"):
            return TEXT
        if target in STANDARD_DEVICES or (operator.endswith("&") and target in ("1", "2", "-")):
            return stdin
        raise Denied(f"the redirection {quote(f'{descriptor}{operator} {target}')} writes a file")

    def _compound_command(self, command: Command, stdin: str) -> str:
        if command.keyword == "function":
            raise Denied("it defines a function, which can replace any command")
        if not self.explore and command.keyword not in ("(", "{"):
            raise _not_strict(command.keyword)
        if command.keyword in ("for", "while", "until"):
            return self._loop(command, stdin)
        words = [self.expander.text(word) for word in command.words]
        if command.keyword == "[[":
            self._conditional(words)
        return self._script(command.body, stdin)

    def _loop(self, command: Command, stdin: str) -> str:
        """Check the body until nothing changes, since each pass sees what the last one set."""
        for name, values in command.assignments:
            self.expander.assign(name, kind_of(*map(self.expander.argument, values)))
        while self.loop_repeats <= _MAX_LOOP_REPEATS:
            before = dict(self.expander.variables), self.context.cwd
            for word in command.words:
                self.expander.text(word)
            output = self._script(command.body, stdin)
            if before == (self.expander.variables, self.context.cwd):
                return output
            self.loop_repeats += 1
        raise Denied("it has too many loops to follow")

    def _conditional(self, words: list[str]) -> None:
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
            if word in _COMPARISONS:
                self.expander.check_arithmetic(f"{before} {after}")
            elif word == "-v" and not after.isidentifier():
                raise Denied("`[[ -v` on a subscript can run a command")

    def _simple_command(self, command: Command, stdin: str) -> str:
        argv = [self.expander.argument(word) for word in command.words]
        for name, words in command.assignments:
            if not self.explore:
                raise _not_strict(f"{name}=…")
            # Bash splits only an array's values. Splitting all of them errs on the safe side.
            values = [self.expander.argument(word) for word in words]
            if not argv:
                self.expander.assign(name, kind_of(*values))
            elif (name, argv[0]) != ("IFS", "read"):
                self.expander.export(name, " ".join(values))
            elif any(values):  # With such an IFS, `read` may cut a name anywhere.
                stdin = TEXT
        if not argv:
            return NUMBER
        return self._program(argv, stdin)

    def _program(self, argv: list[str], stdin: str) -> str:
        if not is_known(argv[0]):
            raise Denied("the name of a command is not known until it runs")
        planfile_args = planfile_arguments(argv, self.context)
        if planfile_args is not None:
            check_planfile(planfile_args, self.context)
            return TEXT
        folder, _, name = argv[0].rpartition("/")
        if folder not in _SYSTEM_FOLDERS:
            name = argv[0]
        try:
            if self.explore:
                return self._on_explore_list(name, argv[1:], stdin)
            _check_strict_list(name, argv[1:])
            return output_kind(name, argv[1:], TEXT)
        except Denied:
            if self._is_allowed(argv):
                return TEXT
            raise

    def _is_allowed(self, argv: list[str]) -> bool:
        """Whether `guard.allow` passes the command. No pattern passes an approval."""
        if not any(allow.matches(pattern, argv) for pattern in self.allow_patterns):
            return False
        from .approval import ApprovalFinder  # Few commands get this far.

        return not ApprovalFinder().in_command(argv, "")

    def _on_explore_list(self, name: str, args: list[str], stdin: str) -> str:
        if name.startswith("python3.") and name.removeprefix("python3.").isdigit():
            name = "python3"
        if usage.is_asked(name, args):
            return TEXT
        if name in _STATEFUL_BUILTINS:
            self._track_builtin(name, args, stdin)
            return NAME if args else TEXT
        if name in _SHELLS:
            script, *parameters = wrappers.shell_script(name, args)
            return self._shell_script(script, parameters, stdin)
        commands = wrappers.wrapped_commands(name, args, stdin)
        if commands is not None:
            return self._wrapper(name, args, commands, stdin)
        programs.check(name, args)
        return output_kind(name, args, stdin)

    def _track_builtin(self, name: str, args: list[str], stdin: str) -> None:
        """Record what a builtin does to the shell's folder or variables."""
        if name in ("cd", "pushd") and len(args) == 1:
            self.context.change_folder(args[0])
        elif name in ("cd", "pushd", "popd"):
            self.context.change_folder(TEXT)
        elif name == "export":
            for arg in args:
                variable, _, value = arg.partition("=")
                self.expander.export(variable, value)
        elif name == "unset":
            for variable in args:
                self.expander.assign(variable, NUMBER)
        else:
            flags, with_value = ("-r", "-d -a") if name == "read" else ("-t", "-d")
            parsed = Arguments(name, args, with_value, posix=True)
            parsed.allow_only(flags)
            if any(parsed.values("-d")):  # Another delimiter may cut a name anywhere.
                stdin = TEXT
            variables = parsed.values("-a") + parsed.operands
            for variable in variables or ["REPLY", "MAPFILE"]:
                self.expander.assign(variable, stdin)

    def _enter_wrapper(self) -> None:
        self.wrapper_depth += 1
        if self.wrapper_depth > _MAX_WRAPPERS:
            raise Denied("it has too many wrappers to follow")

    def _shell_script(self, script: str, parameters: list[str], stdin: str) -> str:
        self._enter_wrapper()
        for name in "@*0123456789":
            self.expander.widen(name, kind_of(NAME, *parameters))
        output = self._script(parse(script), stdin)
        self.wrapper_depth -= 1
        return output

    def _wrapper(self, name: str, args: list[str], commands: list[list[str]], stdin: str) -> str:
        if "-execdir" in args:
            self.context.cwd = None
        self._enter_wrapper()
        outputs = [self._program(argv, stdin) if argv else TEXT for argv in commands]
        self.wrapper_depth -= 1
        if name in ("find", "fd", "fdfind"):
            outputs.append(output_kind(name, args, stdin))
        return max(outputs)


def _may_print_errors(redirect: Redirect) -> bool:
    """Whether `redirect` may send error messages to the output."""
    match redirect.target:
        case [Text(text="/dev/null")]:
            return False
    return redirect.descriptor == "2" or redirect.operator.startswith("&")


def _check_strict_list(name: str, args: list[str]) -> None:
    if name == "git":
        parsed = git.global_options(args)
        if parsed.has("-c"):
            raise _not_strict("git -c")
        subcommand = "".join(parsed.operands[:1] or args[:1])
        if subcommand not in git.STRICT_SUBCOMMANDS:
            raise _not_strict(f"git {subcommand}")
        git.git(name, args)
    elif name == "gh":
        web.gh(name, args)
        if not web.is_strict_gh(args):
            raise _not_strict(" ".join([name, *args[:2]]))
    else:
        raise _not_strict(name)


def _not_strict(what: str) -> Denied:
    return Denied(f"{quote(what)} is not on the strict list")
