"""Which sections a plan has, and which it should have."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from planfile.formats.native.blocks import Scan
from planfile.formats.native.outline import Item, Part
from planfile.formats.rules import Rule, Violation
from planfile.formats.source import Splice
from planfile.text import closest, excerpt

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
_ANYWHERE = ("findings", QUESTIONS)  # Their place among the others is free.


@lru_cache(maxsize=256)
def heading_key(title: str) -> str:
    """A heading without its number, remark, case and punctuation."""
    return " ".join(
        re.findall(r"[^\W_]+", re.split(r"[(\[]", title)[0].lower().lstrip("0123456789"))
    )


KNOWN = {heading_key(name): name for name in CONTENT}
_FIRST_WORDS = {key.partition(" ")[0]: name for key, name in KNOWN.items()} | {
    **dict.fromkeys(("files", "file"), CHANGES),
    **dict.fromkeys(("validation", "verification", "tests", "testing"), VALIDATORS),
    "questions": QUESTIONS,
}


@dataclass
class Section:
    """`name` is what the section is read as: for a misspelt heading, the one that was meant."""

    name: str
    exact: bool
    parts: list[Part]
    end: int

    @property
    def index(self) -> int:
        return self.parts[0].index

    @property
    def items(self) -> list[Item]:
        return [item for part in self.parts for item in part.items]

    @property
    def paragraphs(self) -> list[Item]:
        return [paragraph for part in self.parts for paragraph in part.paragraphs]


def find_sections(parts: Sequence[Part], length: int, added: Collection[str]) -> list[Section]:
    """`added` holds the keys of the headings that a team's templates bring."""
    keys = [heading_key(part.title) for part in parts]
    present = {key for key, part in zip(keys, parts, strict=True) if part.level == 2}
    sections: list[Section] = []
    for key, part in zip(keys[1:], parts[1:], strict=True):
        if part.level != 2 and (key not in KNOWN or key in present):
            if sections:
                sections[-1].parts.append(part)
            continue
        present.add(key)
        name = KNOWN.get(key, key or part.title)
        exact = key in KNOWN or key in added
        if not exact:
            meant = _FIRST_WORDS.get(key.partition(" ")[0]) or closest(key, CONTENT, 0.7)
            if meant and heading_key(meant) not in present:
                name = meant
                present.add(heading_key(meant))
        if sections:
            sections[-1].end = part.index
        sections.append(Section(name, exact, [part], length))
    return sections


def section_faults(
    sections: Sequence[Section], kind: str, lines: Sequence[str], scan: Scan
) -> Iterator[Violation]:
    required = REQUIRED[kind]
    first: dict[str, Section] = {}
    for section in sections:
        name, index = section.name, section.index
        if not section.exact or (name in CONTENT and name not in (*required, QUESTIONS)):
            yield _unknown(section, kind)
        elif name in first:
            message = f"`{excerpt(name)}` already starts on line {first[name].index + 1}"
            yield Violation(
                Rule.REPEATED_SECTION,
                index,
                message,
                "Move this text there, and remove this heading.",
            )
        elif not any(
            lines[i].strip() and i not in scan.comments for i in range(index + 1, section.end)
        ):
            hint = f"Write {CONTENT[name]}." if name in CONTENT else "Fill it in, or remove it."
            yield Violation(Rule.EMPTY_SECTION, index, f"`{excerpt(name)}` is empty", hint)
        first.setdefault(name, section)
    for position, name in enumerate(required):
        if name not in first:
            follower = next((first[later] for later in required[position:] if later in first), None)
            yield _missing(name, follower, lines, scan)
    yield from _out_of_order([s for s in first.values() if s.name in required], required, lines)


def _unknown(section: Section, kind: str) -> Violation:
    message = f"unknown section `{excerpt(section.parts[0].title)}`"
    if section.name in (*REQUIRED[kind], QUESTIONS):
        fix = [Splice(section.index, section.index + 1, [f"## {section.name}"])]
        return Violation(
            Rule.UNKNOWN_SECTION,
            section.index,
            message,
            f"Did you mean `## {section.name}`?",
            fix=fix,
        )
    if section.exact:
        message = f"a plan of kind `{kind}` has no `{section.name}`"
        hint = (
            "Remove it, or set `kind: fix` in the header for a plan with both findings and changes."
        )
    else:
        hint = (
            "Make it a `###` heading within `## approach`, or add it to one of your own templates."
        )
    return Violation(Rule.UNKNOWN_SECTION, section.index, message, hint)


def _missing(name: str, follower: Section | None, lines: Sequence[str], scan: Scan) -> Violation:
    message = f"the section `{name}` is missing"
    for fence in scan.fences:
        for index in range(fence.start, fence.end) if not fence.blocks else ():
            if lines[index].startswith("## ") and KNOWN.get(heading_key(lines[index][3:])) == name:
                hint = f"This heading is inside the code fence of line {fence.start + 1}. Close that first."
                return Violation(Rule.MISSING_SECTION, index, message, hint)
    index, place = (
        (follower.index, "above this heading") if follower else (len(lines) - 1, "at the end")
    )
    return Violation(
        Rule.MISSING_SECTION,
        max(index, 0),
        message,
        f"Add `## {name}` {place}, with {CONTENT[name]}.",
    )


def _out_of_order(
    sections: list[Section], required: Sequence[str], lines: Sequence[str]
) -> Iterator[Violation]:
    found = [section for section in sections if section.name not in _ANYWHERE]
    wanted = sorted(found, key=lambda section: required.index(section.name))
    moves = [
        (place, section)
        for place, section in zip(found, wanted, strict=True)
        if place is not section
    ]
    if not moves:
        return

    def filled(section: Section) -> int:  # The blank lines between sections stay where they are.
        return next(end for end in range(section.end, section.index, -1) if lines[end - 1].strip())

    fix = [
        Splice(place.index, filled(place), lines[moved.index : filled(moved)])
        for place, moved in moves
    ]
    place, section = moves[0]
    message = f"`{section.name}` belongs before `{place.name}`"
    hint = f"The order is: {', '.join(section.name for section in wanted)}."
    yield Violation(Rule.SECTION_ORDER, section.index, message, hint, fix=fix)
