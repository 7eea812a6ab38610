"""What `init` and the skills that it installs tell the user."""

from pathlib import Path

import pytest

import planfile
from planfile import hosts
from planfile.base.config import Config
from planfile.hosts.install import skills
from planfile.hosts.install.installer import installer_for

UNENFORCED = "A task is still active, and is no longer enforced in Claude Code."


@pytest.mark.parametrize("user", [False, True])
def test_a_check_has_notes_only_once_the_hooks_are_installed(repo, user):
    assert planfile.init("claude", check=True, user=user, cwd=repo).notes == []
    planfile.init("claude", user=user, cwd=repo)
    notes = planfile.init("claude", check=True, user=user, cwd=repo).notes
    assert notes[0].startswith("Start Claude Code in")


def test_remove_tells_deleted_files_from_edited_ones(repo):
    repo.write(".claude/settings.json", '{"model": "opus"}\n')
    planfile.init("claude", cwd=repo)
    assert repo.run("init", "--agent", "claude", "--remove").out.splitlines() == [
        "changed  .claude/settings.json",
        "removed  .claude/skills/planfile-act/SKILL.md",
        "removed  .claude/skills/planfile-implement/SKILL.md",
        "removed  .claude/skills/planfile-review/SKILL.md",
    ]


def test_remove_lists_the_deleted_files_of_a_user_wide_install(repo):
    planfile.init("claude", user=True, cwd=repo)
    shown = repo.run("init", "--agent", "claude", "--user", "--remove").out
    assert f"removed  {Path.home()}/.claude/settings.json" in shown


@pytest.mark.parametrize("flags", [[], ["--user"]])
def test_remove_warns_of_an_active_task(repo, flags):
    repo.run("init", "--agent", "claude", *flags)
    repo.run("plan", "task")
    done = repo.run("init", "--agent", "claude", "--remove", *flags)
    assert done.returncode == 0
    assert f"warning  {UNENFORCED}" in done.out


def test_remove_warns_only_of_a_host_that_had_the_hooks(repo):
    planfile.init("claude", cwd=repo)
    repo.run("plan", "task")
    (warning,) = planfile.init(["gemini", "claude"], remove=True, cwd=repo).notes
    assert UNENFORCED in warning


def test_remove_does_not_warn_without_a_task(repo):
    planfile.init("claude", cwd=repo)
    assert planfile.init("claude", remove=True, cwd=repo).notes == []


def test_remove_does_not_warn_while_other_hooks_enforce_the_task(repo):
    planfile.init("claude", cwd=repo)
    planfile.init("claude", user=True, cwd=repo)
    repo.run("plan", "task")
    assert planfile.init("claude", remove=True, cwd=repo).notes == []


@pytest.mark.parametrize("agent", hosts.NAMES)
def test_every_skill_says_that_planfile_must_be_installed(agent):
    for path, text in skills.render(installer_for(hosts.load(agent)), Config({})).items():
        if not path.endswith(".yaml"):
            assert "planfile must be installed" in text and "not by name from PyPI" in text
