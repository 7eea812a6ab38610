"""Putting together the text of a new plan."""

from collections.abc import Collection

from planfile.errors import PlanfileError
from planfile.formats.header import KEYS, read_header, set_keys
from planfile.formats.model import Plan
from planfile.formats.native.blocks import fence_for
from planfile.formats.native.dialect import is_native
from planfile.formats.native.parser import Document, read_document
from planfile.formats.native.render import change_text
from planfile.formats.native.sections import CHANGES, CONTENT
from planfile.formats.source import Source, Splice


def is_native_body(text: str, added: Collection[str]) -> bool:
    """A body needs no header: it is enough that it has our sections and no others."""
    document = read_document(text, added=added)
    ours = [section for section in document.sections if section.exact and section.name in CONTENT]
    only_ours = (
        bool(ours) and len(ours) == len(document.sections) and document.header.title_index is None
    )
    return only_ours or is_native(text, added)


def with_goal(text: str, goal: str, added: Collection[str]) -> str:
    return _filled(read_document(text, added=added), {"goal": [goal]})


def converted(template: str, theirs: Plan, body: str) -> str:
    """A rendered template, with another tool's plan as its approach and that plan's changes."""
    draft = read_document(template)
    fence = fence_for(body)
    kept = [
        f"As first planned, in {theirs.dialect} form:",
        "",
        f"{fence}markdown",
        *Source(body).lines,
        fence,
    ]
    changes = [f"- {change_text(change)}" for change in theirs.changes]
    if not any(section.name == "approach" for section in draft.sections):
        hint = "Use the `implement` template."
        raise PlanfileError(
            "usage", "this template has no `approach` to keep the plan's text in", hint
        )
    return _filled(draft, {"approach": kept} | ({CHANGES: changes} if changes else {}))


def _filled(document: Document, bodies: dict[str, list[str]]) -> str:
    """The text with these sections' content replaced. One that is missing goes first."""
    sections = {section.name: section for section in document.sections}
    top = document.sections[0].index if document.sections else len(document.source.lines)
    return document.source.splice(
        Splice(sections[name].index + 1, sections[name].end, [*lines, ""])
        if name in sections
        else Splice(top, top, [f"## {name}", *lines, ""])
        for name, lines in bodies.items()
    )


def with_header(text: str, slug: str, stamp: dict[str, str | None], front_matter: bool) -> str:
    """The text under this slug and stamp, with whatever else its header had."""
    document = read_document(text)
    source, header = document.source, document.header
    title = f"# plan: {slug}"
    if header.title_index is None:
        top = header.front.end + 1 if header.front else 0
        text = source.splice([Splice(top, top, [title] if header.entries else [title, ""])])
    else:
        text = source.splice([Splice(header.title_index, header.title_index + 1, [title])])
    names = {section.name for section in document.sections}
    implied = ("fix" if CHANGES in names else "review") if "findings" in names else None
    kind = {"kind": implied} if implied and not header.get("kind") else {}
    text = set_keys(text, {"mode": "plan", **kind, "status": None, **stamp})
    if front_matter:
        header = read_header(Source(text))
        bare = {
            e.key: e.value for e in header.entries if e.key in KEYS and not header.in_front(e.index)
        }
        text = set_keys(set_keys(text, dict.fromkeys(bare)), bare, bare=False)
    return text
