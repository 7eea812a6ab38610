"""Look up paths by how they end."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache


class PathIndex:
    """Files, and folders with a closing slash. Reversed and sorted, paths that end alike are neighbours."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = frozenset(paths)
        self._reversed = sorted(path[::-1] for path in self._paths)

    def __contains__(self, path: str) -> bool:
        return path in self._paths

    def __len__(self) -> int:
        return len(self._paths)

    def longer(self, tail: str) -> list[str]:
        """Paths that end in `/tail`: two at most, which is enough to tell whether one is unique."""
        key = f"/{tail}"[::-1]
        start = bisect_left(self._reversed, key)
        return [path[::-1] for path in self._reversed[start : start + 2] if path.startswith(key)]

    def knows(self, tail: str) -> bool:
        return tail in self or bool(self.longer(tail))


def index_repository(files: Collection[str]) -> PathIndex:
    return _index(files if isinstance(files, frozenset) else frozenset(files))


@lru_cache(maxsize=4)
def _index(files: frozenset[str]) -> PathIndex:
    return PathIndex(files | {folder for file in files for folder in folders_above(file)})


def folders_above(path: str) -> Iterator[str]:
    """From the top down, each with its closing slash."""
    end = path.find("/")
    while 0 <= end < len(path) - 1:
        yield path[: end + 1]
        end = path.find("/", end + 1)
