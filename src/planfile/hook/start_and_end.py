"""A conversation starts, is resumed or ends."""

from planfile.base.errors import PlanfileError
from planfile.hook import to_agent, to_person, user_state
from planfile.hook.conversation import Conversation
from planfile.hook.host_mode import dialog, drafts
from planfile.hosts import SILENCE, Reply
from planfile.judge.stale.verdict import Judge
from planfile.task.inputs import Leave
from planfile.task.task import Task
from planfile.workspace.loading import load_all


def on_start(chat: Conversation) -> Reply:
    may_be_approved = chat.event.cleared and bool(drafts.all_open(chat))
    if may_be_approved:
        user_state.add(chat.run, "cleared")
    try:
        for other in chat.space.tasks.active:
            if other.is_anothers(chat.session) and _has_ended(chat, other):
                chat.note(other, Leave())
        task = chat.task
        reply = _introduce_others(chat)
        if task:
            reply = _introduce(chat, task, may_be_approved).then(reply)
    except PlanfileError as error:
        return Reply(context=to_agent.failure(error, chat.run.root))
    if reply.context and not chat.host.is_guarded:
        warning = to_person.cannot_guard(chat.host.title)
        return reply.then(Reply(context=warning, notice=warning))
    return reply


def _has_ended(chat: Conversation, task: Task) -> bool:
    """Whether a task's conversation has ended without saying so."""
    owner = task.owner
    assert owner
    if owner.process in chat.running and owner.host not in chat.running[owner.process][1]:
        return True  # After a restart, some other program has its process id.
    if not chat.event.cleared or (owner.host, owner.process) != (chat.host.name, chat.process):
        return False
    # Its window was cleared, unless that process serves several.
    tasks = chat.space.tasks
    starts = [
        call for call in tasks.calls(task) if call.kind == "start" and call.time > owner.since
    ]
    siblings = {call.session for call in starts if call.process == owner.process}
    owners = [each.owner for each in tasks.active if each.owner and each.owner.since]
    siblings.update(each.session for each in owners if each.process == owner.process)
    return siblings <= {owner.session}


def _introduce_others(chat: Conversation) -> Reply:
    plans = [task.plan for task in chat.others]
    if not plans:
        return SILENCE
    return Reply(context=to_agent.other_windows(plans), notice=to_person.other_windows(plans))


def _introduce(chat: Conversation, task: Task, may_be_approved: bool) -> Reply:
    space = chat.space
    is_own = task.is_owned_by(chat.session) and task.owner is not None
    if is_own:
        chat.claim(task.plan)  # It has a new process.
    if task.policy.closes_itself:
        is_over = task.is_resting or may_be_approved
        return SILENCE if is_over else Reply(context=to_agent.unfinished(task.plan))
    path = space.plans.locate(space.absolute(task.plan))
    (verdict,) = Judge(space).plans(load_all(space, [path], closed=True))
    context = to_agent.situation(task, verdict)
    if may_be_approved:
        return Reply(context=f"{context}\n{to_agent.MAY_BE_APPROVED}")
    is_news = task.mode == "plan" and not is_own
    return Reply(context=context, notice=to_person.in_plan_mode(task) if is_news else "")


def on_end(chat: Conversation) -> Reply:
    task = chat.space.own_task
    if task:
        chat.note(task, Leave(by=chat.session))
    dialog.leave(chat)
    return SILENCE
