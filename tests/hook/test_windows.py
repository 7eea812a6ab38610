"""Several conversations in one work tree, each with its own task or none."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from chat import SILENCE, Claude, Codex, Gemini, only
from support import BIN, FIVE, PLAN, Repo, cannot_run, fields, plan_text, refused

import planfile
from planfile.base.store import Store
from planfile.task.tasks import record_of

# Stands for a host's process: it runs the hook, and stays until its input ends.
HOST = """
import subprocess, sys
subprocess.run(f"{sys.argv[1]}/planfile-hook claude; true", shell=True, input=input(), text=True)
print(flush=True)
sys.stdin.read()
"""


def plan_for(path, title="Fix the docs"):
    return f"# {title}\n\n## Files to change\n- `{path}`: fix it\n"


def by_shell(chat, path, text="by shell\n"):
    assert not chat.shell(f"echo > {path}").refusal
    time.sleep(0.03)  # A file's time lags behind the clock.
    chat.repo.write(path, text)


def states(repo):
    return {task.slug: task.state for task in planfile.status(cwd=repo).tasks}


@pytest.fixture
def owner(chat, repo):
    chat.skill("implement task")
    repo.plan(scope="in: []\nout: []")
    chat.stop("Shall I proceed?")
    return chat


@pytest.fixture
def other(owner, repo):
    return type(owner)(repo)


class TestAWindowWithoutATask:
    def test_it_is_told_once_and_not_guarded(self, owner, other):
        assert "another window is working on" in other.start().notice
        assert other.say("Fix the README.") == other.write("README.md") == other.stop() == SILENCE
        assert owner.write("README.md").refusal

    @only(Claude)
    @pytest.mark.parametrize(
        "words", ["proceed", "lgtm", "cancel", "re-plan", "/planfile-act go", "/planfile-implement"]
    )
    def test_its_words_are_answered_and_change_nothing(self, other, repo, words):
        before = repo.read(PLAN)
        said = other.say(words)
        assert "belongs to another window, and is unchanged" in said.notice + said.refusal
        assert (repo.mode, repo.read(PLAN), repo.events) == ("plan", before, ["plan"])

    @only(Claude)
    @pytest.mark.parametrize("command", ["planfile act --yes", "cd src && planfile done --pause"])
    def test_nor_can_its_agent_approve_or_end_the_task(self, other, command):
        assert "belongs to another window" in other.shell(command).refusal
        assert other.shell("planfile status; planfile done old-idea") == SILENCE

    @only(Claude)
    def test_nor_end_it_by_name_or_edit_its_plan(self, other, repo):
        assert "belongs to another window" in other.write(PLAN).refusal
        assert "belongs to another window" in other.shell("planfile done task").refusal

    @only(Claude)
    def test_naming_the_plan_takes_the_task_over(self, owner, other):
        assert "over from another" in other.skill(f"implement --from-plan {PLAN}").notice
        assert "another window has taken" in owner.say("And the tests?").notice
        assert other.write("README.md").refusal
        assert owner.write("README.md") == SILENCE

    def test_its_edits_are_not_blamed_on_the_task(self, owner, other, repo):
        owner.say("go")
        other.write("README.md")
        owner.write("src/app.py")
        other.stop()
        assert fields(planfile.verify(cwd=repo), "ok", "other_windows") == (True, ["README.md"])

    @only(Claude)
    def test_nor_do_they_do_its_work(self, owner, other, repo):
        owner.say("go")
        other.write("src/app.py")
        other.stop()
        assert planfile.verify(cwd=repo).reasons == {"src/app.py": "changed only in another window"}

    @only(Claude)
    @pytest.mark.parametrize("write", [Claude.write, by_shell])
    def test_a_file_that_both_edit_is_the_tasks(self, owner, other, repo, write):
        owner.say("go")
        other.write("README.md")
        other.stop()
        write(owner, "README.md", "more\n")
        assert planfile.verify(cwd=repo).unplanned == ["README.md"]


@pytest.mark.parametrize("has_task", [False, True])
@pytest.mark.parametrize("refused", ["never", "before", "afterwards"])
def test_a_write_that_another_window_only_proposes_excuses_nothing(repo, has_task, refused):
    first, second = Claude(repo), Claude(repo)
    first.plan_and_approve(plan_for("src/app.py"))
    if has_task:
        second.plan_and_approve(plan_for("src/util.py", "Round"))
    first.write("src/app.py")
    second.ask_to_write("README.md")
    if refused == "before":
        second.stop()
    by_shell(first, "README.md")
    if refused == "afterwards":
        second.stop()
    assert "unplanned: `README.md`;" in first.stop().notice
    assert planfile.verify("fix-the-docs", cwd=repo).unplanned == ["README.md"]


class TestThreeWindows:
    """One uses a skill, and two their host's own plan mode."""

    @pytest.fixture
    def windows(self, repo):
        skill, docs, rounding = Claude(repo), Codex(repo), Gemini(repo)
        skill.skill("implement task")
        repo.plan(scope="in: []\nout: []")
        docs.ask_for_plan()
        skill.stop("Shall I proceed?")
        assert "approved" in rounding.plan_and_approve(plan_for("src/util.py", "Round")).notice
        docs.present(plan_for("README.md"))
        assert states(repo) == {"task": "offered", "round": "working"}
        assert "approved" in skill.say("go").notice and "approved" in docs.approve().notice
        return skill, docs, rounding

    @pytest.mark.parametrize("write", [lambda chat, path: chat.write(path), by_shell])
    def test_each_gets_its_own_summary(self, windows, repo, write):
        skill, docs, rounding = windows
        for chat, path in zip(windows, ("src/app.py", "README.md", "src/util.py"), strict=True):
            write(chat, path)
        only_files = "Only files were compared, and the plan's own checks were not run."
        summary = f"planfile: changed as planned: `%s`.\n{only_files}\nThe task is %s."
        assert docs.stop().notice == summary % ("README.md", "closed")
        assert skill.stop().notice == summary % ("src/app.py", "open until `planfile done`")
        repo.commit()
        assert rounding.stop().notice == summary % ("src/util.py", "closed")
        result = planfile.verify(cwd=repo)
        assert fields(result, "ok", "other_windows") == (True, ["README.md", "src/util.py"])

    def test_a_change_that_no_task_can_claim_is_reported_to_each(self, windows, repo):
        skill, docs, _ = windows
        docs.write("README.md")
        skill.write("src/app.py")
        repo.write("stray.txt", "x\n")
        for chat in (skill, docs):
            assert "claimed by no task: `stray.txt`;" in chat.stop().notice
        result = planfile.verify("task", cwd=repo)
        assert fields(result, "ok", "unclaimed") == (False, ["stray.txt"])
        assert result.reasons["stray.txt"].endswith("no task can claim that")

    def test_a_stray_edit_is_blamed_only_on_the_task_that_made_it(self, windows):
        skill, docs, _ = windows
        skill.write("src/app.py")
        assert docs.write("notes.txt").notice
        docs.write("README.md")
        assert "unplanned: `notes.txt`" in docs.stop().notice
        assert "notes.txt" not in skill.stop().notice

    def test_an_edit_to_anothers_planned_file_is_not_its_work(self, windows):
        skill, docs, _ = windows
        assert "not in the approved plan" in docs.write("src/app.py").notice
        assert skill.stop() == SILENCE
        assert "unplanned: `src/app.py`" in docs.give_up().notice

    def test_cancel_pauses_only_the_windows_own(self, windows, repo):
        windows[1].say("cancel")
        assert states(repo).keys() == {"task", "round"}

    def test_a_terminal_is_asked_for_a_name(self, windows, repo):
        assert fields(planfile.status(cwd=repo), "active", "mode") == (None, "off")
        assert "task round: act mode, working, in an open gemini window" in repo.run("status").out
        for command in (planfile.verify, planfile.done, planfile.cancel):
            with cannot_run("no-task", "which task") as raised:
                command(cwd=repo)
            assert all(slug in raised.value.hint for slug in ("task", "round", "fix-the-docs"))
        assert repo.run("done", "--pause", "round").returncode == 0
        assert states(repo).keys() == {"task", "fix-the-docs"}

    def test_a_terminal_has_a_task_of_its_own(self, windows, repo):
        planfile.plan("mine", cwd=repo)
        assert fields(planfile.status(cwd=repo), "active", "mode") == ("mine", "plan")
        assert windows[0].write("src/app.py") == SILENCE
        assert Claude(repo).write("src/app.py").refusal

    def test_a_command_knows_its_window_by_the_environment(self, windows, repo, monkeypatch):
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", windows[0].session)
        assert planfile.status(cwd=repo).active == "task"
        assert planfile.verify(cwd=repo).path == PLAN
        for command in (planfile.done, planfile.cancel, planfile.plan):
            with refused("busy", "belongs to another window"):
                command(".temp/gemini/round/plan.md", cwd=repo)
        assert planfile.done(cwd=repo).closed == [PLAN]

    def test_or_by_the_call_that_the_hook_has_just_seen(self, windows, repo):
        _, docs, rounding = windows
        assert rounding.shell("planfile status") == SILENCE
        assert planfile.status(cwd=repo).active == "round"
        docs.shell("planfile verify")
        assert planfile.status(cwd=repo).active is None
        rounding.stop()
        assert planfile.status(cwd=repo).active == "fix-the-docs"


def skills_task(repo, slug, approved=True, **parts):
    chat = Claude(repo)
    chat.skill(f"implement {slug}")
    repo.plan(slug, **parts)
    chat.stop("Shall I proceed?")
    assert not approved or "approved" in chat.say("go").notice
    return chat


def run_by(chat, *arguments):
    """Run planfile from an agent's shell. None if the call is denied."""
    return (
        None
        if chat.shell(" ".join(["planfile", *arguments])).refusal
        else chat.repo.run(*arguments)
    )


class TestNoTaskClosesOnAnothersWork:
    @pytest.fixture
    def first(self, repo):
        chat = Claude(repo)
        chat.plan_and_approve(plan_for("src/app.py", "Coupons"))
        return chat

    def test_by_a_file_tool(self, first, repo):
        Claude(repo).write("src/app.py")
        assert "missing: `src/app.py`" in first.stop().notice

    @pytest.mark.parametrize("planned", ["src/app.py", "README.md"])
    def test_by_shell(self, first, repo, planned):
        second = Claude(repo)
        second.plan_and_approve(plan_for(planned))
        by_shell(second, "src/app.py")
        assert (
            "claimed by no task: `src/app.py`; changed as planned: nothing" in first.stop().notice
        )
        assert planfile.verify("coupons", cwd=repo).missing == ["src/app.py"]

    def test_nor_does_its_plan_hide_a_stray_edit(self, first, repo):
        second = Claude(repo)
        second.plan_and_approve(plan_for("README.md"))
        second.write("README.md")
        by_shell(second, "src/app.py")
        assert "unplanned: `src/app.py`" in second.stop().notice


def test_a_person_may_work_by_hand_on_the_terminals_task_beside_a_busy_window(repo):
    repo.plan("mine", changes="- README.md: x", scope="in: []\nout: []")
    planfile.act("mine", yes=True, cwd=repo)
    chat = skills_task(repo, "theirs")
    by_shell(chat, "src/app.py")
    repo.write("README.md", "by hand\n")
    assert [planfile.verify(slug, cwd=repo).ok for slug in ("mine", "theirs")] == [True, True]


class TestWhichTaskACommandMeans:
    @pytest.fixture(autouse=True)
    def terminals(self, repo):
        repo.plan("mine", changes="- README.md: x")
        planfile.act("mine", yes=True, cwd=repo)

    def test_the_one_that_a_cleared_window_goes_on_with(self, repo):
        chat = skills_task(repo, "theirs")
        chat.clear()
        run_by(chat, "done")
        assert list(states(repo)) == ["mine"]

    def test_and_not_that_of_a_window_that_was_closed_before(self, repo):
        first, second = skills_task(repo, "one"), skills_task(repo, "two")
        second.end()
        assert ".temp/one/plan.md" in first.clear().context
        assert json.loads(run_by(first, "status", "--json").out)["active"] == "one"

    def test_none_once_the_windows_own_has_closed(self, repo):
        chat = skills_task(repo, "theirs")
        assert [run_by(chat, "done").returncode for _ in range(2)] == [0, 2]
        assert list(states(repo)) == ["mine"]

    def test_the_windows_own_beside_another_call(self, repo):
        chat = skills_task(repo, "theirs")
        chat.shell("planfile done")
        chat.shell("git status")
        repo.run("done")
        assert list(states(repo)) == ["mine"]

    def test_not_the_terminals_if_two_windows_may_have_run_it(self, repo):
        for chat in (skills_task(repo, "one"), skills_task(repo, "two")):
            chat.shell("planfile done")
        assert repo.run("done").returncode == 2

    def test_the_one_that_a_skill_has_named(self, repo):
        skills_task(repo, "old", approved=False).end()
        chat = Claude(repo)
        chat.skill("implement mine")
        assert chat.ask_to_write(".temp/mine/plan.md") == SILENCE


@pytest.mark.parametrize("command", ["plan", "rebase", "apply", "rollback", "stamp", "done"])
@pytest.mark.parametrize("has_task", [False, True])
def test_no_command_of_a_windows_changes_anothers_task(repo, command, has_task):
    skills_task(repo, "task", blocks=FIVE)
    chat = skills_task(repo, "two", changes="- README.md: x") if has_task else Claude(repo)
    done = run_by(chat, command, "task")
    assert done is None or "belongs to another window" in done.err
    assert states(repo)["task"] == "working"


def test_nor_does_a_dialog_that_was_open_when_it_was_taken_over(repo):
    first = Claude(repo)
    first.planning = True
    first.skill("implement task")
    first.present(plan_text())
    skills_task(repo, "task", approach="The second way.")
    first.plan_file.write_text(plan_text(approach="The first way."))
    assert "has taken" in first.approve(planWasEdited=True).notice
    assert "The second way." in repo.read(PLAN)


def test_plan_mode_is_not_shed_in_a_tree_that_has_anothers_task(repo, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "tree")
    skills_task(Repo(tmp_path / "tree"), "two")
    chat = skills_task(repo, "task", approved=False)
    call = {"tool_name": "Bash", "tool_input": {"command": f"rm {repo.path}/README.md"}}
    assert chat.send("PreToolUse", cwd=str(tmp_path / "tree"), **call).refusal


def test_a_window_that_speaks_keeps_its_task_for_more_than_a_day(repo, monkeypatch):
    monkeypatch.setattr("planfile.hook.conversation.processes", dict)
    chat, now = skills_task(repo, "task"), time.time()
    for hours in (20, 40):
        monkeypatch.setattr(time, "time", lambda hours=hours: now + hours * 3600)
        assert "belongs to another window" in Claude(repo).say("cancel").notice
        chat.say("Now the tests.")


@pytest.mark.parametrize("damaged", [record_of(".temp/two/plan.md"), "inputs-*", "calls-*"])
def test_cancel_works_beside_damaged_state(repo, damaged):
    chat = skills_task(repo, "task", approved=False)
    skills_task(repo, "two")
    for file in (repo / ".planfile").glob(damaged):
        file.write_text(file.read_text() + '{"note": 1}\n{\n')
    assert "paused" in chat.say("cancel").notice
    assert "task" not in states(repo)


def test_a_window_that_waits_for_an_answer_keeps_its_task(repo):
    first, second = Claude(repo), Claude(repo)
    first.plan_and_approve(plan_for("src/app.py", "Coupons"))
    first.write("src/app.py")
    first.stop("Should coupons stack?")
    assert "paused" not in second.plan_and_approve(plan_for("README.md")).notice
    assert states(repo) == {"coupons": "working", "fix-the-docs": "working"}


@only(Claude)
class TestWhileTheLockIsHeld:
    def test_no_write_of_several_at_once_is_lost(self, chat, repo):
        chat.plan_and_approve(plan_for("src/app.py"))
        other = Claude(repo)
        other.plan_and_approve(plan_for("README.md", "Other"))
        paths = [f"new{number}.txt" for number in range(8)]
        chat.in_process = False
        with Store(str(repo.path)), ThreadPoolExecutor(8) as pool:
            assert all(said.notice for said in pool.map(chat.write, paths))
        assert planfile.verify("other", cwd=repo).other_windows == paths

    @pytest.fixture(autouse=True)
    def impatient(self, monkeypatch):
        monkeypatch.setattr("planfile.base.lock._PATIENCE_SECONDS", 0.1)
        monkeypatch.setattr("planfile.base.lock._SILENT_SECONDS", 0.1)

    def test_nor_is_a_yes_in_a_dialog(self, chat, repo):
        chat.ask_for_plan()
        chat.present(plan_for("src/app.py"))
        with Store(str(repo.path)):
            assert "is kept until" in chat.approve().notice
            assert "is kept until" in chat.call("Read").notice
        assert "approved and saved" in chat.write("src/app.py").notice
        assert chat.stop().notice.endswith("The task is closed.")

    def test_nor_is_an_offer(self, chat, repo):
        chat.skill("implement task")
        repo.plan()
        with Store(str(repo.path)):
            assert "changes 1 file" in chat.stop("Shall I proceed?").notice
        assert "approved" in chat.say("yes").notice

    def test_nor_a_summary_or_the_end_of_a_conversation(self, owner, other, repo):
        owner.say("go")
        owner.write("src/app.py")
        with Store(str(repo.path)):
            assert owner.stop().notice
            assert owner.stop() == owner.end() == SILENCE
            assert "going on with" in other.say("Finish the plan.").notice
            assert other.end() == SILENCE
        assert not planfile.status(cwd=repo).tasks[0].open


class TestWhenTheOwnerHasEnded:
    def test_the_task_holds_for_a_window_that_has_none(self, owner, other):
        owner.end()
        assert other.write("README.md").refusal
        owner.start("resume")
        assert other.write("README.md") == SILENCE

    @only(Claude)
    def test_but_that_window_may_start_its_own(self, owner, other, repo):
        owner.end()
        other.plan_and_approve(plan_for("README.md"))
        assert other.write("README.md") == SILENCE
        assert states(repo) == {"task": "drafting", "fix-the-docs": "working"}

    @only(Claude)
    def test_the_window_that_approves_it_gets_it(self, owner, other, repo):
        owner.end()
        assert "approved" in other.say("go").notice
        assert planfile.status(cwd=repo).tasks[0].conversation == other.session

    @only(Claude)
    def test_go_in_a_window_at_other_work_shows_it_first(self, owner, other, repo):
        other.say("Fix the README.")
        other.stop("Shall I go ahead?")
        owner.end()
        assert "has not been presented" in other.say("go").notice
        assert repo.mode == "plan"

    @only(Claude)
    def test_that_windows_other_edits_are_not_charged_to_it(self, owner, other, repo):
        owner.say("go")
        other.say("Hello.")
        owner.end()
        other.write("README.md")
        assert planfile.verify(cwd=repo).other_windows == ["README.md"]

    def test_another_conversation_does_not_take_its_task_away(self, repo):
        chat = Claude(repo)
        chat.plan_and_approve(plan_for("src/app.py"))
        chat.stop()
        chat.end()
        Claude(repo).say("Hello.")
        chat.start("resume")
        assert "Left:\n- `src/app.py`" in chat.say("continue").context

    @only(Claude)
    def test_go_is_no_guess_between_two(self, owner, other, repo):
        other.skill("implement second")
        repo.plan("second")
        other.stop("Shall I proceed?")
        owner.end()
        other.end()
        later = Claude(repo)
        assert ".temp/second/plan.md" in later.say("go").notice
        assert states(repo) == {"task": "offered", "second": "offered"}

    @only(Codex)
    def test_a_cleared_window_has_ended_without_saying_so(self, owner):
        assert "plan mode" in owner.clear().context
        assert owner.write("README.md").refusal

    @only(Codex)
    def test_clearing_the_other_window_does_not_end_the_owner(self, other):
        other.start()
        other.clear()
        assert other.write("README.md") == SILENCE

    def test_a_killed_window_has_ended(self, repo, tmp_path):
        (tmp_path / "claude").write_text(HOST)
        prompt = {"hook_event_name": "UserPromptSubmit", "prompt": "/planfile-implement task"}
        command = [sys.executable, tmp_path / "claude", BIN]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=repo, **pipes) as host:
            print(json.dumps(prompt | {"session_id": "one"}), file=host.stdin, flush=True)
            host.stdout.readline()
            assert Claude(repo).write("README.md") == SILENCE
            host.kill()
            if sys.platform == "linux":  # It has died, but its parent has not collected it.
                os.waitid(os.P_PID, host.pid, os.WEXITED | os.WNOWAIT)
                assert Claude(repo).write("README.md").refusal
        assert Claude(repo).write("README.md").refusal


def test_a_task_from_a_terminal_holds_for_all(repo):
    planfile.plan("task", cwd=repo)
    repo.plan()
    first, second = Claude(repo), Codex(repo)
    assert first.write("README.md").refusal and second.write("README.md").refusal
    first.skill("act go")
    assert "not in the approved plan" in second.write("README.md").notice


@only(Claude)
def test_so_does_one_that_was_resumed_there(owner, other, repo):
    owner.say("go")
    owner.say("cancel")
    planfile.plan("task", cwd=repo)
    assert other.write("README.md").refusal
