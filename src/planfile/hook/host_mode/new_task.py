"""A free-form plan from a host's own plan mode: what is shown with it, and the task it becomes."""

import re
import string
from dataclasses import replace
from typing import NamedTuple

from planfile.commands.gate import approval_input, offer_of, pass_gate
from planfile.commands.switching import refuse_if_busy, turn_away
from planfile.formats.model import Plan
from planfile.formats.protocol import PlanFile
from planfile.hook import approving, to_agent, to_person
from planfile.hook.conversation import Conversation
from planfile.hook.host_mode.drafts import Draft
from planfile.hook.revisions import revision
from planfile.hook.slugs import slugify
from planfile.hosts import Reply
from planfile.judge.changes.baselines import looked_up
from planfile.judge.changes.drift import Drift
from planfile.judge.check.diagnostics import mistakes_in
from planfile.judge.other_tasks import TaskOverlap, find_overlaps
from planfile.judge.stale.model import Staleness, log_details
from planfile.judge.stale.verdict import Judge
from planfile.task import calls
from planfile.task.index import INDEX
from planfile.task.inputs import Begin, NotApproved, Present, SendBack, Word
from planfile.task.lifecycle import step
from planfile.task.task import WATCHED, Baseline, Offer, Task
from planfile.workspace import host_plans
from planfile.workspace.loading import load_approved, parse_foreign
from planfile.workspace.snapshots import with_edits_before
from planfile.workspace.stamps import Stamp, note_these_edits


class Showing(NamedTuple):
    """What goes with a plan to the person. One with no `offer` is not fit to be approved."""

    draft: Draft
    notice: str
    offer: Offer | None = None
    stale: Staleness | None = None  # The verdict, if it calls for the stale question.
    appendix: str = ""
    refusal: str = ""  # Why it is sent back.


def names_files(chat: Conversation, text: str) -> bool:
    return _read(chat, text).knows_its_changes()


def show(
    chat: Conversation, draft: Draft, text: str, *, is_in_sight: bool, may_send_back: bool = True
) -> Showing:
    """The text `is_in_sight` if the person has it before them."""
    space = chat.space
    space.store.require_writable(INDEX)
    file = _read(chat, text)
    if not file.knows_its_changes():
        sent_back, effects = draft.after(SendBack("no files"))
        if effects:
            return Showing(sent_back, to_person.NAMES_NO_FILE, refusal=to_agent.NAMES_NO_FILE)
    last = draft.task.last_offer
    if last and last.asked and text != last.text:  # The stale question was answered with re-plan.
        draft, _ = draft.after(Begin(last.tree, policy=WATCHED))

    base, earlier = _base(chat, draft), _amended_task(chat, file.plan)
    start = earlier.baseline if earlier and earlier.baseline else base
    mistakes = mistakes_in(space, file, looked_up(space.git, start))
    if may_send_back and (fault := approving.send_back_for(file, mistakes)):
        sent_back, effects = draft.after(fault)
        if effects:
            reply = approving.for_mistakes(mistakes)
            return Showing(sent_back, reply.notice, refusal=reply.refusal)

    verdict = _verdict(chat, file, base)
    before = last.text if last else text
    if earlier and earlier.approval and before == text:
        before = host_plans.without_stamp(earlier.approval.texts[earlier.plan])
    changes = revision(_read(chat, before), file) if before != text else []
    overlaps = find_overlaps(space, file.plan, earlier.plan if earlier else "")
    overlaps = [each for each in overlaps if not _is_own(chat, each)]
    paths = (change.path for change in file.plan.changes)
    in_sight = {path for path in paths if is_in_sight and file.lists(path) and path in text}
    notice = to_person.plan("this plan", file.plan, verdict, mistakes, overlaps, changes, in_sight)
    if space.own_task and not earlier:
        notice += f"\n{to_person.would_pause(space.own_task)}"
    offer = offer_of(space, text, verdict, asked=True)
    return Showing(draft, notice, offer, verdict if offer.asked else None)


def _is_own(chat: Conversation, overlap: TaskOverlap) -> bool:
    """The note has a line of its own for the task that an approval would pause."""
    own = chat.space.own_task
    return own is not None and (overlap.tree, overlap.task) == (chat.run.root, own.slug)


def hear(chat: Conversation, draft: Draft, word: Word, said: str) -> NotApproved | None:
    """Why a message does not approve the draft, if it does not. Then the draft is offered anew."""
    text = draft.shown or ""
    file = _read(chat, text)
    now = offer_of(chat.space, text, _verdict(chat, file, _base(chat, draft)), asked=True)
    yes = approval_input(chat.space, draft.task, file, word, now)
    answered, (effect, *_) = draft.after(replace(yes, said=said))
    if not isinstance(effect, NotApproved):
        return None
    answered.save()
    return effect


def start(chat: Conversation, draft: Draft, text: str) -> Reply:
    """Save an approved plan and start its task. The host goes on, whatever has changed since."""
    space = chat.space
    with space.lock():
        base = _base(chat, draft)
        stamp = Stamp.at(base)
        unsaved = _read(chat, text)
        verdict = _verdict(chat, unsaved, base)
        earlier = _amended_task(chat, unsaved.plan)
        path = earlier.plan if earlier else _new_path(chat, unsaved.plan)
        refuse_if_busy(space, path)
        original = host_plans.original_of(space, text)
        file = parse_foreign(
            space, path, host_plans.with_stamp(chat.host.name, stamp, text, original)
        )

        begin = Begin(base, stamp.record(), WATCHED, by=chat.session)
        task, _ = step(earlier or Task(path, file.plan.slug, base), begin)
        now = offer_of(space, text, verdict, asked=True)
        yes = approval_input(space, task, file, "choice", now)
        host_plans.save(space, path, file.text)
        note_these_edits(space, path, stamp, base.dirty)
        paused = None if earlier else space.own_task
        if paused:
            turn_away(space)
        pass_gate(space, task, file, Present(now), yes)
        chat.claim(path)
        draft.drop()
        last = draft.task.last_offer
        was_asked = last is not None and last.asked and last.tree.head == now.tree.head
        _log(chat, task, file.plan, verdict, "proceed" if was_asked else "yes")

    is_unanswered = now.stale != "no" and not was_asked
    late = verdict.model_copy(update={"path": path}) if is_unanswered else None
    unseen = find_overlaps(space, file.plan, path, since=last.tree.time) if last else []
    notice = "\n".join([to_person.followed(file.plan, late), *to_person.overlapping(unseen)])
    if paused:
        notice += f"\n{to_person.paused(paused)}"
    return Reply(context=to_agent.followed(path, file.plan, late), notice=notice)


def _log(chat: Conversation, task: Task, plan: Plan, verdict: Staleness, said: str) -> None:
    space, by = chat.space, f"plan mode of {chat.host.name}"
    planned = calls.Call("read", task.entered.time, chat.session, task.id, "plan", chat.event.model)
    calls.add(space.root, task.id, planned)
    if not task.approval:
        space.log("plan", plan, by=by)
    details = log_details(verdict)
    details.update(answer=said, amended=bool(task.approval))
    space.log("gate", plan, outcome="approved", by=by, **details)


def _base(chat: Conversation, draft: Draft) -> Baseline:
    """The work tree that the plan was made against. At first, only its time may be known."""
    return with_edits_before(chat.space.git, draft.task.entered)


def _read(chat: Conversation, text: str) -> PlanFile:
    """The plan, as it will be read once it is saved."""
    space, host = chat.space, chat.host.name
    path = host_plans.free_path(space, host, "plan")
    return parse_foreign(space, path, host_plans.with_stamp(host, Stamp.now(space), text))


def _verdict(chat: Conversation, file: PlanFile, start: Baseline) -> Staleness:
    return Judge(chat.space).drifts([Drift(file, looked_up(chat.space.git, start))])[0]


def _new_path(chat: Conversation, plan: Plan) -> str:
    has_title = not re.fullmatch(r"(?i)(?:implementation )?plan", plan.title)
    first_file = plan.changes[0].path if plan.changes else ""
    name = plan.title if has_title else plan.goal or first_file
    words = re.sub(f"[{re.escape(string.punctuation)}]", " ", name)  # Spares the slug a digest.
    return host_plans.free_path(chat.space, chat.host.name, slugify(words))


def _amended_task(chat: Conversation, plan: Plan) -> Task | None:
    """The conversation's task, if this plan is a new version of its own.

    It is if it keeps the title and any file. While the work is under way, all files will do.
    """
    task = chat.task
    if task is None or task.approval is None or task.policy != WATCHED:
        return None
    if task.is_resting and chat.has_inherited(task):
        return None
    before, now = set(task.approval.planned), {change.path for change in plan.changes}
    has_same_title = load_approved(chat.space, task).plan.title == plan.title
    has_all_files = before <= now and not task.summary.line
    return task if before & now and (has_same_title or has_all_files) else None
