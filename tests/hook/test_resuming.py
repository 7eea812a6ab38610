"""Work that takes more than one sitting, and a plan that comes back."""

import os

import pytest
from chat import SILENCE, Claude, only
from support import STALE_QUESTION

import planfile
from planfile.task.going_on import names_plan, wish_to_go_on

TEXT = """# Add tax

## Files to change
- `src/app.py`
- `src/util.py`

## Done when
- Phase 1: `src/app.py` has `tax`
- Phase 2: `src/util.py` has `tip`
"""
LEFT = "Left:\n- Phase 2: `src/util.py` has `tip`"


@pytest.fixture
def repo(repo, tmp_path):
    """It has a teammate, whose clone is its `origin`."""
    clone = repo.clone(tmp_path / "clone")
    clone.origin = repo
    return clone


@pytest.fixture
def halfway(chat):
    chat.plan_and_approve(TEXT)
    chat.write("src/app.py", "tax = 1\n")
    chat.stop()
    return chat


@only(Claude)
def test_a_skill_that_names_an_approved_plan_takes_it_up(halfway, repo):
    halfway.end()
    said = Claude(repo).skill("implement --from-plan .temp/claude/add-tax/plan.md")
    assert LEFT in said.context
    assert "cancels the approval" not in said.context
    assert planfile.status(cwd=repo).tasks[0].state == "working"


@only(Claude)
def test_a_skill_that_names_an_approved_plan_asks_if_the_code_has_moved(halfway, repo):
    halfway.end()
    repo.origin.commit({"src/util.py": "theirs\n"})
    repo.git("pull", "-q")
    later = Claude(repo)
    said = later.skill("implement --from-plan .temp/claude/add-tax/plan.md")
    assert STALE_QUESTION in said.notice
    assert later.write("src/util.py").refusal
    later.say("proceed")
    assert not later.write("src/util.py").refusal


@pytest.fixture
def later(halfway, repo):
    halfway.end()
    return type(halfway)(repo)


def pull_a_rename(repo, old="src/util.py", new="src/helpers.py"):
    repo.origin.git("mv", old, new)
    repo.origin.git("commit", "-qm", "Rename it", "--author", "Mate <m@example.com>")
    repo.git("pull", "-q", "--rebase", "--autostash")


@only(Claude)
@pytest.mark.parametrize("source", ["compact", "resume"])
def test_the_agent_is_briefed(halfway, source):
    context = halfway.start(source).context
    assert "add-tax/plan.md" in context and LEFT in context
    assert "Done: 1 of 2 criteria; src/app.py." in context


@pytest.mark.parametrize("words", ["finish the remaining steps", "Continue."])
def test_so_it_is_when_the_person_asks_to_go_on(halfway, words):
    assert LEFT in halfway.say(words).context


def test_a_new_conversation_gets_one_line_and_no_more(later, repo):
    said = later.start()
    assert (
        said.notice
        == "planfile: unfinished: `add-tax` (1 of 2 met). Say `continue the plan` to go on."
    )
    assert "\n" not in said.context
    assert later.say("Finish the login page.") == SILENCE
    assert later.write("README.md") + later.write("src/app.py", "tax = 2\n") == SILENCE
    assert later.stop() + later.say("continue") + later.say("do the rest") == SILENCE
    assert [task.state for task in planfile.status(cwd=repo).tasks] == ["idle"]


@pytest.mark.parametrize(
    "words",
    ["continue", "Go on with phase 2.", "How about add-tax now?", "ok do phase 2 of the tax thing"],
)
def test_it_takes_the_plan_up_when_asked(later, words):
    later.start()
    said = later.say(words)
    assert LEFT in said.context and said.notice == "planfile: going on with `add-tax` (1 of 2 met)."
    later.write("src/util.py", "tip = 1\n")
    assert "The task is closed." in later.stop().notice


def test_or_when_it_edits_a_file_that_is_left(later, repo):
    repo.write("notes.txt", "Of other work.\n")
    later.start()
    later.say("Add the tip.")
    assert "add-tax/plan.md" in later.write("src/util.py", "tip = 1\n").context
    assert later.stop().notice == "planfile: 2 of 2 met.\nThe task is closed."


def test_the_end_of_a_phase_reads_as_progress(chat):
    chat.plan_and_approve(TEXT)
    chat.write("src/app.py", "tax = 1\n")
    assert chat.stop().notice.startswith(
        "planfile: phase 1 is done (1 of 2 met), and more is left."
    )


def test_only_an_answer_to_the_stale_question_lets_the_work_go_on(later, repo):
    pull_a_rename(repo)
    later.start()
    assert STALE_QUESTION in later.write("src/helpers.py").refusal
    assert "renamed to src/helpers.py" in later.stop(STALE_QUESTION).notice
    later.say("hmm, what changed?")
    assert later.write("README.md") == SILENCE
    assert STALE_QUESTION in later.write("src/helpers.py").refusal


@only(Claude)
def test_the_briefing_says_that_work_is_on_another_branch(halfway, repo):
    repo.git("switch", "-qc", "tax")
    repo.commit()
    commit = repo.head
    repo.git("switch", "-q", "main")
    assert f"was done in commit {commit[:10]}" in halfway.start("resume").context


def test_what_another_conversation_commits_meanwhile_is_its_own(later, repo):
    later.start()
    later.write("notes.txt", "Other work.\n")
    later.stop()
    repo.git("add", "notes.txt")
    repo.git("commit", "-qm", "Take notes")
    os.utime(repo / "notes.txt", (2e9, 2e9))  # As a checkout does, it hides who wrote it when.
    assert planfile.verify(cwd=repo).other_windows == ["notes.txt"]


@only(Claude)
def test_so_is_its_uncommitted_edit_when_the_first_is_resumed(halfway, later, repo):
    later.start()
    later.write("README.md", "Other work.\n")
    later.stop()
    later.end()
    halfway.start("resume")
    halfway.write("src/util.py", "tip = 1\n")
    assert halfway.stop().notice == "planfile: 2 of 2 met.\nThe task is closed."


def test_a_branchs_report_follows_a_rename_on_the_target(halfway, repo):
    repo.git("switch", "-qc", "tax")
    repo.commit()
    repo.origin.git("mv", "src/util.py", "src/helpers.py")
    repo.origin.commit()
    repo.git("pull", "-q", "--rebase", "origin", "main")
    repo.commit({"src/helpers.py": "tip = 1\n"})
    assert planfile.verify(base="origin/main", cwd=repo).ok
    planfile.done(cwd=repo)
    result = planfile.verify(base="origin/main", cwd=repo)
    assert result.ok and len(result.met) == 2


def test_an_overlap_follows_a_rename(halfway, repo):
    pull_a_rename(repo)
    other = type(halfway)(repo)
    other.ask_for_plan()
    notice = other.present("# Trim\n\n## Files to change\n- `src/helpers.py`\n").notice
    assert "also changes `src/helpers.py`" in notice


@pytest.mark.parametrize("name", ["app", "util"])
def test_a_rename_that_the_person_commits_between_turns_is_followed(later, repo, name):
    repo.commit()
    repo.git("mv", f"src/{name}.py", "src/other.py")
    repo.commit()
    assert "unfinished: `add-tax` (1 of 2 met)" in later.start().notice
    later.say("continue the plan")
    left = "src/other.py" if name == "util" else "src/util.py"
    result = planfile.verify(cwd=repo)
    assert (result.missing, result.unplanned) == ([left], [])


@pytest.mark.parametrize("committed", [False, True])
def test_a_rename_is_named_asked_about_and_followed(later, repo, committed):
    if committed:
        repo.commit()
    pull_a_rename(repo)
    later.start()
    said = later.say("continue with phase 2")
    for text in (said.notice, said.context):
        assert "src/util.py: renamed to src/helpers.py" in text and STALE_QUESTION in text
    later.stop(STALE_QUESTION)
    assert "approved" in later.say("proceed").notice
    result = planfile.verify(cwd=repo)
    assert (result.missing, result.unplanned) == (["src/helpers.py"], [])
    assert later.write("src/helpers.py", "tip = 1\n") == SILENCE
    assert later.stop().notice == "planfile: 2 of 2 met.\nThe task is closed."


@only(Claude)
def test_a_file_whose_work_is_done_may_be_renamed_too(chat, repo):
    chat.plan_and_approve(
        TEXT.replace("- `src/app.py`\n", "- `src/new.py` (new)\n").replace("app", "new")
    )
    chat.write("src/new.py", "tax = 1\n")
    repo.commit({"src/new.py": "tax = 1\n"})
    repo.origin.git("pull", "-q", str(repo.path), "main")
    pull_a_rename(repo, "src/new.py", "src/tax.py")
    result = planfile.verify(cwd=repo)
    assert (result.done, result.missing) == (["src/tax.py"], ["src/util.py"])
    assert [each.state for each in result.criteria] == ["met", "unmet"]


@only(Claude)
def test_an_edit_waits_for_the_stale_question(later, repo):
    pull_a_rename(repo)
    later.start()
    later.say("Add the tip.")
    for _ in range(2):
        assert STALE_QUESTION in later.write("src/helpers.py", "tip = 1\n").refusal
    later.stop(STALE_QUESTION)
    later.say("proceed")
    assert later.write("src/helpers.py", "tip = 1\n") == SILENCE


@only(Claude)
def test_a_rename_on_a_local_branch_is_followed_too(halfway, repo, tmp_path):
    tree = repo.add_tree(tmp_path / "side")
    tree.git("mv", "src/util.py", "src/helpers.py")
    tree.commit()
    repo.git("merge", "-q", "side")
    result = planfile.verify(cwd=repo)
    assert (result.done, result.missing, result.unplanned) == (
        ["src/app.py"],
        ["src/helpers.py"],
        [],
    )


@only(Claude)
def test_a_new_conversation_closes_nothing_on_files_alone(chat, repo):
    chat.plan_and_approve(TEXT.partition("## Done")[0])
    chat.write("src/app.py")
    chat.write("src/util.py")
    chat.stop("That is half. Round up or down?")
    chat.end()
    Claude(repo).start()
    assert planfile.show("add-tax", cwd=repo).status == "open"


@only(Claude)
def test_a_closed_plan_never_comes_back(later, repo):
    planfile.done("add-tax", cwd=repo)
    assert later.start() + later.say("continue add-tax") + later.write("src/util.py") == SILENCE


@only(Claude)
def test_a_paused_one_does_only_by_its_name(halfway, repo):
    halfway.say("cancel")
    later = Claude(repo)
    assert later.start() + later.say("continue") == SILENCE
    assert LEFT in later.say("Resume the add tax plan.").context
    later.write("src/util.py", "tip = 1\n")
    assert "The task is closed." in later.stop().notice


@only(Claude)
def test_work_that_was_finished_by_hand_is_not_mentioned(later, repo):
    repo.write("src/util.py", "tip = 1\n")
    assert (later.start(), repo.mode) == (SILENCE, "off")


@only(Claude)
def test_with_several_plans_the_person_has_to_name_one(later, repo):
    later.plan_and_approve("# Reword\n\n## Files to change\n- `README.md`\n")
    later.end()
    third = Claude(repo)
    assert "Name one" in third.start().notice
    assert "Ask the user to name one" in third.say("continue").context
    assert LEFT in third.say("continue add-tax").context


@only(Claude)
def test_a_skills_task_that_was_left_binds_no_other_work(chat, repo):
    chat.skill("implement task")
    repo.plan(changes="- src/app.py: a\n- src/util.py: b")
    chat.stop()
    chat.say("go")
    chat.write("src/app.py")
    chat.give_up()
    chat.end()
    later = Claude(repo)
    assert "`task` (1 of 2 files)" in later.start().notice
    assert later.say("Fix a typo.") + later.write("README.md") + later.stop() == SILENCE
    assert "This is act mode" in later.say("Now finish the plan.").context


@pytest.mark.parametrize(
    ("words", "wish"),
    [
        ("Let's pick up where we left off", "anything"),
        ("ok, do the next step", "anything"),
        ("Continue with phase 2, and mind the rounding.", "the plan"),
        ("Go, but fix the README first.", ""),
        ("keep going", "anything"),
        ("finish the login page", ""),
        ("don't continue", ""),
        ("what is the plan?", ""),
        ("do it", ""),
        ("", ""),
    ],
)
def test_a_wish_to_go_on(words, wish):
    assert wish_to_go_on(words) == wish


@pytest.mark.parametrize(
    "words",
    [
        "Add tax to the plan for invoices.",
        "See add-taxes.",
        "add tax",
        "Leave add-tax alone.",
        "Delete .temp/add-tax/plan.md",
    ],
)
def test_a_plans_words_are_not_its_name(words):
    assert not names_plan(words, "add-tax", ".temp/add-tax/plan.md")


class TestARevision:
    def test_files_and_criteria_come_before_the_prose(self, chat):
        chat.ask_for_plan()
        chat.present(f"{TEXT}\n## Notes\nRound up.\n")
        chat.reject()
        lines = [line for line in TEXT.splitlines(keepends=True) if "util" not in line]
        notice = chat.present(f"{''.join(lines)}\n## Notes\nRound down.\n").notice
        shown = notice.partition("What has changed in it:\n")[2].replace("> ", "").splitlines()
        assert [line.strip() for line in shown[:4]] == [
            "files dropped: `src/util.py`",
            "criterion dropped: Phase 2: `src/util.py` has `tip`",
            "- Round up.",
            "+ Round down.",
        ]

    @only(Claude)
    def test_it_is_cut_to_fit(self, chat):
        chat.ask_for_plan()
        chat.present(TEXT)
        notice = chat.present(
            TEXT + "\n## Notes\n" + "".join(f"{n}{'x' * 900}\n" for n in range(90))
        ).notice
        assert "and 81 more lines" in notice and len(notice) < 5000
