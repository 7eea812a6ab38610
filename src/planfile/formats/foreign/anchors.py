"""Which file of the repository a partial path means, judged by where the plan's other files are."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

from planfile.formats.foreign.mentions import Mention, Strength
from planfile.formats.foreign.names import is_root_file
from planfile.formats.foreign.path_index import PathIndex, folders_above
from planfile.formats.model import Action

_MOST_NAMESAKES = 200
_MOST_BASES = 8
_ENOUGH_VOTES = 2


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
            return self._from_only_base(path) or path
        top, slash, rest = path.partition("/")
        if slash and top in self._project_names and self._fits_better(rest, path):
            return rest
        if "/" not in path.rstrip("/"):
            return self._resolve_name(path, is_new)
        return self._resolve_path(path, is_new)

    def _from_only_base(self, path: str) -> str | None:
        """A path that the root has too, in a plan whose other paths all start somewhere else."""
        if "/" not in path or path.endswith(".md") or self._bases[""] > 1:
            return None
        base = self._likely_bases[0] if self._likely_bases else ""
        return base + path if self._bases[base] > 1 and base + path in self._repository else None

    def _fits_better(self, path: str, other: str) -> bool:
        if path in self._repository or f"{other.partition('/')[0]}/" not in self._repository:
            return True
        return self._depth(path) > self._depth(other)

    def _depth(self, path: str, base: str = "") -> int:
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
        return self._best(fits, name) or name

    def _resolve_path(self, path: str, is_new: bool) -> str:
        fits = self._repository.completions(path, _MOST_NAMESAKES)
        if self._has_folder(path) or is_new:
            # A new file is not short for its namesake elsewhere, unless the plan works there.
            fits = [fit for fit in fits if self._is_from_base(fit, path) or self._is_beside(fit)]
        # .NET plans drop the start of a folder's name: `Tags/A.cs` for `Shop.Tags/A.cs`.
        fits = fits or self._repository.completions(path, after=".")
        if fits:
            return self._best(fits, path) or path
        return self._place_by_folder(path)

    def _best(self, fits: list[str], path: str) -> str | None:
        """The only fit, or the only one that is clearly where the plan works."""
        if len(fits) < 2:
            return fits[0] if fits else None
        from_base = [fit for fit in fits if self._is_from_base(fit, path)]
        if len(from_base) == 1 and "/" in path:
            return from_base[0]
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
            best = self._best(fits, folder)
            if best:
                return best + path.removeprefix(folder)
        if depth:
            return base + path
        is_only_base = self._bases[base] > 1 and not self._bases[""] and not path.startswith(".")
        return base + path if is_only_base else self._home + path

    def _is_in_reach(self, base: str) -> bool:
        """Whether a plan that has confirmed no path from the root may write from this folder."""
        return base in self._above and not self._bases[""]

    @cached_property
    def _project_names(self) -> set[str]:
        """The first folders that are only the repository's name: `shop` in `shop/src/a.py`.

        A new project has files such as `src/index.ts` too, but the plan does not modify them.
        """
        votes: Counter[str] = Counter()
        for path, action in {(mention.path, mention.action) for mention in self._mentions}:
            top, _, rest = path.partition("/")
            if rest and not self._repository.has_tail(path):
                votes[top] += self._vote(f"{top}/", rest, action)
        return {top for top in votes if votes[top] >= _ENOUGH_VOTES}

    def _vote(self, top: str, rest: str, action: Action | None) -> int:
        """How strongly one path speaks for leaving out its first folder, or against it."""
        is_there = rest in self._repository
        if is_there and action in ("modify", "delete"):
            return 3 * _ENOUGH_VOTES
        if self._repository.has_tail(top):  # A package may be called like its project.
            is_doubled = rest.startswith(top) and top + top not in self._repository
            return _ENOUGH_VOTES if is_doubled else 0
        if is_root_file(rest):
            return -2 * _ENOUGH_VOTES if action == "create" else -1
        depth = self._depth(rest)
        if depth > 1 or (is_there and action is None):
            return _ENOUGH_VOTES
        return 1 if is_there else depth - 1


def _folder_of(path: str) -> str:
    """The folder that holds a file. A folder is its own."""
    return posixpath.join(posixpath.dirname(path), "")


def _count_in(known: Collection[str], paths: Iterable[str]) -> int:
    return sum(path in known for path in paths)
