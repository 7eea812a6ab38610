"""Which changes in a work tree were made by conversations other than a task's own.

A file is the task's if its file tools or `apply` wrote it. Otherwise it is another's if another
conversation's file tool wrote it, or if only another task plans it. Nobody can claim the rest.

A hook sees a write only as a proposal, and cannot see what a shell command changes. So the time of
a file's last change is held against the calls that were under way then.
"""

import os
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from planfile.base.fingerprints import still_has
from planfile.formats.patterns import Patterns
from planfile.judge.changes.work_tree import changed_since
from planfile.task import calls
from planfile.task.calls import LONGEST_CALL, Call
from planfile.task.task import Task
from planfile.task.undo import Undo
from planfile.workspace.snapshots import changed_at
from planfile.workspace.workspace import Workspace

_COMMANDS = ("shell", "planfile")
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
        self._others = [each for each in space.tasks.active if each.id != task.id]
        self._planned = Patterns(task.approval.planned if task.approval else ())
        self._calls = list(self._without_bystanders(space.tasks.calls(task)))
        self._is_alone = not self._others and all(call.task == task.id for call in self._calls)

    def _without_bystanders(self, made: Sequence[Call]) -> Iterator[Call]:
        """A task may come to hold for a window at other work, whose other edits stay its own."""
        bystanders = set()
        for call in made:
            if call.task != self._task.id and call.kind != "start":
                bystanders.add(call.session)
            elif call.session in bystanders and not self._task.is_owned_by(call.session):
                is_stray = call.paths and not any(map(self._planned.match, call.paths))
                call = call._replace(task="another") if is_stray else call
            if call.kind != "read":
                yield call

    @cached_property
    def own(self) -> set[str]:
        applied = Undo.load(self._space.store, self._task.plan).files
        return calls.written(self._calls, self._task.id) | applied.keys()

    def was_written_elsewhere(self, path: str) -> bool:
        """Whether only another conversation's file tools were given this unplanned file."""
        if self._is_alone or path in self.own or self._planned.match(path):
            return False
        return any(call.kind == "write" and path in call.paths for call in self._calls)

    def was_between_turns(self, second: int) -> bool:
        """Whether the task's agent had stopped by then, and run no command since."""
        own = (call for call in self._calls if call.task == self._task.id)
        kinds = [call.kind for call in own if call.time < second + 1]
        return [kind for kind in kinds if kind in ("shell", "planfile", "stop")][-1:] == ["stop"]

    def changed(self, paths: Collection[str]) -> set[str]:
        """Those of these changed paths that are another conversation's."""
        return set() if self._is_alone else set(filter(self._is_theirs, set(paths) - self.own))

    def unclaimed(self, paths: Collection[str]) -> set[str]:
        """Those of the task's changes that another task may have made as well as it."""
        has_company = any(each.approval for each in self._others)
        if not has_company and all(call.kind != "left" for call in self._calls):
            return set()
        return set(filter(self._is_in_doubt, set(paths) - self.own))

    def _is_theirs(self, path: str) -> bool:
        moment, suspects = self._suspects(path)
        ours = [call.time for call in suspects if call.task == self._task.id]
        is_planned = bool(self._planned.match(path))
        for call in suspects:
            if call.kind == "write" and call.time > max(ours, default=0):
                return is_planned or bool(call.task) or self._went_on(call.session, moment)
        if is_planned:
            return False
        planners = self._planners(path)
        if planners:
            return not ours or not planners.isdisjoint(self._at_work(suspects))
        return self._was_left(path)

    def _is_in_doubt(self, path: str) -> bool:
        _, suspects = self._suspects(path)
        at_work = self._at_work([call for call in suspects if call.kind in _COMMANDS])
        if not self._planned.match(path):
            return at_work != {self._task.id}
        if self._task.id in at_work:
            return not at_work.isdisjoint(self._planners(path))
        return any(call.task for call in suspects) or self._was_left(path)

    def _at_work(self, made: Sequence[Call]) -> set[str]:
        """The tasks of these calls, and the terminal's, since a person's edits are never seen."""
        by_hand = {each.id for each in (self._task, *self._others) if each.owner is None}
        return by_hand | {call.task for call in made if call.task}

    def _suspects(self, path: str) -> tuple[float, list[Call]]:
        """When a file last changed, and the calls that may have done that.

        A command counts until its conversation's next call, and a write until the turn ends.
        """
        moment = changed_at(os.path.join(self._space.root, path))
        found: list[Call] = []
        for call in self._calls:
            if call.time <= moment:
                kept = ("write",) if call.kind not in ("prompt", "stop") else ()
                found = [
                    each for each in found if each.session != call.session or each.kind in kept
                ]
            may_change = path in call.paths if call.kind == "write" else call.kind in _COMMANDS
            if may_change and moment - LONGEST_CALL < call.time < moment + _CLOCK_TICK:
                found.append(call)
        return moment, found

    def _went_on(self, session: str, moment: float) -> bool:
        """Whether a turn was still going after that moment. If a write is refused, it may not."""
        later = (call for call in self._calls if call.session == session and call.time > moment)
        return next((call.kind != "prompt" for call in later), False)

    def _planners(self, path: str) -> set[str]:
        return {task_id for task_id, paths in self._their_work.items() if path in paths}

    @cached_property
    def _their_work(self) -> dict[str, set[str]]:
        return {task.id: planned_work(self._space, task) for task in self._others}

    def _was_left(self, path: str) -> bool:
        """Whether a file is as another task left it when it ended."""
        left = [call for call in self._calls if call.kind == "left" and path in call.paths]
        noted = [call.fingerprints[call.paths.index(path)] for call in left]
        return any(still_has(self._space.root, path, each) for each in noted)
