"""`init` with no `--agent`."""

import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest
from support import BIN

import planfile


@pytest.fixture(autouse=True)
def tools(tmp_path, monkeypatch):
    """The only folder on PATH."""
    folder = tmp_path / "tools"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    (folder / "planfile-hook").symlink_to(BIN / "planfile-hook")
    monkeypatch.setenv("PATH", str(folder))
    return folder


def answer(repo, answers, *flags):
    ours, theirs = pty.openpty()
    os.write(ours, answers.encode())
    command = [BIN / "planfile", "init", *flags]
    done = subprocess.run(command, cwd=repo, stdin=theirs, capture_output=True, text=True)
    os.close(ours)
    os.close(theirs)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_each_host_in_use_is_offered(repo, tools):
    repo.write("CLAUDE.md", "Be brief.\n")
    (tools / "opencode").symlink_to(tools / "git")
    (Path.home() / ".copilot").mkdir()
    shown = answer(repo, "n\ny\ny\n")
    assert shown.count("Install planfile for it?") == 3
    assert all(sign in shown for sign in ("has CLAUDE.md", "`opencode` is on PATH", ".copilot."))
    made = [(repo / folder).exists() for folder in (".claude", ".github", ".opencode")]
    assert made == [False, True, True]


def test_with_nobody_to_ask_it_names_the_commands_and_writes_nothing(repo):
    (Path.home() / ".codex").mkdir()
    done = repo.run("init", "--user", input="y\n")
    assert done.returncode == 2
    assert "`planfile init --agent codex --user`" in done.err
    assert list((Path.home() / ".codex").iterdir()) == []
    assert repo.json("init", status=2)["error"]["code"] == "usage"


@pytest.mark.parametrize("flags", [[], ["--check"], ["--remove"]])
def test_with_none_found_it_lists_the_choices(repo, flags):
    done = repo.run("init", *flags)
    assert done.returncode == 2
    assert "found no" in done.err and "copilot, gemini, opencode" in done.err


def test_check_and_remove_take_the_hosts_that_have_the_hooks(repo):
    repo.write("GEMINI.md", "Be brief.\n")
    planfile.init("copilot", cwd=repo)
    planfile.init("opencode", cwd=repo)
    checked = repo.run("init", "--check")
    assert checked.returncode == 1
    assert "does not trust" in checked.out and "The hooks will run." in checked.out
    assert "Gemini" not in checked.out
    answer(repo, "y\nn\n", "--remove")
    assert [(repo / folder).exists() for folder in (".github", ".opencode")] == [False, True]


def test_with_nobody_to_ask_remove_takes_the_only_host_that_has_the_hooks(repo):
    planfile.init("copilot", cwd=repo)
    planfile.init("opencode", cwd=repo)
    refused = repo.run("init", "--remove")
    assert refused.returncode == 2 and "--agent copilot --remove" in refused.err
    assert all((repo / folder).exists() for folder in (".github", ".opencode"))
    assert repo.run("init", "--agent", "copilot", "--remove").returncode == 0
    assert repo.run("init", "--remove").returncode == 0
    assert not any((repo / folder).exists() for folder in (".github", ".opencode"))


@pytest.mark.parametrize("flag", ["--check", "--remove"])
def test_json_takes_the_only_host_that_has_the_hooks(repo, flag):
    planfile.init("opencode", cwd=repo)
    assert repo.json("init", flag)["agent"] == "opencode"


def test_json_needs_a_choice_among_several_hosts(repo):
    planfile.init("copilot", cwd=repo)
    planfile.init("opencode", cwd=repo)
    assert repo.json("init", "--remove", status=2)["error"]["code"] == "usage"
    assert all((repo / folder).exists() for folder in (".github", ".opencode"))


def test_json_checks_all_the_hosts_that_have_the_hooks(repo):
    planfile.init(["copilot", "opencode"], cwd=repo)
    checked = repo.json("init", "--check", status=1)
    assert set(checked["agent"].split(",")) == {"copilot", "opencode"}
