"""`new`: create a plan from a template, from an agent's text, or from another tool's plan."""

import os
import re
import unicodedata

from planfile.base.errors import PlanfileError, Refusal
from planfile.base.files import is_private, require_readable
from planfile.base.paths import PathLike, path_from_root
from planfile.formats.model import Plan
from planfile.formats.native import draft
from planfile.task.undo import forget_undo
from planfile.workspace.loading import parse_foreign, parse_plan
from planfile.workspace.plan_files import read_document
from planfile.workspace.stamps import Stamp, note_edits
from planfile.workspace.workspace import Workspace, open_workspace

_MAX_SLUG_BYTES = 200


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

    The text comes from `body`, else from the file `source`, else from the template. Text in
    another tool's format is kept whole under `approach`, and fills in what it can.
    """
    space = open_workspace(cwd)
    origin, private = slug, False
    if body is None and source is not None:
        source = os.path.normpath(os.path.join(space.cwd, source))
        origin = path_from_root(space.root, source)
        body = read_document(space.root, origin)
        private = is_private(source)
    path = _free_path(space, slug)
    stamp = Stamp.now(space).header_keys()
    goal = " ".join((goal or "").split())

    def rendered(goal: str) -> str:
        values = {key: value or "" for key, value in stamp.items()} | {"slug": slug, "goal": goal}
        return space.templates.render(template, values)

    if body is None:
        text = rendered(goal)
    elif draft.is_native_body(body, space.added_sections):
        text = draft.with_goal(body, goal, space.added_sections) if goal else body
    else:
        theirs = parse_foreign(space, origin, body).plan
        their_goal = " ".join((theirs.goal or theirs.title).split())
        text = draft.converted(rendered(goal or their_goal), theirs, body)
    text = draft.with_header(text, slug, stamp, front_matter)
    require_readable(text, "the plan")

    with space.lock():
        space.write_plan(_free_path(space, slug), text, private=private)
        plan = parse_plan(space, path, text).plan
        note_edits(space, plan)
        # An earlier plan of this name may have left these.
        if not space.task_for(path):
            space.tasks.forget(path)
            forget_undo(space.store, path)
    return plan


def is_slug(text: str) -> bool:
    """A letter may bear marks, such as vowel signs."""
    if len(text.encode(errors="replace")) > _MAX_SLUG_BYTES:
        return False
    unmarked = "".join(char for char in text[1:] if unicodedata.category(char) not in ("Mn", "Mc"))
    return bool(re.fullmatch(r"\w[\w.-]*", text[:1] + unmarked))


def _free_path(space: Workspace, slug: str) -> str:
    if not is_slug(slug):
        hint = (
            f"Use up to {_MAX_SLUG_BYTES} letters, digits, dots, dashes and underscores, "
            "starting with a letter or digit."
        )
        raise PlanfileError("usage", f"`{slug}` cannot be a slug", hint)
    path = space.plans.path_for(slug)
    if space.exists(path):
        hint = f"Choose another slug, or re-plan: `planfile plan {slug}`."
        raise Refusal("exists", f"{path} exists", hint)
    folder = os.path.dirname(path)
    if os.path.islink(space.absolute(folder)):
        raise Refusal("exists", f"{folder} is a symbolic link", "Choose another slug.")
    return path
