"""The fixed rule: each reason why a plan is stale, in each kind of repository."""

from datetime import UTC, datetime, timedelta

import pytest
from support import BIN, FIVE, LONG_AGO, NUMBERED, PLAN, Repo, block, fields

import planfile


def rule(repo):
    verdict = repo.verdict()
    assert verdict.stale is bool(verdict.reasons)
    return verdict.reasons, verdict.commits_since


def test_a_plan_made_just_now_at_head_is_fresh(repo):
    repo.plan()
    assert rule(repo) == ([], 0)
    assert fields(repo.verdict(), "base", "head", "hint") == (repo.head, repo.head, None)


@pytest.mark.parametrize(
    ("setting", "argument", "seconds", "reasons"),
    [
        (None, None, 86400, []),
        (None, None, 86401, ["age"]),
        (None, "1d 2h", 93600, []),
        (None, "1d 2h", 93601, ["age"]),
        ("1h", None, 3600, []),
        ("1h", None, 3601, ["age"]),
        ("1h", "2h", 3601, []),
    ],
)
def test_age(repo, setting, argument, seconds, reasons):
    if setting:
        repo.write(".planfile.toml", f'max_age = "{setting}"\n')
    repo.plan(generated="2026-05-18T16:22+02:00")
    now = datetime(2026, 5, 18, 14, 22, tzinfo=UTC) + timedelta(seconds=seconds)
    verdict = repo.verdict(now=now, max_age=argument)
    assert fields(verdict, "stale", "reasons", "age_seconds") == (bool(reasons), reasons, seconds)


@pytest.mark.parametrize(
    ("minutes", "error"), [(1, None), (24 * 60, "the plan is dated in the future")]
)
def test_a_clock_may_be_a_little_ahead(repo, minutes, error):
    repo.plan(generated=LONG_AGO)
    now = datetime.fromisoformat(LONG_AGO) - timedelta(minutes=minutes)
    assert fields(repo.verdict(now=now), "stale", "error") == (bool(error), error)


def test_every_commit_counts_even_an_empty_one(repo):
    repo.plan()
    repo.commit()
    assert rule(repo) == (["commits"], 1)
    repo.commit({"README.md": "x\n"})
    assert rule(repo) == (["commits"], 2)


def test_a_commit_of_only_plans_does_not_count(repo):
    repo.git("add", repo.plan(), repo.plan("other", header="status: done\n"))
    repo.commit()
    assert rule(repo) == ([], 0)


def test_a_commit_of_a_plan_and_another_file_counts(repo):
    repo.git("add", repo.plan())
    repo.commit({"README.md": "x\n"})
    assert rule(repo) == (["commits"], 1)


def test_neither_another_branchs_commit_nor_a_new_branch_counts(repo):
    repo.plan()
    repo.commit({"README.md": "x\n"})
    repo.git("checkout", "-qb", "topic", "HEAD~")
    assert rule(repo) == ([], 0)


def test_a_base_that_is_not_here(repo):
    repo.plan(header=f"head: {'1' * 40}\n")
    assert rule(repo) == (["base-missing"], None)
    assert f"git fetch origin {'1' * 40}" in repo.verdict().hint


def test_every_reason_that_holds_is_given(repo):
    repo.plan(generated=LONG_AGO)
    repo.commit()
    assert rule(repo) == (["age", "commits"], 1)


def test_a_commit_in_plan_mode_counts_and_one_in_act_mode_does_not(repo):
    repo.plan()
    planfile.plan("task", cwd=repo)
    repo.commit({"README.md": "x\n"})
    assert rule(repo) == (["commits"], 1)
    planfile.act(yes=True, if_stale="proceed", cwd=repo)
    repo.commit({"src/app.py": "x\n"})
    assert rule(repo) == (["commits"], 1)


def test_a_commit_after_a_replan_counts(repo):
    repo.approve()
    planfile.plan(cwd=repo)
    repo.commit({"src/app.py": "x\n"})
    assert rule(repo) == (["commits"], 1)


def test_the_tasks_commit_counts_for_another_plan(repo):
    repo.plan("other")
    repo.approve()
    repo.commit({"src/app.py": "x\n"})
    assert [plan.path for plan in planfile.stale(cwd=repo).plans if not plan.stale] == [PLAN]


def test_the_tasks_own_merge_does_not_count(repo):
    repo.approve()
    repo.git("switch", "-qc", "side")
    repo.commit({"src/app.py": "x\n"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "side")
    assert rule(repo) == ([], 0)


@pytest.mark.parametrize(
    "command",
    [
        ("commit", "--amend", "-qm", "x"),
        ("reset", "-q", "--hard", "HEAD~"),
        ("checkout", "-q", "--orphan", "o"),
    ],
)
def test_rewritten(repo, command):
    repo.commit({"README.md": "x\n"})
    repo.plan()
    repo.git(*command)
    assert rule(repo)[0] == ["rewritten"]


def test_after_a_rebase(repo):
    repo.git("checkout", "-qb", "topic")
    repo.commit({"README.md": "x\n"})
    repo.plan()
    repo.git("checkout", "-q", "main")
    repo.commit({"other": "x\n"})
    repo.git("rebase", "-q", "main", "topic")
    assert (rule(repo)[0], repo.verdict().advice) == (["rewritten"], "proceed")


@pytest.mark.parametrize("main_moves", [False, True])
def test_on_a_pull_requests_merge_commit(repo, main_moves):
    repo.git("checkout", "-qb", "topic")
    repo.commit({"README.md": "before the plan\n"})
    repo.git("add", repo.plan())
    repo.commit()
    repo.git("checkout", "-q", "--detach", "main")
    if main_moves:
        repo.commit({"other": "x\n"})
    repo.git("merge", "-q", "--no-ff", "topic")
    assert rule(repo)[0] == (["commits"] if main_moves else [])


def test_sha256_detached_and_from_a_subfolder(tmp_path):
    repo = Repo.create(tmp_path / "$HOME é", "--object-format=sha256")
    repo.commit({"src/app.py": NUMBERED})
    repo.git("checkout", "-q", "--detach")
    assert planfile.new("draft", cwd=repo).branch is None
    planfile.done("draft", cwd=repo)
    repo.plan(blocks=block("src/app.py", "line 1\nline 2\nline 3\n", "one\nline 2\nline 3\n"))
    repo.commit({"src/app.py": NUMBERED.replace("line 3\n", "three\n")})
    verdict = Repo(repo / "src").verdict()
    assert (len(verdict.base), verdict.commits_since, verdict.blocks[0].state) == (64, 1, "merges")


def test_a_linked_worktree_has_its_own_head(repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked")
    linked.plan()
    repo.commit()
    assert rule(linked) == ([], 0)


def test_a_submodule_from_inside_and_outside(repo, tmp_path):
    parent = Repo.create(tmp_path / "parent")
    parent.git("submodule", "-q", "add", f"file://{repo.path}", "lib")
    parent.commit()
    inner = Repo(parent / "lib")
    parent.plan(changes="- lib/src/app.py: edit")
    assert parent.verdict().advice == "proceed"
    inner.plan()
    inner.commit({"src/app.py": "x\n"})
    assert rule(inner) == (["commits"], 1)
    assert (rule(parent), parent.verdict().advice) == (([], 0), "review")


def test_a_shallow_clone(repo, tmp_path):
    base = repo.head
    repo.git("add", repo.plan(blocks=block("src/app.py", "line 1\n", "one\n")))
    repo.commit()
    repo.commit()
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    verdict = clone.verdict()
    assert (rule(clone), verdict.advice) == ((["base-missing"], None), "review")
    assert (verdict.blocks[0].state, "git fetch --unshallow" in verdict.hint) == ("applies", True)
    clone.write("src/app.py", "other\n")
    assert clone.verdict().advice == "replan"
    clone.git("fetch", "-q", "--depth=1", "origin", base)
    assert rule(clone) == (["base-missing"], None)
    clone.git("fetch", "-q", "--unshallow")
    assert rule(clone) == (["commits"], 1)


def test_reading_leaves_the_index_alone_and_writes_no_state(repo):
    repo.plan()
    repo.write("src/util.py", "helper = 1\n")
    index = (repo / ".git/index").read_bytes()
    planfile.status(cwd=repo)
    assert (repo / ".git/index").read_bytes() == index
    assert not (repo / ".planfile").exists()


def test_a_partial_clone_fetches_nothing(repo, tmp_path):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("add", repo.plan(changes="- src/app.py: a\n- src/util.py: b", blocks=FIVE))
    repo.git("add", repo.plan("lost", header=f"head: {'1' * 40}\n"))
    repo.git("mv", "src/util.py", "src/moved.py")
    repo.commit({"src/app.py": NUMBERED + "more\n", "src/moved.py": "helper = 1\n#\n"})
    clone = repo.clone(tmp_path / "clone", "--filter=blob:none")
    packs = sorted((clone / ".git/objects/pack").iterdir())
    lost, task = planfile.stale(cwd=clone).plans
    assert lost.reasons == ["base-missing"]
    assert (task.reasons, task.blocks[0].state) == (["commits"], "applies")
    assert sorted((clone / ".git/objects/pack").iterdir()) == packs


def test_inside_a_git_hook_of_another_repository(repo, tmp_path):
    other = Repo.create(tmp_path / "other")
    other.commit({"a": "a\n"})
    repo.plan()
    inherited = {"GIT_DIR": str(other / ".git"), "GIT_INDEX_FILE": str(other / ".git/index")}
    assert repo.json("stale", **inherited)["plans"][0]["files"] == []


def test_inside_a_git_hook_of_this_repository(repo):
    repo.plan()
    repo.write(".git/hooks/pre-commit", f"#!/bin/sh\n'{BIN}/planfile' stale --json > .git/seen\n")
    (repo / ".git/hooks/pre-commit").chmod(0o755)
    repo.commit({"src/app.py": "x\n"})
    assert '"advice": "review"' in repo.read(".git/seen")
