"""Act mode: an edit that leaves the plan, the closing line, and moving on."""

import pytest
from chat import SILENCE, Claude, only
from support import PLAN, STALE_QUESTION

import planfile

TEXT = "# Add coupons\n\n## Files to change\n- `src/app.py`: subtract\n- `src/util.py`: round\n"
SAVED = ".temp/claude/add-coupons/plan.md"


@pytest.fixture
def working(chat):
    chat.plan_and_approve(TEXT)
    return chat


def test_work_that_matches_closes_the_task(working, repo):
    assert working.write("src/app.py") == working.write("src/util.py") == SILENCE
    assert working.stop().notice == (
        "planfile: changed as planned: `src/app.py`, `src/util.py`.\n"
        "Only files were compared, and the plan's own checks were not run.\n"
        "The task is closed."
    )
    status = planfile.status(closed=True, cwd=repo)
    assert (status.mode, status.plans[0].status) == ("off", "done")
    assert planfile.log(cwd=repo).summary[0].in_scope == 1


def test_an_edit_outside_the_plan_is_told_to_both_once(working, repo):
    said = working.write("README.md")
    assert "`README.md` is not in the approved plan" in said.notice
    assert "`README.md` is not in the approved plan" in said.context
    assert working.write("README.md", "again\n") == SILENCE
    working.write("src/app.py")
    first, _, last = working.give_up().notice.splitlines()
    assert first.startswith("planfile: missing: `src/util.py`; unplanned: `README.md`; changed as")
    assert last == "The task is open until `planfile done`."
    assert repo.mode == "act"


@only(Claude)
def test_status_and_stale_agree_once_the_work_is_committed(working, repo):
    repo.commit({"src/app.py": "new\n", "src/util.py": "new\n"}, "Add coupons")
    (row,) = planfile.status(cwd=repo).plans
    (verdict,) = planfile.stale(cwd=repo).plans
    assert (row.work, row.advice) == (verdict.work, verdict.advice) == ("landed", "proceed")


def test_deny_refuses_it_each_time(working, repo):
    repo.write(".planfile.toml", 'guard.scope = "deny"\n')
    for _ in range(2):
        assert "`cancel`" in working.write("README.md").refusal
    assert working.write("src/app.py") == SILENCE


@only(Claude)
def test_off_says_nothing(working, repo):
    repo.write(".planfile.toml", 'guard.scope = "off"\n')
    assert working.write("README.md") == SILENCE


@only(Claude)
def test_what_verify_would_not_count_is_free(working, repo, tmp_path):
    repo.write(".git/info/exclude", "build/\n")
    repo.write(".planfile.toml", 'guard.scope = "deny"\n')
    for path in ("build/out.txt", tmp_path / "scratch.txt", SAVED):
        assert working.ask_to_write(path) == SILENCE


@only(Claude)
def test_the_scope_of_planfiles_own_plan_counts(chat, repo):
    repo.approve()
    assert chat.write("src/util.py") == SILENCE
    assert "`vendor/lib.py` is excluded by the plan's scope" in chat.write("vendor/lib.py").notice
    assert chat.ask_to_write(PLAN) == SILENCE


@only(Claude)
def test_broken_settings_leave_the_agent_free_to_fix_them(working, repo):
    repo.write(".planfile.toml", "broken [")
    said = working.write(".planfile.toml", "")
    assert "not valid TOML" in said.notice and not said.refusal


@only(Claude)
def test_editing_the_saved_plan_neither_locks_nor_widens(working, repo):
    repo.write(SAVED, repo.read(SAVED) + "- `README.md`: change it\n")
    assert repo.mode == "act"
    assert "not in the approved plan" in working.write("README.md").notice
    working.write("src/app.py")
    working.write("src/util.py")
    result = planfile.verify(cwd=repo)
    assert (result.ok, result.unplanned) == (False, ["README.md"])
    assert "compared with the approved text" in result.warning
    (repo / SAVED).unlink()
    assert working.write("src/app.py") == SILENCE
    assert "unplanned: `README.md`" in working.stop().notice


@only(Claude)
def test_notes_in_the_saved_plan_do_not_stop_it_from_closing(working, repo):
    repo.write(SAVED, repo.read(SAVED) + "\nProgress: nearly done.\n")
    working.write("src/app.py")
    working.write("src/util.py")
    assert working.stop().notice.endswith("The task is closed.")


@only(Claude)
def test_an_edited_copy_is_shown_before_a_skill_resumes_it(working, repo):
    repo.write(SAVED, repo.read(SAVED) + "- Delete `README.md`\n")
    working.say("cancel")
    assert "+ Delete `README.md`" in working.skill(f"act --from-plan {SAVED}").notice
    assert repo.mode == "plan"


@only(Claude)
def test_an_agent_that_waits_or_asks_has_not_finished(working, repo):
    assert working.stop("Which cart?") == SILENCE
    working.say("The new one.")
    assert working.write("README.md").notice
    working.write("src/app.py")
    assert working.stop(background_tasks=[{"type": "shell"}, {"type": "subagent"}]) == SILENCE


@only(Claude)
@pytest.mark.parametrize("kind", ["shell", "monitor", "MCP task"])
def test_only_agents_in_the_background_are_waited_for(working, kind):
    working.write("src/app.py")
    running = [{"id": "a", "type": kind, "status": "running"}]
    assert "missing: `src/util.py`" in working.give_up(background_tasks=running).notice


@only(Claude)
@pytest.mark.parametrize("leaves", [False, True])
def test_a_question_keeps_matching_work_open_for_one_more_turn(working, repo, leaves):
    working.write("src/app.py")
    working.write("src/util.py")
    assert "stays open" in working.stop("Step 1 is done. Should coupons stack?").notice
    if leaves:
        working.clear()
    working.say("No.")
    working.stop("Anything else?")
    status = "open" if leaves else "done"  # With no answer, it may have been only a half.
    assert (planfile.show(SAVED, cwd=repo).status, repo.mode) == (status, "off")


@only(Claude)
def test_work_that_was_cut_off_does_not_bind_the_next_conversation(working):
    working.clear()
    working.say("Fix the README.")
    assert working.write("README.md") == working.stop() == SILENCE


@only(Claude)
def test_but_that_one_may_take_it_up(working, repo):
    working.clear()
    working.say("Finish the coupons.")
    working.write("src/app.py")
    assert working.write("README.md").notice


def test_a_person_who_moves_on_is_left_alone(working, repo):
    repo.commit({".planfile.toml": 'guard.scope = "deny"\n'})
    working.write("src/app.py")
    assert "missing" in working.give_up().notice
    assert working.say("What is in the README?") == working.stop() == SILENCE
    assert (
        working.say("rebase")
        == working.say("yes")
        == working.write("README.md")
        == working.stop()
        == SILENCE
    )
    assert working.say("continue") == working.write("notes.txt") == working.stop() == SILENCE


@only(Claude)
def test_after_other_work_the_rest_of_the_plan_still_gets_its_account(working):
    working.write("src/app.py")
    working.stop("Want me to commit?")
    assert working.write("README.md") == working.stop() == SILENCE
    working.write("src/util.py")
    assert (
        "unplanned: `README.md`; changed as planned: `src/app.py`, `src/util.py`"
        in working.stop().notice
    )


@only(Claude)
@pytest.mark.parametrize("by_word", [True, False])
def test_the_plan_can_be_taken_up_again(working, by_word):
    working.write("src/app.py")
    working.give_up()
    working.say("keep going" if by_word else "You forgot the rounding.")
    if not by_word:
        working.write("src/util.py")
    assert working.write("README.md").notice


@only(Claude)
def test_continue_gets_the_stale_question_if_the_code_has_moved(working, repo):
    working.write("src/app.py")
    working.give_up()
    repo.git("commit", "-qm", "Start", "src/app.py")
    repo.git("switch", "-qc", "theirs")
    repo.write("src/util.py", "theirs\n")
    repo.git("commit", "-qam", "Theirs", "--author", "other <o@example.com>")
    theirs = repo.git(
        "commit-tree", "-p", "main", "-m", "Pulled", "HEAD^{tree}", GIT_AUTHOR_NAME="o"
    )
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--ff-only", theirs)
    assert STALE_QUESTION in working.say("continue").context
    assert "approved" in working.say("proceed").notice


@only(Claude)
def test_undoing_the_stray_edit_later_closes_it(working, repo):
    for path in ("src/app.py", "src/util.py", "README.md"):
        working.write(path)
    working.stop()
    working.say("Put the README back.")
    repo.git("checkout", "README.md")
    assert "The task is closed" in working.stop().notice


@only(Claude)
@pytest.mark.parametrize("word", ["cancel", "re-plan"])
def test_no_word_locks_the_person_in(working, repo, word):
    assert "paused" in working.say(word).notice
    assert repo.mode == "off"


@only(Claude)
def test_it_gives_way_to_any_other_task(working, repo):
    working.skill("implement add tax")
    status = planfile.status(cwd=repo)
    assert (status.active, [plan.path for plan in status.plans if plan.paused]) == (
        "add-tax",
        [SAVED],
    )


def test_planfiles_own_plan_gets_the_line_once_and_stays_open(chat, repo):
    repo.approve()
    assert chat.stop() == SILENCE
    chat.write("src/app.py")
    assert chat.stop().notice.startswith("planfile: changed as planned: `src/app.py`.")
    assert (chat.stop(), repo.mode) == (SILENCE, "act")
