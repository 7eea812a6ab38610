"""Find every path that a plan names, and rate it by the heading, label or list that it is under."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise, takewhile

from planfile.formats.foreign import phrases
from planfile.formats.foreign.code_blocks import mentions_in_code
from planfile.formats.foreign.declared import declared_mentions
from planfile.formats.foreign.dialects import Dialect
from planfile.formats.foreign.file_actions import actions_of
from planfile.formats.foreign.headings import Topic, is_step_title, topic_of, topic_of_table
from planfile.formats.foreign.markdown import Element, Markdown
from planfile.formats.foreign.mentions import (
    MOST_MENTIONS,
    Hedge,
    Mention,
    Strength,
    require_few_enough,
)
from planfile.formats.foreign.names import Name, find_names, is_root_file, lists_of
from planfile.formats.foreign.path_index import PathIndex
from planfile.formats.foreign.phrases import WINDOW, clean_remark, rule
from planfile.formats.foreign.sentences import qualify, rate_names
from planfile.formats.model import Action

_LABEL = re.compile(r"\W{0,4}?\*\*([^*]{1,80})\*\*|([^:：`|]{1,80})[:：]")  # "**Files**", "Files:"
_TASK_NUMBER = re.compile(r"\d+\.\d+ |T\d{3}")
_FILE_LISTS = (Topic.CHANGES, Topic.FILES, Topic.LAYOUT)
_LONGEST_LABEL = 40
_ANNOUNCES: dict[Action, Callable[[str], object]] = {
    "create": phrases.introduces_new_files,
    "modify": phrases.introduces_modified_files,
    "delete": phrases.introduces_deleted_files,
}
_END = Element("heading", [""], 1)  # It ends every context.
_BELOW_HEADINGS = 10  # The level of a paragraph. Headings have 1 to 6.

# What may stand before an entry of a list: up to three words, a label, or a table's other cells.
_introduces_entry = rule(r"\W*(?:[^\s|]+\s+){0,3}\W*", r"[^.]{0,60}[:(—–]\W*", r"\|.*").fullmatch
# "Affected code: the rounding of tolls in `a.py`"
_introduces_place = rule(r"[^—–:.()]* in ").fullmatch
# "`a.py` (rates); the booth, `b.py`"
_introduces_next = rule(r"(?:\([^()]*\)|[^—–:.()-])*[,;] (?:[^ ,;]+ ){0,5}\(?").fullmatch
_is_optional_section = rule(r"[\W\d]*optional\b").match


@dataclass
class _Context:
    """What a heading, a paragraph or a list item says about the elements under it."""

    level: int  # It lasts until an element of the same or a lower level.
    topic: Topic
    folder: str = ""  # Where bare names belong.
    title: str = ""  # The step that it is part of.
    action: Action | None = None  # What happens to the files under it.
    is_step: bool = False  # It is a step or a task, or a part of one.
    hedge: Hedge = ""


def find_mentions(markdown: Markdown, dialect: Dialect, repository: PathIndex) -> list[Mention]:
    reader = _Reader(dialect, repository)
    todos = dict.fromkeys(todo.get("content", "") for todo in markdown.todos)
    phases = {id(heading): number for number, heading in enumerate(markdown.phases(), 1)}
    depth = 0
    for element, following in pairwise([*markdown.elements, _END]):
        if id(element) in phases or (element.type == "heading" and element.depth <= depth):
            reader.phase, depth = phases.get(id(element), 0), element.depth
        reader.read(element, has_children=_level(following) > _level(element))
    reader.phase = 0
    reader.read(_END, has_children=False)
    for todo in todos:
        reader.read(Element("item", [todo]), has_children=False)
    mentions = [
        *islice(declared_mentions(markdown, repository), MOST_MENTIONS + 1),
        *reader.mentions,
    ]
    require_few_enough(len(mentions))
    return mentions


class _Reader:
    def __init__(self, dialect: Dialect, repository: PathIndex) -> None:
        self.mentions: list[Mention] = []
        self.phase = 0  # The number of the one that is being read, if any.
        self._dialect = dialect
        self._repository = repository
        self._contexts = [_Context(0, Topic.WORK)]
        self._has_heading = False
        self._steps_seen = 0
        self._step = 0  # The number of the step that is being read, if any.
        self._taken_in = 0  # How many mentions "the files above" has covered.

    def read(self, element: Element, *, has_children: bool) -> None:
        while self._contexts[-1].level >= _level(element):
            self._contexts.pop()
        outer = self._contexts[-1]
        if element.type == "code":
            found = mentions_in_code(element.lines, outer.topic, self._repository)
            self.mentions += (each._replace(step=self._step, phase=self.phase) for each in found)
            return
        if element.type == "heading":
            self._count_step(element, outer)
        text = element.text
        if text.startswith("_") and text.endswith("_") and ": " in text:  # "_Files: a.py_"
            text = text[1:-1]
            element = replace(element, lines=[text])
        names = find_names(text, self._repository)
        require_few_enough(len(self.mentions) + len(names))
        if not names and phrases.takes_in_files_above(clean_remark(text)):
            self._take_in_files_above()
        if not names and not has_children and element.type != "heading":
            return

        announced = self._announced_topic(element, names)
        topic = _topic_within(outer.topic, announced)
        entries, known = [], len(self.mentions)
        if topic in _FILE_LISTS:
            entries = _entries(names, after_label=announced in _FILE_LISTS)
        if entries:
            self._add_entries(text, entries, topic, outer)
        if len(names) > len(entries):
            self._add_prose(element, names, len(entries), topic, outer)
        if names:
            is_background = topic is Topic.BACKGROUND
            qualified = qualify(self.mentions[known:], text, names, outer.hedge, is_background)
            self.mentions[known:] = qualified
            if topic is not Topic.CHANGES and self._is_only_a_title(element, names[0]):
                self.mentions[known] = self.mentions[known]._replace(strength=Strength.CITED)
        if has_children:
            hedge = _hedge_under(text) or outer.hedge
            context = _context_under(element, names, topic, outer)
            self._contexts.append(replace(context, hedge=hedge))

    def _is_only_a_title(self, element: Element, name: Name) -> bool:
        """A folder that heads its description, as `**packages/core**:` does, plans no file."""
        is_title = element.type == "heading" or element.text.startswith("**")
        is_folder = name.path.endswith("/") and self._repository.has_tail(name.path)
        return is_folder and is_title and not name.before.strip("*0123456789. ")

    def _count_step(self, heading: Element, outer: _Context) -> None:
        if is_step_title(heading.text):
            self._steps_seen += 1
            self._step = self._steps_seen
        elif not outer.is_step or topic_of(heading.text) in _FILE_LISTS:
            self._step = 0

    def _take_in_files_above(self) -> None:
        """Count the files that were cited by their paths, and not in passing by their names."""
        for index in range(self._taken_in, len(self.mentions)):
            mention = self.mentions[index]
            if mention.strength is Strength.CITED and "/" in mention.path:
                self.mentions[index] = mention._replace(strength=Strength.IMPLIED)
        self._taken_in = len(self.mentions)

    def _announced_topic(self, element: Element, names: list[Name]) -> Topic | None:
        opening = names[0].before if names else element.text
        if element.type == "heading":
            is_title = element.depth == 1 and not self._has_heading
            self._has_heading = True
            topic = topic_of(opening)
            # "#### 2. Examples" is a step that works on the examples.
            is_step = element.depth >= 4 and element.text[:1].isdigit()
            return None if is_title or (is_step and topic is Topic.BACKGROUND) else topic
        if element.type == "table header":
            return topic_of_table(element.text)
        label = _LABEL.match(opening)
        if label and element.type != "row":
            return topic_of(label[1] or label[2])
        return None

    def _add_entries(self, text: str, entries: list[Name], topic: Topic, outer: _Context) -> None:
        before = clean_remark(entries[0].before).rstrip(" :")
        remark = clean_remark(text[entries[-1].end :])
        tag = before if phrases.has_tag(before) else ""
        in_layout = topic is Topic.LAYOUT and not tag
        unchanged = phrases.says_unchanged(before) or phrases.says_unchanged(remark)
        strength = Strength.LISTED
        if unchanged or (in_layout and phrases.says_changed(remark) is False):
            strength = Strength.CITED
        folders = _likely_folders(entries, outer.folder)
        actions = actions_of(text, entries, outer.action)
        for name, folder, action in zip(entries, folders, actions, strict=True):
            summary = remark or tag
            if not summary and not name.path.endswith("/"):
                summary = outer.title
            self.mentions.append(self._mention(name, strength, summary, folder, action))

    def _add_prose(
        self, element: Element, names: list[Name], entries: int, topic: Topic, outer: _Context
    ) -> None:
        """Add the names in running text: all, or those that describe the first few `entries`."""
        text = element.text
        starts_with_name = not names[0].before.strip("* ")
        summary = clean_remark(text[names[0].end :] if starts_with_name else text) or outer.title
        in_step = outer.is_step or element.ticked is not None
        strengths = list(rate_names(text, names, self._dialect.links_changes, in_step))
        if _is_subject_of_heading(element, names[0]):
            subjects = len(lists_of(names)[0])
            strengths[:subjects] = [Strength.INSTRUCTED] * subjects
        # A numbered task is work even in a group called "Verification".
        is_task = element.ticked is not None and _TASK_NUMBER.match(text)
        is_background = topic is Topic.BACKGROUND and not is_task
        folders = _likely_folders(names, outer.folder)
        rated = list(zip(names, strengths, folders, actions_of(text, names, None), strict=True))
        for name, strength, folder, action in rated[entries:]:
            if is_background or (entries and strength is Strength.IMPLIED):
                strength = Strength.CITED
            mention = self._mention(name, strength, summary, folder, action)
            is_in_passing = element.type == "paragraph" and strength is Strength.IMPLIED
            self.mentions.append(mention._replace(hedge="optional") if is_in_passing else mention)

    def _mention(
        self, name: Name, strength: Strength, summary: str, folder: str, action: Action | None
    ) -> Mention:
        is_work = strength is not Strength.CITED
        may_create = is_work and bool(
            phrases.may_create(name.before[-WINDOW:]) or phrases.remark_may_create(summary[:40])
        )
        mention = Mention(name.path, strength, summary, folder, name.linked, action, may_create)
        return mention._replace(step=self._step, phase=self.phase)


def _level(element: Element) -> int:
    """How deeply an element is nested. At one indent, a paragraph holds lists, and those rows."""
    if element.type == "heading":
        return element.depth
    return _BELOW_HEADINGS + 3 * element.depth + {"paragraph": 0, "row": 2}.get(element.type, 1)


def _topic_within(outer: Topic, announced: Topic | None) -> Topic:
    """The topic that holds. A mere `File:` label does not end an analysis or a list of changes."""
    if announced in (Topic.FILES, Topic.LAYOUT) and outer in (Topic.BACKGROUND, Topic.CHANGES):
        return outer
    return announced or outer


def _entries(names: list[Name], *, after_label: bool) -> list[Name]:
    """The names that an element in a list of files is about, without those in its description.

    A list on the line of its label may have words around each entry: "Files: retries in `a.py`".
    """
    if not names or len(names[0].before) > WINDOW:
        return []
    before = names[0].before.replace("*", "")
    is_place = after_label and _introduces_place(before.partition(":")[2])
    if not is_place and not _introduces_entry(before):
        return []
    if phrases.is_reference(before.rpartition("|")[2]) or phrases.opens_by_denying_work(before):
        return []
    if after_label:
        return [names[0], *takewhile(_continues_labelled_list, names[1:])]
    return lists_of(names)[0]


def _continues_labelled_list(name: Name) -> bool:
    before = name.before[:WINDOW]
    is_next = _introduces_next(before) or (before.startswith(",") and _introduces_place(before))
    return name.continues_list or (bool(is_next) and not phrases.is_reference(before))


def _is_subject_of_heading(element: Element, name: Name) -> bool:
    """Whether a name is the subject of a heading, or of a line that serves as one."""
    before = name.before[-WINDOW:]
    after = clean_remark(element.text[name.end :])
    if element.type == "heading":
        return not phrases.is_reference(before) and not phrases.says_unchanged(after)
    return element.type == "paragraph" and not after and not before.strip("* ")


def _context_under(element: Element, names: list[Name], topic: Topic, outer: _Context) -> _Context:
    text = clean_remark(element.text)
    level = _level(element)
    only_path = names[0].path if len(names) == 1 else ""
    is_heading = element.type == "heading"
    if ":" in text[-8:] and phrases.introduces_reading(text) and not phrases.describes_work(text):
        return _Context(level, Topic.BACKGROUND)
    title = outer.title
    if is_heading and topic is Topic.WORK and not text.lower().startswith("changes"):
        title = text
    # A folder introduces what is in it, unless it stands in a finished sentence.
    if only_path.endswith("/") and not element.text.endswith("."):
        return _Context(level, topic, only_path, title)
    if names and topic in _FILE_LISTS:
        topic = Topic.WORK  # What stands under a file describes the change to it.
    action = None if names else _announced_action(text)
    is_step = outer.is_step or element.ticked is not None or (is_heading and is_step_title(text))
    folder = "" if element.is_section() and topic in _FILE_LISTS else outer.folder
    return _Context(level, topic, folder, title, action, is_step)


def _hedge_under(title: str) -> Hedge:
    if len(title) > 2 * _LONGEST_LABEL:
        return ""
    if phrases.says_optional(title) or _is_optional_section(title):
        return "optional"
    return "spared" if phrases.says_spared(title) else ""


def _announced_action(text: str) -> Action | None:
    title = text.lstrip("0123456789. ").partition(" (")[0]
    if len(title) > _LONGEST_LABEL:
        return None
    return next((action for action, says in _ANNOUNCES.items() if says(title)), None)


def _likely_folders(names: list[Name], default: str) -> Iterator[str]:
    """A folder for each name. In "`src/a.py`, `b.py`", the second is likely beside the first."""
    previous = ""  # The last path with a folder in this list.
    for name in names:
        same_extension = posixpath.splitext(name.path)[1] == posixpath.splitext(previous)[1]
        if previous and same_extension and name.continues_list and not is_root_file(name.path):
            yield posixpath.dirname(previous) + "/"
        else:
            yield default
            previous = ""
        if "/" in name.path:
            previous = name.path
