"""Programs that run other programs, and the commands that they would run."""

from .denials import Denied, can_write, not_listed, quote, unknown_argument
from .expansion import check_export
from .rules import Arguments
from .scanner import DIGITS
from .values import NAME, SEVERAL, TEXT, is_known, may_be_option

# A wrapper's flags, its options with a value, and how many operands come before the command.
_SIMPLE_WRAPPERS = {
    "timeout": ("--foreground --preserve-status -v --verbose", "-s --signal -k --kill-after", 1),
    "nice": ("", "-n --adjustment", 0),
    "stdbuf": ("", "-i -o -e", 0),
    "time": ("-p -v -l", "-f --format", 0),
    "command": ("-p -v -V", "", 0),
    "builtin": ("", "", 0),
}
_FIND_EXEC = ("-exec", "-execdir")
_FIND_WRITES = ("-delete", "-rm", "-fprint", "-fprint0", "-fprintf", "-fls", "-ok", "-okdir")
# `find` may be GNU's, BSD's or bfs. Each has words of its own, so one that is not here is denied.
_FIND_WITH_VALUE = """
    -name -iname -path -ipath -wholename -iwholename -lname -ilname -regex -iregex -regextype
    -type -xtype -fstype -size -perm -flags -user -group -uid -gid -inum -links -samefile -context
    -mtime -mmin -atime -amin -ctime -cmin -Btime -Bmin -used -since -msince -asince -csince -Bsince
    -newer -mnewer -anewer -cnewer -Bnewer -maxdepth -mindepth -limit -printf -xattrname
"""
_FIND_FLAGS = """
    - -- -H -L -P -E -X -d -s -x -f -D -S -O -j -a -and -o -or -not -exclude -true -false
    -depth -daystart -follow -mount -xdev -noleaf -files0-from -unique -status
    -ignore_readdir_race -noignore_readdir_race -warn -nowarn -noerror -color -nocolor
    -empty -readable -writable -executable -nouser -nogroup -hidden -nohidden -sparse -acl -xattr
    -capable -print -print0 -printx -ls -prune -quit -exit -help --help -version --version
"""
_FD_EXEC = ("-x", "--exec", "-X", "--exec-batch")


def wrapped_commands(name: str, args: list[str], stdin: str) -> list[list[str]] | None:
    """The commands that `name` runs; None if it is no wrapper. `stdin` is the kind of its input."""
    if name in _SIMPLE_WRAPPERS:
        return [_simple_wrapper(name, args)]
    if name == "env":
        return [_env(args)]
    if name == "xargs":
        return [_xargs(args, stdin)]
    if name == "find":
        return _find(args)
    if name in ("fd", "fdfind"):
        return _fd(name, args)
    return None


def shell_script(name: str, args: list[str]) -> list[str]:
    """The script of `bash -c`, and then its parameters."""
    parsed = Arguments(name, args, "-o", posix=True)
    parsed.allow_only("-c -l -e -u -x --login --norc --noprofile")
    sets_other_option = any(value != "pipefail" for value in parsed.values("-o"))
    if not parsed.has("-c") or not parsed.operands or sets_other_option:
        raise Denied(f"{quote(name)} runs a script that cannot be checked")
    script = parsed.operands[0]
    if not is_known(script) or script.startswith(("+", "-")):
        raise unknown_argument(name)
    for bashism in ("[[", "((", "&>", "$'"):  # To dash, `[[ b > a ]]` writes the file `a`.
        if name in ("sh", "dash") and bashism in script:
            raise Denied(f"{quote(bashism)} may mean something else to {quote(name)}")
    return parsed.operands


def _simple_wrapper(name: str, args: list[str]) -> list[str]:
    flags, with_value, skipped = _SIMPLE_WRAPPERS[name]
    parsed = Arguments(name, args, with_value, posix=True)
    parsed.allow_only(flags)
    if any(operand.endswith(SEVERAL) for operand in parsed.operands[:skipped]):
        raise unknown_argument(name)
    if name == "command" and parsed.has("-v -V"):  # It only looks the name up.
        return []
    return parsed.operands[skipped:]


def _env(args: list[str]) -> list[str]:
    parsed = Arguments("env", args, "-u --unset", posix=True)
    parsed.allow_only("-i --ignore-environment --null")
    for index, operand in enumerate(parsed.operands):
        name, equals, value = operand.partition("=")
        if not equals or operand.endswith(SEVERAL):
            return parsed.operands[index:]
        check_export(name, value)
    return []


def _xargs(args: list[str], stdin: str) -> list[str]:
    with_value = "-I -n --max-args -L -P --max-procs -s --max-chars -d --delimiter -a --arg-file"
    parsed = Arguments("xargs", args, with_value, posix=True)
    parsed.allow_only("--null -r --no-run-if-empty -t --verbose -x")
    item = max(stdin, NAME)
    cuts_lines = any(value not in ("\n", "\\n") for value in parsed.values("-d --delimiter"))
    if cuts_lines or parsed.has("-a --arg-file"):
        item = TEXT
    command = parsed.operands or ["echo"]
    markers = parsed.values("-I")
    if markers:
        if not markers[-1] or not is_known(markers[-1]):
            raise unknown_argument("xargs")
        command = [arg.replace(markers[-1], item) for arg in command]
    if not markers or parsed.has("-n --max-args -L"):  # A later -n or -L cancels -I.
        command.append(item + SEVERAL)
    return command


def _find(args: list[str]) -> list[list[str]]:
    for arg in args:
        if arg in _FIND_WRITES:
            raise can_write(f"find {arg}")
    if TEXT + SEVERAL in args:
        raise unknown_argument("find")
    commands = []
    rest = list(args)
    while rest:
        arg = rest.pop(0)
        if arg in _FIND_EXEC:
            commands.append(_pop_exec_command(rest))
        elif _find_takes_value(arg) and rest and rest[0] not in _FIND_EXEC:
            rest.pop(0)
        elif may_be_option(arg) or (arg.startswith("-") and not is_known(arg)):
            raise unknown_argument("find")
        elif arg.startswith("-") and not _is_find_flag(arg):
            raise not_listed(f"find {arg}")
    return commands


def _find_takes_value(arg: str) -> bool:
    compares_times = arg[:-2] == "-newer" and not arg[-2:].strip("aBcmt")  # As in `-newermt`.
    return compares_times or arg in _FIND_WITH_VALUE.split()


def _is_find_flag(arg: str) -> bool:
    """Some end in a number, as in `-O2`. BSD's letters combine, as in `-Ex`."""
    flags = _FIND_FLAGS.split()
    return arg in flags or arg.rstrip(DIGITS) in flags or not arg[1:].strip("HLPEXdsx")


def _pop_exec_command(rest: list[str]) -> list[str]:
    """Remove the command of an `-exec`, and its terminator, from the front of `rest`."""
    command: list[str] = []
    while rest:
        arg = rest.pop(0)
        if arg == ";":
            break
        if arg in _FIND_EXEC:  # An unknown argument before it may have been the terminator.
            raise unknown_argument("find")
        if arg == "+" and command[-1:] == [NAME]:
            return [*command[:-1], NAME + SEVERAL]
        command.append(arg.replace("{}", NAME))
    return command


def _fd(name: str, args: list[str]) -> list[list[str]]:
    end = min((args.index(option) for option in _FD_EXEC if option in args), default=len(args))
    parsed = Arguments(name, args[:end], "-e --extension -t --type -E --exclude -d --max-depth")
    parsed.forbid(" ".join(_FD_EXEC))  # Combined or abbreviated, as in `-Hx`.
    command = [NAME + SEVERAL if "{" in arg and arg[0] != "-" else arg for arg in args[end + 1 :]]
    if ";" in command:
        raise not_listed(f"{name} -x … ;")
    if not command:
        return []
    return [[*command, NAME + SEVERAL]]
