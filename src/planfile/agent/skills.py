"""Which plan a person means when they type a skill."""

import os
from typing import NamedTuple

from planfile.agent.slugs import slug_for
from planfile.commands.new import new
from planfile.errors import PlanfileError, Refusal
from planfile.guard.messages import Message
from planfile.workspace.loading import load
from planfile.workspace.modes import refuse_if_busy
from planfile.workspace.workspace import Workspace


class SkillRequest(NamedTuple):
    template: str
    slug: str | None  # None for the active task's plan, or one from `--from-plan`.
    path: str | None  # None if the plan has yet to be written.
    says_go: bool  # The input has an approving word, so no questions are asked.


def read_request(space: Workspace, message: Message, cwd: str) -> SkillRequest:
    """The first of these names the plan:

    1. `--from-plan`;
    2. the active task, for the act skill or a skill with no subject;
    3. the slug made from the subject.
    """
    if message.skill == "act" and not message.approves:
        error = "planfile-act takes only `go` or `--from-plan PATH`"
        raise PlanfileError("usage", error, "Nothing was approved.")
    template = _template(message)
    if message.from_plan is not None:
        path = _import_plan(space, message.from_plan, cwd)
        return SkillRequest(template, None, path, message.beside_approval() is not None)

    subject, says_go = _subject(space, message, template)
    if space.task and (message.skill == "act" or not subject):
        if message.approves and message.skill != "act":
            _require_kind(space, space.task.plan, template)
        return SkillRequest(template, None, space.task.plan, says_go)
    if message.skill == "act":
        hint = "Start one with the planfile-implement skill."
        raise PlanfileError("no-task", "there is no plan to act on", hint)

    slug = slug_for(space, subject, template)
    return SkillRequest(template, slug, _existing_plan(space, slug), says_go)


def _template(message: Message) -> str:
    if message.skill != "review":
        return "implement"
    return "fix" if "--fix" in message.flags else "review"


def _subject(space: Workspace, message: Message, template: str) -> tuple[str, bool]:
    """A skill's input without its `go`, and whether it had one."""
    rest = message.beside_approval()
    if rest is None:
        return message.input, False
    slug = slug_for(space, message.input, template)
    if slug != slug_for(space, rest, template) and _existing_plan(space, slug):
        return message.input, False  # The word belongs to the plan's name, as in `port to go`.
    return rest, True


def _require_kind(space: Workspace, path: str, template: str) -> None:
    """The review skill must not approve a plan to change code, nor the other way round."""
    plan = load(space, path).plan
    if (plan.kind == "review") != (template == "review"):
        message = f"`{plan.slug}` is not a plan of kind `{template}`"
        raise Refusal("busy", message, "`go` approves it as it is.")


def _import_plan(space: Workspace, name: str, cwd: str) -> str:
    """The path of the plan that `--from-plan` names, converted first if it is another tool's."""
    nearby = os.path.join(cwd, os.path.expanduser(name))
    file = load(space, space.plans.locate(nearby if os.path.isfile(nearby) else name))
    if file.is_native:
        return file.path
    slug = slug_for(space, file.plan.slug, "implement")
    refuse_if_busy(space, space.plans.path_for(slug))
    return (
        _existing_plan(space, slug) or new(slug, source=space.absolute(file.path), cwd=space).path
    )


def _existing_plan(space: Workspace, slug: str) -> str | None:
    path = space.plans.path_for(slug)
    return path if os.path.exists(space.absolute(path)) else None
