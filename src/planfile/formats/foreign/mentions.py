"""Every path that a plan names, weighed by the heading, label or list that it stands under."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from planfile.formats.foreign import wording
from planfile.formats.foreign.dialects import Dialect
from planfile.formats.foreign.evidence import (
    WINDOW,
    Evidence,
    Mention,
    changes_by_default,
    is_marked,
    remark_in,
    verdict_of,
)
from planfile.formats.foreign.names import Name, find_names, is_root_file
from planfile.formats.foreign.outline import Block, Kind, Outline
from planfile.formats.foreign.repository import PathIndex
from planfile.formats.foreign.sentences import joins, refers, weigh
from planfile.formats.foreign.trees import code_mentions
from planfile.formats.foreign.wording import Topic

_LABEL = re.compile(r"\W{0,4}?\*\*([^*]{1,80})\*\*|([^:：`|]{1,80})[:：]")
_ENTRY_LEAD = re.compile(r"\W*(?:[^\s|]+\s+){0,3}\W*|[^.]{0,60}[:(—–]\W*|\|.*")
_TASK_NUMBER = re.compile(r"\d+\.\d+ ")
_LISTS = (Topic.CHANGES, Topic.FILES, Topic.LAYOUT)

# A block's rank says which scopes it ends: those of the same or a higher rank. Headings rank by level.
_PARAGRAPH_RANK = 10


@dataclass
class _Scope:
    """A heading, a paragraph or a list item, as the context of the blocks under it."""

    rank: int
    topic: Topic
    folder: str = ""
    title: str = ""
    creates: bool = False
    quotes: bool = False
    """What stands under it is the content of a document that the plan writes."""


def find_mentions(outline: Outline, dialect: Dialect, repository: PathIndex) -> list[Mention]:
    reader = _Reader(dialect, repository)
    for block in outline.blocks:
        reader.read(block)
    reader.leave(1)
    for todo in dict.fromkeys(todo.get("content", "") for todo in outline.todos):
        reader.read(Block(Kind.ITEM, [todo]))
    reader.leave(1)
    return reader.mentions


class _Reader:
    def __init__(self, dialect: Dialect, repository: PathIndex) -> None:
        self.mentions: list[Mention] = []
        self._dialect = dialect
        self._repository = repository
        self._scopes = [_Scope(0, Topic.WORK)]
        self._layout: list[Mention] = []
        self._has_title = False
        self._section = 0  # Where the mentions since the last heading start.

    def leave(self, rank: int) -> None:
        """End the scopes that a block of this rank ends. A layout is judged once its section is over."""
        while self._scopes[-1].rank >= rank:
            self._scopes.pop()
        if self._layout and rank < _PARAGRAPH_RANK:
            self.mentions += _weigh_layout(self._layout)
            self._layout = []

    def read(self, block: Block) -> None:
        rank = _rank(block)
        self.leave(rank)
        outer = self._scopes[-1]
        if block.kind is Kind.HEADING:
            self._section = len(self.mentions)
        if block.kind is Kind.CODE:
            self.mentions += code_mentions(block.lines, outer.topic, self._repository)
            return
        if (
            block.text[:1] == block.text[-1:] == "_" and ": " in block.text
        ):  # A whole line in italics.
            block = replace(block, lines=[block.text[1:-1]])
        text = block.text
        names = list(find_names(text, self._repository))
        if not names and wording.NOTHING_TO_DO.match(remark_in(text)):
            self._retract()
        announced = None if outer.quotes else self._announced(block, names)
        topic = _within(outer.topic, announced)
        entries = _entries(names, inline=announced in _LISTS) if topic in _LISTS else []
        self._add_entries(text, entries, topic, outer)
        self._add_prose(block, names, len(entries), topic, outer)
        self._scopes.append(_scope_under(block, rank, names, topic, outer))

    def _retract(self) -> None:
        """A section on one file may find that there is nothing to change in it."""
        section = self.mentions[self._section :]
        if len({posixpath.basename(mention.path) for mention in section}) == 1:
            self.mentions[self._section :] = [
                mention._replace(evidence=Evidence.CITED) for mention in section
            ]
        self._section = len(self.mentions)

    def _announced(self, block: Block, names: Sequence[Name]) -> Topic | None:
        if block.kind is Kind.HEADING:
            is_title, self._has_title = block.depth == 1 and not self._has_title, True
            topic = None if is_title else wording.topic_of(names[0].lead if names else block.text)
            # "#### 2. Examples" is a step that works on the examples.
            is_step = block.depth >= 4 and block.text[:1].isdigit()
            return None if is_step and topic is Topic.BACKGROUND else topic
        if block.kind is Kind.TABLE_HEADER:
            return wording.topic_of_table(block.text)
        label = _LABEL.match(names[0].lead if names else block.text)
        if block.kind is Kind.ROW or not label:
            return None
        return wording.topic_of(label[1] or label[2])

    def _add_entries(self, text: str, entries: Sequence[Name], topic: Topic, outer: _Scope) -> None:
        if not entries:
            return
        lead = remark_in(entries[0].lead).rstrip(" :")
        remark = remark_in(text[entries[-1].end : entries[-1].end + WINDOW])
        kept = wording.LEFT_ALONE.search(lead) or wording.LEFT_ALONE.search(remark)
        undecided = topic is Topic.LAYOUT and not is_marked(lead)
        evidence = (
            Evidence.CITED
            if kept or (undecided and verdict_of(remark) is False)
            else Evidence.LISTED
        )
        for name, folder in zip(entries, _folders(entries, outer.folder), strict=True):
            fallback = "" if name.path.endswith("/") else outer.title
            summary = remark or (lead if is_marked(lead) else fallback)
            mention = Mention(
                name.path, evidence, summary, folder, name.linked, outer.creates or _is_new(name)
            )
            (self._layout if undecided else self.mentions).append(mention)

    def _add_prose(
        self, block: Block, names: Sequence[Name], skip: int, topic: Topic, outer: _Scope
    ) -> None:
        """The first `skip` names were entries, and the rest is their description."""
        if len(names) == skip:
            return
        text = block.text
        summary = (
            remark_in(text if names[0].lead.strip("* ") else text[names[0].end :]) or outer.title
        )
        weights = list(weigh(text, names, links_changes=self._dialect.links_changes))
        if _heads(block, names[0]):
            subjects = 1 + len(list(takewhile(joins, names[1:])))
            weights[:subjects] = [Evidence.ORDERED] * subjects
        # A numbered task is work even in a group called "Verification".
        is_task = block.ticked is not None and _TASK_NUMBER.match(text)
        weighed = zip(names, _folders(names, outer.folder), weights, strict=True)
        for name, folder, evidence in islice(weighed, skip, None):
            if (topic is Topic.BACKGROUND and not is_task) or (
                skip and evidence is Evidence.IMPLIED
            ):
                evidence = Evidence.CITED
            self.mentions.append(
                Mention(name.path, evidence, summary, folder, name.linked, _is_new(name))
            )


def _is_new(name: Name) -> bool:
    return bool(wording.CREATES.search(name.lead[-30:]))


def _rank(block: Block) -> int:
    if block.kind is Kind.HEADING:
        return block.depth
    return _PARAGRAPH_RANK + 3 * block.depth + {Kind.PARAGRAPH: 0, Kind.ROW: 2}.get(block.kind, 1)


def _within(outer: Topic, announced: Topic | None) -> Topic:
    """A `File:` label in an analysis is part of the analysis; one in a list of changes lists changes."""
    if announced is None or (
        outer in (Topic.BACKGROUND, Topic.CHANGES) and announced in _LISTS[1:]
    ):
        return outer
    return announced


def _entries(names: Sequence[Name], *, inline: bool) -> list[Name]:
    """The names that a block in a list of files is about, as against those in its description.

    A list that is `inline`, on the line of its label, may have a few words around each entry,
    or say what changes in each: "retries in `a.py`, and their logging in `b.py`".
    """
    if not names or len(names[0].lead) > WINDOW:
        return []
    lead = names[0].lead.replace("*", "")
    is_entry = _ENTRY_LEAD.fullmatch(lead) or (
        inline and wording.PLACE_IN_LINE.fullmatch(lead.partition(":")[2])
    )
    if not is_entry or refers(lead.rpartition("|")[2]) or wording.NO_WORK.match(lead):
        return []
    return [names[0], *takewhile(_is_next_in_line if inline else joins, names[1:])]


def _is_next_in_line(name: Name) -> bool:
    lead = name.lead[:WINDOW]
    is_next = wording.NEXT_IN_LINE.fullmatch(lead) or (
        lead[:1] == "," and wording.PLACE_IN_LINE.fullmatch(lead)
    )
    return joins(name) or (bool(is_next) and not refers(lead))


def _heads(block: Block, name: Name) -> bool:
    """Whether a name is the subject of a heading, or of a line that serves as one."""
    lead = name.lead[-WINDOW:]
    after = remark_in(block.text[name.end : name.end + WINDOW])
    if block.kind is Kind.HEADING:
        return not (refers(lead) or wording.LEFT_ALONE.search(after))
    if wording.PLACE_OF_STEPS.fullmatch(lead) and block.text.endswith(":") and not after:
        return True
    return block.kind is Kind.PARAGRAPH and not lead.strip("* ") and not after


def _scope_under(
    block: Block, rank: int, names: Sequence[Name], topic: Topic, outer: _Scope
) -> _Scope:
    text = remark_in(block.text)
    names_step = (
        block.kind is Kind.HEADING
        and topic is Topic.WORK
        and not text.lower().startswith("changes")
    )
    title = text if names_step else outer.title
    heads_entry = block.kind is Kind.HEADING and outer.topic is Topic.CHANGES and len(names) == 1
    if outer.quotes or (heads_entry and names[0].path.endswith(".md")):
        return _Scope(rank, Topic.BACKGROUND, quotes=True)
    if wording.READING.search(text) and not wording.WORK.search(text):
        return _Scope(rank, Topic.BACKGROUND)
    # A folder in a finished sentence introduces nothing.
    if len(names) == 1 and names[0].path.endswith("/") and not block.text.endswith("."):
        return _Scope(rank, topic, names[0].path, title)
    if names and topic in _LISTS:
        topic = Topic.WORK  # What stands under a file describes the change to it.
    return _Scope(
        rank, topic, outer.folder, title, not names and bool(wording.NEW_FILES.fullmatch(text))
    )


def _folders(names: Sequence[Name], outer: str) -> Iterator[str]:
    """In "`src/a.py`, `b.py`", the second name is likely in the folder of the first."""
    previous = ""
    for name in names:
        alike = posixpath.splitext(name.path)[1] == posixpath.splitext(previous)[1]
        is_sibling = previous and alike and joins(name) and not is_root_file(name.path)
        yield f"{posixpath.dirname(previous)}/" if is_sibling else outer
        if "/" in name.path or not is_sibling:
            previous = name.path if "/" in name.path else ""


def _weigh_layout(entries: Sequence[Mention]) -> Iterator[Mention]:
    default = changes_by_default([entry.summary for entry in entries])
    for entry in entries:
        yield (
            entry
            if default or verdict_of(entry.summary)
            else entry._replace(evidence=Evidence.CITED)
        )
