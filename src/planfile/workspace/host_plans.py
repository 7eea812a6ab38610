"""Saving the plans of a host's own plan mode, each as `<dir>/<host>/<slug>/plan.md`.

They lie a level below planfile's own plans, which `check` holds to the seven sections.
"""

import os

from planfile.base.files import require_readable
from planfile.formats.header import Header
from planfile.formats.header_edit import set_keys
from planfile.formats.native.dialect import COPY_OF, PLANNED_IN
from planfile.formats.protocol import PlanFile
from planfile.workspace.keeping import IGNORE_ALL
from planfile.workspace.loading import load
from planfile.workspace.saving import keep_revision
from planfile.workspace.stamps import Stamp
from planfile.workspace.workspace import Workspace

_END_OF_STAMP = "\n---\n"


def is_host_plan(file: PlanFile) -> bool:
    return Header(file.text, bare=False).get(PLANNED_IN) is not None


def is_private_plan(space: Workspace, file: PlanFile) -> bool:
    """Whether it comes from a conversation, and nobody has chosen to commit it."""
    return is_host_plan(file) and file.path not in space.git.files


def free_path(space: Workspace, host: str, slug: str) -> str:
    folder = stem = f"{space.config.dir}/{host}/{slug}"
    number = 1
    while _is_taken(space, folder):
        number += 1
        folder = f"{stem}-{number}"
    return f"{folder}/plan.md"


def _is_taken(space: Workspace, folder: str) -> bool:
    """A plan that was deleted may still have its task."""
    path = f"{folder}/plan.md"
    is_there = any(
        os.path.lexists(f"{root}/{folder}") for root in (space.root, space.home_store.root)
    )
    return is_there or bool(space.task_for(path)) or space.tasks.is_paused(path)


def original_of(space: Workspace, text: str) -> str | None:
    """The host's own file of a plan, if the host keeps that in the repository."""
    for path in space.git.dirty:
        is_small = (
            path.endswith(".md")
            and space.is_file(path)
            and os.path.getsize(space.absolute(path)) < 2 * len(text.encode()) + 100
        )
        if is_small and (space.read(path) or b"").split() == text.encode().split():
            return path
    return None


def with_stamp(host: str, stamp: Stamp, text: str, original: str | None = None) -> str:
    """The text, byte for byte, under a front matter of its own."""
    keys = {PLANNED_IN: host, **stamp.header_keys(), COPY_OF: original}
    front_matter = set_keys("\n", keys, bare=False)
    return front_matter.rstrip("\n") + "\n" + text


def without_stamp(text: str) -> str:
    return text.partition(_END_OF_STAMP)[2]


def save(space: Workspace, path: str, stamped: str) -> None:
    """Write a plan, or a new version of one, where git ignores it unless plans are committed."""
    require_readable(stamped, "the plan")
    if space.exists(path):
        keep_revision(space, load(space, path))
    elif space.config.host_plans != "commit":
        space.write_plan(f"{os.path.dirname(path)}/.gitignore", IGNORE_ALL)
    space.write_plan(path, stamped, private=True)  # It comes from a private conversation.
