"""A tool call that needs more than the guard's quick decision, such as an edit outside the plan."""

import os
from collections.abc import Collection

from planfile.base.errors import PlanfileError
from planfile.base.paths import relative
from planfile.base.trust import is_tracked
from planfile.formats.patterns import Patterns
from planfile.guard import decide
from planfile.hook import following, quick, resuming, to_agent, to_person, user_state
from planfile.hook.conversation import Conversation
from planfile.hook.duplicate_events import is_second_run
from planfile.hook.run import HookRun
from planfile.hosts import SILENCE, Reply
from planfile.hosts.patches import foresee
from planfile.judge.authorship import Authorship
from planfile.judge.spans import Span
from planfile.judge.verify.comparison import compare
from planfile.judge.verify.edits import Edit, edits_in
from planfile.judge.verify.tolerance import tolerate
from planfile.judge.verify.work import Work, work_filter
from planfile.task import calls
from planfile.task.task import Idle, Task
from planfile.workspace.loading import load_approved


def guard_other_trees(run: HookRun) -> str:
    """Plan mode holds for a work tree's files, whichever conversation outside it makes the call."""
    for path, root in quick.writes_to_other_trees(run).items():
        try:
            tasks = Conversation(run._replace(root=root)).space.tasks.active
            plans = [path for task in tasks for path in (task.plan, *task.parts)]
            is_locked = any(task.mode == "plan" for task in tasks)
            is_plan = path in decide.plan_files(root, plans)
            if is_locked and not is_plan and _is_its_file(run, root, path):
                return decide.other_tree(root)
        except PlanfileError:  # That is for the conversations in that tree to deal with.
            continue
    return ""


def _is_its_file(run: HookRun, root: str, path: str) -> bool:
    """A repository that holds the home folder owns only what it tracks, and no agent's plans."""
    if run.host.is_own_plan(run.event, path):
        return False
    holds_home = relative(root, os.path.realpath(os.path.expanduser("~"))) is not None
    return not holds_home or (os.path.lexists(path) and is_tracked(path))


def permit(chat: Conversation) -> Reply:
    """A host's own plan mode would ask the person about each write to the task's plan."""
    task, call, space = chat.task, chat.event, chat.space
    if task is None or task.mode != "plan" or not chat.host.in_plan_mode(call):
        return SILENCE
    paths = [decide.real_path(call, write.path) for write in chat.host.writes(call) or []]
    # A plan elsewhere may be a file that the person wants to be asked about.
    is_ours = space.plans.slug_of(task.plan) is not None
    return Reply(permits=is_ours and set(paths) == set(decide.plan_files(space.root, [task.plan])))


def guard(chat: Conversation) -> Reply:
    entries = chat.space.tasks.entries
    refusal = quick.refusal(chat.run, entries)
    if refusal:
        return Reply(refusal=refusal)
    paths = quick.written_paths(chat.run)
    task = _at_work_on(chat, paths)
    if task is None:
        return _in_time(chat, resuming.on_edit(chat, paths) if chat.task is None else SILENCE)
    reply = SILENCE
    if paths and task.offer and task.offer.asked and not chat.is_left_behind(task):
        return Reply(refusal=to_agent.ASK_IF_STALE)
    if paths and (isinstance(task.state, Idle) or chat.is_left_behind(task)):
        reply = resuming.take_up(chat, task, by_an_edit=True)
    if not reply.refusal:
        planned = task.approval.planned if task.approval else []
        unlisted = [path for path in paths if path not in planned]
        reply = reply.then(_check_scope(chat, task, unlisted)).then(_check_tree(chat, task))
    return _in_time(chat, reply)


def _in_time(chat: Conversation, reply: Reply) -> Reply:
    """Some agents hear nothing before a call, and are told after it."""
    if chat.host.hears_before_tool or not reply.context:
        return reply
    user_state.add(chat.run, "warnings", f"{reply.context}\n")
    return reply._replace(context="")


def _at_work_on(chat: Conversation, paths: list[str]) -> Task | None:
    """The approved task that a call is for. One that rests wakes only for a file that is left."""
    tasks = chat.space.tasks
    left = {entry.id: Patterns(entry.planned) for entry in tasks.entries}
    for task in tasks.holding(chat.session):
        if not (task.is_resting or chat.is_left_behind(task)):
            return task if task.is_approved else None
        if any(map(left[task.id].match, paths)):
            return task
    return None


def _check_tree(chat: Conversation, task: Task) -> Reply:
    """A write to another checkout of the repository is most often a slip in a path."""
    for root in quick.writes_to_siblings(chat.run):
        finding, scope = to_person.other_checkout(root, chat.run.root), chat.space.config.scope
        if scope == "deny":
            return Reply(refusal=to_agent.outside_denied(finding, task))
        if scope == "warn" and following.is_news(chat, finding):
            return Reply(context=to_agent.outside(finding), notice=to_person.outside(finding))
    return SILENCE


def _check_scope(chat: Conversation, task: Task, unlisted: list[str]) -> Reply:
    """Apply `guard.scope`. A warning is given once for each file."""
    space = chat.space
    if not unlisted:
        return SILENCE
    written = calls.written(space.tasks.calls(task), task.id)
    new = [path for path in unlisted if path not in written]
    try:
        if space.config.scope == "deny":
            findings = _findings(chat, task, unlisted)
            return Reply(refusal=to_agent.outside_denied(findings, task) if findings else "")
        if space.config.scope == "off" or not new or is_second_run(chat.run):
            return SILENCE
        findings = _findings(chat, task, new)
    except PlanfileError as error:  # The agent must stay able to fix the cause.
        return Reply(notice=to_person.cannot_check(error) if new else "")
    if not findings:
        return SILENCE
    return Reply(context=to_agent.outside(findings), notice=to_person.outside(findings))


def _findings(chat: Conversation, task: Task, paths: list[str]) -> str:
    """What `verify` would have against these files, in a sentence. Empty if nothing."""
    space = chat.space
    file = load_approved(space, task)
    if not file.knows_its_changes():
        return ""
    # A new file may be what completes one of the plan's partial names.
    endings = tuple(f"/{name}" for name in file.plan.unresolved)
    forbidden = Patterns(file.plan.scope.out)
    ignored = {path for path in space.git.ignored(paths) if not forbidden.match(path)}
    counted = [path for path in paths if path not in ignored and not path.endswith(endings)]
    moves = Authorship(space, task).moved_by_others([change.path for change in file.plan.changes])
    counted = list(filter(work_filter(space, file, ()), counted))
    begun = [change.path for change in file.plan.changes if space.is_file(change.path)]

    def read(wanted: Collection[str]) -> dict[str, Edit]:
        assert task.baseline
        edits = dict(edits_in(space, file, Span(task.baseline, "approval"))(wanted))
        for path in edits.keys() & paths:
            after = foresee(edits[path].after, os.path.basename(path), chat.event.arguments)
            edits[path] = Edit(edits[path].before, after)
        return edits

    found = compare(space, file, Work([*begun, *counted], {}, moves=moves), None)
    found = tolerate(space, file, found, read)
    unplanned = set(found.unplanned).intersection(counted) - set(found.tolerated)
    return to_person.findings(sorted(set(found.forbidden).intersection(counted)), sorted(unplanned))
