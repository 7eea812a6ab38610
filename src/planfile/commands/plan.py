"""`plan`: enter plan mode."""

import os

from planfile.base.model import Model
from planfile.base.paths import PathLike
from planfile.commands.new import new
from planfile.commands.switching import enter_plan_mode, refuse_if_busy
from planfile.formats.protocol import PlanFile
from planfile.judge.changes.blocks import note_applied_blocks
from planfile.judge.stale.model import Staleness, log_details
from planfile.judge.stale.verdict import Judge
from planfile.task.log import Event
from planfile.workspace.finding import name_of
from planfile.workspace.loading import load, parse_plan
from planfile.workspace.saving import keep_revision, restamp, save
from planfile.workspace.stamps import Stamp, note_these_edits
from planfile.workspace.workspace import Workspace, open_workspace


class Planning(Model):
    """The plan that is being written.

    After a re-plan, `brief` is what changed since the earlier text, which is kept at `revision`.
    `model` is the one configured for plan mode.
    """

    path: str
    slug: str
    created: bool
    model: str
    brief: Staleness | None = None
    revision: str | None = None


def plan(
    slug: PathLike | None = None,
    *,
    template: str = "implement",
    goal: str | None = None,
    by: str = "library",
    cwd: PathLike | None = None,
) -> Planning:
    """Enter plan mode. A new slug creates a plan; an existing or the active one is re-planned.

    Another tool's plan is taken as it is, in place.
    """
    space = open_workspace(cwd)
    with space.lock():
        path = _path_for(space, slug)
        refuse_if_busy(space, path)
        if space.exists(path):
            return _replan(space, path, by)
        name = name_of(path) if slug is None else os.fspath(slug)
        created = new(name, template=template, goal=goal, cwd=space)
        file = load(space, path)
        enter_plan_mode(space, file, blank="" if goal else file.text)
        space.log("plan", created, by=by)
        return Planning(path=path, slug=created.slug, created=True, model=space.config.plan_model)


def _path_for(space: Workspace, slug: PathLike | None) -> str:
    """Where a plan is, or will be. Another tool's plan of that name is no obstacle."""
    name = os.fspath(slug or "")
    if not name or "/" in name or name.endswith(".md"):
        return space.plan_path(slug)
    usual = space.plans.path_for(name)
    elsewhere = [path for path in space.plans.configured if name_of(path) == name]
    if len(elsewhere) == 1 and not space.exists(usual) and load(space, elsewhere[0]).has_rules:
        return elsewhere[0]
    return usual


def _replan(space: Workspace, path: str, by: str) -> Planning:
    file = load(space, path)
    brief = Judge(space).plan(file)
    # Taking up a draft that `new` made a moment ago is not a second attempt at it.
    is_second = space.task_for(path) or brief.stale or brief.advice == "replan"
    event: Event = "replan" if is_second else "plan"
    revision = keep_revision(space, file)
    stamped = (_stamp_header if file.holds_stamp else _stamp_task)(space, file).plan
    space.log(event, stamped, by=by, **log_details(brief))
    model = space.config.plan_model
    return Planning(
        path=path, slug=stamped.slug, created=False, model=model, brief=brief, revision=revision
    )


def _stamp_header(space: Workspace, file: PlanFile) -> PlanFile:
    keys = {"mode": "plan"}
    if file.plan.status != "open":
        keys["status"] = "open"
    note_applied_blocks(space, file)
    stamped = restamp(space, file, **keys)
    enter_plan_mode(space, stamped)
    return stamped


def _stamp_task(space: Workspace, file: PlanFile) -> PlanFile:
    """Another tool's plan is written to only if that reopens it, as it does after `done`."""
    if file.plan.status != "open":
        reopened = parse_plan(space, file.path, file.with_keys({"status": "open"}))
        if reopened.plan.status == "open":
            save(space, reopened)
            file = reopened
    stamp = Stamp.now(space)
    enter_plan_mode(space, file, stamp)
    note_these_edits(space, file.path, stamp, space.snapshot().dirty)
    return file
