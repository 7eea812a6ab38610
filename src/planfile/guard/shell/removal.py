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
_RECORDS = tuple(f"{STATE_DIR}/{name}" for name in ("task.json", "undo.json", "log.jsonl"))
_PATHSPEC = re.compile(r"(?::\((?P<long>[^)]*)\)|:(?P<short>[/!^]*):?)?(?P<path>.*)", re.DOTALL)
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
        names = [STATE_DIR, *map(os.path.basename, _RECORDS)]
        return any(fnmatchcase(name, glob) for name in names for glob in globs or ["*"])

    def _git_removes(self, args: list[str]) -> bool:
        git = Arguments("git", args, "-C -c --git-dir --work-tree", posix=True)
        folder = self._cwd
        for path in git.values("-C"):
            folder = _resolve(folder, path)
        if not git.operands or find_root(folder) != self._root:
            return False
        here = os.path.relpath(folder, self._root)
        subcommand, *rest = git.operands
        if subcommand == "clean":
            return self._clean_removes(Arguments("git", rest, "-e --exclude"), here)
        if subcommand == "stash":
            return self._stash_removes(Arguments("git", rest, "-m --message"), here)
        return False

    def _clean_removes(self, clean: Arguments, here: str) -> bool:
        if not clean.has("-x -X") or clean.has("-n --dry-run -h --help"):
            return False
        if not clean.has("-d") and not clean.operands:  # Then git enters no untracked folder.
            return False
        if _is_spared(clean):
            return False
        return self._selects_state(clean.operands or ["."], here, only_ignored=clean.has("-X"))

    def _stash_removes(self, stash: Arguments, here: str) -> bool:
        if not stash.has("-a --a --al --all"):
            return False
        pathspecs = stash.operands
        if pathspecs[:1] == ["save"]:  # The words after it are a message.
            pathspecs = []
        elif pathspecs[:1] == ["push"]:
            pathspecs = pathspecs[1:]
        return self._selects_state(pathspecs or [":/"], here, only_ignored=False)

    def _selects_state(self, pathspecs: list[str], here: str, *, only_ignored: bool) -> bool:
        """With `-X`, git removes an ignored folder whole if a pathspec could match within it."""
        included: list[str] = []
        excluded: list[str] = []
        for pathspec in pathspecs:
            path, excludes = self._read_pathspec(pathspec, here)
            if excludes:
                excluded.append(path)
            else:
                included.append(path)
        if only_ignored:
            included = [re.sub(r"[*?\[].*", "*", path) for path in included]
            excluded = []
        for record in _RECORDS:
            if _is_selected(record, included or [here]) and not _is_selected(record, excluded):
                return True
        return False

    def _read_pathspec(self, pathspec: str, here: str) -> tuple[str, bool]:
        """Its path from the root, and whether it excludes."""
        match = _PATHSPEC.fullmatch(pathspec)
        assert match
        magic = {*(match["long"] or "").split(","), *(match["short"] or "")}
        start = self._root if magic & {"top", "/"} else os.path.join(self._root, here)
        path = os.path.relpath(_resolve(start, match["path"]), self._root)
        return path, bool(magic & {"exclude", "!", "^"})


def _is_spared(clean: Arguments) -> bool:
    """Whether `-e` keeps the state. With `-X` it names more to remove, unless it is negated."""
    patterns = clean.values("-e --exclude")
    if clean.has("-X"):
        kept = [pattern[1:].strip("/") for pattern in patterns if pattern.startswith("!")]
        return STATE_DIR in kept and bool({f"{STATE_DIR}/*", f"{STATE_DIR}/**"} & set(kept))
    kept = [pattern.removeprefix("**/").strip("/") for pattern in patterns if pattern != "."]
    return all(_is_selected(record, kept) for record in _RECORDS)


def _is_selected(record: str, globs: list[str]) -> bool:
    return any(
        glob == "." or fnmatchcase(STATE_DIR, glob) or fnmatchcase(record, glob) for glob in globs
    )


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
