"""A task follows its work to another work tree, and a command follows the task."""

import os
from contextlib import suppress
from dataclasses import replace

from planfile.base.errors import PlanfileError, Refusal
from planfile.base.files import is_private
from planfile.base.paths import PathLike
from planfile.base.trust import plan_place
from planfile.base.work_trees import home_of
from planfile.judge.changes.baselines import approval_baseline
from planfile.judge.verify.work import find_work
from planfile.task import calls
from planfile.task.inputs import Close, Move, Restamp
from planfile.task.task import Pauses, Task
from planfile.workspace import keeping
from planfile.workspace.approvals import read_texts
from planfile.workspace.loading import load_approved
from planfile.workspace.stamps import Stamp, note_these_edits
from planfile.workspace.workspace import Workspace


def where_it_runs(space: Workspace, plan: PathLike | None) -> tuple[Workspace, PathLike | None]:
    """The work tree and plan for a command: another's if the task that is meant has moved there."""
    for other in () if space.is_hooks else space.neighbours:
        with suppress(PlanfileError):
            own = other.own_task if other.caller else None
            if plan is None and own and not (space.caller and space.own_task):
                return other, None
            if plan is not None and own and os.fspath(plan) in (own.slug, own.plan):
                return other, other.absolute(own.plan)
            path = space.plans.locate(plan) if plan is not None else ""
            for task in other.tasks.active if path and not space.task_for(path) else ():
                if keeping.is_copy(space.root, path, task):
                    return other, other.absolute(task.plan)
    return space, plan


def work_of(space: Workspace, task: Task) -> list[str]:
    if task.baseline is None:
        return []
    return find_work(space, load_approved(space, task), task.baseline, task).paths


def would_leave_work(space: Workspace, task: Task, there: Workspace) -> bool:
    """Whether a task has changed a file that the other tree has no such change to."""
    work = work_of(space, task)
    differing = {path for path in work if space.fingerprint(path) != there.fingerprint(path)}
    head, their_head = space.git.head, there.git.head
    is_merged = head and their_head and space.git.merge_base([head, their_head]) == head
    return bool(differing & space.git.dirty.keys() if is_merged else differing)


def move(space: Workspace, plan: str, there: Workspace) -> None:
    """Take an active task to another work tree, with its plan."""
    with space.lock(), there.lock():
        task = space.task_for(plan)
        if task is None:
            return
        texts = read_texts(space.root, task.plan, task.parts)
        _require_room(there, task, texts)
        events = [_arrival(space, task, there)]
        is_blank = texts[task.plan] == task.blank
        stamp = Stamp.now(there) if is_blank else Stamp.from_record(task.stamp)
        note_these_edits(there, task.plan, stamp, there.snapshot().dirty)
        _copy_plan(space, there, texts)
        for call in space.tasks.calls(task):
            calls.add(there.root, task.id, call)
        there.tasks.change(task, *events, Restamp(stamp.record()))
        space.tasks.change(task, Close())
        _leave_plan(space, task, is_blank=is_blank)


def _require_room(there: Workspace, task: Task, texts: dict[str, str]) -> None:
    """A file of the plan's name may give way only if git or planfile has its text."""
    is_taken = there.tasks.find(task.plan) is not None
    for path, text in texts.items():
        if there.exists(path) and not os.path.isabs(path) and there.read(path) != text.encode():
            is_committed = path in there.git.files and path not in there.git.dirty
            is_taken |= not (is_committed or keeping.is_copy(there.root, path, task))
    if is_taken:
        raise Refusal("busy", f"{there.root} has a {task.plan} of its own")


def _arrival(space: Workspace, task: Task, there: Workspace) -> Move:
    """What the other tree has that this one lacks is not the task's work."""
    now = there.snapshot()
    if task.baseline is None:
        return Move(now)
    work, start, pauses = work_of(space, task), now, Pauses()
    heads = [head for head in (task.baseline.head, space.git.head, there.git.head) if head]
    if work and len(heads) == 3:
        base, head, their_head = heads
        dirty = {path: noted for path, noted in now.dirty.items() if path not in work}
        start = replace(task.baseline, head=there.git.merge_base([base, their_head]), dirty=dirty)
        theirs = there.git.history([their_head], head).keys()
        pauses = Pauses(commits=sorted({*task.pauses.commits, *theirs}), own_paths=work)
    plan = load_approved(space, task).plan
    return Move(now, approval_baseline(there, plan, replace(start, texts={}), now), pauses)


def _copy_plan(space: Workspace, there: Workspace, texts: dict[str, str]) -> None:
    for path, text in texts.items():
        if os.path.isabs(path) or not text:
            continue
        if space.is_own_plan(path) and not there.exists(path) and _ignores_itself(space, path):
            there.write_plan(f"{os.path.dirname(path)}/.gitignore", "*\n")
        there.write_plan(path, text, private=is_private(plan_place(space.root, path)))


def _ignores_itself(space: Workspace, plan: str) -> bool:
    return space.exists(f"{os.path.dirname(plan)}/.gitignore")


def _leave_plan(space: Workspace, task: Task, *, is_blank: bool) -> None:
    """It becomes the copy that outlives the other tree, unless it is the project's document."""
    if not space.is_own_plan(task.plan) or space.git.tracks(task.plan):
        return
    if space.root == home_of(space.root) and not is_blank:
        keeping.mark_as_copy(space.root, task.plan, task)
        return
    folder = os.path.dirname(plan_place(space.root, task.plan))
    with suppress(OSError):
        os.unlink(plan_place(space.root, task.plan))
        if os.listdir(folder) == [".gitignore"]:
            os.unlink(f"{folder}/.gitignore")
        os.removedirs(folder)
