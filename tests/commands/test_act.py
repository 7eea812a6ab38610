"""The gate: each outcome, each answer, each refusal, and what it shows and logs."""

import time

import pexpect
import pytest
from support import (
    BIN,
    FIVE,
    FIVE_IN_CONTEXT,
    LONG_AGO,
    NUMBERED,
    PLAN,
    STALE_QUESTION,
    block,
    cannot_run,
    fields,
    plan_text,
    refused,
)

import planfile

OPEN = "\n## open questions\n- First?\n- Second?\n- Third?\n"
GOAL = "Is this the goal? Do the thing."


class Person:
    """Gives these answers in order, and notes the questions."""

    def __init__(self, *answers):
        self.answers = list(answers)
        self.asked = []

    def __call__(self, question):
        self.asked.append((question.kind, question.text))
        return self.answers.pop(0)


def act(repo, **options):
    """Take `task` through the gate, whose result has to agree with the state that it leaves."""
    gate = planfile.act("task", cwd=repo, **options)
    assert gate.ok is (gate.outcome == "approved")
    assert gate.mode == repo.mode
    assert gate.model == ("opus" if gate.mode == "act" else "sonnet")
    return gate


def logged(repo):
    last = repo.decisions[-1]
    assert last.event == "gate"
    return fields(last, "outcome", "answer", "mode")


@pytest.fixture
def stale_plan(repo):
    repo.plan()
    repo.commit()


def test_yes_approves_a_fresh_plan_and_changes_only_its_mode(repo):
    before = repo.read(repo.plan())
    gate = act(repo, yes=True, ask=Person())
    assert fields(gate, "outcome", "mode", "path", "slug") == ("approved", "act", PLAN, "task")
    assert fields(gate, "question", "questions", "drift", "amendment") == (None, [], [], "")
    assert repo.read(PLAN) == before.replace("mode: plan", "mode: act")
    assert logged(repo) == ("approved", "yes", "act")


def test_without_yes_or_a_person_it_is_unconfirmed(repo):
    before = repo.read(repo.plan())
    gate = act(repo)
    assert fields(gate, "outcome", "question", "questions") == ("unconfirmed", None, [GOAL])
    assert repo.read(PLAN) == before
    assert logged(repo) == ("unconfirmed", None, "off")


def test_an_error_in_the_plan_stops_it_whatever_the_flags(repo):
    repo.plan(risks="- bare")
    gate = act(repo, yes=True, if_stale="proceed", ask=Person())
    assert (gate.outcome, [found.code for found in gate.diagnostics]) == ("invalid", ["PF304"])
    assert logged(repo) == ("invalid", None, "off")


def test_a_warning_does_not_stop_it(repo):
    repo.plan(changes="- src/ap.py: change it")
    gate = act(repo, yes=True)
    assert (gate.ok, [found.severity for found in gate.diagnostics]) == (True, ["warning"])


def test_writing_the_mode_into_the_plan_approves_nothing(repo):
    planfile.plan("task", cwd=repo)
    repo.edit(repo.plan(), "mode: plan", "mode: act")
    assert fields(act(repo), "outcome", "mode") == ("unconfirmed", "plan")


def test_the_plan_may_be_given_by_keyword(repo):
    repo.plan()
    assert planfile.act(plan="task", yes=True, cwd=repo).ok


def test_the_model_comes_from_the_settings(repo):
    repo.commit({".planfile.toml": '[models]\nplan = "small"\nact = "large"\n'})
    repo.plan()
    assert planfile.act("task", cwd=repo).model == "small"
    assert planfile.act("task", yes=True, cwd=repo).model == "large"


# Refusals


@pytest.mark.parametrize("status", ["done", "abandoned"])
def test_a_closed_plan_is_refused(repo, status):
    repo.plan(header=f"status: {status}\n")
    with refused("closed", f"its status is {status}"):
        act(repo, yes=True, if_stale="proceed")
    assert repo.mode == "off"


def test_it_is_refused_before_any_question_while_another_task_is_active(repo):
    planfile.plan("other", cwd=repo)
    repo.plan()
    with refused("busy", "`other` is active"):
        act(repo, ask=Person())


@pytest.mark.parametrize(
    ("meanwhile", "code", "message"),
    [
        (lambda repo: repo.edit(PLAN, "Edit it.", "Delete it."), "changed", "the plan changed"),
        (lambda repo: repo.write(PLAN, repo.read(PLAN) + "More.\n"), "changed", "the plan changed"),
        (lambda repo: repo.commit(), "changed", "HEAD changed"),
        (lambda repo: planfile.plan("other", cwd=repo), "busy", "`other` is active"),
    ],
    ids=["edit", "addition", "commit", "another task"],
)
def test_what_happens_at_the_prompt_is_not_approved(repo, meanwhile, code, message):
    repo.plan()

    def ask(question):
        meanwhile(repo)
        return "yes"

    with refused(code, message):
        act(repo, ask=ask)
    assert repo.mode != "act"
    assert "mode: plan" in repo.read(PLAN)


@pytest.mark.parametrize(("seen", "then"), [("main", "other"), ("other", "main")])
def test_a_switch_of_branch_at_the_prompt_is_not_approved(repo, seen, then):
    repo.git("branch", "other")
    repo.commit()
    repo.git("switch", "-q", seen)
    repo.plan()

    def ask(question):
        repo.git("switch", "-q", then)
        return "yes"

    with refused("changed", "HEAD changed"):
        act(repo, ask=ask)


def test_a_mistyped_choice_is_an_error(repo):
    repo.plan()
    with cannot_run("usage", "`if_stale` cannot be 're-plan'"):
        act(repo, if_stale="re-plan")


# The stale question


@pytest.mark.parametrize(
    ("parts", "content", "outcome"),
    [
        ({"generated": LONG_AGO}, NUMBERED, "stale"),
        ({"header": f"head: {'1' * 40}\n"}, NUMBERED, "stale"),
        ({}, NUMBERED.replace("line 5\n", "cinq\n"), "stale"),
        ({}, NUMBERED + "more\n", "approved"),
    ],
    ids=["old", "base missing", "fresh but replan", "fresh and review"],
)
def test_it_is_put_about_a_stale_plan_and_one_that_needs_a_replan(repo, parts, content, outcome):
    repo.plan(blocks=FIVE, **parts)
    repo.write("src/app.py", content)
    assert act(repo, yes=True).outcome == outcome


@pytest.mark.parametrize(
    ("if_stale", "yes", "outcome", "answer", "mode"),
    [
        ("ask", False, "stale", None, "off"),
        ("ask", True, "stale", None, "off"),
        ("fail", True, "stale", "fail", "off"),
        ("proceed", False, "unconfirmed", "proceed", "off"),
        ("proceed", True, "approved", "proceed", "act"),
        ("replan", False, "replanned", "replan", "plan"),
        ("replan", True, "replanned", "replan", "plan"),
    ],
)
def test_answered_in_advance(repo, stale_plan, if_stale, yes, outcome, answer, mode):
    gate = act(repo, yes=yes, if_stale=if_stale)
    assert (gate.outcome, gate.mode) == (outcome, mode)
    assert gate.question == (STALE_QUESTION if outcome == "stale" else None)
    assert logged(repo) == (outcome, answer, mode)
    assert fields(repo.decisions[-1], "stale", "reasons", "advice") == (
        True,
        ["commits"],
        "proceed",
    )
    assert repo.verdict().stale is (outcome != "replanned")


@pytest.mark.parametrize("if_stale", ["fail", "replan", "proceed"])
def test_an_answer_in_advance_is_not_used_on_a_fresh_plan(repo, if_stale):
    repo.plan()
    act(repo, yes=True, if_stale=if_stale)
    assert logged(repo) == ("approved", "yes", "act")


def test_an_answer_in_advance_is_not_asked_for_again(repo, stale_plan):
    assert act(repo, if_stale="fail", ask=Person()).outcome == "stale"


@pytest.mark.parametrize(
    ("answers", "outcome", "answer", "events"),
    [
        (["proceed", "yes"], "approved", "proceed", ["gate"]),
        ([" Proceed. ", "yes"], "approved", "proceed", ["gate"]),
        (["proceed", "no"], "declined", "no", ["gate"]),
        (["re-plan"], "replanned", "replan", ["replan", "gate"]),
        (["replan"], "replanned", "replan", ["replan", "gate"]),
        (["rebase", "yes"], "approved", "yes", ["rebase", "gate"]),
        (["rebase", "no"], "declined", "no", ["rebase", "gate"]),
        (["cancel"], "declined", "cancel", ["gate"]),
        (["yes"], "declined", "yes", ["gate"]),
        (["go"], "declined", "go", ["gate"]),
        ([""], "declined", "", ["gate"]),
    ],
)
def test_answered_by_a_person(repo, stale_plan, answers, outcome, answer, events):
    person = Person(*answers)
    assert act(repo, ask=person).outcome == outcome
    assert person.asked == [("stale", STALE_QUESTION), ("approve", GOAL)][: len(answers)]
    assert (logged(repo)[:2], repo.events) == ((outcome, answer), events)


@pytest.mark.parametrize("answer", ["proceed", "rebase"])
def test_with_yes_a_person_is_asked_only_that(repo, stale_plan, answer):
    person = Person(answer)
    assert act(repo, yes=True, ask=person).ok
    assert person.asked == [("stale", STALE_QUESTION)]


def test_a_rebase_that_conflicts_approves_nothing(repo):
    before = repo.read(repo.plan(blocks=FIVE))
    repo.commit({"src/app.py": "rewritten\n"})
    assert act(repo, yes=True, ask=Person("rebase")).outcome == "declined"
    assert repo.read(PLAN) == before


# The OK, and the open questions


@pytest.mark.parametrize("answer", ["y", "YES", "ok", "Go.", "proceed", "apply this plan"])
def test_a_word_that_approves(repo, answer):
    repo.plan()
    person = Person(answer)
    gate = act(repo, ask=person)
    assert (gate.mode, person.asked) == ("act", [("approve", GOAL)])
    assert gate.answers == [planfile.Answer(question=GOAL, answer=answer)]


@pytest.mark.parametrize("answer", ["", "no", "cancel", "go?", "yes, but not yet", "do not go"])
def test_any_other_word_declines(repo, answer):
    repo.plan()
    assert act(repo, ask=Person(answer)).outcome == "declined"
    assert logged(repo) == ("declined", "no", "off")


@pytest.mark.parametrize(
    ("answers", "outcome"),
    [
        (["One", "Two", "yes"], "approved"),
        (["One", "Two", "no"], "declined"),
        (["yes", "yes", "no"], "declined"),
        (["no", "no", "yes"], "approved"),
        (["go"], "approved"),
        (["One", "go"], "approved"),
        (["cancel"], "declined"),
    ],
)
def test_two_open_questions_come_before_the_ok(repo, answers, outcome):
    repo.plan(tail=OPEN)
    person = Person(*answers)
    gate = act(repo, ask=person)
    in_full = [("open", "First?"), ("open", "Second?"), ("approve", "Approve this plan?")]
    assert (gate.outcome, person.asked) == (outcome, in_full[: len(answers)])
    given = [(answer.question, answer.answer) for answer in gate.answers]
    assert given == list(zip(["First?", "Second?"], answers, strict=False))
    assert repo.decisions[-1].answers == gate.answers


@pytest.mark.parametrize(
    ("tail", "explicit", "expected"),
    [(OPEN, False, ["First?", "Second?"]), (OPEN, True, []), ("", False, [GOAL]), ("", True, [])],
)
def test_questions(tail, explicit, expected):
    plan = planfile.parse(plan_text(tail=tail))
    assert planfile.questions(plan, explicit=explicit) == expected


def test_questions_are_asked_by_default():
    assert planfile.questions(plan=planfile.parse(plan_text())) == [GOAL]


# Files that changed in plan mode


def test_drift_is_what_changed_in_plan_mode_apart_from_plans(repo):
    repo.write("older.txt", "x\n")
    planfile.plan("task", cwd=repo)
    repo.plan()
    repo.plan("another")
    assert act(repo).drift == []
    repo.write("README.md", "slipped\n")
    assert act(repo).drift == ["README.md"]
    done = repo.run("act", "--yes")
    assert done.returncode == 0
    assert "while the task was in plan mode: README.md" in done.out


def test_a_dotfile_is_drift(repo):
    planfile.plan("task", cwd=repo)
    repo.plan()
    repo.write(".env", "x\n")
    assert act(repo).drift == [".env"]


def test_a_plan_outside_the_plan_folder_is_not_its_own_drift(repo):
    repo.write("idea.md", repo.read(repo.plan()))
    planfile.plan("idea.md", cwd=repo)
    repo.edit("idea.md", "Edit it.", "Rewrite it.")
    gate = planfile.act("idea.md", cwd=repo)
    assert (gate.outcome, gate.drift) == ("unconfirmed", [])


def test_drift_is_still_shown_after_a_replan(repo):
    repo.write("older.txt", "x\n")
    repo.plan()
    planfile.plan("task", cwd=repo)
    repo.write("stray.txt", "x\n")
    planfile.plan("task", cwd=repo)
    assert act(repo).drift == ["stray.txt"]


def test_work_done_in_act_mode_is_no_drift_after_a_replan(repo):
    repo.approve()
    repo.write("src/app.py", "work\n")
    planfile.plan(cwd=repo)
    assert act(repo).drift == []


# A plan that was approved before


def test_an_approved_plan_passes_again_with_no_question_and_no_log(repo):
    repo.approve()
    repo.commit({"src/app.py": "the task's own\n"})
    assert act(repo, ask=Person()).ok
    assert repo.events == ["gate"]


@pytest.mark.parametrize("cause", ["age", "commits"])
def test_staleness_that_was_accepted_is_not_asked_about_again(repo, cause):
    if cause == "age":
        repo.plan(generated=LONG_AGO)
    else:
        repo.plan()
        repo.commit()
    act(repo, yes=True, if_stale="proceed")
    assert act(repo).ok


def test_an_approved_plan_is_asked_about_again_after_a_pull(repo, clone):
    clone.approve(blocks=FIVE)
    clone.commit({"src/util.py": "mine\n"})
    repo.commit({"src/app.py": "theirs\n"})
    clone.git("pull", "-q", "--rebase")
    gate = act(clone, yes=True, if_stale="fail")
    assert (gate.outcome, gate.mode, gate.staleness.commits_since) == ("stale", "act", 1)
    assert act(clone, yes=True, if_stale="proceed").ok
    assert act(clone).ok


def test_a_pull_that_the_plan_was_rebased_onto_is_not_asked_about(repo, clone):
    clone.approve()
    repo.commit({"README.md": "theirs\n"})
    clone.git("pull", "-q", "--ff-only")
    time.sleep(1)  # A stamp has whole seconds.
    assert planfile.rebase(cwd=clone).ok
    assert act(clone).ok


def test_an_approved_plan_is_asked_about_again_if_its_commit_was_pruned(repo):
    repo.approve()
    repo.git("commit", "-q", "--amend", "-m", "Reworded")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("prune")
    gate = act(repo, yes=True)
    assert (gate.outcome, gate.staleness.reasons) == ("stale", ["base-missing"])


def test_a_replan_alone_is_no_amendment(repo):
    repo.approve()
    planfile.plan(cwd=repo)
    assert fields(act(repo), "outcome", "amendment") == ("unconfirmed", "")


def test_an_amended_plan_needs_the_ok_again_and_shows_what_changed(repo):
    repo.approve()
    repo.write("src/app.py", "work\n")
    repo.edit(PLAN, "Edit it.", "Rewrite it.")
    gate = act(repo)
    assert fields(gate, "outcome", "mode", "drift") == ("unconfirmed", "plan", ["src/app.py"])
    assert "\n-Edit it.\n+Rewrite it.\n" in gate.amendment
    assert act(repo, yes=True).mode == "act"


def test_a_second_amendment_is_shown_against_the_last_approval(repo):
    repo.approve()
    repo.write("src/app.py", "work\n")
    repo.edit(PLAN, "Edit it.", "Rewrite it.")
    act(repo, yes=True)
    repo.edit(PLAN, "Rewrite it.", "Delete it.")
    gate = act(repo)
    assert "\n-Rewrite it.\n+Delete it.\n" in gate.amendment
    assert gate.drift == []


def test_an_amended_plan_is_checked_again(repo):
    repo.approve()
    repo.edit(PLAN, "- It breaks: test it", "- bare")
    assert fields(act(repo, yes=True), "outcome", "mode") == ("invalid", "plan")


def test_the_tasks_own_commit_does_not_make_an_amended_plan_stale(repo):
    repo.approve()
    repo.commit({"src/app.py": "mine\n"})
    repo.edit(PLAN, "Edit it.", "Edit.")
    assert act(repo, yes=True).ok


def test_a_pulled_commit_makes_an_amended_plan_stale(repo, clone):
    clone.approve()
    repo.commit({"src/app.py": "theirs\n"})
    clone.git("pull", "-q", "--ff-only")
    clone.edit(PLAN, "Edit it.", "Edit.")
    assert act(clone, yes=True).outcome == "stale"


def test_an_amended_plan_is_judged_from_its_own_base(repo):
    repo.plan()
    repo.commit({"src/util.py": "helper = 7\n"})
    assert act(repo, yes=True, if_stale="proceed").ok
    outdated = block("src/util.py", "helper = 1\n", "h\n")
    repo.edit(PLAN, "change it\n", f"change it\n- src/util.py: x\n{outdated}")
    gate = act(repo, yes=True)
    assert (gate.outcome, gate.staleness.advice) == ("stale", "replan")


# The command


@pytest.mark.parametrize(
    ("flags", "outcome", "status"),
    [
        (["--yes"], "stale", 1),
        (["--if-stale", "proceed"], "unconfirmed", 1),
        (["--yes", "--if-stale", "replan"], "replanned", 1),
        (["--yes", "--if-stale", "proceed"], "approved", 0),
    ],
)
def test_the_exit_status(repo, stale_plan, flags, outcome, status):
    assert repo.json("act", "--from-plan", PLAN, *flags, status=status)["outcome"] == outcome


def test_an_invalid_plan_exits_1(repo):
    repo.plan(risks="- bare")
    assert repo.run("act", "task", "--yes").returncode == 1


def test_a_pipe_is_no_person(repo):
    repo.plan()
    assert repo.run("act", "task", input="y\ny\n").returncode == 1
    assert repo.mode == "off"


def test_the_stale_question_has_a_line_of_its_own(repo, stale_plan):
    assert STALE_QUESTION in repo.run("act", "task", "--yes").out.splitlines()


def test_proceeding_past_a_block_that_needs_a_merge_says_so(repo):
    repo.plan(blocks=FIVE_IN_CONTEXT)
    repo.commit({"src/app.py": NUMBERED.replace("line 8", "eight")})
    assert "Not every block applies" in repo.run("act", "task", "-y", "--if-stale", "proceed").out


def converse(repo, *turns):
    """Answer each expected prompt at a terminal, with None for Ctrl-D. Return the exit status."""
    command = str(BIN / "planfile")
    child = pexpect.spawn(command, ["act", "task"], cwd=repo.path, encoding="utf-8", timeout=60)
    for expected, answer in turns:
        child.expect_exact(expected)
        if answer is None:
            child.sendeof()
        else:
            child.sendline(answer)
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus


@pytest.mark.parametrize(
    ("answer", "status", "mode"), [("y", 0, "act"), ("", 1, "off"), (None, 1, "off")]
)
def test_the_ok_at_a_terminal(repo, answer, status, mode):
    repo.plan()
    assert (converse(repo, ("[y/N]", answer)), repo.mode) == (status, mode)


def test_open_questions_at_a_terminal(repo):
    repo.plan(tail=OPEN)
    assert converse(repo, ("stop): ", "One"), ("stop): ", "Two"), ("[y/N]", "yes")) == 0
    (decision,) = repo.decisions
    assert [answer.answer for answer in decision.answers] == ["One", "Two"]
    assert decision.by == "terminal"


@pytest.mark.parametrize(
    ("path", "old", "turns", "mode"),
    [
        ("README.md", "app", [("[proceed]", ""), ("[y/N]", "y")], "act"),
        ("src/app.py", "line 5", [("re-plan, proceed, review, cancel [re-plan]", "")], "plan"),
        ("src/app.py", "line 9", [("[review]", ""), ("+changed", "rebase"), ("[y/N]", "y")], "act"),
        ("src/app.py", "line 9", [(STALE_QUESTION, "yes"), ("[review]", "cancel")], "off"),
    ],
)
def test_the_stale_question_at_a_terminal(repo, path, old, turns, mode):
    repo.plan(blocks=FIVE)
    repo.edit(path, old, "changed")
    repo.commit()
    assert converse(repo, *turns) == (0 if mode == "act" else 1)
    assert repo.mode == mode


@pytest.mark.parametrize(
    ("ask_when", "text", "is_asked"),
    [
        ("stale", None, True),
        ("review", None, False),
        ("review", NUMBERED + "more\n", True),
        ("replan", NUMBERED + "more\n", False),
    ],
)
def test_ask_when_says_when_the_gate_asks(repo, ask_when, text, is_asked):
    repo.commit({".planfile.toml": f'ask_when = "{ask_when}"\n'})
    repo.plan()
    repo.commit({"src/app.py": text} if text else {})
    assert (planfile.act("task", yes=True, cwd=repo).outcome == "stale") == is_asked


@pytest.mark.parametrize(
    ("words", "approves"),
    [
        ("lgtm", True),
        ("Looks good, go ahead.", True),
        ("y", True),
        ("go, but later", False),
        ("", False),
    ],
)
def test_the_words_of_a_conversation_count_here_too(repo, words, approves):
    repo.plan()
    assert planfile.act("task", ask=lambda question: words, cwd=repo).ok == approves


def test_go_may_answer_an_open_question(repo):
    repo.plan(tail="\n## open questions\n- Go or Rust?\n")
    said = {"open": "Go", "approve": "no"}
    gate = planfile.act("task", ask=lambda question: said[question.kind], cwd=repo)
    assert (gate.outcome, gate.answers[0].answer) == ("declined", "Go")
