"""Every way in which a task can change. Nothing here reads or writes a file, or the clock."""

from dataclasses import replace

from planfile.task.inputs import (
    Approve,
    Approved,
    Begin,
    Claim,
    Close,
    Dismiss,
    Edit,
    Effect,
    EndTurn,
    GoOn,
    Input,
    Leave,
    Move,
    NotApproved,
    NotYours,
    Pause,
    Present,
    Rest,
    Restamp,
    Resume,
    SendBack,
    SentBack,
    Show,
    Summarise,
    Verified,
)
from planfile.task.replies import may_answer
from planfile.task.task import (
    Closed,
    Drafting,
    Idle,
    Offer,
    Offered,
    Owner,
    Paused,
    State,
    Task,
    Working,
)

Step = tuple[Task, list[Effect]]


def step(task: Task, event: Input) -> Step:
    """The task after an input, and what is to be said of it. Any other pair changes nothing."""
    is_named = isinstance(event, Claim) and event.named
    if event.by and task.is_active and task.is_anothers(event.by) and not is_named:
        return task, [NotYours()]

    match task.state, event:
        case _, Begin():
            return _begin(task, event), []
        case _, Close():
            return _to(task, Closed()), []
        case Paused(), Resume(owner):
            return replace(task, state=Idle(), owner=owner), []
        case Paused() | Closed(), _:
            return task, []

        case _, Present(offer):
            return _present(task, offer)
        case Drafting() | Offered(), SendBack(fault):
            drafting = replace(_withdrawn(task), sent_back=fault)
            return drafting, [] if fault == task.sent_back else [SentBack()]
        case Working() | Idle(), SendBack(fault) if fault != task.sent_back:
            return replace(task, sent_back=fault), [SentBack()]
        case Offered(), Dismiss():
            return _withdrawn(task), []
        case _, Approve():
            return _approve(task, event)

        case Working() | Idle(), Edit(differs=True) if task.policy.follows_file:
            return _to(task, Drafting(edited=True)), []
        case Drafting(edited=True) | Offered(edited=True), Edit(differs=False):
            return _to(task, Working()), []

        case Working(summary, _, Offer(asked=True)), Dismiss():  # The next edit asks again.
            return _to(task, Idle(summary)), []
        case Working(summary), Dismiss():
            return _to(task, Working(summary)), []
        case Working() | Idle(), EndTurn():
            return _end_turn(task, event)
        case Working() | Idle(), Rest(summary):
            return _to(task, Idle(summary)), []
        case Idle(summary), GoOn(not_own):
            pauses = replace(task.pauses, files=task.pauses.files | not_own)
            return replace(task, state=Working(summary), pauses=pauses), []
        case _, Move():
            return _move(task, event), []
        case _, Pause():
            return _pause(task, event), []

        case _, Restamp(stamp):
            return replace(task, stamp=stamp), []
        case _, Verified(result) if task.approval:
            return replace(task, verified=result), []
        case _, Claim(owner, named) if task.owner or named:  # Else it is the terminal's.
            return replace(task, owner=owner), []
        case _, Leave() if task.owner:
            return replace(task, owner=replace(task.owner, since=0)), []
    return task, []


def steps(task: Task, *events: Input) -> Step:
    effects: list[Effect] = []
    for event in events:
        task, more = step(task, event)
        effects += more
    return task, effects


def _to(task: Task, state: State) -> Task:
    return replace(task, state=state)


def _withdrawn(task: Task) -> Task:
    return _to(task, Drafting(task.last_offer, task.is_edited))


def _begin(task: Task, event: Begin) -> Task:
    now, owner = event.now, task.owner
    if not task.is_active:
        owner = Owner(event.by, since=now.time) if event.by else None
    elif task.mode == "plan" and not task.is_edited:  # An edit made in plan mode is still one.
        earlier = task.entered.dirty
        now = replace(now, dirty={path: earlier[path] for path in earlier if path in now.dirty})
    return replace(
        task,
        state=Drafting(task.last_offer),
        entered=now,
        owner=owner,
        stamp=event.stamp,
        policy=event.policy,
        parts=event.parts,
        blank=event.blank or task.blank,
    )


def _present(task: Task, offer: Offer) -> Step:
    earlier = task.last_offer
    if earlier and earlier.asked and earlier.covers(offer):
        offer = replace(offer, asked=True)
    state: State = Offered(offer, task.is_edited)
    if task.is_approved:
        state = Working(task.summary, offer=offer)
    return _to(task, state), [] if offer.repeats(earlier) else [Show(earlier)]


def _approve(task: Task, event: Approve) -> Step:
    refusal = _why_not(task.offer, event)
    if refusal is None:
        state = Working(questions=event.questions)
        approval, now = event.approval, event.now.tree
        approved = replace(task, approval=approval, entered=now, blank="", sent_back="")
        return _to(approved, state), [Approved()]
    if refusal.why == "ambiguous":
        return task, [refusal]
    shown, _ = _present(task, replace(event.now, asked=event.now.stale != "no", takes_yes=True))
    return shown, [refusal, Show(task.last_offer)]


def _why_not(offer: Offer | None, event: Approve) -> NotApproved | None:
    word, now = event.word, event.now
    if offer is None or not offer.covers(now):
        return NotApproved("unseen")
    if word in ("yes", "approval") and offer.to != event.by:
        return NotApproved("unseen")
    if word == "yes" and not offer.takes_yes:
        return NotApproved("ambiguous")
    if word != "choice" and offer.question and may_answer(event.said, offer.question):
        return NotApproved("ambiguous")
    overrules = word in ("proceed", "choice")
    if now.stale != "no" and not (offer.asked and (now.stale == "harmless" or overrules)):
        return NotApproved("stale")
    return None


def _end_turn(task: Task, event: EndTurn) -> Step:
    summary, last = event.summary, task.summary
    has_progressed = bool(set(summary.done) - set(last.done)) or summary.met > last.met
    # An agent that ends on a question may be halfway, until a turn does no more of the plan.
    is_halfway = event.asks and (has_progressed or not last.line)

    if task.policy.closes_itself and summary.matches and not is_halfway:
        return _to(task, Closed()), [Summarise()]
    if isinstance(task.state, Idle) and task.is_resting and not has_progressed:
        has_strayed = bool(set(summary.strayed) - set(last.strayed))
        return _to(task, Idle(last, task.state.turned_away or has_strayed)), []
    if not summary.has_begun and (is_halfway or task.offer or not task.policy.closes_itself):
        return task, []

    state: State = Idle(summary)
    if is_halfway or task.offer or task.questions:
        state = Working(summary, task.questions, task.offer)
    return _to(task, state), [] if summary.line == last.line else [Summarise()]


def _move(task: Task, event: Move) -> Task:
    if task.approval is None or event.baseline is None:
        return replace(task, entered=event.now)
    approval = replace(task.approval, baseline=event.baseline)
    # What was approved is still held against the commit that the person saw.
    entered = replace(task.entered, dirty=event.now.dirty)
    return replace(task, approval=approval, entered=entered, pauses=event.pauses)


def _pause(task: Task, event: Pause) -> Task:
    if task.approval is None:  # There is no work to come back to.
        return _to(task, Closed())
    if event.now is None:
        return _to(task, Paused())
    pauses = replace(task.pauses, own_paths=sorted({*task.pauses.own_paths, *event.own_paths}))
    return replace(task, state=Paused(event.own_commits), entered=event.now, pauses=pauses)
