"""The rules that need a whole plan, but no repository."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from planfile.formats.model import Change
from planfile.formats.native.entries import BULLET, CHECKBOX, hide_code, quotes_a_file_list
from planfile.formats.native.parser import Document
from planfile.formats.native.sections import CHANGES, CONTENT, VALIDATORS
from planfile.formats.patterns import Patterns
from planfile.formats.rules import Rule, Violation
from planfile.text import excerpt

CLOCK_SKEW = timedelta(minutes=5)
_ANGLED = re.compile(r"(?<![\w<\\])<([^\W\d][^<>=@\"]{0,120})(?<![\s-])>")
_UNWRITTEN = re.compile(r"(?:^|: |\[|\()(TODO|TBD|FIXME|\.\.\.|…)[.\])]?$")
_SUSPECT = re.compile(r"<|TODO|TBD|FIXME|\.\.\.|…")
_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\bcf)[.!?]\s+[A-ZÀ-Þ]|\n\n|。."
)


def lint(document: Document, now: datetime) -> Iterator[Violation]:
    plan = document.plan
    if (
        plan.generated
        and plan.generated > now + CLOCK_SKEW
        and (entry := document.header.get("generated"))
    ):
        hint = "Write the real time, as `date -u +%FT%TZ` prints it, and mind the offset."
        yield Violation(
            Rule.FUTURE_TIME, entry.index, "`generated` is in the future", hint, at=entry.value
        )
    yield from _placeholders(document)
    for section in document.sections:
        text = {"goal": plan.goal, "rollback": plan.rollback}.get(section.name)
        if text and section.paragraphs[:1] and _SENTENCE_END.search(hide_code(text[:2000])):
            message = f"the {section.name} is more than one sentence"
            hint = "Keep one, and move the rest under `## approach`."
            yield Violation(Rule.MANY_SENTENCES, section.paragraphs[0].index, message, hint)
    for validator in plan.validators:
        if quotes_a_file_list(validator.command):
            hint = "Move it out of the quotes. planfile passes each name as one argument."
            yield Violation(
                Rule.QUOTED_FILE_LIST,
                validator.at.line - 1,
                "a file list is inside quotes",
                hint,
                "<",
            )
    yield from _changes(document)


def _changes(document: Document) -> Iterator[Violation]:
    forbidden = Patterns(document.plan.scope.out)
    seen: dict[str, Change] = {}
    for change in document.plan.changes:
        index, path, name = change.at.line - 1, change.path, excerpt(change.path)
        if (first := seen.setdefault(path.rstrip("/"), change)) is not change:
            message = f"`{name}` is already listed on line {first.at.line}"
            yield Violation(
                Rule.FILE_LISTED_TWICE, index, message, "Join the two bullets into one.", path
            )
        elif entry := forbidden.match(path):
            message = f"`{name}` is out of scope, by `{excerpt(entry)}`"
            yield Violation(
                Rule.OUT_OF_SCOPE, index, message, "Drop this change, or narrow `out:`.", path
            )
        if not change.summary and not change.blocks:
            hint = f"Write `- {name}: what changes`."
            yield Violation(
                Rule.NO_SUMMARY, index, f"nothing says what changes in `{name}`", hint, path
            )


def _placeholders(document: Document) -> Iterator[Violation]:
    """A template's `<words>`, told from `List<T>`, `<div>` and the like: they are several words, or
    they are all that a value holds."""
    for section in document.sections:
        markup = section.name == "approach" and "\n" in document.plan.approach
        for index in range(section.index + 1, section.end):
            if not _SUSPECT.search(document.scan.masked[index]):
                continue
            line = hide_code(document.scan.masked[index]).strip()
            line = CHECKBOX.sub(
                "", BULLET.sub("", line, count=1) if BULLET.match(line) else line, count=1
            )
            found = (
                _UNWRITTEN.search(line[-12:])
                if section.name != VALIDATORS or "./" not in line
                else None
            )
            left = found[1] if found and (found.start(1) or len(line) <= 12) else None
            for angled in _ANGLED.finditer(line):
                if not left and _is_placeholder(angled, section.name, markup):
                    left = angled[0]
            if left:
                hint = (
                    f"Write {CONTENT[section.name]}." if section.name in CONTENT else "Fill it in."
                )
                yield Violation(
                    Rule.PLACEHOLDER,
                    index,
                    f"the placeholder `{excerpt(left)}` is left in",
                    hint,
                    left,
                )


def _is_placeholder(angled: re.Match[str], section: str, markup: bool) -> bool:
    """With `markup`, the text is free Markdown, in which one word is more likely a tag."""
    if (
        angled[1] in ("changed", "affected")
        or "://" in angled[1]
        or (markup and " " not in angled[1])
    ):
        return False
    before = angled.string[max(angled.start() - 3, 0) : angled.start()].rstrip()[-1:]
    after = angled.string[angled.end() : angled.end() + 3].lstrip()[:1]
    alone = before in ("", ":", "[", "(", ",") and after in ("", ":", "]", "(", ")", ",", ".")
    words = angled[1].split()
    in_path = section == CHANGES and before == "/"
    return (
        alone
        or in_path
        or (len(words) > 1 and section != VALIDATORS and not angled[1].endswith("/"))
    )
