"""The sections of the format, and which of them a plan's headings stand for."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from planfile.base.text import closest
from planfile.formats.deviations import DEVIATIONS
from planfile.formats.native.outline import Heading, Item

CHANGES, VALIDATORS, QUESTIONS = "changes-by-file", "validators to run", "open questions"
REQUIRED = {
    "implement": ("goal", "scope", "approach", CHANGES, "risks", VALIDATORS, "rollback"),
    "review": ("goal", "scope", "findings"),
    "fix": ("goal", "scope", "findings", "approach", CHANGES, "risks", VALIDATORS, "rollback"),
}
CONTENT = {
    "goal": "one sentence that says what will be true afterwards",
    "scope": "the lines `in: [...]` and `out: [...]`",
    "findings": "a bullet `- path:line: severity: text` for each finding, or `- none`",
    "approach": "a few sentences on how, and why this way",
    CHANGES: "a bullet `- path: what changes` for each file",
    "risks": "a bullet `- risk: mitigation` for each risk, or `- none`",
    VALIDATORS: "a bullet `- name (command)` for each check, or `- none`",
    "rollback": "one sentence that says how to undo the change",
    QUESTIONS: "a bullet for each question, or `- none`",
}
LISTS = (CHANGES, VALIDATORS, QUESTIONS, "risks", "findings")
_WORDS_FOR_NONE = ("none", "n/a", "nothing", "none known", "none identified")
_SAYS_PHASE = re.compile(r"\W*(?:[xX]\] )?(?:phase|stage|step|milestone)\b", re.I)


@lru_cache(maxsize=256)
def heading_key(title: str) -> str:
    """A heading without its remark in brackets, its number, its case and its punctuation."""
    name = re.split(r"[(\[]", title)[0].lower().lstrip("0123456789")
    return " ".join(re.findall(r"[^\W_]+", name))


_NAMES_BY_KEY = {heading_key(name): name for name in CONTENT}
_NAMES_BY_FIRST_WORD = {
    **{key.partition(" ")[0]: name for key, name in _NAMES_BY_KEY.items()},
    **dict.fromkeys(("files", "file"), CHANGES),
    **dict.fromkeys(("validation", "verification", "tests", "testing"), VALIDATORS),
    "questions": QUESTIONS,
}


@dataclass
class Section:
    """A heading, its subheadings and their lines, from `index` up to `end`.

    A heading that is not `recognized` may still have the `name` that its author probably meant.
    """

    name: str
    recognized: bool
    headings: list[Heading]
    index: int
    end: int

    @property
    def is_standard(self) -> bool:
        return self.recognized and self.name in CONTENT

    @property
    def title(self) -> str:
        return self.headings[0].title

    @property
    def content(self) -> range:
        return range(self.index + 1, self.end)

    @property
    def bullets(self) -> list[Item]:
        return [bullet for heading in self.headings for bullet in heading.bullets]

    @property
    def paragraphs(self) -> list[Item]:
        return [paragraph for heading in self.headings for paragraph in heading.paragraphs]


def is_section_title(title: str) -> bool:
    return heading_key(title) in _NAMES_BY_KEY


def says_phase(title: str) -> bool:
    return bool(_SAYS_PHASE.match(title))


def is_none(text: str) -> bool:
    """Whether the text says, in place of a list, that there is nothing to list."""
    return text.strip(" .*_()").lower() in _WORDS_FOR_NONE


def find_sections(headings: list[Heading], end: int, added: Collection[str]) -> list[Section]:
    """A section starts at each `##`, and at any other level for a name that is otherwise absent."""
    present = {heading_key(heading.title) for heading in headings if heading.level == 2}
    sections: list[Section] = []
    for heading in headings:
        key = heading_key(heading.title)
        if heading.level != 2 and (key not in _NAMES_BY_KEY or key in present):
            if sections:
                sections[-1].headings.append(heading)
            continue
        present.add(key)
        name = _NAMES_BY_KEY.get(key, key or heading.title)
        recognized = key in _NAMES_BY_KEY or key in added or key == DEVIATIONS
        if not recognized:
            meant = _NAMES_BY_FIRST_WORD.get(key.partition(" ")[0]) or closest(key, CONTENT, 0.7)
            if meant and heading_key(meant) not in present:
                name = meant
                present.add(heading_key(meant))
        if sections:
            sections[-1].end = heading.index
        sections.append(Section(name, recognized, [heading], heading.index, end))
    return sections
