"""A copy of a plan is as private as the plan, and git is not given it."""

import os
import re

import pytest
from chat import Claude
from support import FIVE, PLAN, plan_text

import planfile

SECRET = "hunter2"
HOST_PLAN = f"# Tidy up\n\n- Modify `src/app.py` to check for {SECRET}\n"


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def copies(repo):
    """Whether others can read it, for each file that has the secret."""
    files = [file for file in repo.path.rglob("*") if file.is_file()]
    found = [file for file in files if SECRET.encode() in file.read_bytes()]
    names = {re.sub(r"-[0-9a-f]{12,}", "", str(file.relative_to(repo))): file for file in found}
    return {name: bool(file.stat().st_mode & 0o077) for name, file in names.items()}


def test_in_the_state(repo):
    repo.plan(approach=SECRET, blocks=FIVE, tail=f"\n## open questions\n- Is it {SECRET}?\n")
    (repo / PLAN).chmod(0o600)
    planfile.plan("task", cwd=repo)
    assert planfile.act(ask=lambda question: "yes", cwd=repo).ok
    names = [".planfile/log.jsonl", ".planfile/revisions/task/1.md", ".planfile/task.json", PLAN]
    assert copies(repo) == dict.fromkeys(names, False)
    planfile.cancel(cwd=repo)
    assert list(copies(repo).values()) == [False] * 4


@pytest.mark.parametrize(("mode", "is_shared"), [(0o600, False), (0o644, True)])
def test_in_a_plan_made_from_it(repo, tmp_path, mode, is_shared):
    (tmp_path / "mine.md").write_text(HOST_PLAN)
    (tmp_path / "mine.md").chmod(mode)
    planfile.new("task", source=tmp_path / "mine.md", cwd=repo)
    assert copies(repo) == {PLAN: is_shared}


def test_from_a_hosts_plan_mode(repo):
    Claude(repo).plan_and_approve(HOST_PLAN)
    assert copies(repo) == {".planfile/task.json": False, ".temp/claude/tidy-up/plan.md": False}


def test_from_that_mode_into_a_waiting_task(repo):
    chat = Claude(repo)
    chat.skill("implement task")
    chat.plan_and_approve(plan_text(approach=SECRET))
    assert copies(repo) == dict.fromkeys(
        [".planfile/task.json", ".planfile/inputs.jsonl", PLAN], False
    )


@pytest.mark.parametrize("old", [".temp/old/plan.md", ".temp/claude/old/plan.md"])
def test_a_committed_plan_does_not_get_the_next_one_committed(repo, old):
    repo.commit({old: plan_text("old")})
    Claude(repo).plan_and_approve(HOST_PLAN)
    repo.git("add", "-A")
    assert repo.git("status", "--porcelain") == ""
