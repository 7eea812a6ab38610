"""Options and operands, and the kinds of rule that the tables are written in.

A rule takes a command's name and arguments, and raises a refusal unless they only read. A list of names is
one string with spaces in it, which costs nothing until it is used.
"""

from __future__ import annotations

from .syntax import Objection, quote
from .values import NAME, NUMBER, SEVERAL, is_known, may_be_option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Rule = Callable[[str, list[str]], None]


def writes(what: str) -> Objection:
    return Objection(f"{quote(what)} can write files or run a program")


def unlisted(what: str) -> Objection:
    return Objection(f"{quote(what)} is not known to be read-only")


def uncertain(command: str) -> Objection:
    return Objection(
        f"an argument of {quote(command)} is not known until it runs, and could make it write"
    )


class Invocation:
    """A command's arguments, read as getopt reads them.

    `valued` lists the options that take a value. With `ordered`, the first operand ends the options.
    """

    __slots__ = ("name", "operands", "options", "valued")

    def __init__(
        self, name: str, args: list[str], valued: str = "", *, ordered: bool = False
    ) -> None:
        self.name = name
        self.valued = valued.split()
        self.options: list[tuple[str, str]] = []
        self.operands: list[str] = []
        rest = args[::-1]
        while rest and not (ordered and self.operands) and (arg := rest.pop()) != "--":
            if may_be_option(arg):
                raise uncertain(name)
            if arg == "-" or not arg.startswith("-"):
                self.operands.append(arg)
            elif arg.startswith("--"):
                self._long(arg, rest)
            else:
                self._bundle(arg, rest)
        self.operands += reversed(rest)

    def _long(self, arg: str, rest: list[str]) -> None:
        option, equals, value = arg.partition("=")
        self._add(option, rest.pop() if not equals and rest and option in self.valued else value)

    def _bundle(self, arg: str, rest: list[str]) -> None:
        for end, letter in enumerate(arg[1:], 2):
            if "-" + letter in self.valued:
                self._add("-" + letter, arg[end:] or (rest.pop() if rest else ""))
                return
            if letter not in "0123456789" + NUMBER:  # A count, as in `head -5`.
                self._add("-" + letter, "")

    def _add(self, option: str, value: str) -> None:
        if not is_known(option) or (value.endswith(SEVERAL) and may_be_option(value)):
            raise uncertain(self.name)
        self.options.append((option, value))
        if value.endswith(SEVERAL):  # All but the first of them are operands.
            self.operands.append(NAME + SEVERAL)

    def values(self, options: str) -> list[str]:
        wanted = options.split()
        return [value for option, value in self.options if option in wanted]

    def has(self, options: str) -> bool:
        return bool(self.values(options))

    def forbid(self, options: str) -> None:
        """Refuse these options, and whatever abbreviates one."""
        forbidden = options.split()
        for option, _ in self.options:
            if any(name.startswith(option) for name in forbidden):
                raise writes(f"{self.name} {option}")

    def permit(self, flags: str) -> None:
        """Refuse every option but these and the valued ones."""
        permitted = flags.split() + self.valued
        for option, _ in self.options:
            if option not in permitted:
                raise unlisted(f"{self.name} {option}")

    def limit(self, count: int) -> None:
        if len(self.operands) > count or any(
            operand.endswith(SEVERAL) for operand in self.operands
        ):
            raise Objection(f"{quote(self.name)} can write when given {quote(self.operands[-1])}")


def anything(name: str, args: list[str]) -> None:
    """The rule of a command that no argument turns into a writer."""


def without(options: str, *, valued: str = "") -> Rule:
    """A command that reads unless it has one of `options`."""
    return lambda name, args: Invocation(name, args, valued).forbid(options)


def only(
    flags: str = "", *, valued: str = "", needs: str = "", operands: int | None = None
) -> Rule:
    """A command that reads if it has no other options than these, and one of those that it `needs`."""

    def rule(name: str, args: list[str]) -> None:
        call = Invocation(name, args, valued, ordered=operands is not None)
        call.permit(f"{flags} {needs}")
        if needs and not call.has(needs):
            raise Objection(f"{quote(name)} only reads with {quote(needs.split()[0])}")
        if operands is not None:
            call.limit(operands)

    return rule


def verbs(table: dict[str, Rule], *, flags: str = "", valued: str = "", bare: bool = False) -> Rule:
    """A command that reads with the subcommands in `table`, and, if `bare`, with none."""

    def rule(name: str, args: list[str]) -> None:
        call = Invocation(name, args, valued, ordered=True)
        call.permit(flags)
        if call.operands or not bare:
            verb, *rest = call.operands or [""]
            dispatch(table, verb, f"{name} {verb}".strip(), rest)

    return rule


def dispatch(table: dict[str, Rule], key: str, name: str, args: list[str]) -> None:
    """Apply the rule that `table` lists under `key`."""
    for keys, rule in table.items():
        if key in keys and key in keys.split():
            return rule(name, args)
    raise unlisted(name)
