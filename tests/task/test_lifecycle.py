"""The state machine, with no repository: each row of its table, and what holds for any inputs."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planfile.task.inputs import (
    Approve,
    Approved,
    Begin,
    Claim,
    Close,
    Dismiss,
    Edit,
    EndTurn,
    GoOn,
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
from planfile.task.lifecycle import step, steps
from planfile.task.task import (
    GUARDED,
    WATCHED,
    Approval,
    Baseline,
    Offer,
    Owner,
    Result,
    Summary,
    Task,
)

NOW = Baseline(1.0, "c1", {})
LATER = Baseline(2.0, "c2", {})
OFFER = Offer("# plan\n\n- [ ] a.py\n", NOW, to="A", takes_yes=True)
WIDER = replace(OFFER, text=f"{OFFER.text}- [ ] b.py\n")


def yes(word="go", now=OFFER, by="A", said=None):
    approval = Approval({"plan.md": now.text}, ["a.py"], now.tree)
    return Approve(word, now, approval, said=said or word, by=by)


def begun(line, done, strayed=(), matches=False):
    return Summary(line, done, list(strayed), has_begun=True, matches=matches)


def stale(level, **more):
    return replace(OFFER, stale=level, **more)


INPUTS = {
    "begin": Begin(NOW, by="A"),
    "watch": Begin(NOW, policy=WATCHED, by="A"),
    "present": Present(OFFER, by="A"),
    "present-wider": Present(WIDER, by="A"),
    "explain": Present(replace(OFFER, takes_yes=False), by="A"),
    "go-or-rust": Present(replace(OFFER, takes_yes=False, question="go or rust?"), by="A"),
    "ask-stale": Present(stale("serious", asked=True), by="A"),
    "send-back": SendBack("fault", by="A"),
    "dismiss": Dismiss(by="A"),
    "go": yes(),
    "lgtm": yes("approval", said="lgtm"),
    "yes": yes("yes"),
    "choose": yes("choice"),
    "go-ticked": yes(now=replace(OFFER, text=OFFER.text.replace("[ ]", "[x]"))),
    "go-wider": yes(now=WIDER),
    "go-later": yes(now=replace(OFFER, tree=LATER)),
    "go-harmless": yes(now=stale("harmless")),
    "go-serious": yes(now=stale("serious")),
    "proceed-serious": yes("proceed", stale("serious")),
    "choose-serious": yes("choice", stale("serious")),
    "edit": Edit(differs=True),
    "restore": Edit(differs=False),
    "nothing": EndTurn(Summary("nothing"), by="A"),
    "half": EndTurn(begun("half", ["a.py"]), by="A"),
    "half?": EndTurn(begun("half", ["a.py"]), asks=True, by="A"),
    "stray": EndTurn(begun("stray", ["a.py"], ["x.py"]), by="A"),
    "all": EndTurn(begun("all", ["a.py", "b.py"], matches=True), by="A"),
    "all?": EndTurn(begun("all", ["a.py", "b.py"], matches=True), asks=True, by="A"),
    "write": GoOn(by="A"),
    "resume": Resume(Owner("A", since=3), by="A"),
    "move": Move(LATER, LATER),
    "rest": Rest(by="A"),
    "pause": Pause(LATER, by="A"),
    "close": Close(by="A"),
    "leave": Leave(by="A"),
    "B-go": yes(by="B"),
    "B-lgtm": yes("approval", by="B", said="lgtm"),
    "B-pause": Pause(LATER, by="B"),
    "B-claim": Claim(Owner("B", since=3), by="B"),
    "B-name": Claim(Owner("B", since=3), named=True, by="B"),
    "terminal-close": Close(),
}
UNSEEN, STALE, AMBIGUOUS = map(NotApproved, ("unseen", "stale", "ambiguous"))
WORKING, WATCHING = "begin present go", "watch present choose"

TABLE = [
    # The inputs so far, one more, and the state and the effects after that one.
    ("", "begin", "drafting", []),
    ("", "present", "closed", []),
    ("", "go", "closed", []),
    ("begin", "present", "offered", [Show]),
    ("begin", "send-back", "drafting", [SentBack]),
    ("begin send-back", "send-back", "drafting", []),
    ("begin", "go", "offered", [UNSEEN, Show]),
    ("begin", "pause", "closed", []),
    ("begin present", "present", "offered", []),
    ("begin present", "present-wider", "offered", [Show]),
    ("begin present", "send-back", "drafting", [SentBack]),
    ("begin present", "dismiss", "drafting", []),
    ("begin present", "begin", "drafting", []),
    ("begin present dismiss", "present", "offered", []),
    ("begin present dismiss", "go", "offered", [UNSEEN, Show]),
    ("begin present", "go", "working", [Approved]),
    ("begin present", "lgtm", "working", [Approved]),
    ("begin present", "yes", "working", [Approved]),
    ("begin present", "go-ticked", "working", [Approved]),
    ("begin present", "go-wider", "offered", [UNSEEN, Show]),
    ("begin present go-wider", "go-wider", "working", [Approved]),
    ("begin present", "go-later", "offered", [UNSEEN, Show]),
    ("begin explain", "yes", "offered", [AMBIGUOUS]),
    ("begin explain", "go", "working", [Approved]),
    ("begin go-or-rust", "go", "offered", [AMBIGUOUS]),
    ("begin go-or-rust", "lgtm", "working", [Approved]),
    ("begin go-or-rust", "choose", "working", [Approved]),
    ("begin present", "go-harmless", "offered", [STALE, Show]),
    ("begin present go-harmless", "go-harmless", "working", [Approved]),
    ("begin present", "proceed-serious", "offered", [STALE, Show]),
    ("begin ask-stale", "go-serious", "offered", [STALE, Show]),
    ("begin ask-stale", "proceed-serious", "working", [Approved]),
    ("begin ask-stale", "choose-serious", "working", [Approved]),
    (WORKING, "begin", "drafting", []),
    (WORKING, "edit", "drafting", []),
    (f"{WORKING} edit", "restore", "working", []),
    (f"{WORKING} edit present-wider", "restore", "working", []),
    (f"{WORKING} edit", "go-wider", "offered", [UNSEEN, Show]),
    (f"{WORKING} begin", "restore", "drafting", []),
    (WATCHING, "edit", "working", []),
    (WORKING, "go-serious", "working", [UNSEEN, Show]),
    (f"{WORKING} go-serious", "proceed-serious", "working", [Approved]),
    (WORKING, "nothing", "working", []),
    (WORKING, "half", "idle", [Summarise]),
    (f"{WORKING} half", "half", "idle", []),
    (f"{WORKING} half", "stray", "idle", [Summarise]),
    (WORKING, "all", "idle", [Summarise]),
    (WATCHING, "nothing", "idle", [Summarise]),
    (WATCHING, "half?", "working", [Summarise]),
    (f"{WATCHING} half?", "half?", "idle", []),
    (WATCHING, "all", "closed", [Summarise]),
    (WATCHING, "all?", "working", [Summarise]),
    (f"{WATCHING} all?", "all?", "closed", [Summarise]),
    (f"{WATCHING} half", "stray", "idle", []),
    (f"{WATCHING} half", "all", "closed", [Summarise]),
    (f"{WATCHING} half", "write", "working", []),
    (f"{WATCHING} pause", "resume", "idle", []),
    (WATCHING, "move", "working", []),
    (WATCHING, "send-back", "working", [SentBack]),
    (f"{WATCHING} send-back", "send-back", "working", []),
    (f"{WATCHING} half stray", "write", "working", []),
    (WATCHING, "rest", "idle", []),
    (WORKING, "pause", "paused", []),
    (f"{WORKING} half", "pause", "paused", []),
    (f"{WORKING} begin", "pause", "paused", []),
    (f"{WORKING} pause", "go", "paused", []),
    (f"{WORKING} pause", "write", "paused", []),
    (f"{WORKING} pause", "begin", "drafting", []),
    *((before, "close", "closed", []) for before in ("begin", WORKING, f"{WORKING} pause")),
    ("begin present", "B-go", "offered", [NotYours]),
    (WORKING, "B-pause", "working", [NotYours]),
    ("begin present", "B-claim", "offered", [NotYours]),
    ("begin present B-name", "go", "offered", [NotYours]),
    ("begin present leave", "B-go", "working", [Approved]),
    ("begin present leave", "B-lgtm", "offered", [UNSEEN, Show]),
    ("begin present leave B-claim", "go", "offered", [NotYours]),
    (WORKING, "terminal-close", "closed", []),
]


def after(names):
    return steps(Task("plan.md", "plan", NOW), *(INPUTS[name] for name in names.split()))[0]


@pytest.mark.parametrize(("before", "event", "state", "effects"), TABLE)
def test_the_table(before, event, state, effects):
    task, got = step(after(before), INPUTS[event])
    kinds = [each if isinstance(each, NotApproved) else type(each) for each in got]
    assert (task.state.name, kinds) == (state, effects)


@pytest.mark.parametrize(
    ("before", "mode"),
    [("begin", "plan"), ("watch", "off"), (WORKING, "act"), (f"{WORKING} edit", "plan")],
)
def test_only_a_read_only_policy_has_a_plan_mode(before, mode):
    assert after(before).mode == mode


@pytest.mark.parametrize("more", ["begin", "edit", "pause", "pause begin present-wider"])
def test_the_earlier_approval_is_kept(more):
    assert after(f"{WORKING} {more}").approval == INPUTS["go"].approval


CONVERSATIONS = ["A", "B", "C"]
TEXTS = [OFFER.text, WIDER.text, "# another\n"]
trees = st.sampled_from([NOW, LATER])


def inputs(by):
    offers = st.builds(
        Offer,
        st.sampled_from(TEXTS),
        trees,
        st.just(by),
        st.sampled_from(["no", "no", "harmless", "serious"]),
        st.booleans(),
        st.sampled_from(["", "", "go or rust?"]),
        st.booleans(),
    )
    words = st.sampled_from(["yes", "approval", "go", "proceed", "choice"])
    sender = {"by": st.just(by)}
    fixed = [each for each in INPUTS.values() if isinstance(each, EndTurn | GoOn | Edit)]
    fixed += [Dismiss(), SendBack("fault"), Rest(), Pause(LATER), Pause(), Close(), Leave()]
    fixed += [Restamp({"head": "c2"}), Verified(Result("passed", "tree"))]
    answered = st.tuples(offers, words).map(lambda pair: yes(pair[1], pair[0], by))
    return st.one_of(
        st.builds(Begin, trees, policy=st.sampled_from([GUARDED, WATCHED]), **sender).map(only),
        st.builds(Present, offers, **sender).map(only),
        answered.map(only),
        answered.map(lambda event: [Present(event.now, by=by), event]),
        st.builds(Claim, st.just(Owner(by, since=3)), st.booleans(), **sender).map(only),
        st.sampled_from(fixed).map(lambda event: [replace(event, by=by)]),
    )


def only(event):
    return [event]


# Each conversation has begun a task, and then any of them sends anything to any task.
histories = st.lists(
    st.tuples(st.sampled_from(CONVERSATIONS), st.one_of(*map(inputs, CONVERSATIONS))),
    min_size=15,
    max_size=40,
)


def play(history):
    tasks = {
        name: step(Task(f"{name}.md", name, NOW), Begin(NOW, by=name))[0] for name in CONVERSATIONS
    }
    for name, events in history:
        for event in events:
            before = tasks[name]
            tasks[name], effects = step(before, event)
            yield name, before, event, tasks[name], effects


@settings(max_examples=150)
@given(histories)
def test_nothing_is_approved_that_was_not_offered(history):
    seen = {}  # What each task last put before a person, by the inputs and effects alone.
    for name, before, event, task, effects in play(history):
        if task.approval != before.approval or Approved() in effects:
            assert isinstance(event, Approve) and effects == [Approved()]
            assert seen.pop(name) == (task.approval.texts["plan.md"], event.now.tree.head)
        elif task.is_approved and not before.is_approved:
            assert (event.differs, before.is_edited) == (False, True)
        elif NotYours() in effects or not before.is_active:
            continue
        elif isinstance(event, Present):
            seen[name] = event.offer.text, event.offer.tree.head
        elif any(isinstance(effect, Show) for effect in effects):
            seen[name] = event.now.text, event.now.tree.head
        elif isinstance(event, Begin | Dismiss | Pause | Close):
            seen.pop(name, None)


@settings(max_examples=150)
@given(histories)
def test_no_conversation_changes_anothers_task(history):
    owners = {name: name for name in CONVERSATIONS}  # While the conversation is open.
    for name, before, event, task, effects in play(history):
        is_named = isinstance(event, Claim) and event.named
        if owners.get(name, event.by) != event.by and not is_named:
            assert (task, effects) == (before, [NotYours()])
        elif not task.is_active or isinstance(event, Leave):
            owners.pop(name, None)
        elif isinstance(event, Claim) or not before.is_active:
            owners[name] = event.by
