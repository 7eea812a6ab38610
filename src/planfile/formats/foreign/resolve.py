"""From a name as the plan spells it to a path in the repository."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from planfile.formats.foreign.dialects import Dialect
from planfile.formats.foreign.evidence import Evidence, Mention
from planfile.formats.foreign.names import is_root_file
from planfile.formats.foreign.repository import PathIndex, folders_above

_ABSOLUTE = re.compile(r"/|~|[A-Za-z]:")
_ROOTED = re.compile(
    r"/(?:src|lib|app|apps|packages|docs|specs|tests?|scripts|frontend|backend|\.github)/"
)
_SETTINGS = re.compile(r"(?:~|/root|/(?:home|Users)/[^/]+)/\.|/(?:etc|usr|dev|proc)/")
_NEVER_PLANNED = frozenset({"..", ".git", ".planfile", "node_modules", "__pycache__"})


def resolve(
    mentions: Sequence[Mention], plan: str, dialect: Dialect, repository: PathIndex
) -> list[Mention]:
    """Mentions with paths relative to the root, less those of files outside it and of the plan itself."""
    home = "" if _ABSOLUTE.match(plan) else posixpath.dirname(plan)
    anchored = [m for m in _anchored(mentions, home, repository) if _is_inside(m.path)]
    names = _Names(anchored, repository)

    def is_planning(path: str) -> bool:
        in_home = home and dialect.companions and path.startswith(f"{home}/")
        return (
            bool(in_home)
            or path == plan
            or any(fnmatchcase(path, glob) for glob in dialect.companions)
        )

    completed = (m._replace(path=names.complete(m)) for m in anchored if not is_planning(m.path))
    return [m for m in completed if _is_inside(m.path) and not is_planning(m.path)]


def _is_inside(path: str) -> bool:
    parts = path.lower().removesuffix("/").split("/")
    return (
        all(parts)
        and "." not in parts
        and _NEVER_PLANNED.isdisjoint(parts)
        and not _ABSOLUTE.match(path)
    )


def _anchored(mentions: Sequence[Mention], home: str, repository: PathIndex) -> Iterator[Mention]:
    """Rid the paths of what ties them to the plan's folder or to the author's disk."""
    checkouts = _checkouts(mentions, repository)
    for mention in mentions:
        path = mention.path
        if _ABSOLUTE.match(path):
            checkout = next((folder for folder in folders_above(path) if folder in checkouts), None)
            path = path.removeprefix(checkout or ("/" if _ROOTED.match(path) else ""))
        elif mention.linked:
            path = _link_target(path, home, repository)
        yield mention._replace(path=path.removeprefix("./"))


def _checkouts(mentions: Sequence[Mention], repository: PathIndex) -> set[str]:
    """Where the author kept the repository: what is left of an absolute path without a known file."""
    paths = {mention.path for mention in mentions}
    known = repository or {path for path in paths if "/" in path}
    checkouts: set[str] = set()
    for path in paths:
        if _ABSOLUTE.match(path) and not _SETTINGS.match(path) and not path.endswith("/"):
            checkouts.update(
                [top for top in folders_above(path) if path.removeprefix(top) in known][:1]
            )
    return checkouts


def _link_target(target: str, home: str, repository: PathIndex) -> str:
    """Links are relative to the plan in some files and to the root in others."""
    joined = posixpath.normpath(posixpath.join(home, target)) + (
        "/" if target.endswith("/") else ""
    )
    if target in repository:
        return target
    if joined in repository or joined.startswith("../"):
        return joined
    if target.startswith("../../"):
        return target.rpartition("../")[
            2
        ]  # It aims at the root, even if the plan was since moved deeper.
    return joined if target.startswith(("./", "../")) else target


class _Names:
    """Completes a partial name from the repository and from the plan's other mentions."""

    def __init__(self, mentions: Sequence[Mention], repository: PathIndex) -> None:
        self._repository = repository
        self._changed = _fullest({m.path for m in mentions if m.evidence is not Evidence.CITED})
        self._named = _fullest({m.path for m in mentions})
        listed = {m.path for m in mentions if m.evidence is Evidence.LISTED}
        self._listed_roots = {path for path in listed if is_root_file(path)}
        self._tops = {_top(path) for path in listed if "/" in path and path in self._named}

    def complete(self, mention: Mention) -> str:
        """The whole path; the name itself if nothing more is known; "" if it adds nothing to the plan."""
        path = mention.path
        if "*" in path:
            return path
        nested = mention.folder + path if not _ABSOLUTE.match(mention.folder) else path
        if not self._is_whole(mention) and not (is_root_file(path) and path in self._repository):
            if longer := self._changed.longer(path) or self._named.longer(path):
                return self._in_repository(longer[0]) if len(longer) == 1 else ""
            if "/" not in path and (
                self._repository.knows(nested) or not self._repository.knows(path)
            ):
                path = nested
        elif "/" not in path and mention.evidence is Evidence.LISTED:
            path = nested
        return path if mention.new and "/" not in path else self._in_repository(path)

    def _is_whole(self, mention: Mention) -> bool:
        path = mention.path
        if "/" not in path:
            return path in self._listed_roots
        return path in self._repository or (
            mention.evidence is Evidence.LISTED and _top(path) in self._tops
        )

    def _in_repository(self, path: str) -> str:
        # A new file in a folder that exists is not shorthand for its namesake elsewhere.
        if (
            path in self._repository
            or f"{posixpath.dirname(path.rstrip('/'))}/" in self._repository
        ):
            return path
        longer = self._repository.longer(path)
        return longer[0] if len(longer) == 1 else path


def _fullest(paths: set[str]) -> PathIndex:
    """Without the paths that are the tail of another."""
    index = PathIndex(paths)
    return PathIndex(path for path in paths if not index.longer(path))


def _top(path: str) -> str:
    return path.partition("/")[0]
