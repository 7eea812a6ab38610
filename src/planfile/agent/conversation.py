"""Carrying out what the person says to an agent, and keeping the agent told where the task stands."""

from __future__ import annotations

import hashlib
import os
from typing import NamedTuple

from planfile.agent import briefing
from planfile.agent.slugs import slug_for
from planfile.commands import plan as planning
from planfile.commands.act import act, questions
from planfile.commands.check import check_each, check_one
from planfile.commands.done import cancel
from planfile.commands.log import Answer, record
from planfile.commands.new import new
from planfile.commands.stale import judge_each, judge_one
from planfile.errors import PlanfileError, Refusal
from planfile.formats.lexer import without_progress
from planfile.formats.rules import Rule
from planfile.guard.messages import Message
from planfile.workspace.loading import load, load_each
from planfile.workspace.stamping import restore_stamp
from planfile.workspace.workspace import Workspace


class Reply(NamedTuple):
    """Context for the agent or, with `block`, the reason why a prompt is dropped or a turn goes on."""

    text: str
    block: bool = False


class Conversation:
    def __init__(self, host: str, root: str, cwd: str) -> None:
        self.host, self.root, self.cwd = host, root, cwd
        self.by = f"message to {host}"

    def hear(self, message: Message) -> Reply | None:
        try:
            text = self._skill(message) if message.skill else self._word(message)
        except PlanfileError as error:
            # If a skill's prompt went on, the agent would start on the work with no guard.
            return Reply(briefing.failure(error), block=bool(message.skill))
        return Reply(text) if text else None

    def start(self) -> Reply | None:
        try:
            space = Workspace(self.root)
            if space.task is None:
                return None
            found = load_each(space, [space.absolute(space.task.plan)])
            return Reply(
                briefing.situation(space.mode, judge_each(space, found)[0], space.task.acting)
            )
        except PlanfileError as error:
            return Reply(briefing.failure(error))

    def stop(self, last_words: str, again: bool) -> Reply | None:
        """At the end of a planning turn, send an invalid plan back, once."""
        space = Workspace(self.root)
        task = space.task
        if task is None or task.mode(self.root) == "act":
            return None
        try:
            with space.store:
                (checked,) = check_each(space, {task.plan: restore_stamp(space, task.plan)})
        except PlanfileError as error:
            (checked,) = check_each(space, {task.plan: error})
        unwritten = any(
            diagnostic.code == Rule.PLACEHOLDER.code for diagnostic in checked.diagnostics
        )
        asks = last_words.rstrip(" \n*_").endswith("?") or (unwritten and "?" in last_words)
        return (
            None if checked.ok or again or asks else Reply(briefing.send_back(checked), block=True)
        )

    def _word(self, message: Message) -> str | None:
        if message.intent == "cancel":
            return briefing.left(cancel(by=self.by, cwd=self.root))
        if message.intent == "replan":
            return briefing.planning(planning.plan(by=self.by, cwd=self.root), self.host)
        if message.intent == "rebase":
            result = planning.rebase(by=self.by, cwd=self.root)
            return briefing.rebased(result, Workspace(self.root).mode)
        space = Workspace(self.root)
        task = space.task
        if task is None:
            return None
        if message.approves:
            return self._gate(explicit=True, answers_stale=message.intent == "proceed")
        if task.mode(self.root) == "plan":
            return briefing.near_miss() if message.intent == "near-miss" else None
        if task.questions and not message.text.startswith("<"):  # Not a subagent's notification.
            answers = [
                Answer(question=question, answer=message.text) for question in task.questions
            ]
            record(space, "answer", load(space, task.plan).plan, answers=answers, by=self.by)
            self._expect(questions=[])
        return None

    def _skill(self, message: Message) -> str:
        if message.skill == "act" and not message.approves:
            raise PlanfileError(
                "usage",
                "planfile-act takes only `go` or `--from-plan PATH`",
                "Nothing was approved.",
            )
        space = Workspace(self.root)
        if message.from_plan is not None:
            planning.adopt(self._taken_from(space, message.from_plan), self.by, self.root)
            return (
                self._act(message, message.beside_approval() is not None)
                if message.approves
                else self._adopted()
            )
        template = (
            "implement"
            if message.skill != "review"
            else "fix"
            if "--fix" in message.flags
            else "review"
        )
        subject, explicit = _subject(space, message, template)
        slug = slug_for(space, subject, template)
        active = space.task if message.skill == "act" or not subject else None
        if message.approves and active:
            is_review = load(space, active.plan).plan.kind == "review"
            if message.skill != "act" and is_review != (template == "review"):
                hint = "`go` approves it as it is."
                raise Refusal("busy", f"`{active.slug}` is not a plan of kind `{template}`", hint)
            return self._act(message, explicit)
        if message.approves and message.skill != "act" and _exists(space, slug):
            planning.adopt(space.path_for(slug), self.by, self.root)
            return self._act(message, explicit)
        if message.skill == "act":
            raise PlanfileError(
                "no-task",
                "there is no plan to act on",
                "Start one with the planfile-implement skill.",
            )
        entered = planning.plan(
            None if active else slug, template=template, by=self.by, cwd=self.root
        )
        return briefing.planning(
            entered, self.host, template, "--plan" in message.flags, message.approves
        )

    def _act(self, message: Message, explicit: bool) -> str:
        return self._gate(explicit, answers_stale=explicit and message.says_proceed)

    def _taken_from(self, space: Workspace, name: str) -> str:
        """The plan that `--from-plan` names, converted first if it is another tool's."""
        near = os.path.join(self.cwd, os.path.expanduser(name))
        loaded = load(space, space.locate(near if os.path.isfile(near) else name))
        if loaded.document:
            return loaded.path
        slug = slug_for(space, loaded.plan.slug, "implement")
        planning.refuse_if_busy(space, space.path_for(slug))
        if not _exists(space, slug):
            new(slug, source=space.absolute(loaded.path), cwd=self.root)
        return space.path_for(slug)

    def _gate(self, explicit: bool, answers_stale: bool = False) -> str:
        """`proceed` passes a stale plan only in answer to the question, put about this plan and HEAD."""
        space = Workspace(self.root)
        answered = (
            answers_stale and space.task is not None and space.task.asked == _situation(space)
        )
        gate = act(yes=True, if_stale="proceed" if answered else "ask", by=self.by, cwd=self.root)
        to_ask = questions(gate.plan, explicit=explicit) if gate.ok else []
        self._expect(to_ask, stale=bool(gate.question))
        return briefing.gate(gate, to_ask)

    def _adopted(self) -> str:
        space = Workspace(self.root)
        loaded = load(space, space.target(None))
        return briefing.adopted(judge_one(space, loaded), check_one(space, loaded))

    def _expect(self, questions: list[str], stale: bool = False) -> None:
        """Note what the person's next message may be an answer to."""
        space = Workspace(self.root)
        with space.store:
            if task := space.task:
                task.questions, task.asked = questions, _situation(space) if stale else None
                task.save(space.store)


def _subject(space: Workspace, message: Message, template: str) -> tuple[str, bool]:
    """A skill's input without its `go`, and whether it had one. In `port to go`, that word may be the task's."""
    rest = message.beside_approval()
    whole = slug_for(space, message.input, template)
    if rest is None or (whole != slug_for(space, rest, template) and _exists(space, whole)):
        return message.input, False
    return rest, True


def _situation(space: Workspace) -> str:
    text = load(space, space.target(None)).text
    return hashlib.sha256(repr((space.git.head, without_progress(text))).encode()).hexdigest()


def _exists(space: Workspace, slug: str) -> bool:
    return os.path.exists(space.absolute(space.path_for(slug)))
