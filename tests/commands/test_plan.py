"""Entering plan mode, with a new plan or an existing one."""

import pytest
from support import LONG_AGO, PLAN, cannot_run, fields, plan_text, refused

import planfile


def test_a_new_slug_creates_a_stamped_plan_and_starts_its_task(repo):
    result = planfile.plan("task", template="fix", goal="Stop the crash.", cwd=repo)
    assert fields(result, "path", "slug", "created", "model") == (PLAN, "task", True, "sonnet")
    assert (result.brief, result.revision) == (None, None)
    plan = planfile.show(cwd=repo)
    assert fields(plan, "kind", "goal", "head") == ("fix", "Stop the crash.", repo.head)
    assert (repo.mode, repo.events) == ("plan", ["plan"])


@pytest.mark.parametrize("name", ["task", PLAN, None])
def test_a_replan_briefs_keeps_the_earlier_text_and_stamps_anew(repo, name):
    repo.plan()
    planfile.plan("task", cwd=repo)
    before = repo.read(PLAN)
    repo.commit({"src/app.py": "x\n"})
    result = planfile.plan(name, cwd=repo)
    assert (result.created, result.revision) == (False, ".planfile/revisions/task/2.md")
    assert fields(result.brief, "reasons", "advice") == (["commits"], "review")
    assert repo.read(result.revision) == before
    assert repo.read(PLAN).partition("## goal")[2] == before.partition("## goal")[2]
    assert fields(repo.verdict(), "stale", "advice") == (False, "proceed")


def test_the_command_prints_the_brief(repo):
    repo.plan()
    repo.commit({"src/app.py": "x\n"}, "Rewrite the app")
    assert "Rewrite the app (tester)" in repo.run("plan", "task").out


def test_uncommitted_edits_are_no_news_after_a_replan(repo):
    repo.plan()
    repo.write("src/app.py", "x\n")
    assert planfile.plan("task", cwd=repo).brief.advice == "review"
    assert repo.verdict().advice == "proceed"


def test_a_replan_reopens_a_closed_plan(repo):
    repo.approve()
    planfile.done(cwd=repo)
    planfile.plan("task", cwd=repo)
    assert fields(planfile.show(cwd=repo), "status", "mode") == ("open", "plan")


@pytest.mark.parametrize(
    ("arrange", "event"),
    [
        (lambda repo: None, "plan"),
        (lambda repo: repo.write("src/app.py", "x\n"), "plan"),
        (lambda repo: (repo / "src/app.py").unlink(), "replan"),
        (lambda repo: repo.plan(generated=LONG_AGO), "replan"),
        (lambda repo: planfile.plan("task", cwd=repo), "replan"),
    ],
    ids=["fresh draft", "advice review", "advice replan", "stale", "active"],
)
def test_taking_up_a_fresh_draft_is_not_logged_as_a_replan(repo, arrange, event):
    repo.plan()
    arrange(repo)
    planfile.plan("task", cwd=repo)
    assert repo.events[-1] == event


def test_one_task_at_a_time(repo):
    planfile.plan("task", cwd=repo)
    with refused("busy", "`task` is active"):
        planfile.plan("other", cwd=repo)
    assert not (repo / ".temp/other").exists()


def test_without_a_task_it_needs_a_slug(repo):
    with cannot_run("no-task"):
        planfile.plan(cwd=repo)


def test_a_slug_is_found_among_the_configured_plans(repo):
    repo.write(".planfile.toml", 'plans = ["docs/*.md"]\n')
    repo.write("docs/task.md", plan_text())
    assert planfile.plan("task", cwd=repo).path == "docs/task.md"


def test_a_foreign_plan_does_not_hold_its_name(repo):
    text = "# Idea\n\n## Files to Modify\n- `src/app.py`\n"
    repo.write(".planfile.toml", 'plans = ["docs/*.md"]\n')
    repo.write("docs/task.md", text)
    assert fields(planfile.plan("task", cwd=repo), "path", "created") == (PLAN, True)
    assert repo.read("docs/task.md") == text
