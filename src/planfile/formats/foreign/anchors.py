"""Which file of the repository a partial path means, judged by where the plan's other files are."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

from planfile.formats.foreign.mentions import Mention, Strength
from planfile.formats.foreign.names import is_root_file
from planfile.formats.foreign.path_index import PathIndex, folders_above

_MOST_NAMESAKES = 200
_MOST_BASES = 8


class Anchors:
    """The paths of a plan that the repository confirms, and the folders that they start from.

    `project` is the folder of the project that the plan lies in.
    """

    def __init__(self, mentions: list[Mention], project: str, repository: PathIndex) -> None:
        self._repository = repository
        self._project = project
        self._mentions = mentions
        paths = dict.fromkeys(mention.path for mention in mentions)
        self._confirmed = {path: fit for path in paths if (fit := self._only_fit(path))}
        partial = {path: fit for path, fit in self._confirmed.items() if "/" in path.rstrip("/")}
        self._bases = Counter(fit.removesuffix(path) for path, fit in partial.items())

        # The namesake of a new file proves nothing.
        proven = [m for m in mentions if m.path in self._confirmed]
        proven = [m for m in proven if m.action != "create" or "/" in m.path]
        changed = [m for m in proven if m.strength is not Strength.CITED] or proven
        self._folders = {_folder_of(self._confirmed[mention.path]) for mention in changed}
        self._above = {above for folder in self._folders for above in folders_above(f"{folder}_")}

    def resolve(self, path: str, *, is_new: bool) -> str:
        """The path from the root. It stays as it is if nothing speaks for one reading."""
        if not self._repository:
            return path
        if self._home + path in self._repository:
            return self._home + path
        if path in self._repository:
            return path
        if "/" not in path.rstrip("/"):
            return self._resolve_name(path, is_new)
        return self._resolve_path(path, is_new)

    def _depth(self, path: str, base: str) -> int:
        """How many of a path's folders there are below `base`."""
        return _count_in(self._repository, (base + folder for folder in folders_above(path)))

    def _only_fit(self, path: str) -> str | None:
        for whole in (self._project + path, path):
            if whole in self._repository:
                return whole
        fits = self._repository.completions(path)
        return fits[0] if len(fits) == 1 and not self._has_folder(path) else None

    def _has_folder(self, path: str) -> bool:
        return _folder_of(path.rstrip("/")) in self._repository

    @cached_property
    def _home(self) -> str:
        """The plan's own project, unless its paths are seen to start at the root."""
        paths = (mention.path for mention in self._mentions)
        from_root = sum(path.startswith(self._project) for path in set(paths) - {self._project})
        is_home = self._bases[self._project] >= max(from_root, self._bases[""] - 1)
        return self._project if is_home else ""

    @cached_property
    def _likely_bases(self) -> list[str]:
        """The folders from which the plan writes its paths, the likeliest first."""
        bases = [base for base, _ in self._bases.most_common(_MOST_BASES)]
        named = [fit for fit in self._confirmed.values() if fit.endswith("/")][:_MOST_BASES]
        return [self._home, *bases] if self._home else bases or named

    def _resolve_name(self, name: str, is_new: bool) -> str:
        fits = self._repository.completions(name, _MOST_NAMESAKES)
        if is_new:  # A namesake far from the plan's other files is another file.
            fits = [fit for fit in fits if self._nearness(fit) and not is_root_file(name)]
        return self._best(fits) or name

    def _resolve_path(self, path: str, is_new: bool) -> str:
        fits = self._repository.completions(path, _MOST_NAMESAKES)
        if self._has_folder(path) or is_new:
            # A new file is not short for its namesake elsewhere, unless the plan works there.
            fits = [fit for fit in fits if self._is_from_base(fit, path)]
        if fits:
            return self._best(fits) or path
        return self._place_by_folder(path)

    def _best(self, fits: list[str]) -> str | None:
        """The only fit, or the only one that is clearly where the plan works."""
        if len(fits) < 2:
            return fits[0] if fits else None
        first, second = sorted(fits, key=self._nearness, reverse=True)[:2]
        is_near = self._is_beside(first) or self._nearness(first) > 1
        return first if is_near and self._nearness(first) > self._nearness(second) else None

    def _is_from_base(self, fit: str, path: str) -> bool:
        return fit.removesuffix(path) in self._likely_bases

    def _is_beside(self, path: str) -> bool:
        return _folder_of(path) in self._folders

    def _nearness(self, path: str) -> int:
        """How many of a path's folders hold a confirmed path, and one more if its own does."""
        return _count_in(self._above, folders_above(path)) + self._is_beside(path)

    def _place_by_folder(self, path: str) -> str:
        """A file that is not there yet goes where most of its folders are."""
        base = max([*self._likely_bases, ""], key=lambda base: self._depth(path, base))
        depth = self._depth(path, base)
        for folder in reversed(list(folders_above(path))[depth:][:_MOST_BASES]):
            fits = self._repository.completions(folder, _MOST_NAMESAKES)
            if depth or folder.count("/") == 1:  # Many a folder is called `tests/`.
                fits = [fit for fit in fits if self._is_in_reach(fit.removesuffix(folder))]
            best = self._best(fits)
            if best:
                return best + path.removeprefix(folder)
        return (base if depth else self._home) + path

    def _is_in_reach(self, base: str) -> bool:
        """Whether a plan that has confirmed no path from the root may write from this folder."""
        return base in self._above and not self._bases[""]


def _folder_of(path: str) -> str:
    """The folder that holds a file. A folder is its own."""
    return posixpath.join(posixpath.dirname(path), "")


def _count_in(known: Collection[str], paths: Iterable[str]) -> int:
    return sum(path in known for path in paths)
