"""Entering plan mode, and bringing a plan up to date in it."""

from __future__ import annotations

import os
from contextlib import nullcontext

from planfile.commands.log import record
from planfile.commands.new import create
from planfile.commands.rebase import Rebase, carry_plan
from planfile.commands.stale import judge_one
from planfile.drift import worktree
from planfile.drift.model import Staleness
from planfile.errors import Refusal
from planfile.formats.model import Plan
from planfile.model import Model
from planfile.task.task import Task
from planfile.workspace.loading import Loaded, load
from planfile.workspace.stamping import keep_revision, restamp, stamp_of
from planfile.workspace.workspace import PathLike, Workspace


class Planning(Model):
    """After a re-plan, `brief` is what changed since the earlier text, which is kept at `revision`.
    `model` is the one configured for plan mode."""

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
    """Enter plan mode. A new slug creates the plan; an existing plan, or the active one, is re-planned."""
    space = Workspace(cwd)
    with space.store:
        name = None if slug is None else os.fspath(slug)
        is_slug = name is not None and "/" not in name and not name.endswith(".md")
        path = _path_of(space, name) if name and is_slug else space.target(slug)
        refuse_if_busy(space, path)
        if os.path.lexists(space.absolute(path)):
            return _replan(space, load(space, path), by)
        made = create(space, space.name_of(path) if name is None else name, template, goal)
        begin(space, made)
        record(space, "plan", made, by=by)
        return Planning(path=path, slug=made.slug, created=True, model=space.config.plan_model)


def adopt(path: str, by: str, cwd: PathLike | None) -> None:
    """Make a plan the active task, in plan mode, under the stamp that it has."""
    space = Workspace(cwd)
    with space.store:
        refuse_if_busy(space, path)
        if space.task is None:
            loaded = load(space, path)
            refuse_if_closed(loaded.native().plan)
            begin(space, loaded.plan)
            record(space, "plan", loaded.plan, by=by)


def rebase(
    plan: PathLike | None = None,
    *,
    dry_run: bool = False,
    by: str = "library",
    cwd: PathLike | None = None,
) -> Rebase:
    """Follow renames, merge the blocks into today's code and stamp anew. A conflict changes nothing."""
    space = Workspace(cwd)
    with nullcontext() if dry_run else space.store:
        loaded = load(space, space.target(plan))
        refuse_if_closed(loaded.plan)
        result = carry_plan(space, loaded, dry_run)
        if not dry_run:
            outcome = "rebased" if result.ok else "conflict"
            record(space, "rebase", loaded.plan, result.staleness, by=by, outcome=outcome)
    return result


def begin(space: Workspace, plan: Plan) -> Task:
    """Put a plan's task into plan mode, starting the task if need be. Call it under the lock."""
    entered = worktree.snapshot(space.git)
    task = space.task_for(plan.path) or Task(os.urandom(6).hex(), plan.path, plan.slug, {}, entered)
    if not task.acting:  # An edit made in plan mode is still one after a re-plan.
        entered["dirty"] = {
            path: mark for path, mark in task.entered["dirty"].items() if path in entered["dirty"]
        }
    task.stamp, task.entered = stamp_of(plan), entered
    task.acting, task.asked, task.questions = False, None, []
    task.save(space.store)
    space.task = task
    return task


def refuse_if_busy(space: Workspace, path: str) -> None:
    if space.task and space.task.plan != path:
        hint = "Go on with it (`planfile act`, or `go` to the agent), or end it (`planfile done`, or `cancel`)."
        raise Refusal("busy", f"the task `{space.task.slug}` is active in this work tree", hint)


def refuse_if_closed(plan: Plan) -> None:
    if plan.status != "open":
        hint = f"To take it up again, re-plan it: `planfile plan {plan.path}`."
        raise Refusal("closed", f"{plan.path} is closed: its status is {plan.status}", hint)


def _path_of(space: Workspace, slug: str) -> str:
    """Where a slug's plan is, or will be. Another tool's plan of that name is no obstacle."""
    own = space.path_for(slug)
    namesakes = [path for path in space.configured if space.name_of(path) == slug]
    elsewhere = (
        len(namesakes) == 1
        and not os.path.lexists(space.absolute(own))
        and load(space, namesakes[0]).document
    )
    return namesakes[0] if elsewhere else own


def _replan(space: Workspace, loaded: Loaded, by: str) -> Planning:
    loaded.native()
    brief = judge_one(space, loaded)
    revision = keep_revision(space, loaded)
    # Taking up a draft that `new` made a moment ago is not a second attempt at it.
    again = space.task is not None or brief.stale or brief.advice == "replan"
    reopened = {} if loaded.plan.status == "open" else {"status": "open"}
    fresh = restamp(space, loaded, mode="plan", **reopened).plan
    begin(space, fresh)
    record(space, "replan" if again else "plan", fresh, brief, by=by)
    model = space.config.plan_model
    return Planning(
        path=loaded.path,
        slug=fresh.slug,
        created=False,
        model=model,
        brief=brief,
        revision=revision,
    )
