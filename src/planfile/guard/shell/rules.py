"""A program's arguments, and the rules that say which of them only read.

A rule takes a command's name and arguments, and raises `Denied` unless they only read. A list of
options or names is written as one string with spaces in it.
"""

from collections.abc import Callable, Iterator

from .denials import Denied, can_write, not_listed, quote, unknown_argument
from .scanner import DIGITS
from .values import NAME, NUMBER, SEVERAL, is_known, may_be_option

Rule = Callable[[str, list[str]], None]

STANDARD_DEVICES = ("/dev/null", "/dev/stdout", "/dev/stderr")


class Arguments:
    """A command's options and operands, read as getopt reads them.

    `with_value` lists the options that take a value. With `posix`, an operand ends the options.
    """

    def __init__(self, name: str, args: list[str], with_value: str = "", *, posix: bool = False):
        self.name = name
        self.with_value = with_value.split()
        self.options: list[tuple[str, str]] = []
        self.operands: list[str] = []
        rest = iter(args)
        for arg in rest:
            if may_be_option(arg):
                raise unknown_argument(name)
            if arg == "--":
                break
            if arg == "-" or not arg.startswith("-"):
                self.operands.append(arg)
            elif arg.startswith("--"):
                self._add_long_option(arg, rest)
            else:
                self._add_short_options(arg, rest)
            if posix and self.operands:
                break
        self.operands += rest

    def _add_long_option(self, arg: str, rest: Iterator[str]) -> None:
        option, equals, value = arg.partition("=")
        if not equals and option in self.with_value:
            value = next(rest, "")
        self._add(option, value)

    def _add_short_options(self, arg: str, rest: Iterator[str]) -> None:
        for end, letter in enumerate(arg[1:], 2):
            if "-" + letter in self.with_value:
                self._add("-" + letter, arg[end:] or next(rest, ""))
                return
            if letter not in DIGITS + NUMBER:  # A count, as in `head -5`, is no option.
                self._add("-" + letter, "")

    def _add(self, option: str, value: str) -> None:
        if not is_known(option) or (value.endswith(SEVERAL) and may_be_option(value)):
            raise unknown_argument(self.name)
        self.options.append((option, value))
        if value.endswith(SEVERAL):  # All but the first of them are operands.
            self.operands.append(NAME + SEVERAL)

    def values(self, options: str) -> list[str]:
        wanted = options.split()
        return [value for option, value in self.options if option in wanted]

    def has(self, options: str) -> bool:
        return bool(self.values(options))

    def forbid(self, options: str) -> None:
        """Deny these options, and whatever abbreviates one."""
        forbidden = options.split()
        for option, _ in self.options:
            if any(name.startswith(option) for name in forbidden):
                raise can_write(f"{self.name} {option}")

    def allow_only(self, flags: str) -> None:
        """Deny every option but these and those that take a value."""
        allowed = flags.split() + self.with_value
        for option, _ in self.options:
            if option not in allowed:
                raise not_listed(f"{self.name} {option}")

    def limit_operands(self, count: int) -> None:
        if len(self.operands) > count or any(arg.endswith(SEVERAL) for arg in self.operands):
            raise Denied(f"{quote(self.name)} can write when given {quote(self.operands[-1])}")


def always(name: str, args: list[str]) -> None:
    """The rule for a command that reads whatever its arguments are."""


def without(options: str, with_value: str = "") -> Rule:
    """The rule for a command that reads unless it has one of `options`."""
    return lambda name, args: Arguments(name, args, with_value).forbid(options)


def only(
    flags: str = "", with_value: str = "", *, needs: str = "", operands: int | None = None
) -> Rule:
    """The rule for a command that reads if it has no other options, and one that it `needs`."""

    def rule(name: str, args: list[str]) -> None:
        parsed = Arguments(name, args, with_value, posix=operands is not None)
        parsed.allow_only(f"{flags} {needs}")
        if needs and not parsed.has(needs):
            raise Denied(f"{quote(name)} only reads with {quote(needs.split()[0])}")
        if operands is not None:
            parsed.limit_operands(operands)

    return rule


def subcommands(
    table: dict[str, Rule], flags: str = "", with_value: str = "", *, optional: bool = False
) -> Rule:
    """The rule for a command that reads with a subcommand in `table`, which may be `optional`."""

    def rule(name: str, args: list[str]) -> None:
        parsed = Arguments(name, args, with_value, posix=True)
        parsed.allow_only(flags)
        if parsed.operands or not optional:
            subcommand, *rest = parsed.operands or [""]
            rule_for(subcommand, table)(f"{name} {subcommand}".strip(), rest)

    return rule


def rule_for(name: str, table: dict[str, Rule]) -> Rule:
    """Look `name` up in a table whose keys are lists of names."""
    for names, rule in table.items():
        if name in names and name in names.split():  # The first test saves most of the splitting.
            return rule
    return _never


def _never(name: str, args: list[str]) -> None:
    raise not_listed(name)
