"""The mentions of files in a plan, and which files they say will change."""

import re
from enum import IntEnum
from typing import Literal, NamedTuple

from planfile.base.errors import Refusal
from planfile.formats.foreign.dialects import Dialect
from planfile.formats.foreign.names import is_root_file
from planfile.formats.foreign.path_index import PathIndex, folders_above
from planfile.formats.model import Action, Change

MOST_MENTIONS = 20_000
_SUMMARY_WIDTH = 120
_DATA_FILE = re.compile(r"\.env(?:\.local)?|.*\.(?:csv|jpg|json|jsonl|png|tsv|txt)")


class Strength(IntEnum):
    """How firmly a mention says that the file changes."""

    CITED = 0  # "See `a.py`"
    IMPLIED = 1  # "Wire the cache into the handler of `a.py`"
    INSTRUCTED = 2  # "Update `a.py`"
    LISTED = 3  # An entry under "Files to modify"
    DECLARED = 4  # An entry of `files_modified` in the front matter


# Whether the words say that a file need not change, or must not.
Hedge = Literal["", "optional", "spared"]


class Mention(NamedTuple):
    path: str
    strength: Strength
    summary: str = ""
    folder: str = ""  # Where the text around it suggests that a bare name belongs.
    linked: bool = False
    action: Action | None = None  # What the words around it plainly say.
    may_create: bool = False  # The words fit a new file too: "Write a test in `a.py`".
    hedge: Hedge = ""
    step: int = 0  # Which step it stands in, counted from 1.
    phase: int = 0  # The same for phases.
    part: int = 0  # Which of the plan's documents it stands in.


def require_few_enough(mentions: int) -> None:
    if mentions > MOST_MENTIONS:
        message = f"the plan names paths more than {MOST_MENTIONS:,} times, which is the limit"
        raise Refusal("too-large", message, "Name folders in place of their files, or split it.")


def changing(mentions: list[Mention], dialect: Dialect, repository: PathIndex) -> list[Mention]:
    """A mention of each file that changes in one document.

    If it lists its files, only a plain instruction adds another. If it declares them, nothing does.
    """
    declared = [mention for mention in mentions if mention.strength is Strength.DECLARED]
    if declared:
        summaries = {m.path: m.summary for m in _strongest(mentions[len(declared) :])}
        return [m._replace(summary=m.summary or summaries.get(m.path, "")) for m in declared]
    candidates = _strongest(mentions)
    listed = [m.path for m in candidates if m.strength is Strength.LISTED]
    instructed = [m.path for m in candidates if m.strength is Strength.INSTRUCTED]
    implied = [m.path for m in candidates if m.strength is Strength.IMPLIED and _is_file(m.path)]
    mostly_lists = len(listed) > sum("/" in path for path in implied)
    has_list = mostly_lists or (bool(listed) and dialect.lists_files)
    steps_with_list = _steps_with_own_list(mentions)
    if steps_with_list and not dialect.lists_files:
        has_list = False
    parents = {folder for mention in candidates for folder in folders_above(mention.path)}

    def is_change(mention: Mention) -> bool:
        path = mention.path
        if mention.strength is Strength.LISTED:
            # The folder of other entries counts only if it has a description of its own.
            return path not in parents or (bool(mention.summary) and not dialect.lists_files)
        if mention.strength is Strength.IMPLIED:
            is_left_out = has_list or mention.step in steps_with_list
            return not is_left_out and _could_be_work(path, repository)
        if not _is_file(path):
            return not has_list and path not in parents
        is_whole_path = "/" in path or is_root_file(path) or path in repository
        return is_whole_path or len(instructed) > len(listed) or not has_list

    return list(filter(is_change, candidates))


def _steps_with_own_list(mentions: list[Mention]) -> set[int]:
    """The steps that list their files, if the plan as a whole and most of its steps do not."""
    listing = {m.step for m in mentions if m.strength is Strength.LISTED}
    others = {m.step for m in mentions if m.strength is not Strength.CITED} - listing
    return listing if 0 not in listing and len(others) > len(listing) else set()


def _could_be_work(path: str, repository: PathIndex) -> bool:
    """A bare name that the repository lacks is more often data, a secret or an output."""
    if not _is_file(path):
        return False
    return (
        "/" in path or not _DATA_FILE.fullmatch(path) or not repository or repository.has_tail(path)
    )


def phases_in(mentions: list[Mention]) -> dict[str, list[int]]:
    """The phases that work on each file or, if none plainly does, those that name it."""
    named: dict[str, set[int]] = {}
    worked_on: dict[str, set[int]] = {}
    for mention in mentions:
        if mention.phase:
            found = named if mention.strength is Strength.CITED else worked_on
            found.setdefault(mention.path, set()).add(mention.phase)
    return {path: sorted(phases) for path, phases in (named | worked_on).items()}


def changes_in(
    chosen: list[Mention], actions: dict[str, Action], phases_of: dict[str, list[int]], last: int
) -> list[Change]:
    """A file is due with the first phase that works on it, or else with the `last`."""
    changes = []
    for mention in _strongest(chosen):
        summary = _shorten(mention.summary)
        action = actions.get(mention.path, "modify")
        phase = phases_of.get(mention.path, [last])[0] or None
        changes.append(Change(path=mention.path, summary=summary, action=action, phase=phase))
    return changes


def optional_in(mentions: list[Mention]) -> frozenset[str]:
    """The files that need not change, by each of their strongest mentions. Never all of them."""
    top = {mention.path: mention.strength for mention in _strongest(mentions)}
    firm = {m.path for m in mentions if m.strength == top.get(m.path) and m.hedge != "optional"}
    return frozenset(top.keys() - firm if firm else ())


def _shorten(summary: str) -> str:
    if len(summary) <= _SUMMARY_WIDTH:
        return summary
    return summary[:_SUMMARY_WIDTH].rpartition(" ")[0] + "…"


def cites_in(mentions: list[Mention], changes: list[Change]) -> list[str]:
    """The files that are mentioned and do not change."""
    changed = {change.path for change in changes}
    mentioned = dict.fromkeys(mention.path for mention in mentions)
    return [path for path in mentioned if path not in changed and _is_file(path)]


def actions_said(mentions: list[Mention], repository: PathIndex) -> dict[str, Action]:
    """The action on each file of which the plan says one.

    A file may be created and then modified. It is deleted only if nothing says otherwise.
    """

    def is_absent(mention: Mention) -> bool:
        return "*" not in mention.path and not repository.has_tail(mention.path)

    said: dict[str, set[Action]] = {}
    for mention in mentions:
        if mention.strength is Strength.CITED:
            continue
        if mention.action:
            said.setdefault(mention.path, set()).add(mention.action)
        elif mention.may_create and mention.path not in said and is_absent(mention):
            said[mention.path] = {"create"}
    for mention in mentions:  # A declared list holds the new files too, unmarked.
        if mention.strength is Strength.DECLARED and is_absent(mention):
            said.setdefault(mention.path, {"create"})
    actions: dict[str, Action] = {}
    for path, words in said.items():
        if "create" not in words:
            actions[path] = "delete" if words == {"delete"} else "modify"
        elif "delete" not in words:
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
