"""Ordinary set-ups: git's settings, large files, and a home folder that is a repository."""

import os
from pathlib import Path

import pytest
from chat import SILENCE, Claude, Copilot, Gemini
from support import FIVE, NUMBERED, Repo, block, fields

import planfile

GIT_SETTINGS = """
submodule.recurse=true grep.fullName=true grep.lineNumber=true grep.patternType=perl
color.ui=always diff.noprefix=true diff.mnemonicPrefix=true diff.renames=copies diff.relative=true
diff.external=false diff.ignoreSubmodules=all log.follow=true log.decorate=full log.date=relative
log.abbrevCommit=true log.showRoot=false format.pretty=oneline status.short=true status.branch=true
status.showUntrackedFiles=no status.showStash=true stash.showPatch=true core.abbrev=5
"""


@pytest.fixture
def configured(repo):
    for setting in GIT_SETTINGS.split():
        repo.git("config", *setting.split("="))
    return repo


def test_a_name_that_left_the_code_is_found_whatever_gits_settings(configured):
    repo = configured
    repo.commit({"src/util.py": "def apply_discount():\n    pass\n"})
    repo.plan(approach="Call `apply_discount`.", blocks=FIVE)
    repo.commit({"src/util.py": "helper = 2\n"})
    assert fields(repo.verdict(), "advice", "vanished") == ("review", ["apply_discount"])
    assert planfile.rebase("task", cwd=repo).ok
    assert planfile.act("task", yes=True, cwd=repo).ok


def test_a_task_runs_whatever_gits_settings(configured):
    repo = configured
    repo.approve(changes="- src/app.py: edit\n- src/new.py: create")
    repo.write("src/app.py", "x\n")
    repo.git("stash", "-q")
    planfile.cancel(cwd=repo)
    assert planfile.act("task", yes=True, cwd=repo).ok
    repo.git("stash", "pop", "-q")
    repo.write("src/new.py", "x\n")
    repo.commit({"stray.txt": "x\n"})
    result = planfile.verify(cwd=repo)
    assert fields(result, "done", "unplanned") == (["src/app.py", "src/new.py"], ["stray.txt"])


def test_a_huge_untracked_file_is_never_read_and_a_change_to_it_is_seen(repo):
    """Reading it would take longer than anybody waits for a test."""
    repo.commit({"src/util.py": "def apply_discount():\n    pass\n"})
    repo.plan(approach="Call `apply_discount`.")
    repo.commit({"src/util.py": "helper = 2\n"})
    repo.write("data.bin", "")
    os.truncate(repo / "data.bin", 2**40)
    assert repo.verdict().vanished == ["apply_discount"]
    chat = Claude(repo)
    chat.plan_and_approve("# Tidy up\n\n- Modify `src/app.py`\n- Modify `README.md`\n")
    chat.write("src/app.py")
    assert "missing: `README.md`; " in chat.stop().notice
    with open(repo / "data.bin", "r+b") as file:
        file.write(b"x")
    assert planfile.verify(cwd=repo).unplanned == ["data.bin"]
    (repo / "data.bin").unlink()


def test_a_block_applies_to_a_large_file_that_is_not_committed(repo):
    text = NUMBERED + "x" * 9_000_000 + "\n"
    repo.write("big.txt", text)
    repo.plan(changes="- big.txt: add", blocks=block("big.txt", "line 5\n", "line 5\nmore\n"))
    planfile.stamp("task", cwd=repo)
    assert planfile.act("task", yes=True, cwd=repo).ok
    assert [planfile.apply(cwd=repo).changed for _ in range(2)] == [["big.txt"], []]
    assert repo.read("big.txt") == text.replace("line 5\n", "line 5\nmore\n")
    assert fields(planfile.verify(cwd=repo), "ok", "done") == (True, ["big.txt"])


@pytest.mark.parametrize("host", [Claude, Gemini, Copilot])
def test_a_task_in_the_home_folder_holds_only_its_own_files(repo, host):
    home = Repo(Path.home())
    home.git("init", "-q")
    home.commit({".bashrc": "\n"})
    planfile.plan("dotfiles", cwd=home)
    chat = host(repo)
    chat.planning = True
    for path in (chat.plan_file, home / ".claude/projects/repo/memory/notes.md"):
        assert chat.ask_to_write(str(path)) == SILENCE
    assert "another work tree" in chat.ask_to_write(str(home / ".bashrc")).refusal
