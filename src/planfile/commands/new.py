"""Creating a plan: from a template, from a body that an agent wrote, or from another tool's plan."""

from __future__ import annotations

import os
import re

from planfile.errors import PlanfileError, Refusal
from planfile.files import decode, read_text, write_text
from planfile.formats.header import KEYS, read_header, set_keys
from planfile.formats.model import Plan
from planfile.formats.native.blocks import fence_for
from planfile.formats.native.dialect import is_native
from planfile.formats.native.parser import Document, read_document
from planfile.formats.native.render import change_text
from planfile.formats.native.sections import CHANGES, CONTENT
from planfile.formats.native.templates import render_template
from planfile.formats.source import Source, Splice
from planfile.paths import relative
from planfile.workspace.loading import foreign_plan, load
from planfile.workspace.stamping import note_edits, stamp_now
from planfile.workspace.workspace import PathLike, Workspace


def new(
    slug: str,
    *,
    template: str = "implement",
    goal: str | None = None,
    body: str | None = None,
    source: PathLike | None = None,
    front_matter: bool = False,
    cwd: PathLike | None = None,
) -> Plan:
    """Create `<dir>/<slug>/plan.md`, stamped with the time and HEAD. It never overwrites.

    The text comes from `body`, else from the file `source`, else from the template. Text in another
    tool's format is kept whole under `approach`, and fills in what it can.
    """
    space = Workspace(cwd)
    origin = slug
    if body is None and source is not None:
        file = os.path.normpath(os.path.join(space.cwd, source))
        body, origin = read_text(file), relative(space.root, file) or file
    return create(space, slug, template, goal, body, origin, front_matter)


def create(
    space: Workspace,
    slug: str,
    template: str,
    goal: str | None = None,
    body: str | None = None,
    origin: str = "",
    front_matter: bool = False,
) -> Plan:
    path = _free_path(space, slug)
    stamp = stamp_now(space)
    goal = " ".join((goal or "").split())
    values = {key: value or "" for key, value in stamp.items()} | {"slug": slug, "goal": goal}
    if body is None:
        text = render_template(template, space.templates, values)
    elif _is_ours(document := read_document(body, added=space.added_sections)):
        text = _filled(document, {"goal": [goal]}) if goal else body
    else:
        theirs = foreign_plan(space, origin, body)
        values["goal"] = goal or " ".join((theirs.goal or theirs.title).split())
        text = _converted(
            read_document(render_template(template, space.templates, values)), theirs, body
        )
    text = _headed(text, slug, stamp, front_matter)
    text = decode(text.encode(errors="surrogateescape"), "the plan")  # Only what can be read back.
    with space.store:
        write_text(space.absolute(_free_path(space, slug)), text)
        plan = load(space, path, text).plan
        note_edits(space, plan)
    return plan


def _free_path(space: Workspace, slug: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*", slug) or len(slug.encode(errors="replace")) > 200:
        hint = "Use up to 200 letters, digits, dots, dashes and underscores, starting with a letter or digit."
        raise PlanfileError("usage", f"`{slug}` cannot be a slug", hint)
    path = space.path_for(slug)
    if os.path.lexists(space.absolute(path)):
        raise Refusal(
            "exists", f"{path} exists", f"Choose another slug, or re-plan: `planfile plan {slug}`."
        )
    if os.path.islink(os.path.dirname(space.absolute(path))):
        raise Refusal(
            "exists", f"{os.path.dirname(path)} is a symbolic link", "Choose another slug."
        )
    return path


def _is_ours(document: Document) -> bool:
    """A body needs no header: it is enough that it has our sections and no others."""
    ours = [section for section in document.sections if section.exact and section.name in CONTENT]
    only_ours = (
        bool(ours) and len(ours) == len(document.sections) and document.header.title_index is None
    )
    return only_ours or is_native(document)


def _converted(draft: Document, theirs: Plan, body: str) -> str:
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


def _headed(text: str, slug: str, stamp: dict[str, str | None], front_matter: bool) -> str:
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
