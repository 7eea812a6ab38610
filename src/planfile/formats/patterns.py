"""Matching files against the paths, folders and globs that a plan names."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from planfile.formats.markup import clean_path

_BRACES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")  # `{a,b}`
_WILDCARD = re.compile(r"[*?]|\[\w-\w")
_LITERAL_BRACKET = re.compile(r"\[(?![!^]?(?:\w-\w)+\])")  # `[id]` is a name, `[0-9]` a class.
_REMARK = re.compile(r" \(|: | [—–-] ")  # Where the path ends in `db/ (not ours)`.
_MOST_ALTERNATIVES = 64
_LONGEST_GLOB = 256
_LONGEST_PATH = 4096
_UNNAMED = "\0"  # No path has it, so only a wildcard matches it.
_MANY = 16  # More characters or folders than a glob spells out with `?` or `*/`.


def is_glob(entry: str) -> bool:
    return len(entry) <= _LONGEST_GLOB and bool(_WILDCARD.search(entry) or _BRACES.search(entry))


def is_folder_or_glob(entry: str) -> bool:
    """By its spelling alone."""
    return entry.endswith("/") or is_glob(entry)


def with_parents(path: str) -> Iterator[str]:
    """A path, then each folder above it."""
    path = path[:_LONGEST_PATH].rstrip("/")
    while path:
        yield path
        path = path.rpartition("/")[0]


class Patterns:
    """Paths, folders and globs to match files against. An entry that is prose matches none.

    A folder matches all below it, and a glob without a slash matches at any depth.
    """

    def __init__(self, entries: Iterable[str]) -> None:
        self._names: dict[str, str] = {}
        self._globs: list[tuple[list[str], str]] = []
        for entry in entries:
            for name in {entry.strip("/"), _without_remark(entry)}:
                self._names.setdefault(name, entry)
                if name == ".":
                    self._globs.append((["**"], entry))
                elif is_glob(name):
                    self._globs += [(_segments(glob), entry) for glob in _expand_braces(name)]

    def match(self, path: str) -> str | None:
        """The entry that matches `path`."""
        for name in with_parents(path):
            if name in self._names:
                return self._names[name]
        parts = path.rstrip("/").split("/")
        for segments, entry in self._globs:
            if _matches(segments, parts):
                return entry
        return None

    def covers(self, entry: str) -> bool:
        """Whether all that another list's entry matches is matched here."""
        name = _without_remark(entry)
        if name in self._names or entry.strip("/") in self._names:
            return True
        paths = _examples(name) if is_glob(name) else [name]
        return all(self.match(path) is not None for path in paths)


def _without_remark(entry: str) -> str:
    return clean_path(_REMARK.split(entry, 1)[0]).strip("/")


def _examples(glob: str) -> Iterator[str]:
    """Paths that a glob matches, and that a narrower glob does not."""
    for option in _expand_braces(glob):
        *folders, last = option.split("/") if "/" in option else ["**", option]
        for depth in (0, _MANY):
            segments = []
            for folder in folders:
                segments += ["*"] * depth if folder == "**" else [folder]
            path = "/".join([*segments, last])
            yield path.replace("?", _UNNAMED).replace("*", _UNNAMED * _MANY)


def _expand_braces(glob: str) -> list[str]:
    done, todo = [], [glob]
    for _ in range(_MOST_ALTERNATIVES):
        if not todo:
            break
        glob = todo.pop()
        braces = _BRACES.search(glob)
        if braces:
            for option in braces[1].split(",")[:_MOST_ALTERNATIVES]:
                todo.append(glob[: braces.start()] + option.strip() + glob[braces.end() :])
        else:
            done.append(glob)
    return done + todo


def _segments(glob: str) -> list[str]:
    if "/" not in glob:
        glob = f"**/{glob}"
    return _LITERAL_BRACKET.sub("[[]", glob).split("/")


def _matches(segments: list[str], parts: list[str]) -> bool:
    reached = {0}  # How many parts the segments so far can have matched.
    for segment in segments:
        if segment == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(parts) and fnmatchcase(parts[n], segment)}
        if not reached:
            return False
    return True
