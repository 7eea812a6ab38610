"""A conversation's task goes with it into another work tree of the repository."""

from planfile.base.errors import PlanfileError
from planfile.base.work_trees import is_linked, made_at
from planfile.commands.moving import bring_home, left_behind, move, work_of
from planfile.formats.patterns import Patterns
from planfile.hook import quick, to_agent, to_person, user_state
from planfile.hook.conversation import Conversation
from planfile.hosts import SILENCE, Reply
from planfile.task.task import Task


def follow(chat: Conversation) -> tuple[Conversation, bool, Reply]:
    """The conversation in its task's tree, whether that has just changed, and what to say of it."""
    run = chat.run
    try:
        bring_home(chat.space)
        is_away = run.here != run.root or quick.writes_to_siblings(run)
        task = chat.task if is_away else None
        if task is None:  # A call that runs beside this one may have just moved it.
            return chat if run.here == run.root else chat.in_tree(run.here), False, SILENCE
        root = None if chat.event.in_subagent else _destination(chat, task)
        if root is None:
            return chat, False, SILENCE
        there, reply = take_along(chat, task, root)
        return there, True, reply
    except PlanfileError as error:
        is_own_trouble = run.here == run.root and not quick.writes_to_siblings(run)
        if is_own_trouble or not is_news(chat, error.message):
            return chat, False, SILENCE
        text = to_person.cannot_follow(error)
        return chat, False, Reply(context=text, notice=text)


def take_along(chat: Conversation, task: Task, root: str) -> tuple[Conversation, Reply]:
    there = chat.in_tree(root)
    left = left_behind(chat.space, task, there.space)
    move(chat.space, task.plan, there.space)
    context = to_agent.moved(root, task) if task.mode == "plan" or root != chat.run.here else ""
    notice = to_person.left_behind(left, chat.run.root) if left else ""
    return there, Reply(context=context).then(Reply(notice, notice))


def _destination(chat: Conversation, task: Task) -> str | None:
    run, space = chat.run, chat.space
    planned = Patterns(task.approval.planned if task.approval and task.is_approved else ())
    for root, paths in quick.writes_to_siblings(run).items():
        if any(map(planned.match, paths)) and _is_no_slip(chat, task, root):
            return root
    if run.here == run.root or task.has_turned_away or not task.is_owned_by(chat.session):
        return None
    if work_of(space, task):
        return None if left_behind(space, task, chat.in_tree(run.here).space) else run.here
    has_entered = chat.event.tool == chat.host.enter_tree_tool != ""
    return run.here if has_entered or _is_new(run.here, task) else None  # Or it only looks around.


def _is_no_slip(chat: Conversation, task: Task, root: str) -> bool:
    """Whether a write to a planned file of another tree means that the work is done there."""
    stands_there = root == chat.run.here
    if stands_there and is_linked(root):
        return True
    is_for_it = _is_new(root, task) or (is_linked(root) and not is_linked(chat.run.root))
    return (stands_there or is_for_it) and not work_of(chat.space, task)


def _is_new(root: str, task: Task) -> bool:
    return is_linked(root) and made_at(root) > task.entered.time


def is_news(chat: Conversation, subject: str) -> bool:
    """True only the first time that a conversation is to be told of it."""
    line = f"{subject!a}\n"
    if line in user_state.read(chat.run, "told"):
        return False
    user_state.add(chat.run, "told", line)
    return True
