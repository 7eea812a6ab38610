"""Which changes in a work tree were made by conversations other than a task's own.

A file is the task's if its file tools or `apply` wrote it. Otherwise it is another's if another
task plans it, or if another conversation's file tool wrote it. Nobody can claim the rest.
"""

import os
from collections.abc import Collection, Sequence
from functools import cached_property

from planfile.base.fingerprints import still_has
from planfile.formats.patterns import Patterns
from planfile.judge.changes.work_tree import changed_since
from planfile.task import calls
from planfile.task.calls import Call
from planfile.task.task import Task
from planfile.task.undo import Undo
from planfile.workspace.snapshots import changed_at
from planfile.workspace.workspace import Workspace

_CLOCK_TICK = 0.02  # A file's time may lag behind the clock by this many seconds.


def planned_work(space: Workspace, task: Task) -> set[str]:
    """The files of a task's plan, and those that it lists and that changed since its approval."""
    found = {task.plan, *task.parts}
    if task.approval and not space.git.lacks(task.approval.baseline.head):
        planned = Patterns(task.approval.planned)
        found.update(filter(planned.match, changed_since(space.git, task.approval.baseline)))
    return found


class OtherWindows:
    def __init__(self, space: Workspace, task: Task) -> None:
        self._space = space
        self._task = task
        self._calls = space.tasks.calls(task)
        self._others = [each for each in space.tasks.active if each.id != task.id]
        self._planned = Patterns(task.approval.planned if task.approval else ())

    @cached_property
    def own(self) -> set[str]:
        applied = Undo.load(self._space.store, self._task.plan).files
        return calls.written(self._calls, self._task.id) | applied.keys()

    def changed(self, paths: Collection[str]) -> set[str]:
        """Those of these changed paths that are another conversation's."""
        written = {
            path for call in self._calls if call.task != self._task.id for path in call.paths
        }
        written = {path for path in written.intersection(paths) if self._was_written(path)}
        unplanned = {path for path in paths if not self._planned.match(path)}
        found = written | (unplanned & self._their_work if unplanned else set())
        return found - self.own if found else found

    def unclaimed(self, paths: Collection[str]) -> set[str]:
        """Those of the task's changes that another task may have made as well as it."""
        has_company = any(each.approval for each in self._others)
        has_company |= any(call.kind == "left" for call in self._calls)
        return set(paths) - self.own if has_company else set()

    @cached_property
    def _their_work(self) -> set[str]:
        found = {path for task in self._others for path in planned_work(self._space, task)}
        for call in self._calls:
            left = zip(call.paths, call.fingerprints, strict=False)
            found.update(path for path, noted in left if still_has(self._space.root, path, noted))
        return found

    def _was_written(self, path: str) -> bool:
        moment = changed_at(os.path.join(self._space.root, path))
        return any(
            self._has_gone_through(call, self._calls[number + 1 :], moment)
            for number, call in enumerate(self._calls)
            if call.kind == "write" and path in call.paths and call.time < moment + _CLOCK_TICK
        )

    def _has_gone_through(self, write: Call, later: Sequence[Call], moment: float) -> bool:
        """Whether a file's last change came of this write, which a hook sees only as a proposal.

        It did if it followed in the same turn, before any shell command of the task's.
        """
        for call in later:
            is_theirs = call.session == write.session
            if call.time > moment:
                if is_theirs:
                    return call.kind != "prompt"
            elif (is_theirs and call.kind in ("prompt", "stop")) or (
                call.task == self._task.id and call.kind in ("shell", "planfile")
            ):
                return False
        # That conversation has not been seen since. Only a task's own record is taken at its word.
        return bool(write.task)
