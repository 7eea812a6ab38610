"""A conversation with an agent, through the real hook."""

import json

import pytest
from support import FIVE, NUMBERED, PLAN, STALE_QUESTION

import planfile
from planfile.hook.slugs import slugify


def say(repo, prompt, host="claude", **fields):
    """Send the person's message, and return what the agent is told."""
    done = repo.hook(host, "UserPromptSubmit", prompt=prompt, **fields)
    assert (done.returncode, done.stderr) == (0, "")
    reply = json.loads(done.stdout or "{}")
    return reply.get("reason") or reply.get("hookSpecificOutput", {}).get("additionalContext", "")


@pytest.fixture
def planning(repo):
    planfile.plan("task", cwd=repo)
    repo.plan(blocks=FIVE, tail="\n## open questions\n- Which cart?\n")
    return repo


@pytest.mark.parametrize(
    ("prompt", "slug", "kind"),
    [
        ("/planfile-implement Add coupons! --plan", "add-coupons", "implement"),
        ("/planfile-implement ../../etc --act", slugify("../../etc"), "implement"),
        ("/planfile-review https://example.com/a/b/pull/42", "review-42", "review"),
        ("$planfile-review #42 --fix --plan", "fix-42", "fix"),
    ],
)
def test_the_skill_enters_plan_mode(repo, prompt, slug, kind):
    assert f".temp/{slug}/plan.md" in say(repo, prompt)
    assert (repo.mode, planfile.show(cwd=repo).kind) == ("plan", kind)


def test_a_second_task_is_blocked_and_a_closed_plan_does_not_come_back(planning):
    done = planning.hook("claude", "UserPromptSubmit", prompt="/planfile-implement other")
    assert json.loads(done.stdout)["decision"] == "block"
    planfile.done(cwd=planning)
    assert planning.hook("claude", "SessionStart", source="resume").stdout == ""
    assert ".temp/task-2/plan.md" in say(planning, "/planfile-implement task")


@pytest.mark.parametrize(
    ("prompt", "after", "asks"),
    [
        ("/planfile-implement drop the database --act", "plan", False),
        ("/planfile-review 42 --fix --act", "plan", False),
        ("/planfile-implement task --act", "act", True),
        ("/planfile-implement task --act go", "act", False),
        ("/planfile-act go", "act", False),
        ("/planfile-implement task --act and proceed", "act", False),
        ("/planfile-act", "act", True),
        ("/planfile-act don't go yet", "plan", False),
        ("/planfile-act --help", "plan", False),
        ("/planfile-review --act", "plan", False),
    ],
)
def test_the_act_flag_approves_only_the_plan_that_it_names(planning, prompt, after, asks):
    assert ("Which cart?" in say(planning, prompt), planning.mode) == (asks, after)


def test_a_near_miss_or_a_subagent_approves_nothing(planning):
    assert "`go`" in say(planning, "yes")
    assert say(planning, "go", agent_id="a1") == say(planning, "go", source="schedule_wakeup") == ""
    assert planning.mode == "plan"


def test_the_act_flag_asks_first_and_the_answer_is_logged(planning):
    assert "- Which cart?" in say(planning, "/planfile-implement --act")
    say(planning, "The new one")
    assert planning.mode == "act"
    assert planning.decisions[-1].answers[0].answer == "The new one"


def test_from_plan_goes_through_the_gate_under_the_plans_own_stamp(repo):
    repo.plan()
    repo.commit()
    assert STALE_QUESTION in say(repo, f"$planfile-implement --act --from-plan {PLAN} go", "codex")
    assert repo.mode == "plan"


def test_the_stale_question_comes_first_and_only_proceed_answers_it(planning):
    planning.commit({"src/app.py": NUMBERED + "more\n"})
    assert STALE_QUESTION in say(planning, "proceed")
    assert STALE_QUESTION in say(planning, "go")
    planning.commit()
    assert STALE_QUESTION in say(planning, "proceed")
    assert planning.mode == "plan"
    say(planning, "proceed")
    assert planning.mode == "act"


@pytest.mark.parametrize("word", ["re-plan", "rebase"])
def test_replan_and_rebase_stay_in_plan_mode(planning, word):
    planning.commit({"src/app.py": NUMBERED + "more\n"})
    say(planning, word)
    assert (planning.mode, planfile.stale(cwd=planning).stale) == ("plan", False)


def test_an_invalid_plan_is_sent_back_once_and_never_approved(planning):
    planning.plan(risks="- bare")

    def stop(**fields):
        return planning.hook("claude", "Stop", **fields).stdout

    assert "PF304" in json.loads(stop(last_assistant_message="Done."))["reason"]
    assert stop(stop_hook_active=True) == ""
    assert stop(last_assistant_message="Which cart do you mean?") == ""
    assert "PF304" in say(planning, "go")
    assert planning.mode == "plan"


def test_start_tells_the_situation_and_cancel_keeps_the_plan(planning):
    planning.commit()
    answer = json.loads(planning.hook("gemini", "SessionStart").stdout)
    told = answer["hookSpecificOutput"]["additionalContext"]
    assert all(words in told for words in ("plan mode", PLAN, "stale: 1 commit"))
    say(planning, "Cancel.")
    assert (planning.mode, planfile.show("task", cwd=planning).status) == ("off", "open")


def test_the_models_that_ran_are_logged(planning):
    planning.hook("claude", "PreToolUse", tool_name="Read", model="small")
    say(planning, "go")
    planning.hook("claude", "PreToolUse", tool_name="Read", model="large")
    planfile.done(cwd=planning)
    last = planfile.log(cwd=planning).decisions[-1]
    assert (last.plan_model, last.model) == ("small", "large")


def test_a_commit_after_a_replan_is_not_the_tasks_own(planning):
    say(planning, "go")
    say(planning, "re-plan")
    planning.commit({"src/app.py": "x\n"})
    assert all(words in say(planning, "go") for words in (STALE_QUESTION, "advice: replan"))


def test_proceed_within_a_tasks_name_does_not_answer_the_stale_question(repo):
    repo.plan("proceed-button")
    repo.commit({"src/app.py": NUMBERED + "more\n"})
    for _ in range(2):
        assert STALE_QUESTION in say(repo, "/planfile-implement proceed button --act go")
    assert "act mode" in say(repo, "/planfile-implement proceed button --act proceed")


def test_the_act_skill_can_answer_the_stale_question(planning):
    planning.commit()
    assert STALE_QUESTION in say(planning, "/planfile-act proceed")
    assert "act mode" in say(planning, "/planfile-act proceed")


@pytest.mark.parametrize(
    "typed", ["implement export the monthly sales report of each shop as CSV", "review 12 --fix"]
)
def test_the_same_input_names_the_same_plan_and_no_other_does(repo, typed):
    say(repo, f"/planfile-{typed} --plan")
    repo.plan(planfile.status(cwd=repo).active)
    say(repo, "cancel")
    say(repo, f"/planfile-{typed.replace('CSV', 'PDF').replace('12', '13')} --act go")
    assert repo.mode == "plan"
    say(repo, "cancel")
    assert "Ask no further questions" in say(repo, f"/planfile-{typed} --act go")


def test_a_converted_plan_comes_with_what_is_left_to_fill_in(repo):
    repo.write("bump.md", "# Bump\n\n1. Edit src/app.py\n")
    assert "PF206" in say(repo, "/planfile-implement --from-plan bump.md")
