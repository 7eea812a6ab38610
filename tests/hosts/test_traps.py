"""`init --check` finds the reasons for which a host would skip its hooks."""

import hashlib
import json
from pathlib import Path

import pytest
from support import Repo

from planfile import init


@pytest.fixture
def home():
    return Repo(Path.home())


def problems(host, cwd):
    return "\n".join(init(host, check=True, cwd=cwd).problems)


@pytest.mark.parametrize(
    ("host", "path", "text", "key"),
    [
        ("claude", ".claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("copilot", ".copilot/settings.json", '// Mine\n{"disableAllHooks": true}', "disableAll"),
        ("codex", ".codex/config.toml", "features.hooks = false", "features.hooks"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "enabled off"),
        (
            "gemini",
            ".gemini/settings.json",
            '{"hooksConfig": {"disabled": ["planfile-hook"]}}',
            "lists",
        ),
    ],
)
def test_the_users_settings_switch_hooks_off(repo, home, host, path, text, key):
    init(host, cwd=repo)
    assert key not in problems(host, repo)
    home.write(path, text)
    assert key in problems(host, repo)


def test_the_projects_settings_override_the_users(repo, home):
    init("claude", cwd=repo)
    home.write(".claude/settings.json", '{"disableAllHooks": true}')
    repo.write(".claude/settings.local.json", '{"disableAllHooks": false}')
    assert problems("claude", repo) == ""


def test_gemini_skips_hooks_in_a_subfolder(repo):
    init("gemini", cwd=repo)
    assert "subfolder" not in problems("gemini", repo)
    assert "subfolder" in problems("gemini", repo / "src")


@pytest.mark.parametrize(
    ("rules", "trusted"),
    [
        ({}, False),
        ({"repo": "TRUST_FOLDER"}, True),
        ({"sibling": "TRUST_PARENT"}, True),
        ({"": "TRUST_FOLDER", "repo": "DO_NOT_TRUST"}, False),
    ],
)
def test_gemini_needs_trust(repo, home, tmp_path, rules, trusted):
    init("gemini", cwd=repo)
    by_path = {str(tmp_path / name): rule for name, rule in rules.items()}
    home.write(".gemini/trustedFolders.json", json.dumps(by_path))
    assert (problems("gemini", repo) == "") == trusted


def test_codex_needs_trust(repo, home):
    init("codex", cwd=repo)
    assert "does not trust" in problems("codex", repo)
    home.write(".codex/config.toml", f'projects."{repo.path}".trust_level = "trusted"')
    assert "does not trust" not in problems("codex", repo)


@pytest.mark.parametrize(
    ("review", "skipped"),
    [
        ('trusted_hash = "sha256:{}"', "PreToolUse, SessionStart, Stop, SessionEnd."),
        ('trusted_hash = "sha256:old"', "PreToolUse, UserPromptSubmit, SessionStart, Stop"),
        ('trusted_hash = "sha256:{}"\nenabled = false', "PreToolUse, UserPromptSubmit, Session"),
    ],
)
def test_codex_needs_a_review_of_each_hook(repo, home, review, skipped):
    init("codex", cwd=repo)
    (group,) = json.loads(repo.read(".codex/hooks.json"))["hooks"]["UserPromptSubmit"]
    line = json.dumps(group["hooks"][0]["command"])
    handler = f'{{"async":false,"command":{line},"timeout":600,"type":"command"}}'
    digest = hashlib.sha256(f'{{"event_name":"user_prompt_submit","hooks":[{handler}]}}'.encode())
    header = f'[hooks.state."{repo.path}/.codex/hooks.json:user_prompt_submit:0:0"]\n'
    home.write(".codex/config.toml", header + review.format(digest.hexdigest()))
    assert f"switched off: {skipped}" in problems("codex", repo)


def test_codex_reads_the_hooks_of_the_main_work_tree(repo, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    init("codex", cwd=tmp_path / "linked")
    assert f"reads {repo.path}/.codex/hooks.json" in problems("codex", tmp_path / "linked")


def test_settings_with_comments_are_not_taken_to_set_nothing(repo, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    init("gemini", cwd=repo)
    assert init("gemini", check=True, cwd=repo).ok
    Repo(Path.home()).write(".gemini/settings.json", '// off\n{"hooksConfig": {"enabled": false}}')
    (problem,) = init("gemini", check=True, cwd=repo).problems
    assert problem.endswith("turns hooksConfig.enabled off. Remove that key.")


def test_copilot_must_trust_the_folder_or_one_above_it(repo, home):
    init("copilot", cwd=repo)
    assert "does not trust" in problems("copilot", repo)
    trusted = json.dumps({"trustedFolders": [str(repo.path.parent)]})
    home.write(".copilot/config.json", f"// This file is managed automatically.\n{trusted}")
    assert problems("copilot", repo / "src") == ""


@pytest.mark.parametrize("file", [".claude/settings.json", ".github/copilot/settings.local.json"])
def test_a_projects_settings_switch_copilots_hooks_off(repo, file):
    init("copilot", cwd=repo)
    repo.write(file, '{"disableAllHooks": true}')
    assert f"{file} sets disableAllHooks" in problems("copilot", repo)


@pytest.mark.parametrize("variable", ["OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG"])
def test_a_variable_keeps_opencode_from_loading_the_plugin(repo, monkeypatch, variable):
    init("opencode", cwd=repo)
    assert problems("opencode", repo) == ""
    monkeypatch.setenv(variable, "true")
    assert variable in problems("opencode", repo)
