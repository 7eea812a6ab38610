"""The rules for what a plan says. They need the whole plan, but no repository."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from planfile.base.text import excerpt
from planfile.formats.criteria import probably_meant
from planfile.formats.done_when import MOST_CRITERIA, TOO_MANY
from planfile.formats.lexer import BULLET, CHECKBOX
from planfile.formats.markup import hide_code
from planfile.formats.model import Change, Plan
from planfile.formats.native.document import Document
from planfile.formats.native.sections import CHANGES, CONTENT, VALIDATORS
from planfile.formats.native.validators import FILE_LISTS
from planfile.formats.patterns import Patterns
from planfile.formats.rules import Rule, Violation

CLOCK_SKEW = timedelta(minutes=5)
# `<words>`, but not `List<T>`, `<a href="x">` or `<me@example.com>`.
_IN_ANGLES = re.compile(r"(?<![\w<\\])<([^\W\d][^<>=@\"]{0,120})(?<![\s-])>")
_ENDS_IN_TODO = re.compile(r"(?:^|: |\[|\()(TODO|TBD|FIXME|\.\.\.|…)[.\])]?$")
_MAY_HAVE_PLACEHOLDER = re.compile(r"<|TODO|TBD|FIXME|\.\.\.|…")
_SENTENCE_BREAK = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\bcf)[.!?]\s+[A-ZÀ-Þ]|\n\n|。."
)


def lint(document: Document, plan: Plan) -> Iterator[Violation]:
    entry = document.header.get("generated")
    if entry and plan.generated and plan.generated > datetime.now(UTC) + CLOCK_SKEW:
        message = "`generated` is in the future"
        hint = "Write the real time, as `date -u +%FT%TZ` prints it, with the right UTC offset."
        yield Violation(Rule.FUTURE_TIME, entry.line_index, message, hint, at=entry.value)
    yield from _check_placeholders(document, plan)
    for section in document.sections:
        text = {"goal": plan.goal, "rollback": plan.rollback}.get(section.name)
        if text and section.paragraphs and _SENTENCE_BREAK.search(hide_code(text[:2000])):
            message = f"the {section.name} is more than one sentence"
            hint = "Keep one, and move the rest under `## approach`."
            yield Violation(Rule.MANY_SENTENCES, section.paragraphs[0].index, message, hint)
    yield from _check_changes(plan)
    yield from _check_criteria(plan)


def _check_criteria(plan: Plan) -> Iterator[Violation]:
    if len(plan.criteria) > MOST_CRITERIA:
        index = plan.criteria[MOST_CRITERIA].at.line - 1
        yield Violation(Rule.TOO_MANY_CRITERIA, index, TOO_MANY, "Split the plan.")
    for criterion in plan.criteria:
        meant = None if criterion.form else probably_meant(criterion.text)
        if meant:
            message = "this is not quite a criterion, so it is left for a person to check"
            hint = f"Write: {meant}"
            yield Violation(Rule.UNREAD_CRITERION, criterion.at.line - 1, message, hint)


def _check_changes(plan: Plan) -> Iterator[Violation]:
    out_of_scope = Patterns(plan.scope.out)
    seen: dict[tuple[int | None, str], Change] = {}
    for change in plan.changes:
        index, path, name = change.at.line - 1, change.path, excerpt(change.path)
        first = seen.setdefault((change.phase, path.rstrip("/")), change)
        excluded_by = out_of_scope.match(path)
        if first is not change:
            message = f"`{name}` is already listed on line {first.at.line}"
            hint = "Join the two bullets into one."
            yield Violation(Rule.FILE_LISTED_TWICE, index, message, hint, at=path)
        elif excluded_by:
            message = f"`{name}` is out of scope: it matches `{excerpt(excluded_by)}`"
            hint = "Drop this change, or narrow `out:`."
            yield Violation(Rule.OUT_OF_SCOPE, index, message, hint, at=path)
        if not change.summary and not change.blocks and change.action == "modify":
            message = f"nothing says what changes in `{name}`"
            hint = f"Write `- {name}: what changes`."
            yield Violation(Rule.NO_SUMMARY, index, message, hint, at=path)


def _check_placeholders(document: Document, plan: Plan) -> Iterator[Violation]:
    for section in document.sections:
        name = section.name
        may_have_html = name == "approach" and "\n" in plan.approach
        for index in section.content:
            line = document.markdown[index]
            if not _MAY_HAVE_PLACEHOLDER.search(line):
                continue
            found = _find_placeholder(line, name, may_have_html)
            if found:
                message = f"the placeholder `{excerpt(found)}` is not filled in"
                hint = f"Write {CONTENT[name]}." if name in CONTENT else "Fill it in."
                yield Violation(Rule.PLACEHOLDER, index, message, hint, at=found)


def _find_placeholder(line: str, section: str, may_have_html: bool) -> str | None:
    """A `TODO` in place of a value, or a template's `<words>`."""
    text = hide_code(line).strip()
    bullet = BULLET.match(text)
    if bullet:
        text = text[bullet.end() :]
    text = CHECKBOX.sub("", text, count=1)
    todo = _ENDS_IN_TODO.search(text, len(text) - 12)
    if todo and not (section == VALIDATORS and "./" in text):  # go test ./...
        return todo[1]
    for found in _IN_ANGLES.finditer(text):
        is_tag = may_have_html and " " not in found[1]
        if not is_tag and _is_placeholder(found, section):
            return found[0]
    return None


def _is_placeholder(found: re.Match[str], section: str) -> bool:
    """Text in angle brackets is one if it is a whole value, part of a path, or several words."""
    inner, line = found[1], found.string
    if FILE_LISTS.fullmatch(found[0]) or "://" in inner:
        return False
    before = line[max(found.start() - 3, 0) : found.start()].rstrip()[-1:]
    after = line[found.end() : found.end() + 3].lstrip()[:1]
    if before in ("", ":", "[", "(", ",") and after in ("", ":", "]", "(", ")", ",", "."):
        return True
    if section == CHANGES and before == "/":
        return True
    return section != VALIDATORS and len(inner.split()) > 1 and not inner.endswith("/")
