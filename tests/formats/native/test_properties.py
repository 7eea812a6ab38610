from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st
from support import block, plan_text

import planfile
from planfile.formats.header_edit import set_keys
from planfile.formats.native.plan import NativePlan
from planfile.formats.rules import Rule

TEXT = plan_text(blocks=block("src/app.py", "a\n", "b\n"))
ABOUT_CONTENT = {Rule.FUTURE_TIME, Rule.OUT_OF_SCOPE}
SHARDS = [
    *TEXT.split("\n"),
    "---",
    "  ```",
    "<!--",
    "-->",
    "  - ",
    "### Phase 1",
    "- a.py -> b.py",
    "- manual",
    "## findings",
    "in: [(",
    "head: [",
    "\r",
    "#",
    "-",
    "`",
]
any_text = st.lists(
    st.lists(st.sampled_from(SHARDS) | st.text(max_size=8), max_size=2).map("".join)
).map("\n".join)

words = st.lists(
    st.sampled_from(["cart", "total", "`x()`", "über", "A_b", "42"]), min_size=1, max_size=4
).map(" ".join)
paths = st.lists(
    st.sampled_from(["src", "[id]", "__init__", "a b", "é", "(x)y"]), min_size=1, max_size=3
).map(lambda parts: "/".join(parts) + ".py")
CODE = [
    "=======",
    "=========",
    "<<<<<<< SEARCH",
    ">>>>>>> REPLACE",
    "```",
    "## goal",
    "",
    "\tx ",
    "- y",
    "<!--",
]
code = st.lists(st.sampled_from(CODE), max_size=4).map(
    lambda lines: "".join(f"{line}\n" for line in lines)
)
ticks = st.sampled_from([None, False, True])
summaries = words | st.sampled_from(["delete", "(new)", "remove the import", "move to b.py"])
edits = st.lists(st.builds(planfile.Block, search=code, replace=code), max_size=2)


@st.composite
def changes_of_a_phase(draw, phase):
    names = draw(st.lists(paths | st.just("a`b.py"), min_size=1, max_size=4, unique=True))
    changes = []
    while names:
        path = names.pop()
        shared = {"summary": draw(summaries), "ticked": draw(ticks), "phase": phase}
        own = {"path": path, "blocks": draw(edits)}
        if names and draw(st.booleans()):
            new = names.pop()
            changes.append(planfile.Change(**own, **shared, action="delete", moved_to=new))
            changes.append(planfile.Change(path=new, **shared, action="create", moved_from=path))
        else:
            action = draw(st.sampled_from(["create", "modify", "delete"]))
            changes.append(planfile.Change(**own, **shared, action=action))
    return changes


@st.composite
def whole_plans(draw):
    plan = draw(plans)
    phases = draw(st.lists(words, max_size=3))
    numbers = range(1, len(phases) + 1) or [None]
    changes = [change for number in numbers for change in draw(changes_of_a_phase(number))]
    question_ticks = [draw(ticks) for _ in plan.open_questions]
    bullets = [change for change in changes if not change.moved_from]
    bullets += [*plan.risks, *plan.validators, *plan.manual_checks, *plan.findings]
    boxes = [bullet.ticked for bullet in bullets] + question_ticks
    update = {
        "phases": tuple(phases),
        "changes": tuple(changes),
        "question_ticks": tuple(question_ticks) if set(question_ticks) != {None} else (),
        "progress": planfile.Progress(done=boxes.count(True), total=len(boxes) - boxes.count(None)),
    }
    return plan.model_copy(update=update)


plans = st.builds(
    planfile.Plan,
    slug=st.just("s"),
    title=st.just("s"),
    kind=st.just("fix"),
    status=st.sampled_from(["open", "done"]),
    generated=st.datetimes(datetime(2000, 1, 1), datetime(2030, 1, 1)).map(
        lambda t: t.replace(microsecond=0, tzinfo=UTC)
    ),
    head=st.sampled_from([None, "none", "0" * 40, "e" * 64]),
    goal=words,
    scope=st.builds(
        planfile.Scope,
        in_=st.lists(paths | st.just("a, b"), max_size=3),
        out=st.lists(paths, max_size=2),
    ),
    approach=words,
    manual_checks=st.lists(
        st.builds(planfile.ManualCheck, text=words | st.just("(a) or (b)"), ticked=ticks),
        max_size=2,
    ),
    risks=st.lists(
        st.builds(planfile.Risk, risk=words | st.just("a: b"), mitigation=words, ticked=ticks),
        max_size=2,
    ),
    validators=st.lists(
        st.builds(
            planfile.Validator,
            name=st.sampled_from(["t", "t (quick)"]),
            command=st.sampled_from(["a $(b)", "c ')'", "d <changed:*.py>"]),
            ticked=ticks,
        ),
        max_size=2,
    ),
    findings=st.lists(
        st.builds(
            planfile.Finding,
            path=paths,
            line=st.none() | st.integers(1, 99),
            severity=st.just("nit"),
            text=words,
            ticked=ticks,
        )
        | st.builds(
            planfile.Finding,
            path=st.sampled_from(["", "general", "major"]),
            severity=st.sampled_from(["nit", "odd"]),
            text=words,
        ),
        max_size=2,
    ),
    rollback=words,
    open_questions=st.lists(words, max_size=2),
)


@settings(max_examples=300)
@given(any_text)
def test_any_text_gives_diagnostics_and_never_a_crash(text):
    file = NativePlan(text)
    file.mentions()
    for violation in file.violations():
        assert 0 <= violation.index <= len(file.source.lines)
        assert violation.message
        assert violation.hint


@given(whole_plans())
def test_rendering_then_parsing_returns_the_same_plan(plan):
    file = NativePlan(planfile.render(plan))
    assert file.plan.model_dump() == plan.model_dump()
    assert file.plan == plan
    assert {violation.rule for violation in file.violations()} <= ABOUT_CONTENT


@given(
    st.lists(st.sampled_from(["\n", "\r\n"]), min_size=40, max_size=40),
    st.sampled_from(["", "\ufeff"]),
    st.booleans(),
)
def test_a_splice_changes_nothing_else(ends, bom, final):
    text = bom + "".join(line + end for line, end in zip(TEXT.splitlines(), ends, strict=False))
    text = text if final else text.rstrip()
    changed = set_keys(text, {"mode": "act", "status": "done"})
    assert changed.replace("status: done\r\n", "").replace("status: done\n", "") == text.replace(
        "mode: plan", "mode: act"
    )
    assert set_keys(changed, {"mode": "plan", "status": None}) == text
