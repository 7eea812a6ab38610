"""Finding the existing file that a path was probably meant to name."""

from __future__ import annotations

import os
import unicodedata

# Every folder may have its own, so a namesake elsewhere says nothing.
_COMMON_STEMS = frozenset(
    {"__init__", "conftest", "index", "main", "mod", "page", "readme", "route"}
)


class NearMisses:
    def __init__(self, root: str) -> None:
        self._root = root
        self._listings: dict[str, dict[str, bool]] = {}

    def of(self, path: str) -> str | None:
        """None if the path exists, or is like nothing that does."""
        if self._exists(path):
            return None
        if " " in path and self._exists(last_word := path.rpartition(" ")[2]):
            return last_word
        folder, rest = "", path.rstrip("/")
        while "/" in rest and self._listing(folder).get(rest.partition("/")[0]):
            name, _, rest = rest.partition("/")
            folder += f"{name}/"
        name, slash, below = rest.partition("/")
        siblings = self._listing(folder)
        for sibling in siblings:
            if _is_slip(name, sibling) and self._exists(
                meant := f"{folder}{sibling}{slash}{below}"
            ):
                return meant
        if not slash and name.partition(".")[0].lower() in _COMMON_STEMS:
            return None
        deeper = [
            f"{folder}{sub}/" for sub, is_folder in siblings.items() if is_folder and sub[0] != "."
        ]
        found = [
            sub + rest for sub in deeper if name in self._listing(sub) and self._exists(sub + rest)
        ]
        return found[0] if len(found) == 1 else None

    def _exists(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self._root, path))

    def _listing(self, folder: str) -> dict[str, bool]:
        """The names in a folder, and which are folders."""
        if folder not in self._listings:
            try:
                with os.scandir(os.path.join(self._root, folder)) as entries:
                    self._listings[folder] = dict(
                        sorted((entry.name, entry.is_dir()) for entry in entries)
                    )
            except OSError:
                self._listings[folder] = {}
        return self._listings[folder]


def _is_slip(typed: str, real: str) -> bool:
    """Whether two names differ only in case or accents, or in a letter or two of one word."""
    if abs(len(typed) - len(real)) > 2:
        return False
    a, b = (unicodedata.normalize("NFC", name).casefold() for name in (typed, real))
    before = os.path.commonprefix([a, b])
    a, b = a[len(before) :], b[len(before) :]
    after = os.path.commonprefix([a[::-1], b[::-1]])[::-1]
    a, b = a[: len(a) - len(after)], b[: len(b) - len(after)]
    if not a and not b:
        return True
    within_word = before[-1:].isalpha() or after[:1].isalpha()
    small = len(a) + len(b) <= 2 or (len(a) == 2 and a == b[::-1])
    return within_word and small and not any(char.isdigit() for char in a + b)
