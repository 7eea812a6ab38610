"""The forms of git that only read."""

from __future__ import annotations

from .options import Invocation, anything, dispatch, only, unlisted, verbs, without, writes
from .values import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .options import Rule

STRICT = ("status", "log", "diff", "show", "rev-parse")

_HARMLESS_SECTIONS = ("color.", "advice.", "log.", "status.", "grep.", "blame.", "column.")
_HARMLESS_KEYS = """
    core.quotepath core.abbrev core.autocrlf core.filemode core.whitespace safe.directory
    diff.renames diff.renamelimit diff.algorithm diff.noprefix diff.mnemonicprefix
    diff.context diff.colormoved
"""
_FILTERS = "-l --list --contains --no-contains --merged --no-merged --points-at"
_LAYOUT = "-i --ignore-case --color --no-color --column --no-column --omit-empty"


def split_globals(args: list[str]) -> Invocation:
    """Git's own options. The operands are the subcommand and its arguments."""
    call = Invocation("git", args, "-C -c --git-dir --work-tree", ordered=True)
    call.permit(
        "-P --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects --version --help"
    )
    return call


def git(name: str, args: list[str]) -> None:
    call = split_globals(args)
    for setting in call.values("-c"):
        if not _is_harmless(setting):
            raise writes(f"git -c {setting}")
    if call.operands:
        verb, *rest = call.operands
        dispatch(_SUBCOMMANDS, verb, f"git {verb}", rest)


def _is_harmless(setting: str) -> bool:
    key, _, value = setting.lower().partition("=")
    if key == "core.pager" or key.startswith("pager."):
        return value in ("", "cat", "false")
    if key == "core.fsmonitor":
        return value == "false"
    return key.startswith(_HARMLESS_SECTIONS) or key in _HARMLESS_KEYS.split()


def _history(name: str, args: list[str]) -> None:
    """The commands that take the options of `git log` or `git diff`."""
    if any(
        arg.partition("=")[0] == "--output" for arg in args
    ):  # Even a `--` may be some option's value.
        raise writes(f"{name} --output")
    valued = "-S -G -L -n --grep --author --committer --since --until --after --before --max-count --skip"
    Invocation(name, args, valued).forbid("--output --ext-diff")


def _listing(flags: str, filters: str) -> Rule:
    """`git branch` and `git tag` create what they are given, unless a filter makes it a pattern."""

    def rule(name: str, args: list[str]) -> None:
        call = Invocation(name, args, "--sort --format")
        call.permit(f"{flags} {filters} {_LAYOUT}")
        if not call.has(filters):
            call.limit(0)

    return rule


def _config(name: str, args: list[str]) -> None:
    queries = "-l --list --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool"
    call = Invocation(name, args, "-f --file --blob --type --default", ordered=True)
    call.permit(
        f"{queries} --global --system --local --worktree --show-origin --show-scope --name-only --includes"
        " --no-includes -z --null --bool --int --path"
    )
    first = call.operands[0] if call.operands else ""
    if not (call.has(queries) or first in ("get", "list")):
        call.limit(1 if "." in first else 0)  # A key has a dot. `edit` has none.


def _reflog(name: str, args: list[str]) -> None:
    for arg in args:
        if arg in ("expire", "delete", "drop", "write"):
            raise writes(f"{name} {arg}")
    if args and not is_known(args[0]):
        raise unlisted(f"{name} {args[0]}")
    _history(name, args)


_SUBCOMMANDS: dict[str, Rule] = {
    "status rev-parse merge-base ls-files ls-tree cat-file describe name-rev for-each-ref show-ref": anything,
    "show-branch cherry count-objects check-ignore check-attr check-mailmap check-ref-format": anything,
    "var version patch-id verify-pack stripspace": anything,
    "log diff show whatchanged shortlog rev-list blame annotate range-diff": _history,
    "diff-tree diff-index diff-files": _history,
    "grep": without("-O --open-files-in-pager", valued="-e -f -A -B -C -m"),
    "reflog": _reflog,
    "config": _config,
    "branch": _listing(
        "-a --all -r --remotes -v --verbose -q --show-current --abbrev --no-abbrev",
        filters=_FILTERS,
    ),
    "tag": _listing("", filters=f"-n {_FILTERS}"),
    "stash": verbs({"list show": _history}),
    "remote": verbs({"show get-url": anything}, flags="-v --verbose", bare=True),
    "worktree sparse-checkout": verbs({"list": anything}),
    "submodule": verbs({"status summary": anything}, bare=True),
    "notes": verbs({"list show": anything}, valued="--ref", bare=True),
    "bisect": verbs({"log": anything}),
    "bundle": verbs({"verify list-heads": anything}),
    "lfs": verbs({"ls-files status env version": anything}),
    "symbolic-ref": only("-q --quiet --short", operands=1),
    "hash-object": only("--stdin --no-filters", valued="-t"),
    "fsck": only(
        "--full --unreachable --dangling --no-dangling --no-reflogs --no-progress --strict"
    ),
    "help": only("-a --all -g --guides"),
    "ls-remote": only(
        "-h --heads --branches -t --tags --refs --symref --get-url -q --exit-code", valued="--sort"
    ),
    "clean": only("-d -f -x -X -q --force", valued="-e --exclude", needs="--dry-run -n"),
    "add": only("-A --all -u --update -v --verbose -f --force", needs="--dry-run -n"),
    "rm mv": only("-r -f --force --cached -v", needs="--dry-run -n"),
    "format-patch": only("--stat --no-stat --root", needs="--stdout"),
    "apply": only(
        "-v --verbose -R --reverse --cached --index --recount --ignore-whitespace",
        valued="-p --directory --include --exclude --whitespace",
        needs="--check --stat --numstat --summary",
    ),
}
