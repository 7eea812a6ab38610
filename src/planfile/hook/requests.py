"""Which plan a person means when they type a skill."""

import os
import re
from typing import NamedTuple

from planfile.base.errors import PlanfileError, Refusal
from planfile.commands.new import new
from planfile.commands.switching import refuse_if_busy
from planfile.formats.protocol import PlanFile
from planfile.guard.messages import Message
from planfile.hook.slugs import slug_for
from planfile.task.task import Task
from planfile.workspace.finding import name_of
from planfile.workspace.loading import load
from planfile.workspace.workspace import Workspace


class SkillRequest(NamedTuple):
    template: str
    slug: str | None  # None for the task's plan, or one from `--from-plan`.
    path: str | None  # None if the plan has yet to be written.
    says_go: bool  # The input has an approving word, so no questions are asked.
    is_named: bool = True  # By its path or its subject.


def read_request(space: Workspace, task: Task | None, message: Message, cwd: str) -> SkillRequest:
    """The first of these names the plan:

    1. `--from-plan`;
    2. the conversation's task, for the act skill or a skill with no subject;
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
    if task and not subject and template == "fix" and _is_review(space, task.plan):
        slug = slug_for(space, task.slug.removeprefix("review-"), template)
        return SkillRequest(template, slug, _existing_plan(space, slug), says_go)
    if task and (message.skill == "act" or not (subject or task.policy.closes_itself)):
        if message.approves and message.skill != "act":
            _require_kind(space, task.plan, template)
        return SkillRequest(template, None, task.plan, says_go)
    if message.skill == "act":
        hint = "Start one with the planfile-implement skill."
        raise PlanfileError("no-task", "there is no plan to act on", hint)

    slug = slug_for(space, subject, template)
    return SkillRequest(template, slug, _existing_plan(space, slug), says_go, bool(subject))


def review_to_fix(space: Workspace, request: SkillRequest) -> PlanFile | None:
    """For a plan `fix-42` that has yet to be written, the latest review of the same subject."""
    if request.template != "fix" or request.path or not request.slug:
        return None
    subject = request.slug.removeprefix("fix")
    number = re.match(r"-\d+(?![^-])", subject)
    name = f"review{number[0]}(?:-.*)?" if number else rf"review{re.escape(subject)}(?:-\d+)?"
    paths = [path for path in space.plans.all() if re.fullmatch(name, name_of(path))]
    reviews = [path for path in paths if _is_review(space, path)]
    latest = max(reviews, key=lambda path: os.path.getmtime(space.absolute(path)), default=None)
    return load(space, latest) if latest else None


def _is_review(space: Workspace, path: str) -> bool:
    return load(space, path).plan.kind == "review"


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
    """The path of the plan that `--from-plan` names, converted first if it is new to planfile."""
    file = load(space, _locate(space, name, cwd))
    was_saved = file.path.startswith(f"{space.config.dir}/") and space.plans.includes(file.path)
    if file.has_rules or was_saved or space.tasks.find(file.path):
        return file.path
    slug = slug_for(space, file.plan.slug, "implement")
    refuse_if_busy(space, space.plans.path_for(slug))
    return (
        _existing_plan(space, slug) or new(slug, source=space.absolute(file.path), cwd=space).path
    )


def _locate(space: Workspace, name: str, cwd: str) -> str:
    nearby = os.path.join(cwd, os.path.expanduser(name))
    return space.plans.locate(nearby if os.path.isfile(nearby) else name)


def _existing_plan(space: Workspace, slug: str) -> str | None:
    path = space.plans.path_for(slug)
    return path if os.path.exists(space.absolute(path)) else None
