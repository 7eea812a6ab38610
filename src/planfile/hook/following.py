"""A conversation's task goes with it into another work tree of the repository."""

from planfile.base.errors import PlanfileError
from planfile.base.work_trees import is_linked, made_at
from planfile.commands.moving import move, work_of, would_leave_work
from planfile.formats.patterns import Patterns
from planfile.hook import quick, to_agent, to_person, user_state
from planfile.hook.conversation import Conversation
from planfile.hosts import SILENCE, Reply
from planfile.task.task import Task


def follow(chat: Conversation) -> tuple[Conversation, Reply]:
    """The conversation as it stands in its task's tree, and what there is to say of a move."""
    is_away = chat.run.here != chat.run.root or quick.writes_to_siblings(chat.run)
    if not is_away or chat.event.in_subagent:
        return chat, SILENCE
    try:
        task = chat.task
        root = _destination(chat, task) if task else None
        if task is None or root is None:
            return chat, SILENCE
        return take_along(chat, task, root)
    except PlanfileError as error:
        if not is_news(chat, error.message):
            return chat, SILENCE
        text = to_person.cannot_follow(error)
        return chat, Reply(context=text, notice=text)


def take_along(chat: Conversation, task: Task, root: str) -> tuple[Conversation, Reply]:
    there = chat.in_tree(root)
    move(chat.space, task.plan, there.space)
    context = to_agent.moved(root, task) if task.mode == "plan" or root != chat.run.here else ""
    return there, Reply(context=context)


def _destination(chat: Conversation, task: Task) -> str | None:
    run = chat.run
    planned = Patterns(task.approval.planned if task.approval and task.is_approved else ())
    for root, paths in quick.writes_to_siblings(run).items():
        if any(map(planned.match, paths)) and _is_meant(chat, task, root):
            return root
    if run.here == run.root or not task.is_owned_by(chat.session):
        return None
    if task.is_resting and is_linked(run.here):  # That tree may be for other work.
        return None
    return None if would_leave_work(chat.space, task, chat.in_tree(run.here).space) else run.here


def _is_meant(chat: Conversation, task: Task, root: str) -> bool:
    """Whether a write to a planned file of another tree moves the work there, or is a slip."""
    if not is_linked(root):
        return False
    if root == chat.run.here:
        return True
    is_for_it = not is_linked(chat.run.root) or made_at(root) > task.entered.time
    return is_for_it and not work_of(chat.space, task)


def is_news(chat: Conversation, subject: str) -> bool:
    """True only the first time that a conversation is to be told of it."""
    line = f"{subject!a}\n"
    if line in user_state.read(chat.run, "told"):
        return False
    user_state.add(chat.run, "told", line)
    return True
