"""A conversation starts, is resumed or ends."""

import time

from planfile.base.errors import PlanfileError
from planfile.hook import resuming, to_agent, to_person, user_state
from planfile.hook.conversation import Conversation
from planfile.hook.host_mode import dialog, drafts
from planfile.hosts import SILENCE, Reply
from planfile.judge.stale.verdict import Judge
from planfile.task.inputs import Leave
from planfile.task.task import Owner, Task
from planfile.workspace.loading import load_all

_CLEARING_SECONDS = 10  # From the end of one conversation to the start of the next.


def on_start(chat: Conversation) -> Reply:
    may_be_approved = chat.event.cleared and bool(drafts.all_open(chat))
    if may_be_approved:
        user_state.add(chat.run, "yes")
    try:
        for other in sorted(chat.space.tasks.active, key=lambda task: -_last_seen(chat, task)):
            _take_stock(chat, other)
        reply = _introduce(chat, may_be_approved).then(_introduce_others(chat))
    except PlanfileError as error:
        return Reply(context=to_agent.failure(error, chat.run.root))
    if reply.context and not chat.host.is_guarded:
        warning = to_person.cannot_guard(chat.host.title)
        return reply.then(Reply(context=warning, notice=warning))
    return reply


def _take_stock(chat: Conversation, task: Task) -> None:
    """A conversation may end without saying so. A cleared window keeps its guarded task."""
    owner = task.owner
    if owner is None or owner.session == chat.session:
        return
    # After a restart, some other program may have its process id.
    is_gone = owner.process in chat.running and owner.host not in chat.running[owner.process][1]
    was_cleared = _was_cleared(chat, task, owner)
    if is_gone or was_cleared:
        chat.note(task, Leave())
    if was_cleared and task.policy.read_only and chat.space.own_task is None:
        chat.claim(task.plan)


def _was_cleared(chat: Conversation, task: Task, owner: Owner) -> bool:
    """Whether this conversation has replaced the task's. One process may serve several."""
    if not chat.event.cleared or (owner.host, owner.process) != (chat.host.name, chat.process):
        return False
    tasks = chat.space.tasks
    calls = tasks.calls(task)
    if not owner.since:
        return time.time() - _last_seen(chat, task) < _CLEARING_SECONDS
    starts = [call for call in calls if call.kind == "start" and call.time > owner.since]
    siblings = {call.session for call in starts if call.process == owner.process}
    owners = [each.owner for each in tasks.active if each.owner and each.owner.since]
    siblings.update(each.session for each in owners if each.process == owner.process)
    return siblings <= {owner.session}


def _last_seen(chat: Conversation, task: Task) -> float:
    calls = chat.space.tasks.calls(task)
    return max((call.time for call in calls if task.is_owned_by(call.session)), default=0)


def _introduce_others(chat: Conversation) -> Reply:
    plans = [task.plan for task in chat.others]
    if not plans:
        return SILENCE
    return Reply(context=to_agent.other_windows(plans), notice=to_person.other_windows(plans))


def _introduce(chat: Conversation, may_be_approved: bool) -> Reply:
    task = chat.task
    if task is None or chat.is_left_behind(task):
        is_new = not (may_be_approved or chat.event.compacted)
        return resuming.mention_unfinished(chat) if is_new else SILENCE
    is_own = task.is_owned_by(chat.session) and task.owner is not None
    if is_own:
        chat.claim(task.plan)  # It has a new process.
    reply = introduce_own(chat)
    if may_be_approved:
        return reply.then(Reply(context=to_agent.MAY_BE_APPROVED))
    is_news = task.mode == "plan" and (chat.event.cleared or not is_own)
    return reply.then(Reply(notice=to_person.in_plan_mode(task) if is_news else ""))


def introduce_own(chat: Conversation) -> Reply:
    """What an agent with no memory of it has to know of the task that binds it."""
    space, task = chat.space, chat.task
    if task is None or chat.is_left_behind(task):
        return SILENCE
    if task.is_approved:
        return resuming.brief(chat, task)
    path = space.plans.locate(space.absolute(task.plan))
    (verdict,) = Judge(space).plans(load_all(space, [path], closed=True))
    return Reply(context=to_agent.situation(task, verdict))


def on_end(chat: Conversation) -> Reply:
    task = chat.space.own_task
    if task:
        chat.note(task, Leave(by=chat.session))
    dialog.leave(chat)
    return SILENCE
