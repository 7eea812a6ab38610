"""Find the commands that would remove planfile's state: the task, the log and the undo data."""

import os
import re
from fnmatch import fnmatchcase

from planfile.base.paths import STATE_DIR, find_root

from .denials import Denied
from .finder import Finder, with_previous
from .rules import Arguments
from .syntax import Command

_REMOVERS = ("rm", "unlink", "shred", "trash", "mv")
_NARROW_A_SEARCH = {
    *("!", "-not", "-prune", "-path", "-regex", "-empty", "-mtime"),
    *("-exclude", "-nohidden"),  # Only bfs has these.
}
# One of each kind that may not be lost. A glob is tried on these.
_RECORDS = ("task.json", "task-0.json", "log.jsonl", "undo/0.json")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")


class RemovalFinder(Finder):
    """Follows `cd`, since a command's reach depends on where it runs."""

    def __init__(self, cwd: str, root: str) -> None:
        super().__init__()
        self._root = root
        self.variables = {"PWD": cwd, "OLDPWD": cwd, "HOME": os.path.expanduser("~")}

    @property
    def _cwd(self) -> str:
        return self.variables["PWD"]

    def visit_command(self, command: Command, stdin: str) -> str:
        before = self._cwd
        printed = super().visit_command(command, stdin)
        if command.keyword == "(":
            self.variables["PWD"] = before
        return printed

    def printed_by(self, argv: list[str], stdin: str) -> str:
        if argv == ["pwd"]:
            return self._cwd
        if argv == ["git", "rev-parse", "--show-toplevel"]:
            return find_root(self._cwd) or ""
        return super().printed_by(argv, stdin)

    def is_sought(self, name: str, args: list[str], stdin: str) -> bool:
        try:
            if name in ("cd", "pushd", "popd"):
                self._change_folder(name, Arguments(name, args).operands)
            elif name in _REMOVERS:
                return self._removes(Arguments(name, args, "-t --target-directory"))
            elif name in ("find", "bfs"):
                return self._find_removes(args)
            elif name == "git":
                return self._git_removes(args)
        except Denied:  # An argument that cannot be read.
            pass
        return False

    def _change_folder(self, name: str, operands: list[str]) -> None:
        target = operands[0] if operands else "~"
        if name == "popd" or target == "-":
            target = self.variables["OLDPWD"]
        self.variables |= {"OLDPWD": self._cwd, "PWD": _resolve(self._cwd, target)}

    def _removes(self, parsed: Arguments) -> bool:
        operands = [path for operand in parsed.operands for path in _expand_braces(operand)]
        if parsed.name == "mv" and not parsed.has("-t --target-directory"):
            operands = operands[:-1]
        return any(self._overlaps_state(path) for path in operands if path)

    def _overlaps_state(self, glob: str) -> bool:
        """Whether a path or a shell's glob names the state, a part of it or a folder above it."""
        state = os.path.join(self._root, STATE_DIR)
        for name, pattern in zip(
            state.split("/"), _resolve(self._cwd, glob).split("/"), strict=False
        ):
            is_hidden = name.startswith(".") and not pattern.startswith(".")
            if name != pattern and (is_hidden or not fnmatchcase(name, pattern)):
                return False
        return True

    def _find_removes(self, args: list[str]) -> bool:
        """Only a search by name alone, or with no test, is understood."""
        if not {"-delete", "-rm", *_REMOVERS} & set(args):
            return False
        first_test = next((at for at, arg in enumerate(args) if arg.startswith(("-", "!", "("))), 0)
        if not any(map(self._overlaps_state, args[:first_test] or ["."])):
            return False
        if _NARROW_A_SEARCH & set(args):
            return False
        globs = [arg for previous, arg in with_previous(args) if previous in ("-name", "-iname")]
        names = [STATE_DIR, *(name for record in _RECORDS for name in record.split("/"))]
        return any(fnmatchcase(name, glob) for name in names for glob in globs or ["*"])

    def _git_removes(self, args: list[str]) -> bool:
        git = Arguments("git", args, "-C -c --git-dir --work-tree", posix=True)
        folder = self._cwd
        for path in git.values("-C"):
            folder = _resolve(folder, path)
        if not git.operands or find_root(folder) != self._root:
            return False
        subcommand, *rest = git.operands
        if subcommand == "clean":
            return self._clean_removes(Arguments("git", rest, "-e --exclude"), folder)
        if subcommand == "stash":
            return self._stash_removes(Arguments("git", rest, "-m --message"), folder)
        return False

    def _clean_removes(self, clean: Arguments, folder: str) -> bool:
        if not clean.has("-x -X") or clean.has("-n --dry-run -h --help"):
            return False
        if not clean.has("-d") and not clean.operands:  # Then git enters no untracked folder.
            return False
        if _is_spared(clean):
            return False
        return any(
            self._selects_state(pathspec, folder, only_ignored=clean.has("-X"))
            for pathspec in clean.operands or ["."]
        )

    def _stash_removes(self, stash: Arguments, folder: str) -> bool:
        if not stash.has("-a --a --al --all"):
            return False
        pathspecs = stash.operands
        if pathspecs[:1] == ["save"]:  # The words after it are a message.
            pathspecs = []
        elif pathspecs[:1] == ["push"]:
            pathspecs = pathspecs[1:]
        return any(self._selects_state(pathspec, folder) for pathspec in pathspecs or [":/"])

    def _selects_state(self, pathspec: str, folder: str, *, only_ignored: bool = False) -> bool:
        """With `-X`, git removes an ignored folder whole if a pathspec could match within it."""
        if pathspec.startswith(":"):  # With magic, as in `:/` or `:!src`, it may select anything.
            return True
        path = os.path.relpath(_resolve(folder, pathspec), self._root)
        if only_ignored:
            path = re.sub(r"[*?\[].*", "*", path)
        if path == "." or path.startswith(f"{STATE_DIR}/"):
            return True
        return any(_covers(path, record) for record in _RECORDS)


def _is_spared(clean: Arguments) -> bool:
    """Whether `-e` keeps the state. With `-X` it names more to remove, unless it is negated."""
    patterns = clean.values("-e --exclude")
    if clean.has("-X"):
        kept = [pattern[1:].strip("/") for pattern in patterns if pattern.startswith("!")]
        return STATE_DIR in kept and bool({f"{STATE_DIR}/*", f"{STATE_DIR}/**"} & set(kept))
    kept = [pattern.removeprefix("**/").strip("/") for pattern in patterns]
    return all(any(_covers(glob, record) for glob in kept) for record in _RECORDS)


def _covers(glob: str, record: str) -> bool:
    return fnmatchcase(STATE_DIR, glob) or fnmatchcase(f"{STATE_DIR}/{record}", glob)


def _expand_braces(word: str) -> list[str]:
    """Only the first `{a,b}`."""
    braces = _BRACES.search(word)
    if braces is None:
        return [word]
    return [
        word[: braces.start()] + choice + word[braces.end() :] for choice in braces[1].split(",")
    ]


def _resolve(folder: str, path: str) -> str:
    possible = path.replace("\0", "?").encode(errors="replace").decode()
    return os.path.realpath(os.path.join(folder, os.path.expanduser(possible)))
