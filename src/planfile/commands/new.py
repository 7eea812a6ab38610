"""Creating a plan: from a template, from a body that an agent wrote, or from another tool's plan."""

from __future__ import annotations

import os
import re

from planfile.errors import PlanfileError, Refusal
from planfile.files import decode, read_text, write_text
from planfile.formats.model import Plan
from planfile.formats.native import draft
from planfile.formats.native.templates import render_template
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
    elif draft.is_native_body(body, space.added_sections):
        text = draft.with_goal(body, goal, space.added_sections) if goal else body
    else:
        theirs = foreign_plan(space, origin, body)
        values["goal"] = goal or " ".join((theirs.goal or theirs.title).split())
        text = draft.converted(render_template(template, space.templates, values), theirs, body)
    text = draft.with_header(text, slug, stamp, front_matter)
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
