"""What an earlier release stored still opens.

Each folder of `stored/` is a task in act mode, just after `apply`, as planfile wrote it in that
format. Add a folder for a new format, and never edit one.
"""

import shutil
from pathlib import Path

import pytest
from support import Repo

import planfile

STORED = sorted((Path(__file__).parent / "stored").iterdir())


@pytest.fixture(params=STORED, ids=lambda path: path.name)
def repo(tmp_path, request):
    stored = request.param
    repo = Repo.create(tmp_path / "repo")
    repo.commit({"app.txt": "old\n", "draft.txt": "one\n"}, "Start", date="2026-01-01T00:00:00Z")
    shutil.copytree(stored / "tree", repo, dirs_exist_ok=True)
    shutil.copytree(stored / "state", repo / ".planfile")
    repo.write(".planfile/.gitignore", "*\n")
    return repo


def test_a_stored_task_goes_on(repo):
    assert repo.mode == "act"
    assert planfile.check(strict=True, cwd=repo).ok
    assert repo.verdict().advice == "proceed"
    assert repo.events == ["plan", "replan", "gate", "apply"]
    verified = planfile.verify(cwd=repo)
    assert (verified.ok, verified.done) == (True, ["app.txt", "new/file.txt"])
    planfile.rollback(cwd=repo)
    assert (repo.read("app.txt"), repo.read("draft.txt")) == ("old\n", "two\n")
    assert not (repo / "new").exists()


def test_a_stored_task_can_be_paused_and_resumed(repo):
    path = planfile.cancel(cwd=repo).path
    repo.write("hotfix.txt", "x\n")
    assert planfile.act(path, yes=True, if_stale="proceed", cwd=repo).ok
    verified = planfile.verify(cwd=repo)
    assert (verified.ok, verified.done) == (True, ["app.txt", "new/file.txt"])
    assert planfile.apply(cwd=repo).changed == []
    planfile.rollback(cwd=repo)
    assert repo.read("app.txt") == "old\n"
