"""The mentions of files in a plan, and which files they say will change."""

import textwrap
from enum import IntEnum
from typing import NamedTuple

from planfile.formats.foreign.dialects import Dialect
from planfile.formats.foreign.names import is_root_file
from planfile.formats.foreign.path_index import PathIndex, folders_above
from planfile.formats.model import Action, Change

_SUMMARY_WIDTH = 120
# Plans link to other plans and to rules all the time, and seldom change them.
_AGENT_NOTES = (".cursor/plans/", ".cursor/rules/", ".claude/plan", "thoughts/")


class Strength(IntEnum):
    """How firmly a mention says that the file changes."""

    CITED = 0  # "See `a.py`"
    IMPLIED = 1  # "Wire the cache into the handler of `a.py`"
    INSTRUCTED = 2  # "Update `a.py`"
    LISTED = 3  # An entry under "Files to modify"


class Mention(NamedTuple):
    path: str
    strength: Strength
    summary: str = ""
    folder: str = ""  # Where the text around it suggests that a bare name belongs.
    linked: bool = False
    new: bool = False  # The plan says that it creates the file.
    action: Action | None = None  # What the words around it plainly say.


def changes_in(mentions: list[Mention], dialect: Dialect, repository: PathIndex) -> list[Change]:
    """The files that change. If the plan lists them, only a plain instruction adds another."""
    candidates = _strongest(mentions)
    listed = [m.path for m in candidates if m.strength is Strength.LISTED]
    instructed = [m.path for m in candidates if m.strength is Strength.INSTRUCTED]
    implied = [m.path for m in candidates if m.strength is Strength.IMPLIED and _is_file(m.path)]
    mostly_lists = len(listed) > sum("/" in path for path in implied)
    has_list = mostly_lists or (bool(listed) and dialect.lists_files)
    parents = {folder for mention in candidates for folder in folders_above(mention.path)}

    def is_change(mention: Mention) -> bool:
        path = mention.path
        if mention.strength is Strength.LISTED:
            # The folder of other entries counts only if it has a description of its own.
            return path not in parents or (bool(mention.summary) and not dialect.lists_files)
        if mention.strength is Strength.IMPLIED:
            return not has_list and _is_file(path) and not path.startswith(_AGENT_NOTES)
        if not _is_file(path):
            return not has_list and path not in parents
        is_whole_path = "/" in path or is_root_file(path) or path in repository
        return is_whole_path or len(instructed) > len(listed) or not has_list

    actions = _actions(mentions)
    changes = []
    for mention in filter(is_change, candidates):
        summary = textwrap.shorten(mention.summary, _SUMMARY_WIDTH, placeholder="…")
        action = actions.get(mention.path, "modify")
        changes.append(Change(path=mention.path, summary=summary, action=action))
    return changes


def cites_in(mentions: list[Mention], changes: list[Change]) -> list[str]:
    """The files that are mentioned and do not change."""
    changed = {change.path for change in changes}
    mentioned = dict.fromkeys(mention.path for mention in mentions)
    return [path for path in mentioned if path not in changed and _is_file(path)]


def _actions(mentions: list[Mention]) -> dict[str, Action]:
    """A file may be created and then modified. It is deleted only if nothing says otherwise."""
    said: dict[str, set[Action]] = {}
    for mention in mentions:
        if mention.action and mention.strength is not Strength.CITED:
            said.setdefault(mention.path, set()).add(mention.action)
    actions: dict[str, Action] = {}
    for path, words in said.items():
        if words == {"delete"}:
            actions[path] = "delete"
        elif "create" in words and "delete" not in words:
            actions[path] = "create"
    return actions


def _strongest(mentions: list[Mention]) -> list[Mention]:
    """For each path that is more than cited, the first of its strongest mentions."""
    best: dict[str, Mention] = {}
    for mention in mentions:
        to_beat = best[mention.path].strength if mention.path in best else Strength.CITED
        if mention.strength > to_beat:
            best[mention.path] = mention
    return list(best.values())


def _is_file(path: str) -> bool:
    return not path.endswith("/") and "*" not in path
