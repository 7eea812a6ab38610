"""The kind of text that a command prints. It matters where that becomes another's arguments."""

from .denials import Denied
from .git import global_options
from .rules import Arguments
from .values import NAME, NUMBER, TEXT, kind_of

_NAME_FORMATS = ("%H", "%h", "%P", "%p", "%(refname)", "%(refname:short)")
_LOG_FLAGS = "--format --pretty --all --reverse --follow --diff-filter --since --no-merges --sort"
_GREP_WITH_VALUE = "-e --regexp -f --file -g --glob -t --type -m -A -B -C"

# Commands that print whole lines of their input: their flags, and their options with a value.
_PRINT_INPUT = {
    **dict.fromkeys(("head", "tail"), ("", "-n")),
    **dict.fromkeys(("uniq", "tac", "cat"), ("-u -r -V -z", "")),
    "sort": ("-u -r -V -z -n", ""),
}
# Commands that print names, as long as they have no options but these.
_PRINT_NAMES = {
    "pwd": "-P -L",
    "ls": "-a -A -d -t -r -S -p",
    "which": "-a",
    "dirname": "",
    "basename": "",
    "realpath": "-e -m",
    "readlink": "-f -e",
    "git merge-base": "-a --all --fork-point --octopus",
    "git ls-files": """-z -c --cached -m --modified -o --others -d --deleted --exclude-standard
        --full-name""",
    "git describe": "--tags --always --abbrev --all --long --first-parent",
    "git rev-list": """-n --max-count --max-parents --all --reverse --first-parent --merges
        --no-merges""",
    "git rev-parse": """-q --quiet --verify --short --abbrev-ref --show-toplevel --git-dir
        --show-cdup""",
    "git symbolic-ref": "-q --short",
    "git branch": "--show-current",
    "git tag": "-l --list --sort",
}


def output_kind(name: str, args: list[str], stdin: str) -> str:
    """The kind of the output of a command that has passed, given the kind of its input."""
    try:
        if name == "git":
            subcommand, *rest = global_options(args).operands or [""]
            return _output_kind(f"git {subcommand}", rest, TEXT)
        return _output_kind(name, args, stdin)
    except Denied:  # It has an option whose effect on the output is not known.
        return TEXT


def _output_kind(name: str, args: list[str], stdin: str) -> str:
    match name:
        case "true" | "false" | ":" | "test" | "[":
            return NUMBER
        case "seq":
            return kind_of(*args)
        case "wc":
            return NAME if Arguments(name, args).operands else NUMBER
        case "find" | "fd" | "fdfind" if {"-printf", "-ls", "-l", "--format"}.isdisjoint(args):
            return NAME
        case "grep" | "egrep" | "rg" | "git grep":
            return _grep(Arguments(name, args, _GREP_WITH_VALUE), stdin)
        case "git rev-list" if "--count" in args:
            return NUMBER
        case "git diff" | "git diff-tree" | "git ls-tree" if "--name-only" in args:
            if not any(arg.startswith("--line-prefix") for arg in args):
                return NAME
        case "git log" | "git for-each-ref":
            parsed = Arguments(name, args, "-n -S -G --grep --author")
            parsed.allow_only(_LOG_FLAGS)
            formats = parsed.values("--format --pretty")
            if formats and formats[-1].removeprefix("format:") in _NAME_FORMATS:
                return NAME
        case _ if name in _PRINT_INPUT:
            flags, with_value = _PRINT_INPUT[name]
            parsed = Arguments(name, args, with_value)
            parsed.allow_only(flags)
            if not parsed.operands:
                return stdin
        case _ if name in _PRINT_NAMES:
            parsed = Arguments(name, args)
            parsed.allow_only(_PRINT_NAMES[name])
            return kind_of(NAME, *parsed.operands)  # Several of them repeat what they are given.
    return TEXT


def _grep(parsed: Arguments, stdin: str) -> str:
    if parsed.has("-l --files-with-matches --files-without-match --files"):
        return NAME
    if parsed.has("-c --count"):
        names_files = len(parsed.operands) > 2 or parsed.name == "rg" or parsed.has("-r -R -H")
        return NAME if names_files else NUMBER
    if parsed.name == "rg" or parsed.has(_GREP_WITH_VALUE):
        return TEXT
    parsed.allow_only("-v -i -E -F -w -x -z")
    parsed.limit_operands(1)
    return stdin
