"""`init --user`: one install for all repositories."""

import json
from pathlib import Path

import pytest
from chat import SILENCE, WITH_DIALOG, Claude
from support import STALE_QUESTION, Repo

import planfile

SETTINGS = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "copilot": ".copilot/hooks/planfile.json",
    "gemini": ".gemini/settings.json",
}
TEXT = "# Add coupons\n\n## Files to change\n- `src/app.py`: subtract\n"
# Of two copies of OpenCode's plugin, only one passes events on.
each_chat = pytest.mark.parametrize("kind", WITH_DIALOG, ids=lambda kind: kind.name)


@pytest.fixture
def home():
    return Repo(Path.home())


@pytest.mark.parametrize("host", SETTINGS)
def test_it_writes_into_no_repository_and_remove_undoes_it(repo, home, host):
    home.write(SETTINGS[host], '{\n\t"version": 1,\n\t"theme": "dark"\n}\n')
    before = home.files()
    changed = repo.json("init", "--agent", host, "--user", cwd="src")["changed"]
    assert str(home / SETTINGS[host]) in changed
    assert f"planfile-hook {host} --user" in home.read(SETTINGS[host])
    assert repo.git("status", "--porcelain", "--ignored") == ""
    assert planfile.init(host, user=True, cwd=repo).changed == []
    planfile.init(host, user=True, remove=True, cwd=repo)
    assert home.files() == before


def test_it_needs_no_repository(home):
    assert not planfile.init("claude", user=True, check=True, cwd=home).ok
    planfile.init("claude", user=True, cwd=home)
    assert planfile.init("claude", user=True, check=True, cwd=home).ok


def test_a_projects_check_falls_back_on_it(repo):
    planfile.init("claude", user=True, cwd=repo)
    assert planfile.init("claude", check=True, cwd=repo / "src").ok


@pytest.mark.parametrize(
    ("host", "variable", "file"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", "skills/planfile-act/SKILL.md"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("copilot", "COPILOT_HOME", "hooks/planfile.json"),
        ("copilot", "COPILOT_HOME", "skills/planfile-review/SKILL.md"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/planfile.js"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/commands/planfile-review.md"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
    ],
)
def test_the_hosts_variable_moves_it(repo, tmp_path, monkeypatch, host, variable, file):
    monkeypatch.setenv(variable, str(tmp_path / "moved"))
    planfile.init(host, user=True, cwd=repo)
    assert (tmp_path / "moved" / file).exists()


def test_linked_settings_stay_linked(repo, home, tmp_path):
    (tmp_path / "dotfile.json").write_text("{}\n")
    (home / ".claude").mkdir()
    (home / SETTINGS["claude"]).symlink_to(tmp_path / "dotfile.json")
    planfile.init("claude", user=True, cwd=repo)
    assert "planfile-hook" in (tmp_path / "dotfile.json").read_text()
    planfile.init("claude", user=True, remove=True, cwd=repo)
    assert home.read(SETTINGS["claude"]) == "{}\n"


def test_an_agent_that_searches_by_shell_may_unless_the_project_says_no(repo):
    chat = Claude(repo, installs=[["--user"]])
    chat.skill("implement task")
    assert chat.shell("rg coupon") == SILENCE
    repo.write(".planfile.toml", 'guard.shell = "strict"\n')
    assert chat.shell("rg coupon").refusal


@pytest.fixture
def twice(repo, kind):
    planfile.init(kind.name, user=True, cwd=repo)
    planfile.init(kind.name, cwd=repo)
    repo.git("add", ".")
    repo.commit()
    return kind(repo, installs=[["--user"], []])


@each_chat
def test_beside_a_projects_install_each_word_counts_once(twice, repo):
    context = twice.skill("implement task").context
    assert ("was not loaded" in context) == (twice.name in ("codex", "gemini"))
    assert repo.events == ["plan"]
    repo.plan()
    repo.commit()
    assert twice.say("proceed").notice.count(STALE_QUESTION) == 1
    assert repo.mode == "plan"
    twice.say("proceed")
    assert repo.mode == "act"


@each_chat
def test_and_so_does_each_step_of_the_hosts_plan_mode(twice, repo):
    twice.ask_for_plan()
    assert twice.present("# Vague\n").refusal.count("names no file") == 1
    twice.present(TEXT)
    twice.approve()
    assert repo.events == ["plan", "gate"]
    assert twice.write("README.md").notice.count("planfile:") == 1


def test_it_acts_where_the_host_has_not_loaded_the_projects_hooks(repo):
    planfile.init("claude", user=True, cwd=repo)
    planfile.init("claude", cwd=repo)
    Claude(repo, installs=[["--user"]]).skill("implement task")
    assert repo.mode == "plan"


def test_check_notices_a_missing_hook(repo):
    planfile.init("claude", cwd=repo)
    settings = json.loads(repo.read(SETTINGS["claude"]))
    for event in ("PostToolUse", "PermissionRequest", "SessionEnd"):
        del settings["hooks"][event]
    repo.write(SETTINGS["claude"], json.dumps(settings))
    problem = planfile.init("claude", check=True, cwd=repo).problems[0]
    assert f"out of date: {SETTINGS['claude']}" in problem
