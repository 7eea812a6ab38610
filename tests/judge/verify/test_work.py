"""`verify` counts the task's work and nobody else's."""

import shutil
import signal
import subprocess
import time

import pytest
from support import BIN, LONG_AGO, NUMBERED, Repo, fields

import planfile

THEIRS = {"src/app.py": NUMBERED + "theirs\n"}


def lists(repo, *names, **options):
    return fields(planfile.verify(cwd=repo, **options), *names)


def lose_reflog(repo):
    repo.git("config", "core.logAllRefUpdates", "false")
    shutil.rmtree(repo / ".git/logs")


@pytest.mark.parametrize("reflog", [True, False])
@pytest.mark.parametrize(
    "how",
    [
        ["pull -q --ff-only"],
        ["pull -q --no-rebase --no-ff --no-edit"],
        ["fetch -q", "reset -q --hard origin/main"],
        ["fetch -q", "switch -q --detach origin/main"],
        ["pull -q ../repo main"],
    ],
)
def test_a_teammates_commit_does_not_do_the_work(repo, clone, how, reflog):
    if not reflog:
        lose_reflog(clone)
    clone.approve()
    repo.commit(THEIRS)
    for command in how:
        clone.git(*command.split())
    reasons = {"src/app.py": "changed only by others' commits"}
    assert lists(clone, "ok", "done", "pulled", "reasons") == (False, [], [], reasons)
    clone.commit({"src/app.py": "mine\n"})
    assert lists(clone, "ok", "done") == (True, ["src/app.py"])


@pytest.mark.parametrize("pushed", [False, True])
def test_without_a_reflog_the_tasks_own_commit_does_not_make_it_stale(clone, pushed):
    lose_reflog(clone)
    clone.approve()
    clone.commit({"src/app.py": "mine\n", "vendor/x": ""})
    if pushed:
        clone.git("push", "-q", "origin", "HEAD:topic")
    assert fields(clone.verdict(), "stale", "advice") == (False, "proceed")
    assert lists(clone, "done", "forbidden") == (["src/app.py"], ["vendor/x"])


def test_an_earlier_commit_is_not_the_tasks_because_a_rebase_copied_it(repo, clone):
    clone.commit({"src/app.py": "earlier\n" + NUMBERED})
    clone.approve()
    repo.commit(THEIRS, "Theirs")
    clone.git("pull", "-q", "--rebase")
    assert lists(clone, "missing") == (["src/app.py"],)


def test_an_amended_commit_is_the_tasks(repo):
    repo.approve()
    repo.write("src/app.py", "x\n")
    repo.git("rm", "-q", "README.md")
    repo.git("commit", "-qa", "--amend", "--no-edit")
    assert lists(repo, "done", "unplanned") == (["src/app.py"], ["README.md"])


@pytest.mark.parametrize(
    ("author", "text", "done"),
    [("tester", "reviewed\n", True), ("Another", "mine\n", True), ("Another", "theirs\n", False)],
)
def test_work_that_comes_back_squashed_is_still_the_tasks(repo, clone, author, text, done):
    clone.approve()
    clone.git("switch", "-qc", "topic")
    clone.commit({"src/app.py": "mine\n"})
    repo.write("src/app.py", text)
    repo.git("commit", "-qam", "Squashed", GIT_AUTHOR_NAME=author)
    clone.git("switch", "-q", "main")
    clone.git("pull", "-q")
    assert lists(clone, "ok") == (done,)


@pytest.mark.parametrize("sign", [{"GIT_AUTHOR_NAME": "Another"}, {"GIT_AUTHOR_DATE": LONG_AGO}])
def test_a_local_branch_that_is_older_or_anothers_is_not_the_tasks(repo, tmp_path, sign):
    repo.approve()
    repo.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    side = Repo(tmp_path / "side")
    side.write("README.md", "x\n")
    side.git("commit", "-qam", "Theirs", **sign)
    repo.git("merge", "-q", "side")
    assert lists(repo, "unplanned", "pulled") == ([], ["README.md"])


def test_what_another_branch_lacks_is_not_the_tasks(repo):
    repo.git("branch", "older")
    repo.commit({"later.txt": "x\n"})
    repo.approve()
    repo.git("switch", "-q", "older")
    assert lists(repo, "unplanned") == ([],)


@pytest.mark.parametrize("name", ["vendor/old.py", "vendor/new.py"])
@pytest.mark.parametrize("approved", [True, False])
def test_what_a_validator_does_in_scope_out_is_forbidden(repo, name, approved):
    repo.commit({"vendor/old.py": "x\n"})
    (repo.approve if approved else repo.plan)(validators=f"- fix (echo y >> {name})")
    repo.write("src/app.py", "x\n")
    result = planfile.verify("task", yes=True, cwd=repo)
    assert result.reasons == {name: "scope.out has vendor/**; a validator did that"}
    assert not result.ok
    assert planfile.verify("task", run=False, cwd=repo).forbidden == [name]


def test_the_last_look_is_after_the_validators(repo):
    repo.approve(validators="- undo (git checkout src/app.py; echo y >> README.md)")
    repo.write("src/app.py", "x\n")
    assert lists(repo, "missing", "unplanned") == (["src/app.py"], ["README.md"])


def test_a_leftover_is_no_work_until_somebody_else_changes_it(repo):
    repo.approve(validators="- test (echo $RANDOM$RANDOM > cache)")
    repo.write("src/app.py", "x\n")
    assert [lists(repo, "ok", run=run) for run in (True, True, False)] == [(True,)] * 3
    repo.write("cache", "mine\n")
    assert lists(repo, "unplanned") == (["cache"],)
    (repo / "cache").unlink()
    assert lists(repo, "ok", run=False) == (True,)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_what_an_interrupted_validator_left_is_no_work(repo, how):
    repo.approve(validators="- test (sleep 0.05; touch cache; sleep 60)")
    repo.write("earlier.txt", "")
    with subprocess.Popen([BIN / "planfile", "verify"], cwd=repo, stderr=subprocess.PIPE) as verify:
        while not (repo / "cache").exists():
            assert verify.poll() is None
            time.sleep(0.01)
        verify.send_signal(how)
    record = repo / ".planfile/leftovers.json"
    for _ in range(1000):  # Until the end has been noted.
        if record.stat().st_mtime_ns >= (repo / "cache").stat().st_ctime_ns:
            break
        time.sleep(0.01)
    time.sleep(0.05)  # File times are coarse.
    repo.write("later.txt", "")
    assert lists(repo, "unplanned", run=False) == (["earlier.txt", "later.txt"],)


@pytest.fixture
def parent(repo, tmp_path):
    made = Repo.create(tmp_path / "parent")
    made.git("submodule", "-q", "add", f"file://{repo.path}", "lib")
    made.commit()
    return made


@pytest.mark.parametrize("entry", ["lib/README.md", "*.md"])
@pytest.mark.parametrize("committed", [False, True])
def test_scope_out_holds_within_a_submodule(parent, entry, committed):
    parent.write("lib/earlier.md", "x\n")
    parent.approve(changes="- lib/src/app.py: edit", scope=f"in: [lib/]\nout: [{entry}]")
    parent.write("lib/src/app.py", "x\n")
    assert lists(parent, "ok") == (True,)
    parent.write("lib/README.md", "x\n")
    if committed:
        Repo(parent / "lib").commit()
    assert lists(parent, "forbidden") == (["lib/README.md"],)


def test_a_work_tree_within_this_one_is_no_work_but_a_clone_is(repo):
    repo.approve()
    repo.git("worktree", "add", "-q", ".claude/worktrees/x")
    repo.clone(repo / "copy")
    assert lists(repo, "unplanned") == (["copy"],)


@pytest.mark.parametrize("committed", [False, True])
def test_a_file_that_git_converts_and_that_was_put_back_is_no_work(repo, committed):
    repo.commit({".gitattributes": "*.bat eol=crlf\n", "run.bat": "a\n"})
    repo.approve()
    repo.write("run.bat", "b\r\n")
    if committed:
        repo.commit()
    assert lists(repo, "unplanned") == (["run.bat"],)
    repo.write("run.bat", "a\r\n")
    assert lists(repo, "unplanned") == ([],)


def test_another_plan_that_git_converts_is_no_work(repo):
    other = ".temp/other/plan.md"
    repo.commit({".gitattributes": f"{other} eol=crlf\n", other: "a\n"})
    repo.approve()
    repo.write(other, "a\r\n")
    assert lists(repo, "unplanned") == ([],)


def test_a_new_file_that_was_committed_and_then_untracked_is_work(repo):
    repo.approve()
    repo.commit({"new.txt": "x\n"})
    repo.git("rm", "-q", "--cached", "new.txt")
    assert lists(repo, "unplanned") == (["new.txt"],)


def test_a_partial_clone_needs_no_older_content(repo, tmp_path):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit(THEIRS)
    clone = repo.clone(tmp_path / "clone", "--filter=blob:none")
    packs = sorted((clone / ".git/objects/pack").iterdir())
    clone.approve()
    clone.write("src/app.py", "x\n")
    assert lists(clone, "done", base="HEAD~") == (["src/app.py"],)
    assert sorted((clone / ".git/objects/pack").iterdir()) == packs


def test_a_new_mode_is_work(repo):
    repo.approve()
    (repo / "src/app.py").chmod(0o755)
    assert lists(repo, "done") == (["src/app.py"],)


@pytest.mark.parametrize("planned", ["src/app.py", "README.md"])
def test_an_earlier_edit_that_a_pull_carries_over_is_no_work(repo, clone, planned):
    clone.write("src/app.py", "note\n" + NUMBERED)
    clone.approve(changes=f"- {planned}: edit")
    repo.commit(THEIRS)
    clone.git("pull", "-q", "--rebase", "--autostash")
    assert lists(clone, "done", "missing", "unplanned") == ([], [planned], [])
    clone.edit("src/app.py", "line 9", "mine")
    done, unplanned = lists(clone, "done", "unplanned")
    assert done + unplanned == ["src/app.py"]


def test_a_validator_does_not_do_the_work(repo):
    repo.approve(validators="- format (echo >> src/app.py; touch cache)")
    reasons = {"src/app.py": "changed only by a validator"}
    assert lists(repo, "done", "reasons", "leftovers") == ([], reasons, ["cache"])


def test_stashing_an_earlier_edit_does_not_do_the_work(repo):
    repo.write("src/app.py", "earlier\n")
    repo.approve()
    repo.git("stash", "-q")
    assert lists(repo, "done", "missing") == ([], ["src/app.py"])


def test_what_an_unfinished_merge_brings_is_not_the_tasks(repo, clone):
    clone.approve()
    repo.commit(THEIRS | {"README.md": "theirs\n"})
    clone.git("pull", "-q", "--no-rebase", "--no-ff", "--no-commit")
    assert lists(clone, "missing", "unplanned", "pulled") == (["src/app.py"], [], ["README.md"])
