"""Programs that run other programs. Each function returns the commands that its wrapper would run."""

from __future__ import annotations

from .expansion import check_export
from .options import Invocation, uncertain, unlisted, writes
from .syntax import Objection, quote
from .values import NAME, SEVERAL, TEXT, is_known, may_be_option

# Name: the flags, the options with a value, and how many operands come before the command.
_PREFIXES = {
    "timeout": ("--foreground --preserve-status -v --verbose", "-s --signal -k --kill-after", 1),
    "nice": ("", "-n --adjustment", 0),
    "stdbuf": ("", "-i -o -e", 0),
    "time": ("-p -v -l", "-f --format", 0),
    "command": ("-p -v -V", "", 0),
    "builtin": ("", "", 0),
}
_FIND_WRITERS = ("-delete", "-fprint", "-fprint0", "-fprintf", "-fls", "-ok", "-okdir")
_FIND_VALUED = """
    -name -iname -path -ipath -wholename -regex -iregex -type -newer -newermt -mtime -mmin -size -perm -user
    -maxdepth -mindepth -printf
"""


def unwrap(name: str, args: list[str], stdin: str) -> list[list[str]] | None:
    """The commands that `name` runs, or None if it is no wrapper. `stdin` is the kind of its input."""
    if name in _PREFIXES:
        return [_prefixed(name, args)]
    match name:
        case "env":
            return [_env(args)]
        case "xargs":
            return [_xargs(args, stdin)]
        case "find":
            return _find(args)
        case "fd" | "fdfind":
            return _fd(name, args)
    return None


def shell_script(name: str, args: list[str]) -> list[str]:
    """The script of `bash -c`, and then its parameters."""
    call = Invocation(name, args, "-o", ordered=True)
    call.permit("-c -l -e -u -x --login --norc --noprofile")
    if not (call.has("-c") and call.operands) or any(
        value != "pipefail" for value in call.values("-o")
    ):
        raise Objection(f"{quote(name)} runs a script that cannot be checked")
    script = call.operands[0]
    if not is_known(script) or script.startswith(("+", "-")):
        raise uncertain(name)
    for bashism in ("[[", "((", "&>", "$'") if name in ("sh", "dash") else ():
        if bashism in script:  # To dash, `[[ b > a ]]` writes the file `a`.
            raise Objection(f"{quote(bashism)} may mean something else to {quote(name)}")
    return call.operands


def _prefixed(name: str, args: list[str]) -> list[str]:
    flags, valued, skipped = _PREFIXES[name]
    call = Invocation(name, args, valued, ordered=True)
    call.permit(flags)
    if any(operand.endswith(SEVERAL) for operand in call.operands[:skipped]):
        raise uncertain(name)
    return [] if name == "command" and call.has("-v -V") else call.operands[skipped:]


def _env(args: list[str]) -> list[str]:
    call = Invocation("env", args, "-u --unset", ordered=True)
    call.permit("-i --ignore-environment --null")
    for index, operand in enumerate(call.operands):
        name, equals, value = operand.partition("=")
        if not equals or operand.endswith(SEVERAL):
            return call.operands[index:]
        check_export(name, value)
    return []


def _xargs(args: list[str], stdin: str) -> list[str]:
    valued = "-I -n --max-args -L -P --max-procs -s --max-chars -d --delimiter -a --arg-file"
    call = Invocation("xargs", args, valued, ordered=True)
    call.permit("--null -r --no-run-if-empty -t --verbose -x")
    whole_lines = all(value in ("\n", "\\n") for value in call.values("-d --delimiter"))
    item = max(stdin, NAME) if whole_lines and not call.has("-a --arg-file") else TEXT
    command = call.operands or ["echo"]
    if not (markers := call.values("-I")):
        return [*command, item + SEVERAL]
    if not (markers[-1] and is_known(markers[-1])):
        raise uncertain("xargs")
    command = [arg.replace(markers[-1], item) for arg in command]
    # A later -n or -L cancels -I, and the input is appended after all.
    return [*command, item + SEVERAL] if call.has("-n --max-args -L") else command


def _find(args: list[str]) -> list[list[str]]:
    for arg in args:
        if arg in _FIND_WRITERS:
            raise writes(f"find {arg}")
    if TEXT + SEVERAL in args:
        raise uncertain("find")
    valued = _FIND_VALUED.split()
    commands = []
    rest = args[::-1]
    while rest:
        arg = rest.pop()
        if arg in ("-exec", "-execdir"):
            commands.append(_find_action(rest))
        elif arg in valued and rest and rest[-1] not in ("-exec", "-execdir"):
            rest.pop()
        elif may_be_option(arg) or (arg.startswith("-") and not is_known(arg)):
            raise uncertain("find")
    return commands


def _find_action(rest: list[str]) -> list[str]:
    """Pop the command of an `-exec`, and its terminator, from the reversed arguments."""
    command: list[str] = []
    while rest and (arg := rest.pop()) != ";":
        if arg in (
            "-exec",
            "-execdir",
        ):  # An unknown argument before it may have been the terminator.
            raise uncertain("find")
        if arg == "+" and command[-1:] == [NAME]:
            return [*command[:-1], NAME + SEVERAL]
        command.append(arg.replace("{}", NAME))
    return command


def _fd(name: str, args: list[str]) -> list[list[str]]:
    actions = ("-x", "--exec", "-X", "--exec-batch")
    end = next((index for index, arg in enumerate(args) if arg in actions), len(args))
    Invocation(name, args[:end], "-e --extension -t --type -E --exclude -d --max-depth").forbid(
        " ".join(actions)
    )
    command = [NAME + SEVERAL if "{" in arg and arg[0] != "-" else arg for arg in args[end + 1 :]]
    if ";" in command:
        raise unlisted(f"{name} -x … ;")
    return [[*command, NAME + SEVERAL]] if command else []
