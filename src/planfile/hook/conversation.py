"""Carrying out what the person says to an agent, and telling the agent where the task stands."""

from contextlib import suppress
from functools import cached_property

from planfile.base.errors import PlanfileError
from planfile.base.files import how_to_fix
from planfile.base.store import Store
from planfile.base.text import one_line
from planfile.commands.done import cancel
from planfile.commands.plan import plan
from planfile.commands.rebase import rebase
from planfile.guard.messages import Message
from planfile.hook import briefing, notices, windows
from planfile.hook.account import give_account
from planfile.hook.gate import Gatekeeper
from planfile.hook.run import HookRun
from planfile.hook.skills import run_skill
from planfile.hosts import SILENCE, Reply
from planfile.judge.stale.verdict import Judge
from planfile.task.log import Answer
from planfile.task.task import RECORD, Task, has_task
from planfile.workspace.loading import load, load_all
from planfile.workspace.workspace import Workspace, open_workspace

# The errors that `cancel` may run into as well.
_STOPS_CANCEL = ("locked", "unwritable", "later-state", "system", "unsupported")


class Conversation:
    """Answers one event of a conversation: `start`, `hear` or `stop`."""

    def __init__(self, run: HookRun) -> None:
        self._run = run

    @cached_property
    def _space(self) -> Workspace:
        return open_workspace(self._run.root)

    @cached_property
    def _keeper(self) -> Gatekeeper:
        return Gatekeeper(self._run, self._space)

    def start(self, may_be_approved: bool) -> Reply:
        """Tell a new or resumed conversation of the task."""
        try:
            if self._space.task is None:
                return SILENCE
            task, reply = windows.arrive(self._run, self._space.task)
            if windows.is_visitor(self._run, task) or task.talk.resting:
                return reply
            if task.hosted:
                return SILENCE if may_be_approved else Reply(context=briefing.unfinished(task.plan))
            is_news = self._space.mode == "plan" and not windows.is_owner(self._run, task)
            notice = notices.in_plan_mode(task) if is_news and not may_be_approved else ""
            return Reply(context=self._situation(task, may_be_approved), notice=notice)
        except PlanfileError as error:
            return Reply(context=self._failure(error))

    def _situation(self, task: Task, may_be_approved: bool) -> str:
        space = self._space
        path = space.plans.locate(space.absolute(task.plan))
        (verdict,) = Judge(space).plans(load_all(space, [path], closed=True))
        text = briefing.situation(space.mode, verdict, task.acting)
        return f"{text}\n{briefing.MAY_BE_APPROVED}" if may_be_approved else text

    def hear(self, message: Message, *, for_gate: bool) -> Reply:
        """Do what the person's message asks. It is `for_gate` if it may be an approval."""
        try:
            if message.skill:
                return run_skill(self._run, self._space, message)
            if for_gate and self._space.task:
                return self._keeper.hear(message)
            return self._obey(message)
        except (PlanfileError, OSError) as error:
            failure = self._failure(error, cancelling=message.intent == "cancel")
            if message.skill:  # If its prompt went on, the agent would start work with no guard.
                return Reply(refusal=failure)
            return Reply(context=failure, notice=failure)

    def stop(self) -> Reply:
        """The agent has ended its turn."""
        space = self._space
        if space.task is None:
            return SILENCE
        if space.mode == "plan":
            return self._keeper.end_of_turn()
        if space.task.asked:
            self._keeper.note_last_words(has_shown_plan=False)
        return give_account(self._run, space, space.task)

    def _failure(self, error: PlanfileError | OSError, *, cancelling: bool = False) -> str:
        """What went wrong, and a way out of the mode that the same cause does not block."""
        if isinstance(error, OSError):
            error = PlanfileError("system", str(error), how_to_fix(error))
        if not cancelling and error.code not in _STOPS_CANCEL:
            return one_line(briefing.failure(error))
        text = f"planfile: {error.message}. {error.hint}".rstrip()
        if has_task(self._run.root):
            removal = Store(self._run.root, wait=False).removal_command(RECORD)
            text += (
                " The task is still active: tell the user. To leave the mode at once, they can "
                f"run `{removal}` at a terminal."
            )
        return one_line(text)

    def _obey(self, message: Message) -> Reply:
        run = self._run
        if message.intent == "cancel":  # First, since it must work whatever else is broken.
            closing = cancel(by=run.by, cwd=run.root)
            return Reply(context=briefing.cancelled(closing), notice=notices.cancelled(closing))
        space = self._space
        task = space.task
        if task is None:
            return SILENCE
        if message.intent == "replan" and task.hosted:
            closing = cancel(by=run.by, cwd=run.root)
            return Reply(context=briefing.PLAN_AGAIN, notice=notices.cancelled(closing))
        if message.intent == "replan":
            entered = plan(by=run.by, cwd=space)
            return Reply(context=briefing.planning(entered, run, is_foreign=task.is_foreign))
        if message.intent == "rebase":
            return Reply(context=briefing.rebased(rebase(by=run.by, cwd=space), space.mode))
        if space.mode == "act" and task.questions and not message.text.startswith("<"):
            self._log_answers(task, message.text)
        return SILENCE

    def _log_answers(self, task: Task, text: str) -> None:
        space = self._space
        answers = [Answer(question=question, answer=text) for question in task.questions]
        space.log("answer", load(space, task.plan).plan, by=self._run.by, answers=answers)
        with suppress(PlanfileError):  # It is only bookkeeping, like the log.
            self._keeper.await_answers([])
