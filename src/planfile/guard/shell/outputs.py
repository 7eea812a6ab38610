"""What kind of text a command prints. It matters where the output becomes another command's arguments."""

from __future__ import annotations

from .git import split_globals
from .options import Invocation
from .syntax import Objection
from .values import NAME, NUMBER, TEXT, kind_of

_NAME_FORMATS = ("%H", "%h", "%P", "%p", "%(refname)", "%(refname:short)")
_SEARCH_VALUES = "-e --regexp -f --file -g --glob -t --type -m -A -B -C"

# Commands that print names, as long as they have no options but these.
_LISTERS = {
    "pwd": "-P -L",
    "ls": "-a -A -d -t -r -S -p",
    "which": "-a",
    "dirname": "",
    "basename": "",
    "realpath": "-e -m",
    "readlink": "-f -e",
    "git merge-base": "-a --all --fork-point --octopus",
    "git ls-files": "-z -c --cached -m --modified -o --others -d --deleted --exclude-standard --full-name",
    "git describe": "--tags --always --abbrev --all --long --first-parent",
    "git rev-list": "-n --max-count --max-parents --all --reverse --first-parent --merges --no-merges",
    "git rev-parse": "-q --quiet --verify --short --abbrev-ref --show-toplevel --git-dir --show-cdup",
    "git symbolic-ref": "-q --short",
    "git branch": "--show-current",
    "git tag": "-l --list --sort",
}


def output_of(name: str, args: list[str], stdin: str) -> str:
    """The kind of the output of a command that has passed, given the kind of its input."""
    try:
        return _git(args) if name == "git" else _tool(name, args, stdin)
    except Objection:  # Its options are not all known.
        return TEXT


def _tool(name: str, args: list[str], stdin: str) -> str:
    match name:
        case "true" | "false" | ":" | "test" | "[":
            return NUMBER  # Nothing, which is the narrowest kind of all.
        case "seq":
            return kind_of(*args)
        case "wc":
            return NAME if Invocation(name, args).operands else NUMBER
        case "head" | "tail":
            return _selection(Invocation(name, args, "-n"), "", stdin)
        case "sort" | "uniq" | "tac" | "cat":
            return _selection(
                Invocation(name, args), "-u -r -V -z" + (" -n" if name == "sort" else ""), stdin
            )
        case "grep" | "egrep" | "rg":
            return _search(Invocation(name, args, _SEARCH_VALUES), stdin)
    return _listing(name, args)


def _selection(call: Invocation, flags: str, stdin: str) -> str:
    """Whole lines of the input are of its kind."""
    call.permit(flags)
    return TEXT if call.operands else stdin


def _search(call: Invocation, stdin: str) -> str:
    if call.has("-l --files-with-matches --files-without-match --files"):
        return NAME
    if call.has("-c --count"):
        return (
            NUMBER
            if len(call.operands) <= 2 and call.name != "rg" and not call.has("-r -R -H")
            else NAME
        )
    if call.name == "rg" or call.has(_SEARCH_VALUES):
        return TEXT
    call.permit("-v -i -E -F -w -x -z")
    call.limit(1)
    return stdin


def _listing(name: str, args: list[str]) -> str:
    if name not in _LISTERS:
        return TEXT
    call = Invocation(name, args)
    call.permit(_LISTERS[name])
    return kind_of(NAME, *call.operands)  # Several of them repeat what they are given.


def _git(args: list[str]) -> str:
    verb, *rest = split_globals(args).operands or [""]
    if verb == "grep":
        return _search(Invocation("git grep", rest, _SEARCH_VALUES), TEXT)
    if verb == "rev-list" and "--count" in rest:
        return NUMBER
    if verb in ("diff", "diff-tree", "ls-tree") and "--name-only" in rest:
        return TEXT if any(arg.startswith("--line-prefix") for arg in rest) else NAME
    if verb in ("log", "for-each-ref"):
        call = Invocation(verb, rest, "-n -S -G --grep --author")
        call.permit(
            "--format --pretty --all --reverse --follow --diff-filter --since --no-merges --sort"
        )
        formats = [value.removeprefix("format:") for value in call.values("--format --pretty")]
        return NAME if formats and formats[-1] in _NAME_FORMATS else TEXT
    return _listing(f"git {verb}", rest)
