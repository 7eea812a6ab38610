from datetime import UTC, datetime, timedelta

import pytest
from support import BIN, NUMBERED, Repo, block

import planfile


def judged(repo, **options):
    (verdict,) = planfile.stale(cwd=repo, **options).plans
    return verdict


def rule(repo):
    verdict = judged(repo)
    assert verdict.stale is bool(verdict.reasons)
    return verdict.reasons, verdict.commits_since


@pytest.mark.parametrize(("seconds", "reasons"), [(86400, []), (86401, ["age"]), (90000, ["age"])])
def test_age(repo, seconds, reasons):
    repo.plan(generated="2026-05-18T16:22+02:00")
    now = datetime(2026, 5, 18, 14, 22, tzinfo=UTC) + timedelta(seconds=seconds)
    assert (judged(repo, now=now).reasons, judged(repo, now=now).age_seconds) == (reasons, seconds)
    assert judged(repo, now=now, max_age="1d 2h").reasons == []


def test_commits_count_unless_they_change_only_plans(repo):
    repo.git("add", repo.plan(), repo.plan("other", header="status: done\n"))
    repo.commit()
    assert rule(repo) == ([], 0)
    repo.commit()
    assert rule(repo) == (["commits"], 1)
    repo.edit(".temp/task/plan.md", "Edit it.", "Edit.")
    repo.commit({"README.md": "x\n"})
    assert rule(repo) == (["commits"], 2)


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
    assert (rule(repo)[0], judged(repo).advice) == (["rewritten"], "proceed")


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
    verdict = judged(repo / "src")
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
    assert judged(parent).advice == "proceed"
    inner.plan()
    inner.commit({"src/app.py": "x\n"})
    assert rule(inner) == (["commits"], 1)
    assert (rule(parent), judged(parent).advice) == (([], 0), "review")


def test_a_shallow_clone(repo, tmp_path):
    base = repo.head
    repo.git("add", repo.plan(blocks=block("src/app.py", "line 1\n", "one\n")))
    repo.commit()
    repo.commit()
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    verdict = judged(clone)
    assert (verdict.reasons, verdict.commits_since, verdict.advice) == (
        ["base-missing"],
        None,
        "review",
    )
    assert (verdict.blocks[0].state, "git fetch --unshallow" in verdict.hint) == ("applies", True)
    clone.write("src/app.py", "other\n")
    assert judged(clone).advice == "replan"
    clone.git("fetch", "-q", "--depth=1", "origin", base)
    assert rule(clone) == (["base-missing"], None)
    clone.git("fetch", "-q", "--unshallow")
    assert rule(clone) == (["commits"], 1)


def test_a_partial_clone_fetches_nothing(repo, tmp_path):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git(
        "add",
        repo.plan(
            changes="- src/app.py: a\n- src/util.py: b",
            blocks=block("src/app.py", "line 1\n", "x\n"),
        ),
    )
    repo.git("add", repo.plan("lost", header=f"head: {'1' * 40}\n"))
    repo.git("mv", "src/util.py", "src/moved.py")
    repo.commit({"src/app.py": NUMBERED + "more\n", "src/moved.py": "helper = 1\n#\n"})
    clone = repo.clone(tmp_path / "clone", "--filter=blob:none")
    packs = sorted((clone / ".git/objects/pack").iterdir())
    lost, task = planfile.stale(cwd=clone).plans
    assert (lost.reasons, task.reasons, task.blocks[0].state) == (
        ["base-missing"],
        ["commits"],
        "applies",
    )
    assert sorted((clone / ".git/objects/pack").iterdir()) == packs


def test_reading_leaves_the_index_alone_and_writes_no_state(repo):
    repo.plan()
    repo.write("src/util.py", "helper = 1\n")
    index = (repo / ".git/index").read_bytes()
    planfile.status(cwd=repo)
    assert (repo / ".git/index").read_bytes() == index
    assert not (repo / ".planfile").exists()


def test_inside_a_git_hook_of_this_and_another_repository(repo, tmp_path):
    other = Repo.create(tmp_path / "other")
    other.commit({"a": "a\n"})
    repo.plan()
    assert (
        repo.json("stale", GIT_DIR=str(other / ".git"), GIT_INDEX_FILE=str(other / ".git/index"))[
            "plans"
        ][0]["files"]
        == []
    )
    repo.write(".git/hooks/pre-commit", f"#!/bin/sh\n'{BIN}/planfile' stale --json > .git/seen\n")
    (repo / ".git/hooks/pre-commit").chmod(0o755)
    repo.commit({"src/app.py": "x\n"})
    assert '"advice": "review"' in repo.read(".git/seen")


@pytest.mark.parametrize("reflog", [True, False])
def test_without_head_the_base_is_inferred(repo, reflog):
    repo.git("checkout", "-q", "--orphan", "dated")
    base = repo.commit(date="2026-05-18T14:00:00Z")
    repo.commit(date="2026-05-18T15:00:00Z")
    if not reflog:
        (repo / ".git/logs/HEAD").unlink()
    repo.plan(generated="2026-05-18T14:22Z", header="")
    verdict = judged(repo)
    assert (verdict.base, verdict.base_source, verdict.commits_since) == (base, "inferred", 1)


@pytest.mark.parametrize(
    "parts",
    [{"header": "head: --output=x\n"}, {"generated": "now"}, {"generated": "2999-01-01T00:00Z"}],
)
def test_a_plan_that_cannot_be_judged_is_never_fresh_and_hides_no_other(repo, parts):
    repo.plan("bad", **parts)
    repo.write(".temp/binary/plan.md", b"\xff\xfe")
    repo.plan("good")
    report = repo.json("stale", "--fail-on", "never", status=1)
    assert [(plan["slug"], plan["stale"], bool(plan["error"])) for plan in report["plans"]] == [
        ("bad", True, True),
        ("binary", True, True),
        ("good", False, False),
    ]
