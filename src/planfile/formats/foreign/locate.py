"""From a name as the plan spells it to a path in the repository."""

import os
import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from planfile.formats.foreign.anchors import Anchors
from planfile.formats.foreign.dialects import Dialect
from planfile.formats.foreign.mentions import Mention, Strength
from planfile.formats.foreign.names import is_root_file
from planfile.formats.foreign.path_index import PathIndex, folders_above
from planfile.formats.foreign.places import Home, is_document
from planfile.formats.patterns import is_folder_or_glob

_ABSOLUTE = re.compile(r"/|~|[A-Za-z]:")
# The settings of the user or the system, which are in no checkout.
_SETTINGS_FILE = re.compile(r"(?:~|/root|/(?:home|Users)/[^/]+)/\.|/(?:etc|usr|dev|proc)/")
_INVALID_PARTS = {"", ".", "..", ".git", ".planfile", "node_modules", "__pycache__"}


def locate(
    mentions: list[Mention],
    plan_path: str,
    home: Home,
    project: str,
    dialect: Dialect,
    repository: PathIndex,
) -> list[Mention]:
    """The mentions with paths from the root, without planning documents and files outside it."""
    plan_folder = "" if _ABSOLUTE.match(plan_path) else posixpath.dirname(plan_path)
    companions = dialect.companions.split()
    own_paths = home.own_paths
    if plan_folder and companions:
        own_paths += (home.folder,)
    inside = [m for m in _from_root(mentions, plan_folder, repository) if _is_inside(m.path)]
    # Beside the plan, only a file that is named in full can be work.
    files = {m.path for m in inside if not is_folder_or_glob(m.path)}

    def is_planning(path: str) -> bool:
        if path.startswith(own_paths):
            return path not in files or is_document(path)
        return path == plan_path or any(fnmatchcase(path, glob) for glob in companions)

    completer = _Completer(inside, project, repository)
    completed = [m._replace(path=completer.complete(m)) for m in inside if not is_planning(m.path)]
    return [m for m in completed if _is_inside(m.path) and not is_planning(m.path)]


def without_name(mentions: list[Mention], name: str, repository: PathIndex) -> list[Mention]:
    """Drop the folder that the author saw the repository in, if the rest of a path then fits.

    Unless it has the repository's name, it must lead all paths: one alone may just be wrong. A new
    project does not modify its files.
    """
    changing = {m.path for m in mentions if m.strength is not Strength.CITED and "/" in m.path}
    common = os.path.commonprefix(list(changing)) if len(changing) > 1 else ""
    for mention in mentions:
        top = mention.path.partition("/")[0]
        if _ABSOLUTE.match(mention.path) or {top, f"{top}/"} & repository:
            continue
        for lead in folders_above(mention.path):
            rest = mention.path.removeprefix(lead)
            must_exist = "/" in rest and mention.action != "create"
            leads_all = must_exist and common.startswith(lead) and not repository.has_tail(lead)
            if rest in repository and (leads_all or f"/{lead}".endswith(f"/{name}/")):
                return [m._replace(path=m.path.removeprefix(lead)) for m in mentions]
    return mentions


def _is_inside(path: str) -> bool:
    parts = path.lower().removesuffix("/").split("/")
    return _INVALID_PARTS.isdisjoint(parts) and not _ABSOLUTE.match(path)


def _from_root(mentions: list[Mention], folder: str, repository: PathIndex) -> Iterator[Mention]:
    """The mentions, with paths that depend on neither the plan's folder nor the author's disk."""
    checkouts = _find_checkouts({mention.path for mention in mentions}, repository)
    for mention in mentions:
        path = mention.path
        if _ABSOLUTE.match(path):
            tops = [top for top in folders_above(path) if top in checkouts]
            if tops:
                path = path.removeprefix(tops[0])
        elif mention.linked:
            path = _link_target(path, folder, repository)
        yield mention._replace(path=path.removeprefix("./"))


def _find_checkouts(paths: set[str], repository: PathIndex) -> set[str]:
    """Where the author kept the repository: the start of each absolute path to a known file."""
    known = repository or {path for path in paths if "/" in path}
    checkouts = set()
    for path in paths:
        if _ABSOLUTE.match(path) and not _SETTINGS_FILE.match(path) and not path.endswith("/"):
            for top in folders_above(path):
                if path.removeprefix(top) in known:
                    checkouts.add(top)
                    break
    return checkouts


def _link_target(target: str, plan_folder: str, repository: PathIndex) -> str:
    """The file that a link means. Some are relative to the plan, and others to the root."""
    if target in repository:
        return target
    from_plan = posixpath.normpath(posixpath.join(plan_folder, target))
    if target.endswith("/"):
        from_plan += "/"
    if from_plan in repository or from_plan.startswith("../"):
        return from_plan
    if target.startswith("../../"):  # It aims at the root, even if the plan was moved deeper.
        return target.rpartition("../")[2]
    return from_plan if target.startswith(("./", "../")) else target


class _Completer:
    """Completes a partial name from the plan's other mentions and from the repository."""

    def __init__(self, mentions: list[Mention], project: str, repository: PathIndex) -> None:
        self._repository = repository
        self._anchors = Anchors(mentions, project, repository)
        self._new = {m.path for m in mentions if m.action == "create"}
        self._known: dict[tuple[str, Strength, str], str] = {}
        self._changed = _longest({m.path for m in mentions if m.strength is not Strength.CITED})
        self._named = _longest({m.path for m in mentions})
        listed = {m.path for m in mentions if m.strength >= Strength.LISTED}
        self._root_files = {path for path in listed if is_root_file(path)}

    def complete(self, mention: Mention) -> str:
        """The whole path, or the name as it is. Empty if it is short for several of the plan's."""
        key = (mention.path, mention.strength, mention.folder)
        if key not in self._known:
            self._known[key] = self._complete(mention)
        return self._known[key]

    def _complete(self, mention: Mention) -> str:
        path = mention.path
        if "*" in path:
            return self._resolve(path)
        is_whole = self._is_whole(path)
        if not is_whole:
            completions = self._changed.completions(path) or self._named.completions(path)
            if len(completions) > 1:
                return ""
            if completions:
                return self._resolve(completions[0])
        if self._belongs_in_its_folder(mention, is_whole):
            path = mention.folder + path
        return self._resolve(path)

    def _resolve(self, path: str) -> str:
        return self._anchors.resolve(self._in_named_folder(path), is_new=path in self._new)

    def _is_whole(self, path: str) -> bool:
        if "/" in path:
            return path in self._repository
        return path in self._root_files or (is_root_file(path) and path in self._repository)

    def _belongs_in_its_folder(self, mention: Mention, is_whole: bool) -> bool:
        """Whether a name is in the folder that the text around it suggests."""
        if not mention.folder or _ABSOLUTE.match(mention.folder) or "/" in mention.path:
            return False
        if is_whole:
            return mention.strength is Strength.LISTED
        is_there = self._repository.has_tail(mention.folder + mention.path)
        return is_there or not self._repository.has_tail(mention.path)

    def _in_named_folder(self, path: str) -> str:
        """`shared/a.py`, in a plan that also names a folder `addons/tolls/shared/`."""
        folder, name = posixpath.split(path)
        top = path.partition("/")[0]
        if not folder or self._repository.has_tail(path) or f"{top}/" in self._repository:
            return path
        fits = self._named.completions(f"{folder}/")
        return fits[0] + name if len(fits) == 1 else path


def _longest(paths: set[str]) -> PathIndex:
    """The paths that are not the end of another."""
    index = PathIndex(paths)
    return PathIndex(path for path in paths if not index.completions(path))
