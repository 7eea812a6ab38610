"""Matching files against the paths, folders and globs that a plan names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from planfile.formats.native.entries import clean_path

_BRACES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_LITERAL_BRACKET = re.compile(r"\[(?![!^]?(?:\w-\w)+\])")  # `[id]` is a name, `[0-9]` a class.
_REMARK = re.compile(r" \(|: | [—–-] ")
_MOST_ALTERNATIVES = 64
_LONGEST_GLOB, _LONGEST_PATH = 256, 4096


def is_glob(entry: str) -> bool:
    return len(entry) <= _LONGEST_GLOB and bool(
        re.search(r"[*?]|\[\w-\w", entry) or _BRACES.search(entry)
    )


def with_parents(path: str) -> Iterator[str]:
    """A path, then each folder above it."""
    path = path[:_LONGEST_PATH].rstrip("/")
    while path:
        yield path
        path = path.rpartition("/")[0]


class Patterns:
    """A set of entries. Prose names no file, so it matches none. A folder matches all below it, and a
    glob without a slash matches at any depth, as in `.gitignore`."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._names: dict[str, str] = {}
        self._globs: list[tuple[list[str], str]] = []
        for entry in entries:
            for form in {entry, clean_path(_REMARK.split(entry, 1)[0])}:
                name = form.strip("/")
                self._names.setdefault(name, entry)
                if is_glob(name) or name == ".":
                    self._globs += [
                        (_segments(glob), entry) for glob in _expand("**" if name == "." else name)
                    ]

    def match(self, path: str) -> str | None:
        """The entry that takes in `path`."""
        named = next(
            (self._names[name] for name in with_parents(path) if name in self._names), None
        )
        parts = path.rstrip("/").split("/")
        return named or next((entry for glob, entry in self._globs if _matches(glob, parts)), None)


def _expand(glob: str) -> list[str]:
    done, todo = [], [glob]
    for _ in range(_MOST_ALTERNATIVES):
        if not todo:
            break
        glob = todo.pop()
        if braces := _BRACES.search(glob):
            options = braces[1].split(",")[:_MOST_ALTERNATIVES]
            todo += [
                glob[: braces.start()] + option.strip() + glob[braces.end() :] for option in options
            ]
        else:
            done.append(glob)
    return done + todo


def _segments(glob: str) -> list[str]:
    segments = _LITERAL_BRACKET.sub("[[]", glob).split("/")
    return ["**", *segments] if len(segments) == 1 else segments


def _matches(glob: list[str], parts: list[str]) -> bool:
    reached = {0}  # How many parts the segments so far can have taken.
    for segment in glob:
        if segment == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(parts) and fnmatchcase(parts[n], segment)}
        if not reached:
            return False
    return True
