"""Two conversations in one work tree."""

import json
import os
import subprocess
import sys

import pytest
from chat import SILENCE, Claude, Codex, only
from support import BIN, PLAN

import planfile

OTHER_PLAN = "# Fix the docs\n\n## Files to change\n- `README.md`: fix it\n"
# Stands for a host's process: it runs the hook, and stays until its input ends.
HOST = """
import subprocess, sys
subprocess.run(f"{sys.argv[1]}/planfile-hook claude; true", shell=True, input=input(), text=True)
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture
def owner(chat, repo):
    chat.skill("implement task")
    repo.plan()
    chat.stop("Shall I proceed?")
    return chat


@pytest.fixture
def other(owner, repo):
    return type(owner)(repo)


def test_another_window_is_told_once_and_not_guarded(owner, other):
    assert "another window is working on" in other.start().notice
    assert other.say("Fix the README.") == other.write("README.md") == other.stop() == SILENCE
    assert owner.write("README.md").refusal


@only(Claude)
@pytest.mark.parametrize(
    "words", ["proceed", "lgtm", "cancel", "re-plan", "/planfile-act go", "/planfile-implement"]
)
def test_its_words_are_answered_and_change_nothing(other, repo, words):
    other.start()
    before = repo.read(PLAN)
    said = other.say(words)
    assert "belongs to another window, and is unchanged" in said.notice + said.refusal
    assert (repo.mode, repo.read(PLAN), repo.events) == ("plan", before, ["plan"])


@only(Claude)
@pytest.mark.parametrize("command", ["planfile act --yes", "cd src && planfile done --pause"])
def test_nor_can_its_agent_approve_or_end_the_task(other, command):
    assert "belongs to another window" in other.shell(command).refusal
    assert other.shell("planfile status; planfile done old-idea") == SILENCE


@only(Claude)
def test_naming_the_plan_takes_the_task_over(owner, other):
    other.skill(f"implement --from-plan {PLAN}")
    assert other.write("README.md").refusal
    assert owner.write("README.md") == SILENCE


def test_its_edits_are_not_blamed_on_the_task(owner, other, repo):
    owner.say("go")
    other.write("README.md")
    owner.write("src/app.py")
    result = planfile.verify(cwd=repo)
    assert (result.ok, result.other_windows) == (True, ["README.md"])


@only(Claude)
def test_nor_do_they_do_its_work(owner, other, repo):
    owner.say("go")
    other.write("src/app.py")
    assert planfile.verify(cwd=repo).reasons == {"src/app.py": "changed only in another window"}


@only(Claude)
def test_a_file_that_both_edit_is_the_tasks(owner, other, repo):
    owner.say("go")
    owner.write("README.md")
    other.write("README.md", "more\n")
    assert planfile.verify(cwd=repo).unplanned == ["README.md"]


def test_its_own_plan_does_not_displace_the_task(other, repo):
    assert "this plan is not tracked" in other.plan_and_approve(OTHER_PLAN).notice
    assert (planfile.status(cwd=repo).active, repo.mode) == ("task", "plan")


def test_once_the_owner_has_ended_the_task_holds_for_all(owner, other):
    owner.end()
    assert other.write("README.md").refusal
    owner.start("resume")
    assert other.write("README.md") == SILENCE


@only(Codex)
def test_a_cleared_window_has_ended_without_saying_so(owner):
    assert "plan mode" in owner.clear().context
    assert owner.write("README.md").refusal


@only(Codex)
def test_clearing_the_other_window_does_not_end_the_owner(other):
    other.start()
    other.clear()
    assert other.write("README.md") == SILENCE


def test_a_killed_window_has_ended(repo, tmp_path):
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
