"""The answer to a tool call: the guard's decision, and a note of who writes which file.

On the hook's path.
"""

from __future__ import annotations

import os

from planfile.base.errors import PlanfileError
from planfile.base.paths import find_root, relative
from planfile.base.trust import is_tracked
from planfile.guard import decide
from planfile.hook.mode import mode_of
from planfile.hook.run import HookRun
from planfile.hook.windows import is_visitor, owned
from planfile.hosts import SILENCE, Reply
from planfile.task.task import has_task
from planfile.task.words import APPROVAL_CANCELLED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from planfile.task.task import Task


def guard_other_trees(run: HookRun) -> Reply:
    """Plan mode holds for a work tree's files, wherever the call comes from."""
    for write in run.host.writes(run.event) or []:
        path = decide.real_path(run.event, write.path)
        root = find_root(os.path.dirname(path)) or ""
        if root != run.root and has_task(root) and _is_locked(run._replace(root=root), path):
            return Reply(refusal=decide.other_tree(root))
    return SILENCE


def _plans(task: Task) -> list[str]:
    return [task.plan, *(task.parts or ())]


def _is_locked(run: HookRun, path: str) -> bool:
    try:
        task = run.load_task()
        if task is None or path in decide.plan_files(run.root, _plans(task)):
            return False
        return mode_of(task, run.root) == "plan" and _is_its_file(run, path)
    except PlanfileError:  # That is for the conversations in that tree to deal with.
        return False


def _is_its_file(run: HookRun, path: str) -> bool:
    """A repository that holds the home folder owns only what it tracks, and no agent's plans."""
    if run.host.is_own_plan(run.event, path):
        return False
    holds_home = relative(run.root, os.path.realpath(os.path.expanduser("~"))) is not None
    return not holds_home or (os.path.lexists(path) and is_tracked(path))


def guard(run: HookRun, task: Task) -> Reply:
    host, call, root = run.host, run.event, run.root
    if is_visitor(run, task):
        reason = None if task.talk.resting else decide.for_visitor(host, call, root)
        if not reason:
            _note_visitors_writes(run, task)
        return Reply(refusal=reason or "")

    mode = mode_of(task, root)
    if call.model and mode not in task.models and not call.in_subagent:
        run.change_task(task, lambda latest: latest.note_model(mode, call.model))
    if mode == "plan":
        reason = decide.in_plan_mode(host, call, root, _plans(task), task.slug)
        if reason and task.acting:
            reason += f" {APPROVAL_CANCELLED}"
        return Reply(refusal=reason or "")
    reason = None if task.talk.resting else decide.in_act_mode(host, call, root)
    return Reply(refusal=reason) if reason else _watch_writes(run, task)


def permit(run: HookRun, task: Task) -> Reply:
    """A host's own plan mode would ask the person about each write to the task's plan."""
    call = run.event
    if not run.host.in_plan_mode(call) or is_visitor(run, task):
        return SILENCE
    paths = {decide.real_path(call, write.path) for write in run.host.writes(call) or []}
    is_the_plan = paths == {decide.plan_files(run.root, _plans(task))[0]}
    # A plan elsewhere may be a file that the person wants to be asked about.
    is_ours = is_the_plan and not task.is_foreign and not os.path.isabs(task.plan)
    return Reply(permits=is_ours and mode_of(task, run.root) == "plan")


def pass_on_warnings(run: HookRun, task: Task) -> Reply:
    """After a call, tell the agent what it could not be told before."""
    if not task.talk.pending_warnings or is_visitor(run, task):
        return SILENCE
    run.change_task(task, lambda latest: latest.note(pending_warnings=[]))
    return Reply(context="\n".join(task.talk.pending_warnings))


def _written_paths(run: HookRun) -> list[str]:
    """The files of this work tree that the call changes."""
    host, call = run.host, run.event
    paths = []
    for write in host.writes(call) or []:
        real = decide.real_path(call, write.path)
        path = relative(run.root, real)
        if write.path and path and not host.is_own_plan(call, real):
            paths += [] if host.may_be_own_plan(call, write) else [path]
    return paths


def _note_visitors_writes(run: HookRun, task: Task) -> None:
    """Before the approval there is no need: what has changed by then is not the task's work."""
    new = set(_written_paths(run)) - set(task.talk.written_elsewhere)
    if new and task.baseline:
        run.change_task(
            task,
            lambda latest: latest.note(
                written_elsewhere=sorted({*latest.talk.written_elsewhere, *new})
            ),
            wait=True,  # Without the note, the task would be blamed.
        )


def _watch_writes(run: HookRun, task: Task) -> Reply:
    """Apply `guard.scope`. A task that rests is silent until its plan is taken up again."""
    paths = _written_paths(run)
    new = set(paths) - set(task.talk.written)
    goes_on = any(path in task.planned and path not in task.talk.done for path in paths)
    resting = task.talk.resting and not goes_on
    unlisted = [path for path in paths if path not in task.planned]

    reply = SILENCE
    if unlisted and not resting:
        from planfile.hook.scope import check_scope

        reply = check_scope(run, task, unlisted)
    if reply.refusal:
        return reply
    pending = [reply.context] if reply.context and not run.host.hears_before_tool else []

    def noted(latest: Task) -> Task:
        if task.talk.resting and not resting:
            latest = owned(run, latest)
        written = sorted({*latest.talk.written, *new})
        warnings = latest.talk.pending_warnings + pending
        return latest.note(written=written, resting=resting, pending_warnings=warnings)

    if new or resting != task.talk.resting:
        run.change_task(task, noted)
    return reply._replace(context="") if pending else reply
