"""OpenCode: its events, and a plan mode in which the plan is a reply and the yes a message."""

import pytest
from chat import SILENCE, OpenCode
from support import NUMBERED, PLAN, STALE_QUESTION, plan_text

import planfile

TEXT = "# Add coupons\n\n## Files to change\n- `src/app.py`: subtract\n"
SAVED = ".temp/opencode/add-coupons/plan.md"


@pytest.fixture
def chat(repo):
    return OpenCode(repo)


@pytest.fixture
def shown(chat):
    chat.ask_for_plan()
    assert "switch to the build agent" in chat.present(TEXT).notice
    return chat


def test_a_subagent_is_guarded_and_its_task_approves_nothing(written, repo):
    subagent = OpenCode(repo)
    subagent.window = written.session
    assert subagent.start() == subagent.say("go") == subagent.stop() == SILENCE
    assert subagent.write("src/app.py").refusal
    assert repo.mode == "plan"


@pytest.mark.parametrize("mark", ["synthetic", "ignored"])
def test_text_that_nobody_typed_approves_nothing(written, repo, mark):
    assert written.say("go", **{mark: True}) == SILENCE
    assert repo.mode == "plan"


def test_a_patch_and_a_commands_folder_are_read(written):
    patch = "*** Begin Patch\n*** Update File: {}\n@@\n-a\n+b\n*** End Patch"
    assert written.call("apply_patch", patchText=patch.format(PLAN)) == SILENCE
    assert written.call("apply_patch", patchText=patch.format("src/app.py")).refusal
    fix = "planfile check --fix plan.md"
    assert written.call("bash", command=fix, workdir=".temp/task") == SILENCE
    assert written.call("bash", command=fix, workdir="src").refusal


@pytest.mark.parametrize(
    "prompt", ['"/planfile-implement task --act"', '/planfile-implement "task --act"', '"go ahead"']
)
def test_the_quotes_of_a_headless_run_are_dropped(written, repo, prompt):
    written.stop("Shall I proceed?")
    written.say(prompt)
    assert repo.mode == "act"


def test_an_invalid_plan_goes_back_once_to_the_same_agent(chat):
    chat.planning = True
    chat.skill("implement task")
    sent_back = chat.stop().refusal
    assert chat.output["message"]["agent"] == "plan"
    assert chat.say(sent_back) == chat.stop(prompt=sent_back) == SILENCE


def test_a_turn_that_was_cut_off_is_not_sent_back(chat):
    chat.skill("implement task")
    assert chat.stop(error={"name": "MessageAbortedError"}) == SILENCE


def test_a_skill_that_fails_is_hidden_from_the_agent(written):
    assert "`cancel`" in written.skill("implement other").refusal


def test_with_the_plan_agent_a_skills_plan_is_copied_from_the_reply(chat, repo):
    chat.planning = True
    chat.skill("implement task")
    notice = chat.stop(plan_text()).notice
    assert "changes 1 file" in notice and "switch to the build agent" in notice
    chat.approve()
    assert (repo.mode, planfile.status(cwd=repo).active_path) == ("act", PLAN)


@pytest.mark.parametrize("words", ["go", "yes", "lgtm, go ahead", "implement the plan"])
def test_a_yes_to_the_build_agent_approves(shown, repo, words):
    assert SAVED in shown.approve(words).notice
    assert repo.mode == "act"


def test_a_yes_to_the_plan_agent_is_told_what_is_missing(shown, repo):
    assert "switch to the build agent" in shown.say("lgtm").notice
    assert repo.mode == "off"
    shown.approve()
    assert repo.mode == "act"


@pytest.mark.parametrize("words", ["go, but skip the docs", "Fix the README instead."])
def test_anything_else_drops_the_plan_and_says_so_once(shown, repo, words):
    assert "not compared" in shown.approve(words).notice
    assert shown.say("go") == SILENCE
    assert repo.mode == "off"


@pytest.mark.parametrize(
    "reply", ["Which cart?", "I would change `src/util.py` for that.", "# Idea\n\n- Think more."]
)
def test_a_reply_that_is_no_plan_is_left_alone(chat, repo, reply):
    chat.ask_for_plan()
    assert chat.stop(reply) == SILENCE
    assert "found no plan" in chat.approve().notice
    assert repo.mode == "off"


@pytest.mark.parametrize(("words", "mode"), [("go", "act"), ("ok", "off")])
def test_after_an_explanation_only_a_clear_word_approves_the_plan(shown, repo, words, mode):
    shown.say("Why there?")
    shown.stop("Because the total is set there.")
    shown.approve(words)
    assert repo.mode == mode


def test_a_bare_yes_may_answer_the_plans_own_question(chat, repo):
    chat.ask_for_plan()
    chat.present(f"{TEXT}\nShould coupons expire?")
    said = chat.approve("yes")
    assert "an answer to something else" in said.notice and "Make no change" in said.context
    assert repo.mode == "off"
    chat.stop("Shall I carry it out?")
    chat.say("go")
    assert repo.mode == "act"


def test_after_a_remark_the_person_is_told_which_plan_a_yes_would_cover(shown):
    shown.say("No, do it in the helper.")
    notice = shown.stop("Then I will change `src/util.py` instead.").notice
    assert "does not look like a plan" in notice and "modify: `src/app.py`" in notice


def test_after_a_remark_whose_turn_is_cut_off_nothing_is_approved(shown, repo):
    shown.say("No, do it in the helper.")
    shown.stop(error={"name": "MessageAbortedError"})
    assert "has not been presented" in shown.approve().notice
    assert repo.mode == "off"


@pytest.mark.parametrize("words", ["cancel", "re-plan"])
def test_a_plan_that_was_turned_down_is_not_offered_again(shown, repo, words):
    shown.say(words)
    assert shown.stop("All right.") == SILENCE
    assert "found no plan" in shown.approve().notice
    assert repo.mode == "off"


def test_a_skill_ends_the_wait_for_a_yes(shown, repo):
    shown.planning = False
    shown.skill("implement task")
    repo.run("done", "--pause")
    assert shown.say("yes") == SILENCE
    assert not (repo / SAVED).exists()


def test_a_list_that_answers_a_question_is_no_new_plan(shown, repo):
    shown.say("What else would it take?")
    shown.stop("- Update `src/util.py`\n- Little else")
    shown.approve()
    assert (repo / SAVED).read_text().endswith(TEXT)


def test_a_new_plan_says_that_it_replaces_the_last(shown):
    shown.reject()
    assert "replaces the previous plan" in shown.present(TEXT.replace("app", "util")).notice


def test_a_yes_after_an_undo_gets_the_plan_that_is_left_shown_first(shown, repo):
    shown.reject()
    shown.present(TEXT.replace("app", "util"))
    shown.undo()
    notice = shown.approve().notice
    assert "was undone" in notice and "src/app.py" in notice
    assert repo.mode == "off"
    shown.stop("Shall I carry it out?")
    shown.say("go")
    assert (repo / SAVED).read_text().endswith(TEXT)


def test_an_undone_plan_does_not_come_back_with_a_later_reply(shown, repo):
    shown.undo()
    shown.say("What does this do?")
    assert shown.stop("It adds numbers.") == SILENCE
    assert "found no plan" in shown.approve().notice
    assert repo.mode == "off"


def test_undoing_a_question_keeps_the_plan(shown, repo):
    shown.say("Why?")
    shown.stop("Because.")
    shown.undo()
    assert SAVED in shown.approve().notice


def test_a_plan_that_went_stale_after_it_was_shown_gets_the_question_first(shown, repo):
    repo.commit({"src/app.py": NUMBERED + "more\n"})
    said = shown.approve("ok")
    assert STALE_QUESTION in said.notice and STALE_QUESTION in said.context
    assert repo.mode == "off"
    shown.say("proceed")
    assert (repo.mode, repo.decisions[-1].answer) == ("act", "proceed")


def test_only_proceed_overrules_the_advice_on_a_stale_plan(chat, repo):
    chat.ask_for_plan()
    repo.commit({"src/app.py": NUMBERED + "more\n"})
    assert STALE_QUESTION in chat.present(TEXT).notice
    assert STALE_QUESTION in chat.approve("go").context
    chat.stop(STALE_QUESTION)
    assert repo.mode == "off"
    chat.say("proceed")
    assert (repo.mode, repo.decisions[-1].answer) == ("act", "proceed")
