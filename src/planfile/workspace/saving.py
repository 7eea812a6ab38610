"""Writing plans to disk, under the lock. A plan is never written without its task's stamp."""

import os
from contextlib import suppress
from itertools import count

from planfile.base.errors import Refusal
from planfile.formats.protocol import PlanFile
from planfile.task.inputs import Restamp
from planfile.workspace.finding import name_of
from planfile.workspace.loading import load, load_approved, parse_plan
from planfile.workspace.plan_files import read_plan
from planfile.workspace.stamps import Stamp, note_edits, overwritten_stamp
from planfile.workspace.workspace import Workspace


def save(space: Workspace, file: PlanFile, **keys: str | None) -> str:
    """Write a plan with these header keys set, unless the file is so already. Returns its text."""
    text = text_to_save(space, file, **keys)
    if text != read_plan(space.root, file.path):
        space.write_plan(file.path, text)
    return text


def text_to_save(space: Workspace, file: PlanFile, **keys: str | None) -> str:
    stamp = overwritten_stamp(space, file)
    if stamp:
        with suppress(Refusal):  # Front matter too broken to take it, which `check` reports.
            return file.with_keys(stamp.header_keys() | keys)
    return file.with_keys(keys) if keys else file.text


def load_repaired(space: Workspace, path: str) -> PlanFile:
    """Load a plan in order to check it. An overwritten stamp is put back instead of reported."""
    file = load(space, path)
    if overwritten_stamp(space, file):
        return parse_plan(space, path, save(space, file))
    return file


def load_for_gate(space: Workspace, path: str) -> PlanFile:
    """The plan that a yes would be to. An edit to its file may count for nothing."""
    task = space.task_for(path)
    if task and task.is_approved and not task.policy.follows_file:
        return load_approved(space, task)
    return load_repaired(space, path)


def restamp(space: Workspace, file: PlanFile, **keys: str) -> PlanFile:
    """Write a plan with a new stamp, and with these other header keys set."""
    text = file.with_stamp(Stamp.now(space).header_keys() | keys)
    stamped = parse_plan(space, file.path, text)
    space.write_plan(file.path, text)
    note_edits(space, stamped.plan)
    task = space.task_for(file.path)
    if task:
        space.tasks.change(task, Restamp(Stamp.in_header(stamped.plan).record()))
    return stamped


def keep_revision(space: Workspace, file: PlanFile) -> str:
    """Keep a copy of a plan's text before it is rewritten, and return the copy's path."""
    names = (f"revisions/{name_of(file.path)}/{number}.md" for number in count(1))
    name = next(name for name in names if not os.path.lexists(space.store.path(name)))
    space.store.write_text(name, file.text)
    return os.path.relpath(space.store.path(name), space.root)
