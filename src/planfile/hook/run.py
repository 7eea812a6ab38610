"""One run of the hook, and its quick ways to the task. On the hook's path."""

from __future__ import annotations

from planfile.base.errors import PlanfileError
from planfile.base.record import Record
from planfile.base.store import Store
from planfile.hosts import Event, Host
from planfile.task.task import Task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class HookRun(Record):
    host: Host
    event: Event
    root: str  # Empty outside a work tree.
    install: str  # The arguments of the line that started it, which tell installs apart.

    @property
    def by(self) -> str:
        """How the log says that a decision arrived."""
        return f"message to {self.host.name}"

    def load_task(self) -> Task | None:
        return Task.load(Store(self.root, wait=False)) if self.root else None

    def change_task(self, task: Task, change: Callable[[Task], Task], wait: bool = False) -> None:
        """Keep a note on the task, if the lock is free and the disk has room.

        Before a tool call it waits for the lock only if told to.
        """
        try:
            with Store(self.root, wait=wait or self.event.kind != "tool") as store:
                latest = Task.load(store)
                if latest and latest.id == task.id:
                    change(latest).save(store)
        except PlanfileError:
            return
