"""One reader for every dialect."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from planfile.formats.foreign import header
from planfile.formats.foreign.dialects import Dialect, recognise
from planfile.formats.foreign.evidence import Evidence, Mention
from planfile.formats.foreign.mentions import find_mentions
from planfile.formats.foreign.names import is_root_file
from planfile.formats.foreign.outline import read_outline
from planfile.formats.foreign.repository import PathIndex, folders_above, index_repository
from planfile.formats.foreign.resolve import resolve

_SUMMARY_WIDTH = 120
# Plans link to other plans and to rules all the time, and seldom change them.
_AGENT_NOTES = (".cursor/plans/", ".cursor/rules/", ".claude/plan", "thoughts/")


@dataclass(frozen=True)
class Extraction:
    """What could be read of another tool's plan. Empty `changes` means unknown, not none."""

    dialect: str
    title: str
    goal: str
    changes: dict[str, str]
    """Path to summary. A folder ends in a slash, and a glob stays a glob."""
    cites: list[str]
    """Files that are mentioned and not changed."""
    tasks_done: int
    tasks_total: int
    done: bool
    commit: str | None
    """The plan's own commit field, in lower case and perhaps abbreviated."""
    branch: str | None


def read_foreign(text: str, path: str, files: Collection[str]) -> Extraction:
    """Read the plan at `path`, which is relative to the repository's root, or absolute if outside it.

    Partial names are completed from `files`, the repository's paths. A frozenset is indexed only once.
    """
    outline = read_outline(text)
    dialect = recognise(outline, path)
    repository = index_repository(files)
    mentions = resolve(find_mentions(outline, dialect, repository), path, dialect, repository)
    changes = _changes(mentions, dialect, repository)
    named = dict.fromkeys(mention.path for mention in mentions)
    fields = header.header_fields(outline)
    tasks = header.progress_of(outline)
    all_ticked = bool(tasks) and all(tasks) and header.has_work_ticked(outline)
    return Extraction(
        dialect=dialect.name,
        title=header.title_of(outline, path),
        goal=header.goal_of(outline, fields),
        changes=changes,
        cites=[name for name in named if name not in changes and _is_file(name)],
        tasks_done=sum(tasks),
        tasks_total=len(tasks),
        done=all_ticked or header.is_archived(path) or header.says_done(fields),
        commit=header.commit_of(fields),
        branch=header.branch_of(fields),
    )


def _changes(
    mentions: Sequence[Mention], dialect: Dialect, repository: PathIndex
) -> dict[str, str]:
    """A plan that lists its files is taken at its word, and only a plain order adds to the list."""
    candidates = _strongest(mentions)
    counts = Counter(
        m.evidence for m in candidates if m.evidence > Evidence.IMPLIED or _is_nested(m.path)
    )
    has_list = counts[Evidence.LISTED] > (0 if dialect.lists_files else counts[Evidence.IMPLIED])
    mostly_orders = counts[Evidence.ORDERED] > counts[Evidence.LISTED]
    parents = {folder for m in candidates for folder in folders_above(m.path)}

    def changes(mention: Mention) -> bool:
        path = mention.path
        if mention.evidence is Evidence.LISTED:
            return path not in parents or bool(mention.summary and not dialect.lists_files)
        if not _is_file(path):
            return mention.evidence is Evidence.ORDERED and not has_list and path not in parents
        if mention.evidence is Evidence.IMPLIED and path.startswith(_AGENT_NOTES):
            return False
        is_whole = "/" in path or is_root_file(path) or path in repository
        return not has_list or (
            mention.evidence is Evidence.ORDERED and (is_whole or mostly_orders)
        )

    return {
        m.path: textwrap.shorten(m.summary, _SUMMARY_WIDTH, placeholder="…")
        for m in candidates
        if changes(m)
    }


def _strongest(mentions: Sequence[Mention]) -> list[Mention]:
    """For each path that may change, the first of its firmest mentions."""
    best: dict[str, Mention] = {}
    for mention in mentions:
        known = best.get(mention.path)
        if mention.evidence > (known.evidence if known else Evidence.CITED):
            best[mention.path] = mention
    return list(best.values())


def _is_nested(path: str) -> bool:
    return "/" in path and _is_file(path)


def _is_file(path: str) -> bool:
    return not path.endswith("/") and "*" not in path
