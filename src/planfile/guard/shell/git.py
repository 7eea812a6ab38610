"""The forms of git that only read."""

from .denials import can_write, not_listed
from .rules import Arguments, always, only, rule_for, subcommands, without
from .values import is_known

STRICT_SUBCOMMANDS = ("status", "log", "diff", "show", "rev-parse")

_GLOBAL_FLAGS = """
    -P --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects --version --help
"""
_HARMLESS_SECTIONS = ("color.", "advice.", "log.", "status.", "grep.", "blame.", "column.")
_HARMLESS_KEYS = """
    core.quotepath core.abbrev core.autocrlf core.filemode core.whitespace safe.directory
    diff.renames diff.renamelimit diff.algorithm diff.noprefix diff.mnemonicprefix
    diff.context diff.colormoved
"""
_LOG_WITH_VALUE = """
    -S -G -L -n --grep --author --committer --since --until --after --before --max-count --skip
"""
_CONFIG_FLAGS = """
    --global --system --local --worktree --show-origin --show-scope --name-only --includes
    --no-includes -z --null --bool --int --path
"""


def global_options(args: list[str]) -> Arguments:
    """Git's own options. The operands are the subcommand and its arguments."""
    parsed = Arguments("git", args, "-C -c --git-dir --work-tree", posix=True)
    parsed.allow_only(_GLOBAL_FLAGS)
    return parsed


def git(name: str, args: list[str]) -> None:
    parsed = global_options(args)
    for setting in parsed.values("-c"):
        if not _is_harmless(setting):
            raise can_write(f"git -c {setting}")
    if parsed.operands:
        subcommand, *rest = parsed.operands
        rule_for(subcommand, _SUBCOMMANDS)(f"git {subcommand}", rest)


def _is_harmless(setting: str) -> bool:
    key, _, value = setting.lower().partition("=")
    if key == "core.pager" or key.startswith("pager."):
        return value in ("", "cat", "false")
    if key == "core.fsmonitor":
        return value == "false"
    return key.startswith(_HARMLESS_SECTIONS) or key in _HARMLESS_KEYS.split()


def _log_or_diff(name: str, args: list[str]) -> None:
    # Look past a `--` too, because it may be some option's value.
    if any(arg.partition("=")[0] == "--output" for arg in args):
        raise can_write(f"{name} --output")
    Arguments(name, args, _LOG_WITH_VALUE).forbid("--output --ext-diff")


def _branch_or_tag(name: str, args: list[str]) -> None:
    """They create what they are given, unless a filter makes it a pattern."""
    flags = "-i --ignore-case --color --no-color --column --no-column --omit-empty"
    filters = "-l --list --contains --no-contains --merged --no-merged --points-at"
    if name == "git branch":
        flags += " -a --all -r --remotes -v --verbose -q --show-current --abbrev --no-abbrev"
    else:
        filters += " -n"
    parsed = Arguments(name, args, "--sort --format")
    parsed.allow_only(f"{flags} {filters}")
    if not parsed.has(filters):
        parsed.limit_operands(0)


def _config(name: str, args: list[str]) -> None:
    queries = "-l --list --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool"
    parsed = Arguments(name, args, "-f --file --blob --type --default", posix=True)
    parsed.allow_only(f"{queries} {_CONFIG_FLAGS}")
    first = "".join(parsed.operands[:1])
    if not (parsed.has(queries) or first in ("get", "list")):
        parsed.limit_operands(1 if "." in first else 0)  # A key has a dot. `edit` has none.


def _reflog(name: str, args: list[str]) -> None:
    for arg in args:
        if arg in ("expire", "delete", "drop", "write"):
            raise can_write(f"{name} {arg}")
    if args and not is_known(args[0]):
        raise not_listed(f"{name} {args[0]}")
    _log_or_diff(name, args)


_SUBCOMMANDS = {
    "status rev-parse merge-base ls-files ls-tree cat-file describe name-rev for-each-ref": always,
    "show-ref show-branch cherry count-objects check-ignore check-attr check-mailmap": always,
    "check-ref-format var version patch-id verify-pack stripspace": always,
    "log diff show whatchanged shortlog rev-list blame annotate range-diff": _log_or_diff,
    "diff-tree diff-index diff-files": _log_or_diff,
    "grep": without("-O --open-files-in-pager", "-e -f -A -B -C -m"),
    "reflog": _reflog,
    "config": _config,
    "branch tag": _branch_or_tag,
    "stash": subcommands({"list show": _log_or_diff}),
    "remote": subcommands({"show get-url": always}, "-v --verbose", optional=True),
    "worktree sparse-checkout": subcommands({"list": always}),
    "submodule": subcommands({"status summary": always}, optional=True),
    "notes": subcommands({"list show": always}, with_value="--ref", optional=True),
    "bisect": subcommands({"log": always}),
    "bundle": subcommands({"verify list-heads": always}),
    "lfs": subcommands({"ls-files status env version": always}),
    "symbolic-ref": only("-q --quiet --short", operands=1),
    "hash-object": only("--stdin --no-filters", "-t"),
    "fsck": only(
        "--full --unreachable --dangling --no-dangling --no-reflogs --no-progress --strict"
    ),
    "help": only("-a --all -g --guides"),
    "ls-remote": only(
        "-h --heads --branches -t --tags --refs --symref --get-url -q --exit-code", "--sort"
    ),
    "clean": only("-d -f -x -X -q --force", "-e --exclude", needs="--dry-run -n"),
    "add": only("-A --all -u --update -v --verbose -f --force", needs="--dry-run -n"),
    "rm mv": only("-r -f --force --cached -v", needs="--dry-run -n"),
    "format-patch": only("--stat --no-stat --root", needs="--stdout"),
    "apply": only(
        "-v --verbose -R --reverse --cached --index --recount --ignore-whitespace",
        "-p --directory --include --exclude --whitespace",
        needs="--check --stat --numstat --summary",
    ),
}
