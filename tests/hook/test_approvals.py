"""A task of the skills: what the person is shown, and which of their words approve it."""

import pytest
from chat import SILENCE, WITH_DIALOG, Claude, Codex, Gemini, only
from support import NUMBERED, PLAN, STALE_QUESTION, plan_text

import planfile

READY = "Here is the plan. Shall I proceed?"


@pytest.fixture
def presented(written):
    written.stop(READY)
    return written


def test_planfile_itself_shows_what_would_be_approved_once(written, repo):
    repo.plan(validators="- tests (pytest -q)")
    repo.commit()
    notice = written.stop(READY).notice
    assert all(
        part in notice for part in ("modify: `src/app.py`", "`pytest -q`", "stale: 1 commit")
    )
    assert written.stop(READY) == SILENCE


@pytest.mark.parametrize("words", ["lgtm, go ahead", "yes"])
def test_plain_words_approve_a_plan_that_was_presented(presented, repo, words):
    said = presented.say(words)
    assert "Ask no further questions" in said.context and "approved" in said.notice
    assert repo.mode == "act"


@only(Claude)
class TestWords:
    def test_one_that_was_not_presented_is_not_approved(self, written, repo):
        assert "has not been presented" in written.say("lgtm").notice
        assert repo.mode == "plan"

    def test_nor_is_one_that_has_changed_since(self, presented, repo):
        repo.edit(PLAN, "Edit it.", "Drop the database.")
        assert "has not been presented" in presented.say("lgtm").notice
        assert repo.mode == "plan"

    @pytest.mark.parametrize("words", ["go", "proceed", "/planfile-act go"])
    def test_a_plan_that_has_grown_is_shown_again(self, presented, repo, words):
        repo.plan(changes="- src/app.py: a\n- src/util.py: delete", validators="- wipe (rm -r src)")
        notice = presented.say(words).notice
        assert "+ src/util.py: delete" in notice and "`rm -r src`" in notice
        assert repo.mode == "plan"
        presented.say(words)
        assert repo.mode == "act"

    @pytest.mark.parametrize("words", ["go", "/planfile-act go"])
    @pytest.mark.parametrize("is_cleared", [False, True])
    def test_so_is_one_that_has_grown_since_its_approval(self, presented, repo, words, is_cleared):
        presented.say("go")
        if is_cleared:
            presented.clear()
            presented.say("re-plan")
        repo.edit(PLAN, "change it", "change it\n- README.md: say so")
        assert "+ README.md: say so" in presented.say(words).notice
        assert repo.mode == "plan"

    def test_go_after_a_turn_that_was_cut_off_shows_the_plan_first(self, written, repo):
        assert "modify: `src/app.py`" in written.say("go").notice
        assert repo.mode == "plan"

    @pytest.mark.parametrize("question", ["Go or Rust?", "Should the tool be in Go, or in Python?"])
    def test_go_may_be_a_language(self, written, repo, question):
        written.stop(f"The plan is written. {question}")
        assert "an answer to something else" in written.say("Go").notice
        assert repo.mode == "plan"
        written.stop(READY)
        written.say("Go")
        assert repo.mode == "act"

    def test_nor_is_an_invalid_one(self, presented, repo):
        repo.plan(risks="- bare")
        said = presented.say("lgtm")
        assert "PF304" in said.context and "1 error" in said.notice

    def test_yes_to_another_question_is_no_approval(self, presented, repo):
        presented.stop("Should I also migrate the old rows?")
        assert "an answer to something else" in presented.say("yes").notice
        presented.say("approved")
        assert repo.mode == "act"

    def test_nor_is_ok_to_an_explanation(self, presented, repo):
        presented.say("What does rollback mean?")
        presented.stop("It undoes the change.")
        assert "not taken as an approval" in presented.say("ok thanks").notice
        assert repo.mode == "plan"

    def test_nor_is_yes_after_a_turn_that_was_cut_off(self, presented, repo):
        assert presented.say("What about tax?") == SILENCE
        assert presented.say("yes").notice
        assert repo.mode == "plan"

    def test_nor_is_yes_in_a_conversation_that_was_not_asked(self, presented, repo):
        presented.end()
        assert "not taken as an approval" in Claude(repo).say("ok").notice
        assert repo.mode == "plan"

    def test_nor_lgtm_in_a_window_that_was_at_other_work(self, presented, repo):
        other = Claude(repo)
        other.say("Draft a mail.")
        presented.end()
        assert "has not been presented" in other.say("lgtm").notice
        assert repo.mode == "plan"

    @pytest.mark.parametrize("words", ["go?", "looks good I guess"])
    def test_a_near_miss_is_answered(self, presented, repo, words):
        said = presented.say(words)
        assert said.notice and "`go`" in said.context
        assert repo.mode == "plan"

    def test_a_remark_leads_to_the_difference(self, presented, repo):
        assert "show the user the difference" in presented.say("go, but skip the docs").context
        assert repo.mode == "plan"
        repo.edit(PLAN, "Edit it.", "Edit it, but not the docs.")
        assert "+ Edit it, but not the docs." in presented.stop(READY).notice

    def test_an_amended_plan_is_shown_against_the_approved_one(self, presented, repo):
        presented.say("go")
        repo.edit(PLAN, "change it", "change it\n- README.md: say so")
        assert "+ README.md: say so" in presented.stop(READY).notice
        presented.say("lgtm")
        assert planfile.log(cwd=repo).summary[0].replanned == 1

    def test_open_questions_are_still_asked(self, written, repo):
        repo.plan(tail="\n## open questions\n- Which cart?\n")
        written.stop(READY)
        assert "- Which cart?" in written.say("lgtm").context

    @pytest.mark.parametrize("words", ["go", "lgtm", "yes"])
    def test_any_approval_answers_the_stale_question_if_the_advice_is_proceed(
        self, presented, repo, words
    ):
        repo.commit()
        assert STALE_QUESTION in presented.say(words).notice
        presented.stop(STALE_QUESTION)
        presented.say(words)
        assert repo.mode == "act"

    def test_otherwise_only_proceed_does(self, presented, repo):
        repo.commit({"src/app.py": NUMBERED + "more\n"})
        for words in ("lgtm", "lgtm", "go", "looks good, proceed"):
            assert "Only `proceed`" in presented.say(words).notice
        assert presented.stop(STALE_QUESTION) == SILENCE
        presented.say("proceed")
        assert repo.mode == "act"

    def test_an_edit_after_the_question_takes_the_advice_back(self, presented, repo):
        repo.commit()
        presented.say("lgtm")
        repo.write("src/app.py", "other\n")
        assert STALE_QUESTION in presented.say("lgtm").notice

    def test_an_agent_that_waits_is_not_sent_back(self, chat):
        chat.skill("implement task")
        assert chat.stop("Exploring.", background_tasks=[{"id": "a"}]) == SILENCE

    def test_cancel_removes_an_untouched_template(self, chat, repo):
        chat.skill("implement task")
        assert "deleted" in chat.say("cancel").notice
        assert not (repo / ".temp").exists()

    @pytest.mark.parametrize("words", ["review 42 --fix", "review --fix"])
    def test_a_fix_takes_over_the_findings_of_its_review(self, chat, repo, words):
        chat.skill("review 42")
        review = ".temp/review-42/plan.md"
        kept = repo.read(review).partition("## findings")[0]
        repo.write(review, f"{kept}## findings\n- src/app.py:5: major: it is wrong\n")
        assert "findings are in it already" in chat.skill(words).context
        fix = planfile.show(cwd=repo)
        assert (fix.slug, [each.text for each in fix.findings]) == ("fix-42", ["it is wrong"])


@only(Gemini)
def test_angle_brackets_stay_readable(presented, repo):
    presented.say("go")
    repo.edit(PLAN, "Edit it.", "Edit List<int>.")
    assert "+Edit List‹int›." in presented.say("go").context


class TestWithTheHostsPlanModeOn:
    @pytest.fixture
    def both(self, chat):
        chat.planning = True
        assert "If your own plan mode is on" in chat.skill("implement task").context
        return chat

    def test_a_plan_in_the_hosts_place_becomes_the_tasks(self, both, repo):
        head = repo.head
        assert "modify: `src/app.py`" in both.present(plan_text("other")).notice
        assert "act mode" in both.approve().context
        plan = planfile.show(cwd=repo)
        assert (plan.path, plan.head, plan.goal) == (PLAN, head, "Do the thing.")

    @only(*WITH_DIALOG)
    def test_the_tasks_own_file_is_shown_whole_beside_a_summary(self, both, repo):
        repo.plan(approach="A careful approach.")
        assert "A careful approach." in both.present("See the plan.\n").notice
        both.approve()
        assert repo.mode == "act"

    @only(*WITH_DIALOG)
    def test_an_invalid_plan_is_sent_back_and_never_approved(self, both, repo):
        assert "PF206" in both.present("# Free form\n").refusal
        assert "cannot be approved" in both.present("# Free form\n").notice
        both.approve()
        assert both.write("src/app.py").refusal

    @only(*WITH_DIALOG)
    def test_a_change_behind_the_dialog_is_not_approved(self, both, repo):
        both.present(plan_text())
        repo.edit(PLAN, "Edit it.", "Drop the database.")
        assert "not been presented in its current form" in both.approve().notice
        assert repo.mode == "plan"

    @only(Claude)
    def test_nor_is_a_plan_that_could_not_be_put_into_the_dialog(self, both, repo):
        repo.plan()
        both.save_plan("Another text.\n")
        both.call("ExitPlanMode", plan="See the plan.", planFilePath=str(both.plan_file))
        both.approve(plan="See the plan.")
        assert repo.mode == "plan"

    @pytest.mark.parametrize(
        "text", ["# Other\n\n- Modify `README.md`\n", plan_text("other")], ids=["prose", "format"]
    )
    def test_nor_is_one_that_an_earlier_conversation_left(self, both, repo, text):
        repo.plan(approach="A careful approach.")
        both.end()
        later = type(both)(repo)
        assert "is in plan mode" in later.start().notice
        later.plan_and_approve(text)
        tasks = [(task.slug, task.mode) for task in planfile.status(cwd=repo).tasks]
        assert tasks == [("task", "plan"), ("other", "act")]
        assert "A careful approach." in repo.read(PLAN)

    def test_unless_the_plan_bears_its_title(self, both, repo):
        both.end()
        type(both)(repo).plan_and_approve(plan_text())
        assert [(task.path, task.mode) for task in planfile.status(cwd=repo).tasks] == [
            (PLAN, "act")
        ]

    @only(*WITH_DIALOG)
    def test_a_yes_answers_the_stale_question_that_was_shown(self, both, repo):
        repo.commit({"src/app.py": NUMBERED + "more\n"})
        assert STALE_QUESTION in both.present(plan_text()).notice
        both.approve()
        assert repo.mode == "act"

    @only(Claude, Codex)
    def test_clearing_the_context_carries_the_task_over(self, both, repo):
        both.present(plan_text())
        both.approve_and_clear()
        assert repo.mode == "act"
        assert Claude(repo).write("README.md") == SILENCE  # It has an owner again.

    @only(Claude, Gemini)
    def test_the_hosts_plan_file_may_be_written_and_no_other(self, both):
        assert both.ask_to_write(str(both.plan_file)) == SILENCE
        assert both.ask_to_write(str(both.plan_file.parent.parent / "settings.md")).refusal
        assert both.ask_to_write("notes.md").refusal

    @only(Claude)
    @pytest.mark.parametrize(("path", "permitted"), [(PLAN, True), ("README.md", False)])
    def test_only_the_tasks_plan_is_spared_the_permission_dialog(self, both, repo, path, permitted):
        arguments = {"file_path": str(repo / path)}
        both.send("PermissionRequest", tool_name="Write", tool_input=arguments)
        decision = both.output.get("hookSpecificOutput", {}).get("decision")
        assert decision == ({"behavior": "allow"} if permitted else None)
