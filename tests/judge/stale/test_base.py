"""The commit that a plan was made against: the one it records, or else the likeliest."""

import os
from datetime import datetime

import pytest
from support import PLAN, Repo, fields

import planfile

FOREIGN = "# Idea\n\n## Files to Modify\n- `src/app.py`\n"


def base(repo, plan="task"):
    (verdict,) = planfile.stale(plan, cwd=repo).plans
    return fields(verdict, "base", "base_source", "inferred_from")


def at(time):
    return f"2026-05-18T{time}Z"


def save(repo, path, time):
    seconds = datetime.fromisoformat(at(time)).timestamp()
    os.utime(repo / path, (seconds, seconds))


@pytest.fixture
def dated(tmp_path):
    """A repository with a commit at 14:00:00 and one at 14:22:30, and those two commits."""
    repo = Repo.create(tmp_path / "dated")
    first = repo.commit({"src/app.py": "x\n"}, date=at("14:00:00"))
    return repo, [first, repo.commit(date=at("14:22:30"))]


def test_a_recorded_head_wins_over_the_time(dated):
    repo, commits = dated
    repo.plan(generated=at("15:00"), header=f"head: {commits[0]}\n")
    assert base(repo) == (commits[0], "recorded", None)


def test_a_plan_made_before_the_first_commit(tmp_path):
    repo = Repo.create(tmp_path / "empty")
    repo.plan(header="head: none\n")
    assert (base(repo), repo.verdict().reasons) == ((None, "recorded", None), [])
    repo.commit()
    assert fields(repo.verdict(), "reasons", "commits_since") == (["commits"], 1)


@pytest.mark.parametrize("reflog", [True, False])
@pytest.mark.parametrize(("time", "index"), [("14:22:29", 0), ("14:22:30", 1)])
def test_without_a_head_it_is_where_head_was_at_that_time(dated, reflog, time, index):
    repo, commits = dated
    if not reflog:
        (repo / ".git/logs/HEAD").unlink()
    repo.plan(generated=at(time), header="")
    assert base(repo) == (commits[index], "inferred", "generated")


def test_the_reflog_wins_over_the_dates_of_commits(dated):
    repo, commits = dated
    repo.git("checkout", "-q", "--detach", commits[0], GIT_COMMITTER_DATE=at("15:00:00"))
    repo.git("checkout", "-q", "main", GIT_COMMITTER_DATE=at("17:00:00"))
    repo.plan(generated=at("16:00"), header="")
    assert base(repo)[0] == commits[0]


@pytest.mark.parametrize(
    ("generated", "saved", "index"),
    [
        ("14:22", "14:22:10", 0),
        ("14:22", "14:22:50", 1),
        ("14:22", "14:23:00", 0),
        ("14:22:05", "14:22:50", 0),
    ],
)
def test_the_files_time_says_where_in_a_whole_minute(dated, generated, saved, index):
    repo, commits = dated
    repo.plan(generated=at(generated), header="")
    save(repo, PLAN, saved)
    assert base(repo)[0] == commits[index]


def test_an_undated_plan_goes_by_its_files_time(dated):
    repo, commits = dated
    repo.write("idea.md", FOREIGN)
    save(repo, "idea.md", "14:10:00")
    assert base(repo, "idea.md") == (commits[0], "inferred", "saved")


def test_an_undated_plan_in_git_goes_by_the_parent_of_the_commit_that_added_it(dated):
    repo, commits = dated
    repo.commit({"idea.md": FOREIGN})
    save(repo, "idea.md", "14:10:00")
    assert base(repo, "idea.md") == (commits[1], "inferred", "added")


def test_a_plan_that_was_added_in_a_merge_commit(dated):
    repo, commits = dated
    repo.git("switch", "-qc", "side", commits[0])
    repo.commit({"side.py": ""})
    repo.git("switch", "-q", "-")
    repo.git("merge", "-q", "--no-commit", "side")
    repo.commit({"idea.md": FOREIGN})
    assert base(repo, "idea.md") == (commits[1], "inferred", "added")


@pytest.mark.parametrize("plan", ["task", "idea.md"])
def test_a_base_beyond_a_shallow_clone_is_missing(dated, tmp_path, plan):
    repo, _ = dated
    repo.git("add", repo.plan(generated=at("14:10"), header=""))
    repo.commit({"idea.md": FOREIGN})
    shallow = repo.clone(tmp_path / "shallow", "--depth=1")
    (verdict,) = planfile.stale(plan, max_age="9999w", cwd=shallow).plans
    assert fields(verdict, "reasons", "advice") == (["base-missing"], "review")
