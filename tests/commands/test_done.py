"""Leaving the mode with `done` and `cancel`."""

import re

import pytest
from support import FIVE, PLAN, cannot_run, fields, refused

import planfile
from planfile.base.store import record_name


@pytest.mark.parametrize(("abandon", "status"), [(False, "done"), (True, "abandoned")])
def test_done_closes_the_plan_and_changes_no_other_line(repo, abandon, status):
    repo.approve()
    before = repo.read(PLAN)
    closing = planfile.done(abandon=abandon, cwd=repo)
    assert (closing.path, closing.status, repo.mode) == (PLAN, status, "off")
    assert planfile.show("task", cwd=repo).status == status
    added = rf"status: {status}\napproved_at: \S+\namended: no\nlast_verify: none\n"
    assert re.subn(added, "", repo.read(PLAN)) == (before, 1)
    assert fields(repo.decisions[-1], "event", "outcome", "mode") == ("done", status, "off")


def test_cancel_leaves_the_plan_as_it_was_before_the_approval(repo):
    before = repo.read(repo.plan())
    planfile.act("task", yes=True, cwd=repo)
    assert fields(planfile.cancel(cwd=repo), "path", "status", "warning") == (PLAN, "open", None)
    assert (repo.mode, repo.read(PLAN)) == ("off", before)
    assert fields(repo.decisions[-1], "event", "outcome", "mode") == ("cancel", "open", "off")


def test_closing_another_plan_leaves_the_task_alone(repo):
    repo.approve()
    other = repo.plan("other")
    assert fields(planfile.done("other", cwd=repo), "path", "status") == (other, "done")
    assert repo.mode == "act"
    assert fields(repo.decisions[-1], "slug", "task", "mode") == ("other", None, "act")


def test_an_invalid_plan_can_be_closed(repo):
    repo.plan(risks="- bare")
    assert fields(planfile.done("task", cwd=repo), "status", "warning") == ("done", None)


@pytest.mark.parametrize("leave", [planfile.done, planfile.cancel])
def test_without_a_task_there_is_nothing_to_leave(repo, leave):
    repo.plan()
    with cannot_run("no-task"):
        leave(cwd=repo)


@pytest.mark.parametrize("name", [None, "task", PLAN])
def test_the_mode_is_left_even_without_the_plan(repo, name):
    planfile.plan("task", cwd=repo)
    (repo / PLAN).unlink()
    closing = planfile.done(name, cwd=repo)
    assert (closing.path, closing.status, bool(closing.warning)) == (PLAN, None, True)
    assert (repo.mode, (repo / PLAN).exists()) == ("off", False)


def test_an_unreadable_plan_is_an_error_unless_it_is_the_tasks(repo):
    repo.approve()
    repo.write(PLAN, b"\xff\xfe")
    assert (planfile.done("task", cwd=repo).status, repo.mode) == (None, "off")
    with pytest.raises(planfile.PlanfileError):
        planfile.done("task", cwd=repo)


@pytest.mark.parametrize("applied", [False, True])
def test_abandoning_names_rollback_if_there_is_something_to_undo(repo, applied):
    repo.approve(blocks=FIVE)
    if applied:
        planfile.apply(cwd=repo)
    done = repo.run("done", "--abandon")
    assert (done.returncode, f"`planfile rollback {PLAN}`" in done.out) == (0, applied)


@pytest.mark.parametrize("name", ["committed.json", record_name("undo/", PLAN)])
def test_damaged_state_keeps_nobody_in_the_mode(repo, name):
    repo.approve()
    repo.write(f".planfile/{name}", "")
    assert planfile.done(cwd=repo).status == "done"
    assert not (repo / ".planfile/task.json").exists()


@pytest.mark.parametrize(
    ("validator", "runs", "warning"),
    [
        ("true", [], None),
        ("true", [{}], "the last `verify` failed: the work did not match the plan"),
        ("true", [{"phase": 1}], "the last `verify` did not cover the last phase"),
        ("false", [{"phase": 1}], "the last `verify` failed: a validator did not pass"),
        ("false", [{}, {"run": False}], "the last `verify` failed: a validator did not pass"),
    ],
)
@pytest.mark.parametrize("paused", [False, True])
def test_done_says_how_the_last_verify_fell_short(repo, validator, runs, warning, paused):
    changes = "### One\n- src/app.py: edit\n### Two\n- src/util.py: edit"
    repo.approve(changes=changes, validators=f"- test ({validator})")
    repo.write("src/app.py", "x\n")
    for options in runs:
        planfile.verify(cwd=repo, **options)
    if paused:
        planfile.cancel(cwd=repo)
    assert planfile.done("task", cwd=repo).warning == warning


def test_a_verify_that_passes_clears_an_earlier_failure(repo):
    repo.approve(validators="- test (grep -q x src/app.py)")
    assert not planfile.verify(cwd=repo).ok
    repo.write("src/app.py", "x\n")
    assert planfile.verify(cwd=repo).ok
    assert planfile.done(cwd=repo).warning is None


def test_a_verify_that_only_compares_clears_an_earlier_difference(repo):
    repo.approve(validators="- test (true)")
    assert not planfile.verify(cwd=repo).ok
    repo.write("src/app.py", "x\n")
    assert planfile.verify(run=False, cwd=repo).ok
    assert planfile.done(cwd=repo).warning is None


def test_a_verify_of_the_last_phase_covers_the_plan(repo):
    repo.approve(changes="### One\n- src/app.py: edit\n### Two\n- src/util.py: edit")
    repo.commit({"src/app.py": "x\n", "src/util.py": "x\n"})
    assert planfile.verify(phase=2, cwd=repo).ok
    assert planfile.done(cwd=repo).warning is None


def test_the_first_phase_covers_a_plan_without_headings(repo):
    repo.approve()
    repo.write("src/app.py", "x\n")
    assert planfile.verify(phase=1, cwd=repo).ok
    assert planfile.done(cwd=repo).warning is None


@pytest.mark.parametrize("command", ["done", "stamp", "status", "act --yes", "plan", "show"])
@pytest.mark.parametrize(
    "path", ["./package.json", "src/app.py", "./Makefile", "./requirements.txt", "README.md"]
)
def test_a_file_that_is_no_plan_is_left_alone(repo, command, path):
    repo.commit({path: "# Plan: update src/util.py\n"})
    error = repo.json(*command.split(), path, status=2)["error"]
    assert (error["code"], error["message"]) == ("no-plan", f"`{path}` is not a plan")
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("path", ["API.md", "docs/guide.md", ".claude/agents/x.md", "SECURITY.md"])
def test_a_document_is_not_closed_on_a_guess(repo, path):
    repo.commit({path: "# The API\n\nIt is in `src/app.py`.\n"})
    with cannot_run("no-plan"):
        planfile.done(path, cwd=repo)
    assert repo.git("status", "--porcelain") == ""


def test_a_stamp_makes_a_document_a_plan(repo):
    repo.write("ideas.md", "# Ideas\n\nThink it over.\n")
    planfile.stamp("ideas.md", cwd=repo)
    assert planfile.done("ideas.md", cwd=repo).closed == ["ideas.md"]


def test_a_glob_makes_no_other_file_a_plan(repo):
    files = ["docs/a.md", "docs/plan.txt", "docs/CHANGELOG.md", "docs/conf.py", "docs/data.json"]
    repo.commit({".planfile.toml": 'plans = ["docs/*"]\n', **dict.fromkeys(files, "# Words\n")})
    assert [row.path for row in planfile.status(cwd=repo).plans] == files[:2]


def test_a_plan_in_planfiles_format_may_have_no_extension(repo):
    repo.write("TODO", repo.read(repo.plan()))
    assert planfile.done("TODO", cwd=repo).closed == ["TODO"]


def test_if_one_plan_cannot_be_written_nothing_changes(repo):
    repo.approve(blocks=FIVE)
    planfile.apply(cwd=repo)
    other = repo.plan("other")
    before = repo.read(PLAN), repo.read(other), repo.events
    (repo / other).chmod(0o444)
    with refused("read-only"):
        planfile.done("task", "other", cwd=repo)
    assert (repo.read(PLAN), repo.read(other), repo.events) == before
    assert planfile.rollback(cwd=repo).restored == ["src/app.py"]


def test_a_task_whose_plan_is_lost_keeps_its_undo_data(repo):
    repo.approve(blocks=FIVE)
    planfile.apply(cwd=repo)
    text = repo.read(PLAN)
    (repo / PLAN).unlink()
    assert planfile.done(cwd=repo).closed == []
    repo.write(PLAN, text)
    assert planfile.rollback("task", cwd=repo).restored == ["src/app.py"]
