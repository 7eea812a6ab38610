"""Look up paths by how they end. A folder's path ends in a slash."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache


class PathIndex(frozenset[str]):
    @cached_property
    def _reversed(self) -> list[str]:
        """Reversed and sorted, paths that end alike are neighbours."""
        return sorted(path[::-1] for path in self)

    @cached_property
    def has_spaces(self) -> bool:
        return any(" " in path for path in self)

    def completions(self, tail: str, most: int = 2) -> list[str]:
        """Paths that end in `/tail`. Two are enough to tell whether one is unique."""
        key = f"/{tail}"[::-1]
        start = bisect_left(self._reversed, key)
        stop = bisect_left(self._reversed, f"{key}\U0010ffff", start)
        return [path[::-1] for path in self._reversed[start : min(stop, start + most)]]

    def has_tail(self, tail: str) -> bool:
        return tail in self or bool(self.completions(tail))


@lru_cache(maxsize=4)
def index_repository(files: frozenset[str]) -> PathIndex:
    """The files and their folders."""
    holders = {file.rpartition("/")[0] for file in files} - {""}
    return PathIndex(files | {above for each in holders for above in folders_above(f"{each}/.")})


def folders_above(path: str) -> Iterator[str]:
    """The folders that hold a path, from the top down."""
    end = path.find("/")
    while 0 <= end < len(path) - 1:
        yield path[: end + 1]
        end = path.find("/", end + 1)
