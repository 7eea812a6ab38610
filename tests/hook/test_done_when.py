"""Criteria in a conversation: a plan's mistakes, the agent that is sent back, and the summary."""

import pytest
from chat import SILENCE, Claude, only

import planfile

FILES = "# Add tax\n\n## Files to change\n- `src/app.py`\n- `src/util.py`\n"
CRITERIA = """
## Done when
- Step 1: `src/app.py` has `tax`
- Step 2: `src/util.py` has `tip`
- `grep -q tip src/util.py` passes
- It reads well.
"""
TEXT = FILES + CRITERIA


@pytest.fixture
def skipping(chat):
    """It has changed every file, and left out a step."""
    chat.plan_and_approve(TEXT)
    chat.write("src/app.py", "tax = 1\n")
    chat.write("src/util.py", "helper = 2\n")
    return chat


def test_the_note_has_the_commands_and_the_agent_is_told_to_verify(chat):
    chat.ask_for_plan()
    notice = chat.present(TEXT).notice
    assert "`verify` may run: `grep -q tip src/util.py`" in notice
    assert "3 criteria for planfile to check, and 1 for you" in notice
    assert "Finish with `planfile verify`" in chat.approve().context


def test_a_plan_is_sent_back_once_for_its_mistakes(chat):
    wrong = TEXT.replace("has `tax`", "has `line 3`").replace("- `src/util.py`\n", "- `src/u.py`\n")
    chat.ask_for_plan()
    refusal = chat.present(wrong).refusal
    assert "true already, at src/app.py:3" in refusal and "`src/u.py` is to be changed" in refusal
    said = chat.present(f"{wrong}\n")
    assert not said.refusal and said.notice.count("mistake: ") >= 2


def test_a_plan_without_criteria_is_not_sent_back(chat):
    chat.ask_for_plan()
    said = chat.present(f"{FILES}- `src/invented.py`\n")
    assert not said.refusal and "only files will be compared" in said.notice
    assert "`src/invented.py` is to be changed, but does not exist" in said.notice


def test_a_skills_plan_is_sent_back_once_too(chat, repo):
    chat.skill("implement task")
    repo.plan(tail="\n## done when\n- `total` in `src/app.py` changes\n")
    assert "no such name" in chat.stop().refusal
    assert "mistake: `total` in" in chat.stop().notice


def test_the_agent_is_sent_back_finishes_and_closes_the_task(skipping, repo):
    refusal = skipping.stop().refusal
    assert "`src/util.py` has `tip`" in refusal and "`tax`" not in refusal
    skipping.write("src/util.py", "tip = 2\n")
    assert planfile.verify(cwd=repo).ok
    assert skipping.stop().notice.splitlines() == [
        "planfile: 3 of 4 met.",
        "  for you to check: It reads well.",
        "The task is closed.",
    ]


def test_it_is_sent_back_only_once(skipping, repo):
    assert skipping.give_up().notice.splitlines()[:3] == [
        "planfile: 1 of 4 met.",
        "  unmet: Step 2: `src/util.py` has `tip` (not in src/util.py)",
        "  waits for `planfile verify`: `grep -q tip src/util.py`",
    ]
    skipping.say("Go on.")
    skipping.write("src/util.py", "tip = 2\n")
    said = skipping.stop()
    assert not said.refusal and "2 of 4 met" in said.notice and repo.mode == "act"


@only(Claude)
def test_a_result_from_before_the_last_edit_closes_nothing(skipping, repo):
    skipping.write("src/util.py", "tip = 2\n")
    planfile.verify(cwd=repo)
    skipping.write("src/app.py", "tax = 2\n")
    assert "`planfile verify` has not passed" in skipping.stop().refusal


@only(Claude)
def test_a_sign_keeps_the_task_open_and_sends_nobody_back(skipping, repo):
    skipping.write("src/util.py", "def tip():\n    raise NotImplementedError\n")
    planfile.verify(cwd=repo)
    said = skipping.stop()
    assert "needs a look: `src/util.py:1`: `tip` is a stub" in said.notice
    assert (said.refusal, repo.mode) == ("", "act")


@only(Claude)
@pytest.mark.parametrize("words", ["Which rate?", "Shall I commit?"])
def test_not_on_a_question(skipping, words):
    assert not skipping.stop(words).refusal
    skipping.say("Ten percent.")
    skipping.write("src/util.py", "helper = 3\n")
    assert skipping.stop().refusal


@only(Claude)
def test_not_if_that_is_turned_off(repo, chat):
    repo.commit({".planfile.toml": 'guard.finish = "off"\n'})
    chat.plan_and_approve(TEXT)
    chat.write("src/app.py", "tax = 1\n")
    assert "1 of 4 met" in chat.stop().notice


@only(Claude)
def test_not_before_the_work_has_begun(chat):
    chat.plan_and_approve(TEXT)
    assert not chat.stop().refusal


@only(Claude)
def test_not_for_a_file_that_was_inferred_from_prose(chat):
    chat.plan_and_approve("# Tidy\n\nUpdate `src/app.py`. Then update `src/util.py`.\n")
    chat.write("src/app.py")
    said = chat.stop()
    assert not said.refusal and "missing: `src/util.py`" in said.notice


@only(Claude)
def test_not_at_the_end_of_a_phase(chat):
    phases = "\n## Phase 1\nEdit `src/app.py`.\n\n## Phase 2\nEdit `src/util.py`.\n"
    chat.plan_and_approve(FILES + phases + CRITERIA)
    chat.write("src/app.py", "tax = 1\n")
    assert not chat.stop().refusal
    chat.write("src/util.py", "helper = 2\n")
    assert chat.stop().refusal


@only(Claude)
def test_not_a_window_that_has_done_nothing_for_the_terminals_task(chat, repo):
    repo.approve(tail=CRITERIA)
    repo.write("src/app.py", "x = 1\n")
    assert chat.say("What time is it?") == SILENCE
    assert not chat.stop().refusal


@only(Claude)
def test_the_longest_summary_and_note_fit_a_host(chat):
    long = "x" * 400
    items = [f"- `src/app.py` has `{long}{n}`\n- `echo {long}{n}` passes\n" for n in range(200)]
    chat.ask_for_plan()
    assert len(chat.present(f"{FILES}\n## Done when\n{''.join(items)}").notice) < 5000
    chat.approve()
    chat.write("src/app.py")
    assert len(chat.stop().refusal) < 8000
    assert len(chat.stop().notice.splitlines()) <= 12
