"""The mode, the active task, and where each plan stands."""

import pytest
from support import LONG_AGO, PLAN, fields

import planfile


def rows(repo, *names, **options):
    return [fields(row, *names) for row in planfile.status(cwd=repo, **options).plans]


def test_the_active_task(repo):
    repo.plan("other")
    names = ("mode", "active", "active_path")
    assert fields(planfile.status(cwd=repo), *names) == ("off", None, None)
    repo.approve()
    assert fields(planfile.status(cwd=repo), *names) == ("act", "task", PLAN)
    assert fields(planfile.status("other", cwd=repo), *names) == ("act", "task", PLAN)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({}, (True, False, [], "proceed")),
        ({"risks": "- bare"}, (False, False, [], "proceed")),
        ({"generated": LONG_AGO}, (True, True, ["age"], "proceed")),
        ({"header": f"head: {'1' * 40}\n"}, (True, True, ["base-missing"], "review")),
    ],
)
def test_a_row(repo, parts, expected):
    repo.plan(**parts)
    assert rows(repo, "valid", "stale", "reasons", "advice") == [expected]


def test_a_closed_plan_is_listed_on_request_and_not_judged(repo):
    repo.plan(generated=LONG_AGO, header="status: done\n")
    assert rows(repo, "status") == []
    assert rows(repo, "status", "stale", "advice", closed=True) == [("done", None, None)]


def test_a_foreign_plan_is_neither_valid_nor_invalid(repo):
    repo.commit({".planfile.toml": 'plans = ["idea.md"]\n'})
    repo.write("idea.md", "# Idea\n\n## Files to Modify\n- `src/app.py`\n")
    assert rows(repo, "slug", "valid") == [("idea", None)]


def test_the_active_plan_is_listed_even_when_it_is_gone(repo):
    repo.approve()
    (repo / PLAN).unlink()
    assert rows(repo, "slug", "valid", "stale") == [("task", False, True)]
    assert "plan.md, is gone" in repo.run("status").out


def test_an_overlap_is_a_file_that_two_open_plans_change(repo):
    repo.plan("a", changes="- src/app.py: x\n- src/util.py: y")
    repo.plan("b", approach="See `src/util.py`.")
    repo.plan("c", header="status: done\n")
    (overlap,) = planfile.status(closed=True, cwd=repo).overlaps
    assert (overlap.path, overlap.plans) == ("src/app.py", ["a", "b"])


def test_a_stale_or_invalid_plan_does_not_fail_the_command(repo):
    repo.plan(generated=LONG_AGO, risks="- bare")
    assert repo.run("status").returncode == 0


def test_a_slug_of_another_worktree_gets_a_pointer(repo, tmp_path):
    repo.plan()
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    with pytest.raises(planfile.PlanfileError) as raised:
        planfile.status("task", cwd=tmp_path / "other")
    assert raised.value.hint == f"It is in another worktree: {repo / '.temp/task/plan.md'}"


def test_the_verdicts_do_not_depend_on_how_the_plans_are_shared_out(repo):
    repo.commit({".planfile.toml": 'plans = ["specs/*/plan.md"]\n'})
    text = "# Plan\n\n## Files to modify\n\n- `src/app.py`\n"
    repo.commit({f"specs/{number:03}-change/plan.md": text for number in range(24)})
    repo.commit({"specs/000-change/research.md": "Notes.\n"})
    assert {plan.stale for plan in planfile.status(jobs=2, cwd=repo).plans} == {False}
