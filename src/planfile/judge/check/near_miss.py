"""Finding the existing file that a path was probably meant to name."""

import os
import unicodedata

# Every folder may have its own, so one of the same name elsewhere says nothing.
_COMMON_STEMS = {"__init__", "conftest", "index", "main", "mod", "page", "readme", "route"}


class NearMisses:
    def __init__(self, root: str) -> None:
        self._root = root
        self._listings: dict[str, dict[str, bool]] = {}

    def of(self, path: str) -> str | None:
        """None if the path exists, or is like nothing that does."""
        if self._exists(path):
            return None
        last_word = path.rpartition(" ")[2]
        if " " in path and self._exists(last_word):
            return last_word
        folder, rest = "", path.rstrip("/")
        name, slash, below = rest.partition("/")
        while slash and self._listing(folder).get(name):  # Go down as far as the folders exist.
            folder, rest = f"{folder}{name}/", below
            name, slash, below = rest.partition("/")
        return self._misspelt(folder, rest) or self._one_level_down(folder, rest)

    def _misspelt(self, folder: str, rest: str) -> str | None:
        name, slash, below = rest.partition("/")
        for sibling in self._listing(folder):
            meant = f"{folder}{sibling}{slash}{below}"
            if _is_typo(name, sibling) and self._exists(meant):
                return meant
        return None

    def _one_level_down(self, folder: str, rest: str) -> str | None:
        name, slash, _ = rest.partition("/")
        if not slash and name.partition(".")[0].lower() in _COMMON_STEMS:
            return None
        found = []
        for child, is_folder in self._listing(folder).items():
            if is_folder and not child.startswith("."):
                inner = f"{folder}{child}/"
                if name in self._listing(inner) and self._exists(inner + rest):
                    found.append(inner + rest)
        return found[0] if len(found) == 1 else None

    def _exists(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self._root, path))

    def _listing(self, folder: str) -> dict[str, bool]:
        """The names in a folder, and which are folders."""
        if folder not in self._listings:
            try:
                with os.scandir(os.path.join(self._root, folder)) as entries:
                    names = sorted((entry.name, entry.is_dir()) for entry in entries)
            except OSError:
                names = []
            self._listings[folder] = dict(names)
        return self._listings[folder]


def _is_typo(typed: str, real: str) -> bool:
    """Whether two names differ only in case or accents, or in a letter or two of one word."""
    if abs(len(typed) - len(real)) > 2:
        return False
    a, b = (unicodedata.normalize("NFC", name).casefold() for name in (typed, real))
    if a == b:
        return True
    prefix = os.path.commonprefix([a, b])
    a, b = a.removeprefix(prefix), b.removeprefix(prefix)
    suffix = os.path.commonprefix([a[::-1], b[::-1]])[::-1]
    a, b = a.removesuffix(suffix), b.removesuffix(suffix)
    within_word = prefix[-1:].isalpha() or suffix[:1].isalpha()
    swapped = len(a) == 2 and a == b[::-1]
    is_number = any(char.isdigit() for char in a + b)
    return within_word and (len(a + b) <= 2 or swapped) and not is_number
