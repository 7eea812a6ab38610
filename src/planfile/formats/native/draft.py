"""Putting together the text of a new plan."""

from collections.abc import Collection

from planfile.base.errors import PlanfileError
from planfile.base.text import fence_for
from planfile.formats.foreign.labels import dialect_label
from planfile.formats.header import KEYS, Header
from planfile.formats.header_edit import Keys, set_keys
from planfile.formats.model import Plan
from planfile.formats.native.dialect import has_native_header, has_native_sections
from planfile.formats.native.document import Document
from planfile.formats.native.record import record_keys
from planfile.formats.native.render import change_text
from planfile.formats.native.sections import CHANGES
from planfile.formats.source import Source, Splice


def is_native_body(text: str, added: Collection[str]) -> bool:
    """As `is_native`, but a text with no title and only the standard sections counts too."""
    document = Document(text, added)
    only_standard = all(section.is_standard for section in document.sections)
    if document.sections and only_standard and document.header.title_index is None:
        return True
    return has_native_header(document.header) or has_native_sections(document)


def with_goal(text: str, goal: str, added: Collection[str]) -> str:
    return _filled(Document(text, added), {"goal": [goal]})


def with_findings(text: str, review: str) -> str:
    """A plan with the findings of a review, as they were written there."""
    theirs = Document(review)
    sections = theirs.named("findings")
    lines = [line for each in sections for line in theirs.lines[each.index + 1 : each.end]]
    findings = "\n".join(lines).strip("\n").split("\n")
    return _filled(Document(text), {"findings": findings})


def converted(template: str, theirs: Plan, body: str) -> str:
    """A rendered template, with another tool's plan as its approach and that plan's changes."""
    document = Document(template)
    if not document.named("approach"):
        message = "this template has no `approach` to keep the plan's text in"
        raise PlanfileError("usage", message, "Use the `implement` template.")
    fence = fence_for(body)
    introduction = f"The original {dialect_label(theirs.dialect)} plan:"
    contents = {"approach": [introduction, "", f"{fence}markdown", *Source(body).lines, fence]}
    if theirs.changes:
        contents[CHANGES] = [f"- {change_text(change)}" for change in theirs.changes]
    text = _filled(document, contents)
    if not theirs.criteria:
        return text
    document, bullets = Document(text), [f"- {each.text}" for each in theirs.criteria]
    place = min(document.done_when.lines, default=len(document.lines) - 1) + 1
    heading = [] if document.done_when.lines else ["", "## done when"]
    return document.source.splice([Splice(place, place, [*heading, *bullets])])


def with_header(text: str, slug: str, stamp: Keys, front_matter: bool) -> str:
    """The text under this slug and stamp, with whatever else its header had."""
    document = Document(text)
    header = document.header
    text = set_keys(text, {}, slug=slug)
    keys = {"mode": "plan"}
    if document.named("findings") and not header.get("kind"):
        keys["kind"] = "fix" if document.named(CHANGES) else "review"
    text = set_keys(text, {**keys, "status": None, **record_keys(header, None), **stamp})
    if front_matter:
        entries = Header(text).bare_entries()
        moved = {entry.key: entry.value for entry in entries if entry.key in KEYS}
        text = set_keys(text, dict.fromkeys(moved))
        text = set_keys(text, moved, bare=False)
    return text


def _filled(document: Document, contents: dict[str, list[str]]) -> str:
    """The text with new content in these sections. A missing one goes before the others."""
    top = document.sections[0].index if document.sections else len(document.lines)
    splices = []
    for name, lines in contents.items():
        if document.named(name):
            section = document.named(name)[-1]
            splices.append(Splice(section.index + 1, section.end, [*lines, ""]))
        else:
            splices.append(Splice(top, top, [f"## {name}", *lines, ""]))
    return document.source.splice(splices)
