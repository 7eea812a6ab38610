"""Work that takes more than one sitting: the briefing, and taking a task up again."""

import time
from contextlib import suppress
from dataclasses import replace

from planfile.base.errors import PlanfileError
from planfile.commands.gate import Gate, inspect, offer_of
from planfile.commands.moving import left_behind, work_of
from planfile.commands.switching import pause, resume
from planfile.commands.verify import Verification, examine_task
from planfile.formats.patterns import Patterns
from planfile.formats.protocol import PlanFile
from planfile.hook import following, summary, to_agent, to_person, user_state
from planfile.hook.conversation import Conversation
from planfile.hosts import SILENCE, Reply
from planfile.judge.authorship import Authorship
from planfile.task import calls
from planfile.task.going_on import names_plan, wish_to_go_on
from planfile.task.inputs import GoOn, Present, Rest
from planfile.task.task import Idle, Task
from planfile.workspace.loading import load_approved

_DAYS_UNTIL_PAUSED = 30
_MOST_MENTIONED = 3


def brief(chat: Conversation, task: Task) -> Reply:
    """For an agent that has lost its context. If the code has moved, its work has to wait."""
    file, examined = examine_task(chat.space, task)
    gate = inspect(chat.space, file)
    if not chat.event.compacted and chat.event.kind == "start" and _has_moved(gate):
        chat.note(task, Rest(summary.summary_of(file, examined), by=chat.session))
    if task.is_resting and (task.has_turned_away or not examined.result.has_work_left):
        return SILENCE
    return Reply(context=_briefing(chat, task, examined.result, gate))


def _briefing(chat: Conversation, task: Task, result: Verification, gate: Gate) -> str:
    text = to_agent.briefing(task, result, gate.staleness)
    commit = Authorship(chat.space, task).commit_left_behind(result.missing)
    return f"{text}\n{to_agent.on_another_branch(commit)}" if commit else text


def mention_unfinished(chat: Conversation) -> Reply:
    """The one line that a new conversation gets."""
    found: list[tuple[Task, str]] = []
    for there, task in _waiting(chat):
        with suppress(PlanfileError):
            if len(found) < _MOST_MENTIONED and (how_far := _how_far(there, task)):
                found.append((task, how_far))
            there.space.settle()
    if not found:
        return SILENCE
    return Reply(context=to_agent.unfinished(found), notice=to_person.unfinished(found))


def _waiting(chat: Conversation) -> list[tuple[Conversation, Task]]:
    """The tasks that wait for somebody to take them up: this tree's first, and the latest first."""
    held = chat.space.tasks.holding(chat.session)
    found = [(chat, task) for task in held if chat.is_left_behind(task)]
    for other in chat.space.neighbours:
        there = chat.in_tree(other.root)
        with suppress(PlanfileError):
            held = there.space.tasks.holding(chat.session)
            found += [(there, task) for task in held if task.is_approved]
    return found


def _how_far(chat: Conversation, task: Task) -> str | None:
    """How far its work is. A task that has none left, or that nobody comes back to, is ended."""
    space = chat.space
    file, examined = examine_task(space, task)
    result = examined.result
    if not task.owner:
        return to_person.how_far(result) if result.has_work_left else None
    # Without criteria, changed files may hold only half of the work.
    if result.is_finished and result.met and task.policy.closes_itself:
        summary.close(chat, file, examined)
        return None
    own_calls = (call for call in space.tasks.calls(task) if call.task == task.id)
    last_seen = max((call.time for call in own_calls), default=task.entered.time)
    is_forgotten = time.time() - last_seen > _DAYS_UNTIL_PAUSED * 24 * 3600
    if is_forgotten or (task.policy.closes_itself and not result.has_work_left):
        with space.lock():
            pause(space, space.task_for(task.plan) or task, by="moving on")
        return None
    today = summary.summary_of(file, examined)
    if isinstance(task.state, Idle):  # What has strayed since is other work.
        today = replace(today, strayed=task.summary.strayed)
    chat.note(task, Rest(today, by=chat.session))
    return to_person.how_far(result) if result.has_work_left else None


def on_message(chat: Conversation, text: str) -> Reply | None:
    """None unless the message names an unfinished plan, or asks to go on with one."""
    own = chat.task if chat.task and not chat.is_left_behind(chat.task) else None
    waiting = _waiting(chat) if own is None else [(chat, own)] if own.is_approved else []
    named = [(there, task) for there, task in waiting if names_plan(text, task.slug, task.plan)]
    if not named and (own is None or own.is_resting):
        for task in chat.space.tasks.paused():
            if task.policy.closes_itself and names_plan(text, task.slug, task.plan):
                return take_up(
                    chat, resume(chat.space, task, chat.as_owner(), by=chat.by), is_news=True
                )

    wish = wish_to_go_on(text)
    meant = named or [each for each in waiting if wish and _may_be_meant(chat, *each, wish)]
    meant = [(there, task) for there, task in meant if there is chat] or meant
    if meant[1:]:
        return Reply(context=to_agent.which_plan([task.plan for _, task in meant]))
    if not meant or (own and _is_in_full_swing(chat, own)):
        return None
    there, task = meant[0]
    return take_up(chat, task) if there is chat else _fetch(chat, there, task)


def _may_be_meant(chat: Conversation, there: Conversation, task: Task, wish: str) -> bool:
    """A bare `continue` is about whatever the conversation was doing."""
    if there is not chat:
        return wish == "the plan" and task.owner is not None
    if wish == "the plan":
        return True
    if task.is_owned_by(chat.session):
        return not task.has_turned_away
    return not calls.has_other_work(chat.space.tasks.calls(task), task.id, chat.session)


def _is_in_full_swing(chat: Conversation, task: Task) -> bool:
    has_rested = isinstance(task.state, Idle) or task.summary.line
    return not has_rested and task.entered.head == chat.space.git.head


def on_edit(chat: Conversation, paths: list[str]) -> Reply:
    """An edit to a file that another tree's task has left takes that up, if its work is here."""
    for there, task in _waiting(chat) if paths and not chat.event.in_subagent else ():
        is_left = there is not chat and any(map(Patterns(task.summary.left).match, paths))
        has_begun = is_left and task.owner and work_of(there.space, task)
        if has_begun and not left_behind(there.space, task, chat.space):
            return _fetch(chat, there, task, by_an_edit=True)
    return SILENCE


def _fetch(
    chat: Conversation, there: Conversation, task: Task, *, by_an_edit: bool = False
) -> Reply:
    """Bring another tree's task here, unless its work would stay behind."""
    with there.space.lock():
        there.take(there.space.task_for(task.plan) or task)
    reply = Reply(context=to_agent.moved(there.run.root, task))
    if not left_behind(there.space, task, chat.space):
        there, reply = following.take_along(there, task, chat.run.root)
    task = there.space.task_for(task.plan) or task
    return reply.then(take_up(there, task, by_an_edit=by_an_edit, is_news=True))


def take_up(
    chat: Conversation, task: Task, *, by_an_edit: bool = False, is_news: bool = False
) -> Reply:
    """Go on with a task, by way of the stale question if the code has moved under it."""
    space, is_news = chat.space, is_news or chat.has_inherited(task)
    if by_an_edit and not is_news and space.git.head == task.entered.head:
        chat.note(task, GoOn(by=chat.session))
        return SILENCE
    file, examined = examine_task(space, task)
    result, not_own = examined.result, {}
    if chat.has_inherited(task) and isinstance(task.state, Idle):  # Nobody was at it meanwhile.
        others = {*result.unplanned, *result.forbidden} - set(task.summary.strayed)
        not_own = {path: space.fingerprint(path) for path in others}
    chat.claim(task.plan)
    chat.note(task, GoOn(not_own=not_own, by=chat.session))
    gate = inspect(space, file)
    briefing = _briefing(chat, task, result, gate)
    if question := _ask_if_moved(chat, task, file, gate):
        text = f"{briefing}\n{question.context}"
        if not by_an_edit:
            return Reply(text, question.notice)
        user_state.add(chat.run, "question", question.notice)  # A refusal has no notice.
        return Reply(refusal=text)
    if is_news:
        return Reply(briefing, to_person.taken_up(task, result))
    return SILENCE if by_an_edit or not result.has_work_left else Reply(briefing)


def on_arrival(chat: Conversation) -> Reply:
    """The tree in which the work is to begin may be on other code than the person approved for."""
    space, task = chat.space, chat.task
    if (
        not (task and task.is_approved)
        or space.git.head == task.entered.head
        or work_of(space, task)
    ):
        return SILENCE
    file = load_approved(space, task)
    return _ask_if_moved(chat, task, file, inspect(space, file)) or SILENCE


def _ask_if_moved(chat: Conversation, task: Task, file: PlanFile, gate: Gate) -> Reply | None:
    if gate.staleness is None or not _has_moved(gate):
        return None
    offer = offer_of(chat.space, file.full_text(), gate.staleness, asked=True)
    chat.note(task, Present(offer, by=chat.session))
    return Reply(to_agent.ASK_IF_STALE, to_person.has_moved(task, gate.staleness))


def _has_moved(gate: Gate) -> bool:
    return gate.staleness is not None and gate.staleness.advice != "proceed"
