"""A task follows its work to another work tree, and a command follows the task."""

import os
from contextlib import suppress
from dataclasses import replace

from planfile.base.errors import PlanfileError, Refusal
from planfile.base.files import is_private, read_text, write_text
from planfile.base.paths import PathLike
from planfile.base.trust import is_tracked, plan_place
from planfile.base.work_trees import home_of
from planfile.formats.patterns import Patterns
from planfile.judge.authorship import own_commits
from planfile.judge.changes.baselines import approval_baseline
from planfile.judge.verify.work import find_work
from planfile.task import calls, index
from planfile.task.inputs import Close, Move, Restamp
from planfile.task.task import Pauses, Task
from planfile.workspace import keeping
from planfile.workspace.approvals import is_amended, read_texts
from planfile.workspace.loading import load_approved
from planfile.workspace.stamps import Stamp, note_these_edits
from planfile.workspace.workspace import Workspace


def where_it_runs(space: Workspace, plan: PathLike | None) -> tuple[Workspace, PathLike | None]:
    """The work tree and plan for a command: another's if the task that is meant has moved there."""
    if space.is_hooks:
        return space, plan
    bring_home(space)
    for other in space.neighbours:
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


def left_behind(space: Workspace, task: Task, there: Workspace) -> list[str]:
    """The files that a task has changed, and that the other tree has no such change to."""
    work = work_of(space, task)
    differing = [path for path in work if space.fingerprint(path) != there.fingerprint(path)]
    head, their_head = space.git.head, there.git.head
    is_merged = head and their_head and space.git.merge_base([head, their_head]) == head
    return [path for path in differing if path in space.git.dirty or not is_merged]


def move(space: Workspace, plan: str, there: Workspace) -> None:
    """Take an active task to another work tree, with its plan."""
    first, second = sorted((space, there), key=lambda each: each.root)  # Or two moves might jam.
    with first.lock(), second.lock():
        task = space.task_for(plan)
        if task is None:
            return
        texts = read_texts(space.root, task.plan, task.parts)
        is_shared = keeping.is_shared(space.root, there.root, task.plan)
        _require_room(there, task, {} if is_shared else texts)
        arrival = _arrival(space, task, there)
        is_blank = texts[task.plan] == task.blank
        stamp = Stamp.now(there) if is_blank else Stamp.from_record(task.stamp)
        note_these_edits(there, task.plan, stamp, arrival.now.dirty)
        if not is_shared:
            _copy_plan(space, task, there, texts)
        for call in space.tasks.calls(task):
            calls.add(there.root, task.id, call)
        there.tasks.change(task, arrival, Restamp(stamp.record()))
        space.tasks.change(task, Close())
        there.store.remove(index.kept_name(task.id))
        if not is_shared:
            _leave_plan(space, task, is_blank=is_blank)


def bring_home(space: Workspace) -> None:
    """Go on with the tasks whose trees were removed, if some of their work has arrived here."""
    for name in index.strays(space.root):
        with suppress(PlanfileError), space.lock():
            kept = space.store.read(name, keeping.Kept)
            space.store.remove(name)
            if kept and not os.path.exists(kept.tree) and space.exists(kept.task.plan):
                _go_on_at_home(space, kept.task)


def _go_on_at_home(space: Workspace, task: Task) -> None:
    git, approval = space.git, task.approval
    start = approval.baseline.head if approval else None
    if not (approval and start and git.head) or git.lacks(start) or space.tasks.find(task.plan):
        return
    now, fork = space.snapshot(), git.merge_base([start, git.head])
    is_ours = Patterns([*task.paths, *task.summary.strayed]).match
    commits = git.history([git.head], fork)
    work = sorted({path for each in commits.values() for path in each.paths if is_ours(path)})
    if work and not is_amended(git, task):
        # The record of the commits that were made in that tree has gone with it.
        seen = task.entered.head
        later = git.history([git.head], fork if git.lacks(seen) else seen).values()
        by_user = [each for each in later if each.author == git.user]
        brought = {each.id for each in by_user if any(map(is_ours, each.paths))}
        brought = brought.union(task.pauses.brought or ()) - set(task.pauses.commits)
        pauses = Pauses(task.pauses.files, sorted(commits.keys() - brought), work, sorted(brought))
        baseline = replace(approval.baseline, head=fork, dirty=now.dirty, texts={})
        space.tasks.change(task, Move(now, baseline, pauses))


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
    written = calls.written(space.tasks.calls(task), task.id)  # Perhaps there, by a subagent.
    file, start, pauses = load_approved(space, task), now, Pauses()
    found = find_work(space, file, task.baseline, task)
    work = sorted({*found.paths, *written} - {task.plan, *task.parts})
    heads = [head for head in (task.baseline.head, space.git.head, there.git.head) if head]
    if work and len(heads) == 3:
        base, head, their_head = heads
        dirty = {path: noted for path, noted in now.dirty.items() if path not in work}
        start = replace(task.baseline, head=there.git.merge_base([base, their_head]), dirty=dirty)
        theirs = there.git.history([their_head], head).keys()
        commits, brought = {*task.pauses.commits, *theirs}, own_commits(space.git, task)
        others = [path for path, origin in found.not_own.items() if origin == "elsewhere"]
        files = {path: space.fingerprint(path) for path in others}
        pauses = Pauses(task.pauses.files | files, sorted(commits - brought), work, sorted(brought))
    return Move(now, approval_baseline(there, file.plan, replace(start, texts={}), now), pauses)


def _copy_plan(space: Workspace, task: Task, there: Workspace, texts: dict[str, str]) -> None:
    """Git ignores it there if it does so here, and not merely since it was a copy."""
    if space.is_own_plan(task.plan):
        ours, theirs = (keeping.ignore_file(each.root, task.plan) for each in (space, there))
        if keeping.is_copy(there.root, task.plan, task):
            os.unlink(theirs)
        if os.path.isfile(ours) and not os.path.lexists(theirs):
            write_text(theirs, read_text(ours))
    for path, text in texts.items():
        if text and not os.path.isabs(path):
            there.write_plan(path, text, private=is_private(plan_place(space.root, path)))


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
        if os.listdir(folder) == [".gitignore"] and not is_tracked(f"{folder}/.gitignore"):
            os.unlink(f"{folder}/.gitignore")
        os.removedirs(folder)
