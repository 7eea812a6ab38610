"""`init` with more than one `--agent`."""

from pathlib import Path

import pytest
from support import Repo

BOTH = ["init", "--agent", "claude", "--agent", "codex"]
FILES = [".claude/settings.json", ".codex/hooks.json"]


@pytest.mark.parametrize("flags", [[], ["--user"]])
def test_each_is_installed_checked_and_removed(repo, flags):
    place = Repo(Path.home()) if flags else repo
    before = place.files()
    result = repo.json(*BOTH, "--agent", "claude", *flags)
    assert list(result) == ["schema", "ok", "agent", "changed", "problems", "notes"]
    assert result["agent"] == "claude,codex"
    assert all("planfile-hook" in place.read(file) for file in FILES)

    checked = repo.run(*BOTH, "--check", *flags)
    assert checked.returncode == 1
    assert "Codex skips hooks" in checked.out and "Start Claude Code" in checked.out
    assert repo.json(*BOTH, "--remove", *flags)["changed"] == result["changed"]
    assert place.files() == before


@pytest.mark.parametrize("flags", [[], ["--user"], ["--local"]])
def test_if_one_cannot_be_installed_none_is(repo, flags):
    place = Repo(Path.home()) if flags == ["--user"] else repo
    place.write(".codex/hooks.json", "{")
    before = place.files()
    assert not repo.json(*BOTH, *flags, status=2)["ok"]
    assert place.files() == before
