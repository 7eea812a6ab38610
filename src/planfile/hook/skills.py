"""What a typed skill does: approve its plan, present an imported one, or start planning."""

from planfile.base.files import is_private
from planfile.commands.done import cancel
from planfile.commands.gate import inspect
from planfile.commands.plan import plan
from planfile.commands.switching import (
    enter_plan_mode,
    refuse_if_busy,
    refuse_if_closed,
    take_over,
)
from planfile.formats.native.draft import with_findings
from planfile.guard.messages import Message
from planfile.hook import approving, resuming, to_agent, to_person
from planfile.hook.conversation import Conversation
from planfile.hook.requests import SkillRequest, read_request, review_to_fix
from planfile.hosts import SILENCE, Reply
from planfile.hosts.installed import unloaded_skill
from planfile.judge.stale.verdict import Judge
from planfile.task.task import Task, digest
from planfile.workspace.loading import load


def run_skill(chat: Conversation, message: Message) -> Reply:
    space, others = chat.space, chat.others
    if others and chat.task is None and message.skill == "act" and message.from_plan is None:
        return Reply(refusal=to_person.not_yours(others[0], chat.host.sigil))
    before = space.own_task
    request = read_request(space, chat.task, message, chat.event.cwd or space.root)
    task = space.task_for(request.path) if request.path else None
    reply = SILENCE
    if task and chat.session and (task != chat.task or chat.has_inherited(task)):
        if task in others and not request.is_named:
            return Reply(refusal=to_person.not_yours(task, chat.host.sigil))
        reply = _take_over(chat, task)

    reply = reply.then(_carry_out(chat, message, request))
    if space.own_task:
        chat.claim(space.own_task.plan)
    if before and space.tasks.is_paused(before.plan):
        reply = reply.then(Reply(notice=to_person.paused(before)))
    skill_file = unloaded_skill(chat.host, chat.event, space.root, message.skill)
    return reply.then(Reply(context=to_agent.read_the_skill(skill_file))) if skill_file else reply


def _take_over(chat: Conversation, task: Task) -> Reply:
    """Both windows are told, if it is taken from one that is open."""
    take_over(chat.space, task, chat.as_owner())
    if not task.is_anothers(chat.session):
        return SILENCE
    chat.tell_owner(task, to_person.lost(task))
    return Reply(notice=to_person.taken_over(task))


def _carry_out(chat: Conversation, message: Message, request: SkillRequest) -> Reply:
    space = chat.space
    if request.path and message.approves:
        return _approve(chat, _adopt(chat, request.path), message, request.says_go)
    if request.path and message.from_plan is not None:
        task = _adopt(chat, request.path)
        if task.is_approved:
            return resuming.take_up(chat, task, is_news=True)
        file = load(space, task.plan)
        return Reply(context=to_agent.adopted(task, Judge(space).plan(file), inspect(space, file)))

    review = review_to_fix(space, request)
    if review and chat.task and chat.task.plan == review.path:
        cancel(space.absolute(review.path), by=chat.by, cwd=space)
    name = request.slug or space.absolute(request.path or "")
    entered = plan(name, template=request.template, by=chat.by, cwd=space)
    file = load(space, entered.path)
    has_findings = bool(review and review.plan.findings)
    if review and has_findings:
        private = is_private(space.absolute(review.path))
        space.write_plan(file.path, with_findings(file.text, review.text), private=private)
    text = to_agent.planning(
        entered,
        file,
        chat.run,
        only_plan="--plan" in message.flags,
        wanted_act=message.approves,
        has_findings=has_findings,
    )
    return Reply(context=text)


def _approve(chat: Conversation, task: Task, message: Message, says_go: bool) -> Reply:
    """It presents and approves in one step, unless this conversation has seen another text."""
    seen = task.last_offer if task.last_offer and task.last_offer.to == chat.session else None
    has_changed = seen and digest(seen.text) != digest(load(chat.space, task.plan).full_text())
    word = approving.word_of(message) if says_go else "go"
    asks: approving.Asks = "nothing" if says_go else "any"
    return approving.approve(chat, task.plan, word, asks=asks, in_one_step=not has_changed)


def _adopt(chat: Conversation, path: str) -> Task:
    """Start or resume a plan's task, in plan mode, under the stamp that it has."""
    space = chat.space
    with space.lock():
        refuse_if_busy(space, path)
        if space.task_for(path) is None:
            file = load(space, path)
            refuse_if_closed(file.plan)
            enter_plan_mode(space, file)
            space.log("plan", file.plan, by=chat.by)
        task = space.task_for(path)
    assert task
    return task
