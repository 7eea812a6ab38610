"""What is kept of a task that has ended, for the report on its branch."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from planfile.base.errors import PlanfileError
from planfile.base.store import record_name
from planfile.task.task import Baseline, Result, Task
from planfile.workspace.workspace import Workspace


@dataclass
class Ending:
    """Where a plan's task left its work. That tells later which branch has it."""

    branch: str = ""
    files: dict[str, str] = field(default_factory=dict)  # Their fingerprints.
    start: Baseline | None = None
    verified: Result | None = None


def note_ending(space: Workspace, task: Task, work: Iterable[str]) -> None:
    files = {path: space.fingerprint(path) for path in work if path != task.plan}
    start = task.baseline and replace(task.baseline, texts={})
    if files:  # Without work, the branch tells nothing.
        save_ending(space, task.plan, Ending(space.git.branch or "", files, start, task.verified))


def save_ending(space: Workspace, plan: str, ending: Ending) -> None:
    """Without it, a report only knows less."""
    with suppress(PlanfileError):
        space.home_store.write(record_name("endings/", plan), ending)


def ending_of(space: Workspace, plan: str) -> Ending:
    with suppress(PlanfileError):
        return space.home_store.read(record_name("endings/", plan), Ending) or Ending()
    return Ending()
