"""A free-form plan from the host's own plan mode: from the first prompt to the approval."""

from pathlib import Path
from threading import Timer

import pytest
from chat import SILENCE, WITH_DIALOG, Claude, Codex, Copilot, Gemini, OpenCode, only
from support import NUMBERED, STALE_QUESTION, plan_text

import planfile

PLAN = """\
# Add coupons

## Files to change
- `src/app.py`: subtract the coupon
- `src/coupon.py` (new): the coupon itself
"""
WIDER = f"{PLAN}- `src/util.py`: round the total\n"
VAGUE = "# Add coupons\n\nWe will think of something.\n"


def saved(chat):
    return f".temp/{chat.name}/add-coupons/plan.md"


def is_untouched(repo):
    return repo.git("status", "--porcelain", "--ignored") == ""


def move_the_code(repo):
    return repo.commit({"src/app.py": NUMBERED + "more\n"}, "Add a line")


def test_an_approved_plan_is_saved_stamped_and_ignored(chat, repo):
    assert saved(chat) in chat.plan_and_approve(PLAN).notice
    status = planfile.status(cwd=repo)
    assert (status.mode, status.active_path) == ("act", saved(chat))
    assert repo.read(saved(chat)).endswith(f"---\n{PLAN}")
    assert planfile.show(cwd=repo).head == repo.head
    assert repo.git("status", "--porcelain") == ""
    assert planfile.check(cwd=repo).ok
    assert repo.events == ["plan", "gate"]


def test_the_person_is_shown_the_files_that_no_list_before_them_has(chat):
    chat.ask_for_plan()
    notice = chat.present(f"{PLAN}\n## Steps\n- Update `README.md` too.\n").notice
    assert "modify: " in notice and "`README.md`" in notice
    assert ("create: `src/coupon.py`" in notice) is (chat.name == "copilot")  # It shows a summary.
    assert "No file that it names has changed since it was written." in notice


@only(Claude)
def test_a_pattern_is_not_counted_as_one_file(chat):
    chat.ask_for_plan()
    text = "# Tidy\n\n## Files to change\n- `src/app.py`: trim\n- `docs/**/*.md`: reword\n"
    assert "changes 1 file and any file that matches 1 pattern." in chat.present(text).notice


@only(Claude, Codex, Copilot, OpenCode)
def test_the_model_is_asked_to_list_the_files_in_plan_mode_only(chat):
    assert chat.say("Hello.") == SILENCE
    assert "## Done when" in chat.ask_for_plan().context


@pytest.mark.parametrize(
    ("kind", "event", "tool"),
    [(Claude, "PostToolUse", "EnterPlanMode"), (Gemini, "AfterTool", "enter_plan_mode")],
)
def test_the_model_may_turn_plan_mode_on(repo, kind, event, tool):
    chat = kind(repo)
    assert "## Done when" in chat.send(event, tool_name=tool).context
    move_the_code(repo)
    assert STALE_QUESTION in chat.present(PLAN).notice


def test_planning_guards_nothing_and_a_dropped_plan_leaves_nothing(chat, repo):
    chat.ask_for_plan()
    assert chat.shell("touch x") == SILENCE
    chat.present(PLAN)
    chat.reject()
    chat.planning = False
    chat.say("Never mind.")
    chat.end()
    assert is_untouched(repo)
    assert chat.name in ("codex", "opencode") or chat.plan_file.read_text() == PLAN


@only(*WITH_DIALOG)
@pytest.mark.parametrize("words", ["go", "lgtm"])
def test_words_after_a_dismissed_dialog_are_answered_and_approve_nothing(chat, repo, words):
    chat.ask_for_plan()
    chat.present(PLAN)
    chat.planning = False
    assert "not approved" in chat.say(words).notice
    assert is_untouched(repo)


@only(Gemini)
def test_a_headless_approval_is_nobodys(chat, repo):
    chat.ask_for_plan()
    chat.present(PLAN)
    assert chat.approve("YOLO") == SILENCE
    assert is_untouched(repo)


@only(Codex)
def test_the_words_of_the_dialog_approve_only_the_plan_just_shown(chat, repo):
    assert chat.approve() == SILENCE
    chat.ask_for_plan()
    chat.present(PLAN)
    chat.say("Implement the plan.")  # Typed, with plan mode still on.
    chat.stop()
    chat.approve()
    assert is_untouched(repo)


@only(Codex)
@pytest.mark.parametrize("content", [b"", b"\xff{[", b'{"payload": ["TURN"]}\n[]\n"TURN"'])
def test_a_transcript_that_is_not_understood_changes_nothing(chat, repo, content):
    chat.transcript.write_bytes(content.replace(b"TURN", chat.turn.encode()))
    assert chat.send("UserPromptSubmit", prompt="Add coupons.") == chat.stop(None) == SILENCE
    assert chat.send("UserPromptSubmit", prompt="Implement the plan.") == SILENCE
    assert is_untouched(repo)


@only(*WITH_DIALOG)
def test_a_plan_that_names_no_file_is_sent_back_once(chat, repo):
    chat.ask_for_plan()
    assert "names no file" in chat.present(VAGUE).refusal
    assert "names no file" in chat.present(VAGUE).notice
    chat.approve()
    assert chat.write("src/app.py") == SILENCE
    assert "no file to compare with. Changed: `src/app.py`" in chat.stop().notice
    assert repo.mode == "act"


def test_a_plan_in_planfiles_own_format_is_not_checked(chat, repo):
    chat.plan_and_approve(plan_text(risks="- bare"))
    assert (repo.mode, planfile.check(cwd=repo).ok) == ("act", True)


@only(*WITH_DIALOG)
def test_the_stale_question_is_shown_and_a_yes_is_proceed(chat, repo):
    base = repo.head
    chat.ask_for_plan()
    move_the_code(repo)
    notice = chat.present(PLAN).notice
    assert STALE_QUESTION in notice and "Add a line" in notice
    assert STALE_QUESTION not in chat.approve().context
    assert (repo.mode, planfile.show(cwd=repo).head) == ("act", base)
    assert repo.decisions[-1].answer == "proceed"


@only(Claude, Codex)
def test_only_a_new_text_answers_it_with_re_plan(chat, repo):
    chat.ask_for_plan()
    head = move_the_code(repo)
    chat.present(PLAN)
    chat.reject()
    assert STALE_QUESTION in chat.present(PLAN).notice
    chat.reject()
    assert "No file that it names has changed" in chat.present(WIDER).notice
    chat.approve()
    assert planfile.show(cwd=repo).head == head


@only(Claude, Codex)
def test_a_resumed_conversation_remembers_when_planning_began(chat, repo):
    chat.ask_for_plan()
    chat.end()
    move_the_code(repo)
    chat.start("resume")
    chat.say("Go on.")
    assert STALE_QUESTION in chat.present(PLAN).notice


@only(*WITH_DIALOG)
def test_code_that_moves_while_the_dialog_is_open_is_asked_about_afterwards(chat, repo):
    chat.ask_for_plan()
    chat.present(PLAN)
    move_the_code(repo)
    said = chat.approve()
    assert "The code has changed" in said.notice and STALE_QUESTION in said.context


def test_an_edit_from_before_the_planning_is_no_drift_and_a_later_one_is(chat, repo):
    repo.write("src/app.py", "before\n")
    chat.ask_for_plan()
    assert "modified" not in chat.present(PLAN).notice
    repo.write("src/app.py", "meanwhile\n")
    assert "src/app.py: modified" in chat.present(PLAN).notice


def test_ask_when_spares_the_question(chat, repo):
    repo.commit({".planfile.toml": 'ask_when = "review"\n'})
    chat.ask_for_plan()
    repo.commit({"README.md": "other\n"})
    notice = chat.present(PLAN).notice
    assert "It is stale" in notice and STALE_QUESTION not in notice


@only(Claude, Copilot, Gemini)
def test_what_is_approved_is_the_text_that_was_shown(chat, repo):
    chat.ask_for_plan()
    chat.present(PLAN)
    chat.save_plan(WIDER)
    assert "the text that you saw" in chat.approve().notice
    assert repo.read(saved(chat)).endswith(PLAN)


@only(Claude)
def test_the_persons_own_edit_in_the_dialog_counts(chat, repo):
    chat.ask_for_plan()
    chat.present(PLAN)
    chat.save_plan(chat.plan_file.read_text().replace(PLAN, WIDER))
    chat.approve(planWasEdited=True)
    assert repo.read(saved(chat)).endswith(f"---\n{WIDER}")


@only(Claude)
@pytest.mark.parametrize("text", [PLAN, PLAN * 9, PLAN.rstrip(), f"> quoted\n\n{PLAN}\n> too\n"])
def test_the_note_in_the_hosts_file_is_taken_out_again(chat, repo, text):
    chat.ask_for_plan()
    chat.present(text)
    chat.present(chat.plan_file.read_text())
    assert chat.plan_file.read_text().count("From planfile") == (2 if len(text) > 500 else 1)
    chat.approve()
    assert chat.plan_file.read_text() == text
    assert repo.read(saved(chat)).endswith(f"---\n{text}")


@only(Claude, Codex)
def test_an_approval_that_clears_the_context_carries_the_task_over(chat, repo):
    base = repo.head
    chat.ask_for_plan()
    repo.commit()
    chat.present(PLAN)
    assert saved(chat) in chat.approve_and_clear().notice
    assert (repo.mode, planfile.show(cwd=repo).head) == ("act", base)
    assert "not in the approved plan" in chat.write("README.md").notice


@only(Claude)
def test_so_does_one_that_reaches_the_transcript_after_the_first_call(chat, repo):
    chat.ask_for_plan()
    chat.present(PLAN)
    chat.clear()
    entry = {"type": "user", "origin": {"kind": "auto-continuation"}, "planContent": PLAN}
    Timer(0.5, chat.record, [entry]).start()
    assert saved(chat) in chat.call("Read", file_path="README.md").notice


@only(Claude)
@pytest.mark.parametrize("entry", [None, {"type": "user", "message": "Hello."}, ["user"]])
def test_escape_and_clear_is_no_approval(chat, repo, entry):
    chat.ask_for_plan()
    chat.present(PLAN)
    chat.clear()
    if entry:
        chat.record(entry)
    assert chat.call("Read") == SILENCE
    assert is_untouched(repo)


@only(Claude)
def test_a_cleared_approval_of_another_text_is_not_guessed_at(chat, repo):
    chat.ask_for_plan()
    chat.present(PLAN)
    chat.save_plan(WIDER)
    assert "this plan is not tracked" in chat.approve_and_clear().notice
    assert is_untouched(repo)


def test_an_amended_plan_shows_its_difference_and_keeps_the_work(chat, repo):
    chat.plan_and_approve(PLAN)
    chat.write("src/app.py")
    chat.give_up()
    chat.ask_for_plan("Round it too.")
    assert "+ `src/util.py`: round the total" in chat.present(WIDER).notice
    chat.approve()
    chat.write("src/util.py")
    assert (
        "`src/coupon.py`; changed as planned: `src/app.py`, `src/util.py`" in chat.give_up().notice
    )
    assert planfile.log(cwd=repo).summary[0].replanned == 1


@only(Claude, Copilot, Gemini)
def test_a_yes_is_never_to_a_plan_that_was_rejected(chat, repo):
    chat.ask_for_plan()
    chat.present(PLAN)
    repo.write(".planfile.toml", "broken [")
    chat.present(WIDER)
    (repo / ".planfile.toml").unlink()
    chat.approve()
    assert repo.read(saved(chat)).endswith(WIDER)


@only(Claude)
def test_a_yes_that_no_hook_heard_is_owned_up_to(chat, repo):
    chat.ask_for_plan()
    chat.present(PLAN)
    chat.planning = False
    assert "saw no approval" in chat.stop().notice


@only(Claude)
def test_a_later_plan_for_the_same_files_starts_afresh(chat, repo):
    chat.plan_and_approve(PLAN)
    chat.write("src/app.py")
    chat.give_up()
    chat.plan_and_approve(WIDER.replace("Add coupons", "Add logging"))
    assert "changed as planned: nothing" in chat.stop().notice
    assert repo.read(saved(chat)).endswith(PLAN)


def test_another_plan_pauses_the_first(chat, repo):
    chat.plan_and_approve(PLAN)
    chat.plan_and_approve("# Add coupons\n\n## Files to change\n- `README.md`: say how\n")
    status = planfile.status(cwd=repo)
    assert status.active == "add-coupons-2"
    assert [plan.path for plan in status.plans if plan.paused] == [saved(chat)]


def test_so_it_does_a_task_of_the_skills_and_says_so(chat, repo):
    chat.skill("implement task")
    repo.plan()
    chat.skill("implement task --act go")
    chat.ask_for_plan()
    assert "Approving it pauses the work on `.temp/task/plan.md`" in chat.present(PLAN).notice
    assert "`.temp/task/plan.md` is paused" in chat.approve().notice
    assert planfile.status(cwd=repo).active == "add-coupons"


@only(Claude)
@pytest.mark.parametrize("left", ["say cancel", "end", "stop"])
def test_a_skill_resumes_a_plan_that_was_saved(chat, repo, left):
    chat.plan_and_approve(PLAN)
    chat.write("src/app.py")
    action, *words = left.split()
    getattr(chat, action)(*words)
    later = Claude(repo)
    assert "act mode" in later.skill(f"act --from-plan {saved(chat)} go").context
    status = planfile.status(cwd=repo)
    assert [plan.path for plan in status.plans] == [status.active_path] == [saved(chat)]
    assert status.tasks[0].conversation == later.session
    assert planfile.verify(cwd=repo).done == ["src/app.py"]


@only(Claude)
@pytest.mark.parametrize(
    ("setting", "has_plans", "is_ignored"),
    [
        ("auto", True, True),
        ("auto", False, True),
        ("commit", False, False),
        ("ignore", True, True),
    ],
)
def test_a_project_may_commit_its_plans(chat, repo, setting, has_plans, is_ignored):
    repo.commit({".planfile.toml": f'host_plans = "{setting}"\n'})
    other = repo.plan()
    if has_plans:
        repo.commit({other: repo.read(other)})
    chat.plan_and_approve(PLAN)
    assert (saved(chat) not in repo.git("status", "--porcelain", "-uall")) == is_ignored


def test_a_setting_turns_it_all_off(chat, repo):
    repo.commit({".planfile.toml": 'host_plans = "off"\n'})
    assert chat.ask_for_plan() == chat.present(VAGUE) == chat.approve() == SILENCE
    assert is_untouched(repo)
    assert not (Path.home() / ".local").exists()


def test_broken_settings_do_not_stop_the_host(chat, repo):
    repo.commit({".planfile.toml": "broken ["})
    said = chat.ask_for_plan() + chat.present(PLAN)
    assert not said.refusal
    assert "not valid TOML" in said.notice
    assert not chat.approve().refusal
    assert is_untouched(repo)


def test_a_repository_without_commits_works(chat, repo):
    repo.git("checkout", "-q", "--orphan", "new")
    chat.plan_and_approve(PLAN)
    assert (repo.mode, planfile.show(cwd=repo).head) == ("act", "none")


@only(Codex)
@pytest.mark.parametrize("shown", [None, PLAN, WIDER], ids=["nothing", "the same", "another"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_prompt_that_quotes_a_plan_approves_that_text(chat, repo, shown, line_end):
    if shown:
        chat.ask_for_plan()
        chat.present(shown)
    chat.planning = False
    assert "approved and saved" in chat.say(f"PLEASE IMPLEMENT THIS PLAN:{line_end}{PLAN}").notice
    assert repo.mode == "act"
    assert repo.read(saved(chat)).rstrip().endswith(f"---\n{PLAN.rstrip()}")


@only(Codex)
@pytest.mark.parametrize(
    ("prompt", "planning"),
    [
        ("PLEASE IMPLEMENT THIS PLAN:\n", False),
        (f"Do not PLEASE IMPLEMENT THIS PLAN:\n{PLAN}", False),
        (f"PLEASE IMPLEMENT THIS PLAN:\n{PLAN}", True),
    ],
)
def test_those_words_alone_or_in_plan_mode_approve_nothing(chat, repo, prompt, planning):
    chat.ask_for_plan()
    chat.present(PLAN)
    chat.planning = planning
    chat.say(prompt)
    assert is_untouched(repo)
