"""A conversation with an agent, and the task that is its own or that holds for it."""

import time
from contextlib import suppress
from functools import cached_property

from planfile import hosts
from planfile.base.errors import PlanfileError
from planfile.base.system import processes
from planfile.hook import user_state
from planfile.hook.run import HookRun
from planfile.task.caller import ancestors
from planfile.task.inputs import Claim, Effect, Note
from planfile.task.lifecycle import step
from planfile.task.task import Owner, Task
from planfile.workspace.workspace import Workspace

_LEADING_WORDS = 3  # As in `node --option program`.


class Conversation:
    """It lasts for one event."""

    def __init__(self, run: HookRun) -> None:
        self.run = run
        self.host = run.host
        self.event = run.event
        self.session = run.event.session
        self.by = f"message to {run.host.name}"  # How the log says that a decision arrived.

    @cached_property
    def space(self) -> Workspace:
        space = Workspace(self.run.root, caller=self.session)
        space.recover()
        return space

    @property
    def task(self) -> Task | None:
        return next(iter(self.space.tasks.holding(self.session)), None)

    @property
    def others(self) -> list[Task]:
        """The tasks of the other open windows, but for those that keep silent."""
        tasks = self.space.tasks.active if self.session else []
        return [task for task in tasks if task.is_anothers(self.session) and not task.is_resting]

    def has_inherited(self, task: Task) -> bool:
        """Whether a task that holds for it comes from a conversation that has ended."""
        return bool(self.session and task.owner) and not task.is_owned_by(self.session)

    def is_left_behind(self, task: Task) -> bool:
        """Whether such a task binds it only once it is taken up."""
        return self.space.tasks.entry(task).is_left_behind(self.session)

    def in_tree(self, root: str) -> "Conversation":
        return Conversation(self.run._replace(root=root))

    def note(self, task: Task, note: Note) -> list[Effect]:
        """A note that the disk cannot take costs a second question or summary at worst."""
        with suppress(PlanfileError):
            return self.space.tasks.note(task, note)
        return step(task, note)[1]

    def claim(self, plan: str) -> None:
        """Make a plan's task this conversation's, unless it is the terminal's or another's."""
        task = self.space.task_for(plan)
        if task and task.owner and self.session:
            self.note(task, Claim(self.as_owner(), by=self.session))

    def take(self, task: Task) -> None:
        """Make a task that the person has asked for this conversation's, even the terminal's."""
        self.note(task, Claim(self.as_owner(), named=True, by=self.session))

    def tell_owner(self, task: Task, news: str) -> None:
        """Leave word for the next prompt of a task's conversation."""
        if task.owner and task.owner.host in hosts.NAMES:
            event = self.event._replace(session=task.owner.session)
            theirs = self.run._replace(host=hosts.load(task.owner.host), event=event)
            user_state.add(theirs, "news", f"{news}\n")

    def as_owner(self) -> Owner:
        return Owner(self.session, self.host.name, self.process, time.time())

    @cached_property
    def running(self) -> dict[int, tuple[int, str]]:
        return processes()

    @cached_property
    def process(self) -> int | None:
        """The nearest process above the hook that is the host."""
        for process in ancestors(self.running):
            _, line = self.running[process]
            names = {name for word in line.split()[:_LEADING_WORDS] for name in word.split("/")}
            if names.intersection(self.host.programs) and "planfile-hook" not in line:
                return process
        return None
