"""Plans at any depth below `dir`."""

import pytest
from support import plan_text

import planfile

DEEP = ".temp/adk/implement/TASK-1/plan.md"


def found(repo):
    return [plan.path for plan in planfile.status(cwd=repo).plans]


def test_a_deep_plan_is_listed_and_has_its_folders_name(repo):
    repo.write(DEEP, plan_text("TASK-1"))
    assert found(repo) == [DEEP]
    assert planfile.show("TASK-1", cwd=repo).path == DEEP
    assert planfile.check(strict=True, cwd=repo).ok


def test_a_deep_plan_is_no_part_of_the_work(repo):
    repo.approve()
    repo.edit("src/app.py", "line 1\n", "one\n")
    repo.write(DEEP, plan_text("TASK-1"))
    assert planfile.verify(cwd=repo).ok


@pytest.mark.parametrize("sign", [".git", "pyvenv.cfg", "package.json"])
def test_another_tree_is_not_entered(repo, sign):
    repo.write(f".temp/task/{sign}", "")
    repo.write(".temp/task/docs/plan.md", plan_text())
    repo.write(".temp/x/node_modules/a/plan.md", plan_text())
    path = repo.plan()
    assert found(repo) == [path]


def test_a_link_is_not_followed_in_circles(repo):
    path = repo.plan()
    (repo / ".temp/task/again").symlink_to(repo / ".temp")
    assert found(repo) == [path]
