"""The report knows how a task's commands ended, for as long as the files stay the same."""

import pytest
from support import PLAN

import planfile

COMMAND = "grep -q new src/app.py"


@pytest.fixture
def closed(branch):
    branch.approve(validators=f"- tests: `{COMMAND}`")
    branch.write("src/app.py", "new\n")
    assert planfile.verify(cwd=branch).ok
    planfile.done(cwd=branch)
    return branch


@pytest.mark.parametrize("commits", [(), ("src",), ("src", PLAN)])
def test_a_closed_tasks_result_holds(closed, commits):
    if commits:
        closed.git("add", "-f", *commits)
        closed.git("commit", "-qm", "Do the work")
    assert planfile.verify(base="main", cwd=closed).not_run == []
    assert planfile.verify("task", run=False, cwd=closed).not_run == []


def test_after_a_further_edit_a_new_run_is_kept(closed):
    closed.write("src/app.py", "old\n")
    assert planfile.verify(base="main", cwd=closed).not_run == [COMMAND]
    planfile.verify("task", yes=True, cwd=closed)
    result = planfile.verify(base="main", cwd=closed)
    assert (result.not_run, result.failed) == ([], [COMMAND])


def test_a_yes_that_runs_nothing_is_told_beside_the_report(closed):
    done = closed.run("verify", "--base", "main", "--yes", "--format", "markdown")
    assert "name a plan to run its validators" in done.err


def test_the_other_usual_name_of_a_base_is_suggested(closed):
    assert "Did you mean `main`?" in closed.run("verify", "--base", "master").err


def test_a_task_that_did_no_work_ties_its_plan_to_no_branch(repo):
    repo.commit_plan(changes="- src/app.py: a\n- src/util.py: b\n- README.md: c")
    assert planfile.act("task", yes=True, cwd=repo).ok
    repo.git("switch", "-qc", "typo")
    planfile.cancel(cwd=repo)
    repo.git("checkout", "-q", PLAN)
    repo.commit({"src/app.py": "A typo is fixed.\n"})
    assert planfile.verify(base="main", cwd=repo).plans == []
