"""The gate, as it is kept in a conversation: what the person is shown, and what approves."""

from contextlib import suppress
from hashlib import sha256
from typing import Literal

from planfile.base.errors import PlanfileError
from planfile.commands.act import Gate, IfStale, act, inspect, questions
from planfile.edits.diff import unified
from planfile.formats.lexer import without_progress
from planfile.formats.protocol import PlanFile
from planfile.formats.rules import Rule
from planfile.guard.messages import Message
from planfile.hook import briefing, notices
from planfile.hook.run import HookRun
from planfile.hosts import SILENCE, Reply
from planfile.judge.check.diagnostics import PlanCheck, unreadable
from planfile.task.replies import invites_yes, other_question
from planfile.task.task import Task, is_same_plan
from planfile.workspace.loading import load
from planfile.workspace.saving import load_repaired
from planfile.workspace.stamps import overwritten_stamp
from planfile.workspace.workspace import Workspace

# What the agent is to ask before it acts: nothing, the plan's open questions, or at least one.
Asks = Literal["nothing", "open", "any"]


class Gatekeeper:
    """Keeps the gate for the active task."""

    def __init__(self, run: HookRun, space: Workspace) -> None:
        self._run = run
        self._space = space

    def end_of_turn(self) -> Reply:
        """Send an invalid plan back, once. Show a valid one to the person."""
        path = self._space.plan_path(None)
        try:
            file = self._load(path)
        except PlanfileError as error:
            return self._send_back(unreadable(path, error))
        gate = inspect(self._space, file)
        if gate.outcome == "invalid":
            return self._send_back(PlanCheck(path=path, ok=False, diagnostics=gate.diagnostics))
        return self._present(file, gate)

    def _load(self, path: str) -> PlanFile:
        """The plan, with an overwritten stamp put back if it can be written."""
        space = self._space
        file = load(space, path)
        if overwritten_stamp(space, file):
            with suppress(PlanfileError), space.lock():
                return load_repaired(space, path)
        return file

    def _send_back(self, checked: PlanCheck) -> Reply:
        event = self._run.event
        unwritten = any(found.code == Rule.PLACEHOLDER.code for found in checked.diagnostics)
        last_words = event.last_words or ""
        asks_user = ends_with_question(last_words) or (unwritten and "?" in last_words)
        self.note(awaits_yes=None)
        return SILENCE if event.again or asks_user else Reply(refusal=briefing.send_back(checked))

    def _present(self, file: PlanFile, gate: Gate) -> Reply:
        """A conversation is shown the same plan in the same state only once."""
        assert self._space.task
        talk = self._space.task.talk
        text = file.full_text()
        is_same = is_same_plan(text, talk.presented)
        showing = self._run.event.session, _state(gate)
        is_new = not is_same or showing != (talk.presented_to, talk.presented_as)
        self._note_showing(text, gate)
        self.note_last_words(has_shown_plan=is_new)
        if not is_new:
            return SILENCE
        difference = ""
        if talk.presented and not is_same:
            difference = unified(file.path, talk.presented.encode(), text.encode())
        return Reply(notice=f"{notices.gate(gate, difference)}\n{self._how_to_answer()}")

    def _how_to_answer(self) -> str:
        host = self._run.host
        if host.has_dialog or not host.in_plan_mode(self._run.event):
            return notices.HOW_TO_ANSWER
        return f"To approve it, {host.how_to_approve}. Or say what to change, or `cancel`."

    def _note_showing(self, text: str, gate: Gate) -> None:
        session = self._run.event.session
        self.note(presented=text, presented_to=session, presented_as=_state(gate), other_plan_in="")

    def note_last_words(self, *, has_shown_plan: bool) -> None:
        """After a mere explanation, `ok` may only mean that it was understood."""
        if self._run.event.last_words is None:
            self.note(awaits_yes=None)
            return
        last_words = self._run.event.last_words
        is_clear = (has_shown_plan or invites_yes(last_words)) and not other_question(last_words)
        self.note(awaits_yes=self._run.event.session if is_clear else None)

    def hear(self, message: Message) -> Reply:
        """Answer a message that approves, or looks as if it might."""
        task = self._space.task
        assert task
        meaning = message.meaning
        if task.talk.other_plan_in and task.talk.other_plan_in == self._run.event.session:
            self.note(other_plan_in="")
            return self.decline(f"that may refer to a plan other than {task.plan}")
        if message.intent in ("go", "proceed"):
            return self.approve(asks="nothing", proceeds=self.answers_stale_question(message))
        if meaning == "near":
            self.note(awaits_yes=None)
            return Reply(context=briefing.REMARK, notice=notices.REMARK)
        if self.is_invalid():
            return self.approve(asks="open", proceeds=False)  # The gate says what is wrong.
        if not self._was_presented(task):
            return self.decline("the plan has not been presented in its current form")
        if meaning == "yes" and task.talk.awaits_yes != self._run.event.session:
            return self.decline("that may be an answer to something else")
        return self.approve(asks="open", proceeds=self.answers_stale_question(message))

    def _was_presented(self, task: Task) -> bool:
        """A window that was at other work meanwhile must have been shown the plan itself."""
        session = self._run.event.session
        if session in task.talk.visitors and session != task.talk.presented_to:
            return False
        return is_same_plan(load(self._space, task.plan).full_text(), task.talk.presented)

    def answers_stale_question(self, message: Message) -> bool:
        """It must have been asked about this text and HEAD. Only `proceed` overrules the advice."""
        task = self._space.task
        if task is None or task.asked is None or task.asked != self._stale_question_id():
            return False
        if message.says_proceed:
            return True
        verdict = self._inspect().staleness
        return verdict is not None and verdict.advice == "proceed"

    def is_invalid(self) -> bool:
        return self._inspect().outcome == "invalid"

    def _inspect(self) -> Gate:
        return inspect(self._space, self._load(self._space.plan_path(None)))

    def decline(self, why: str) -> Reply:
        mode = self._space.mode
        return Reply(context=briefing.not_approved(why, mode), notice=notices.not_approved(why))

    def approve(self, *, asks: Asks, proceeds: bool) -> Reply:
        """Take the plan through the gate. With `proceeds`, the stale question is answered."""
        if_stale: IfStale = "proceed" if proceeds else "ask"
        gate = act(yes=True, if_stale=if_stale, by=self._run.by, cwd=self._space)
        is_explicit = asks == "nothing" or (asks == "open" and not gate.plan.open_questions)
        to_ask = questions(gate.plan, explicit=is_explicit) if gate.ok else []
        if gate.question:  # Unless this is noted, `proceed` cannot answer it.
            self.await_answers(to_ask, stale=True)
            self._note_showing(load(self._space, gate.path).full_text(), gate)
        else:
            with suppress(PlanfileError):  # The gate's outcome stands.
                self.await_answers(to_ask)
        return Reply(context=briefing.gate(gate, to_ask), notice=notices.outcome(gate))

    def await_answers(self, questions: list[str], *, stale: bool = False) -> None:
        space = self._space
        with space.lock():
            if space.task:
                asked = self._stale_question_id() if stale else None
                task = space.task.await_answers(questions, asked)
                space.save_task(task.note(awaits_yes=self._run.event.session if stale else None))

    def note(self, **talk: object) -> None:
        """A note that cannot be kept costs a second question at worst."""
        space = self._space
        with suppress(PlanfileError), space.lock():
            if space.task:
                space.save_task(space.task.note(**talk))

    def _stale_question_id(self) -> str:
        text = load(self._space, self._space.plan_path(None)).full_text()
        subject = self._space.git.head, without_progress(text)
        return sha256(repr(subject).encode()).hexdigest()


def _state(gate: Gate) -> str:
    return f"{gate.staleness.stale} {gate.staleness.advice}" if gate.staleness else ""


def ends_with_question(last_words: str) -> bool:
    return last_words.rstrip(" \n*_").endswith("?")
