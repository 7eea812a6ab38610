"""The files of a plan: which it changes, how, and which it only cites."""

import posixpath
from typing import NamedTuple

from planfile.formats.foreign.dialects import Dialect
from planfile.formats.foreign.locate import locate, without_name
from planfile.formats.foreign.markdown import Markdown
from planfile.formats.foreign.mentions import (
    Mention,
    Strength,
    actions_said,
    changes_in,
    changing,
    cites_in,
    optional_in,
    phases_in,
)
from planfile.formats.foreign.path_index import PathIndex
from planfile.formats.foreign.places import Home
from planfile.formats.foreign.reader import find_mentions
from planfile.formats.foreign.symbols import with_files_for_classes
from planfile.formats.model import Change

_FEW = 3
_SIGNS_OF_A_PROJECT = """
    src/ lib/ app/ tests/ test/ package.json pyproject.toml requirements.txt Cargo.toml go.mod
    pom.xml build.gradle build.gradle.kts Gemfile mix.exs composer.json CMakeLists.txt Makefile
"""


class Files(NamedTuple):
    changes: list[Change]
    cites: list[str]
    expected: frozenset[str]  # The plan says that it modifies or deletes these.
    unresolved: list[str]
    listed: frozenset[str]  # These stand in a list of files.
    optional: frozenset[str]
    spared: frozenset[str]  # The plan says that it leaves these alone.
    phases: list[str]
    phases_of: dict[str, list[int]]


def find_files(
    parts: list[Markdown], path: str, home: Home, dialect: Dialect, repository: PathIndex, name: str
) -> Files:
    """Names are completed from all parts together. Each part says for itself what changes.

    `name` is the repository's.
    """
    project = _own_project(home, repository)

    def read(documents: list[Markdown]) -> tuple[list[Mention], list[Mention]]:
        named = [
            mention._replace(part=number) if number else mention
            for number, markdown in enumerate(documents)
            for mention in find_mentions(markdown, dialect, repository)
        ]
        named = without_name(named, name, repository)
        mentions = locate(named, path, home, project, dialect, repository)
        mentions = [_as_link_to_sibling(mention, home) for mention in mentions]
        chosen = []
        for number in range(len(documents)):
            chosen += changing([m for m in mentions if m.part == number], dialect, repository)
        return mentions, chosen

    mentions, chosen = read(parts)
    if len(chosen) < _FEW and all(mention.strength < Strength.LISTED for mention in chosen):
        _, by_class = read([with_files_for_classes(part, repository) for part in parts])
        chosen += [mention for mention in by_class if mention.path in repository]
    actions = actions_said(mentions, repository)
    phased = max(range(len(parts)), key=lambda number: len(parts[number].phases()))
    phases = [heading.text for heading in parts[phased].phases()]
    phases_of = phases_in([mention for mention in mentions if mention.part == phased])
    changes = changes_in(chosen, actions, phases_of, len(phases))
    existing = [change.path for change in changes if change.action != "create"]
    return Files(
        changes,
        cites_in(mentions, changes),
        expected=frozenset(path for path in existing if path in actions),
        unresolved=[path for path in existing if not _is_there(path, repository)],
        listed=frozenset(each.path for each in chosen if each.strength >= Strength.LISTED),
        optional=optional_in(mentions),
        spared=frozenset(each.path for each in mentions if each.hedge == "spared"),
        phases=phases,
        phases_of=phases_of,
    )


def _as_link_to_sibling(mention: Mention, home: Home) -> Mention:
    """Plans point to the documents beside them all the time. Only an instruction changes one."""
    folder, name = posixpath.split(mention.path)
    is_sibling = bool(folder) and f"{folder}/" == home.folder and name.endswith(".md")
    if is_sibling and mention.strength is Strength.IMPLIED:
        return mention._replace(strength=Strength.CITED)
    return mention


def _own_project(home: Home, repository: PathIndex) -> str:
    """The folder above a plan's place, if it is a project and not merely `docs/dev/`."""
    is_project = any(home.project + sign in repository for sign in _SIGNS_OF_A_PROJECT.split())
    return home.project if is_project else ""


def _is_there(path: str, repository: PathIndex) -> bool:
    """Of a glob, only the folder that it starts in has to be."""
    if "*" in path:
        folder = path.partition("*")[0].rpartition("/")[0]
        return not folder or f"{folder}/" in repository
    return path in repository or path.rstrip("/") in repository
