"""Carrying out what the person says to an agent, and telling the agent where the task stands."""

import hashlib
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from planfile.agent import briefing
from planfile.agent.skills import read_request
from planfile.checks.diagnostics import check_plan, unreadable
from planfile.commands.act import IfStale, act, questions
from planfile.commands.done import cancel
from planfile.commands.plan import plan
from planfile.commands.rebase import rebase
from planfile.drift.pausing import enter_plan_mode
from planfile.drift.verdicts import Judge
from planfile.errors import PlanfileError
from planfile.files import how_to_fix
from planfile.formats.lexer import without_progress
from planfile.formats.protocol import PlanFile
from planfile.formats.rules import Rule
from planfile.guard.messages import Message
from planfile.hosts import Host
from planfile.store import Store
from planfile.task.log import Answer
from planfile.task.task import RECORD
from planfile.text import one_line
from planfile.workspace.loading import load, load_all
from planfile.workspace.modes import refuse_if_busy, refuse_if_closed
from planfile.workspace.saving import load_repaired
from planfile.workspace.stamps import overwritten_stamp
from planfile.workspace.workspace import Workspace, open_workspace

# The errors that `cancel` may run into as well.
_STOPS_CANCEL = ("locked", "unwritable", "later-state", "system")


class Reply(NamedTuple):
    """Context for the agent or, with `block`, why a prompt is dropped or a turn must go on."""

    text: str
    block: bool = False


class Conversation:
    """Answers one event of a conversation: `start`, `hear` or `stop`."""

    def __init__(self, host: Host, root: str, cwd: str) -> None:
        self._host = host
        self._root = root
        self._cwd = cwd
        self._store = Store(root)
        self._by = f"message to {host.name}"

    @cached_property
    def _space(self) -> Workspace:
        return open_workspace(self._root)

    def start(self) -> Reply | None:
        """Tell a new or resumed conversation of the task."""
        try:
            task = self._space.task
            if task is None:
                return None
            path = self._space.plans.locate(self._space.absolute(task.plan))
            (verdict,) = Judge(self._space).plans(load_all(self._space, [path], closed=True))
            return Reply(briefing.situation(self._space.mode, verdict, task.acting))
        except PlanfileError as error:
            return Reply(self._failure(error))

    def hear(self, message: Message) -> Reply | None:
        """Do what the person's message asks."""
        try:
            text = self._run_skill(message) if message.skill else self._obey(message)
        except (PlanfileError, OSError) as error:
            failure = self._failure(error, cancelling=message.intent == "cancel")
            # If a skill's prompt went on, the agent would start on the work with no guard.
            return Reply(failure, block=bool(message.skill))
        return Reply(text) if text else None

    def stop(self, last_words: str, again: bool) -> Reply | None:
        """At the end of a planning turn, send an invalid plan back, once."""
        space = self._space
        if space.mode != "plan":
            return None
        path = space.plan_path(None)
        try:
            checked = check_plan(space, self._load_for_check(path))
        except PlanfileError as error:
            checked = unreadable(path, error)
        unwritten = any(found.code == Rule.PLACEHOLDER.code for found in checked.diagnostics)
        asks_user = last_words.rstrip(" \n*_").endswith("?") or (unwritten and "?" in last_words)
        if checked.ok or again or asks_user:
            return None
        return Reply(briefing.send_back(checked), block=True)

    def _load_for_check(self, path: str) -> PlanFile:
        """The plan, with an overwritten stamp put back if it can be written."""
        space = self._space
        file = load(space, path)
        if overwritten_stamp(space, file):
            with suppress(PlanfileError), space.lock():
                return load_repaired(space, path)
        return file

    def _failure(self, error: PlanfileError | OSError, *, cancelling: bool = False) -> str:
        """What went wrong, and a way out of the mode that the same cause does not block."""
        if isinstance(error, OSError):
            error = PlanfileError("system", str(error), how_to_fix(error))
        if not cancelling and error.code not in _STOPS_CANCEL:
            return one_line(briefing.failure(error))
        text = f"planfile: {error.message}. {error.hint}".rstrip()
        if self._store.has(RECORD):
            text += (
                " The task is still active: tell the user. To leave the mode at once, they can "
                f"run `{self._store.removal_command(RECORD)}` at a terminal."
            )
        return one_line(text)

    def _run_skill(self, message: Message) -> str:
        """Approve the plan if asked to and it exists, present an imported one, or else plan."""
        space = self._space
        request = read_request(space, message, self._cwd)
        if request.path and message.approves:
            self._adopt(request.path)
            proceeds = request.says_go and message.says_proceed
            return self._gate(explicit=request.says_go, proceeds=proceeds)
        if request.path and message.from_plan is not None:
            self._adopt(request.path)
            file = load(space, request.path)
            return briefing.adopted(Judge(space).plan(file), check_plan(space, file))
        entered = plan(request.slug, template=request.template, by=self._by, cwd=space)
        only_plan = "--plan" in message.flags
        return briefing.planning(entered, self._host, request.template, only_plan, message.approves)

    def _obey(self, message: Message) -> str | None:
        if message.intent == "cancel":  # First, since it must work whatever else is broken.
            return briefing.cancelled(cancel(by=self._by, cwd=self._root))
        space = self._space
        if message.intent == "replan":
            return briefing.planning(plan(by=self._by, cwd=space), self._host)
        if message.intent == "rebase":
            return briefing.rebased(rebase(by=self._by, cwd=space), space.mode)
        if space.task is None:
            return None
        if message.approves:
            return self._gate(explicit=True, proceeds=message.intent == "proceed")
        if space.mode == "plan":
            return briefing.NEAR_MISS if message.intent == "near-miss" else None
        is_notification = message.text.startswith("<")  # From a subagent, not from the person.
        if space.task.questions and not is_notification:
            answers = [Answer(question=text, answer=message.text) for text in space.task.questions]
            space.log("answer", load(space, space.task.plan).plan, answers=answers, by=self._by)
            with suppress(PlanfileError):  # It is only bookkeeping, like the log.
                self._await_answers([])
        return None

    def _adopt(self, path: str) -> None:
        """Make a plan the active task, in plan mode, under the stamp that it has."""
        space = self._space
        with space.lock():
            refuse_if_busy(space, path)
            if space.task is None:
                adopted = load(space, path)
                refuse_if_closed(adopted.plan)
                enter_plan_mode(space, adopted)
                space.log("plan", adopted.plan, by=self._by)

    def _gate(self, *, explicit: bool, proceeds: bool) -> str:
        """`proceed` passes a stale plan only in answer to the question about this text and HEAD."""
        task = self._space.task
        answered = proceeds and task is not None and task.asked == self._stale_question_id()
        if_stale: IfStale = "proceed" if answered else "ask"
        gate = act(yes=True, if_stale=if_stale, by=self._by, cwd=self._space)
        to_ask = questions(gate.plan, explicit=explicit) if gate.ok else []
        if gate.question:  # Unless this is noted, `proceed` cannot answer it.
            self._await_answers(to_ask, stale=True)
        else:
            with suppress(PlanfileError):  # The gate's outcome stands.
                self._await_answers(to_ask)
        return briefing.gate(gate, to_ask)

    def _await_answers(self, questions: list[str], *, stale: bool = False) -> None:
        space = self._space
        with space.lock():
            if space.task:
                asked = self._stale_question_id() if stale else None
                space.save_task(space.task.await_answers(questions, asked))

    def _stale_question_id(self) -> str:
        text = load(self._space, self._space.plan_path(None)).text
        subject = self._space.git.head, without_progress(text)
        return hashlib.sha256(repr(subject).encode()).hexdigest()
