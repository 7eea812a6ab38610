import os
import select
import subprocess

import pytest
from support import BIN, Repo, block

import planfile


def approve(repo, **parts):
    repo.plan(**parts)
    assert planfile.act("task", yes=True, cwd=repo).ok


def test_the_four_lists_and_what_is_not_blamed(repo):
    repo.write("older.txt", "mine\n")
    approve(
        repo, changes="- src/app.py: a\n- src/new.py: b\n- src/util.py: c", validators="- t (true)"
    )
    repo.commit({"src/app.py": "x\n", "vendor/lib.py": "x\n", "older.txt": "mine\n"})
    repo.write("src/new.py", "x\n")
    repo.write("src/extra.py", "x\n")
    (repo / "README.md").unlink()
    repo.plan("another")
    result = repo.json("verify", status=1)
    assert {
        key: result[key] for key in ("done", "missing", "unplanned", "forbidden", "tolerated")
    } == {
        "done": ["src/app.py", "src/new.py"],
        "missing": ["src/util.py"],
        "unplanned": ["README.md", "src/extra.py"],
        "forbidden": ["vendor/lib.py"],
        "tolerated": ["src/extra.py"],
    }
    assert result["validators"][0]["exit_code"] == 0


def test_scope_in_is_tolerated_an_ignored_file_is_seen_and_litter_is_not_blamed(repo):
    repo.commit({".gitignore": ".env\n"})
    approve(repo, changes="- .env: a", validators="- t (date +%N >> litter)")
    repo.write(".env", "x\n")
    repo.write("src/extra.py", "x\n")
    for _ in range(2):
        result = planfile.verify(cwd=repo)
        assert (result.ok, result.done, result.unplanned) == (True, [".env"], ["src/extra.py"])


def test_a_review_may_change_no_file(repo):
    planfile.new(
        "r", body="## goal\nReview.\n## scope\nin: [src/]\nout: []\n## findings\n- none\n", cwd=repo
    )
    planfile.act("r", yes=True, cwd=repo)
    assert planfile.verify(cwd=repo).ok
    repo.write("src/app.py", "x\n")
    assert not planfile.verify(cwd=repo).ok


def test_in_ci_with_no_local_state(repo):
    repo.git("checkout", "-qb", "topic")
    repo.git("add", repo.plan(header="status: done\n", validators="- t (touch ran)"))
    repo.commit({"src/app.py": "x\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"README.md": "moved on\n"})
    repo.git("checkout", "-q", "topic")
    assert repo.json("verify", "task", "--no-run", "--base", "main")["done"] == ["src/app.py"]
    assert (
        repo.json("verify", "task", "--no-run", "--base=--output=x", status=2)["error"]["code"]
        == "no-base"
    )
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_validators_run_only_when_approved_or_with_yes(repo):
    repo.plan(validators="- t (touch ran)")
    with pytest.raises(planfile.Refusal, match="not approved"):
        planfile.verify("task", cwd=repo)
    assert not (repo / "ran").exists()
    planfile.verify("task", yes=True, cwd=repo)
    assert (repo / "ran").exists()


def test_file_names_stay_file_names(repo):
    repo.commit({"tests/test_app.py": "", "web/app.spec.ts": "", "tests/test_other.py": ""})
    approve(
        repo,
        validators="- c (printf '%s\\0' <changed> > .git/c)\n- a (printf '%s\\0' \"<affected>\" > .git/a)",
    )
    names = [
        "$(touch pwned)",
        "-rf",
        "a b'\"; *.py",
        "line\nbreak",
        os.fsdecode(b"caf\xe9"),
        "<affected>",
        "src/app.py",
    ]
    for name in names:
        repo.write(name, "x\n")
    (repo / "README.md").unlink()
    assert [run["exit_code"] for run in repo.json("verify", status=1)["validators"]] == [0, 0]
    changed, affected = (
        set(os.fsdecode((repo / f".git/{name}").read_bytes()).split("\0")[:-1]) for name in "ca"
    )
    assert changed == set(names) - {"-rf"} | {"./-rf"}
    assert affected - changed == {"tests/test_app.py", "web/app.spec.ts"}
    assert not (repo / "pwned").exists()


def test_failure_output_time_limit_and_an_empty_list(repo):
    approve(
        repo,
        validators="- bad (echo oops >&2; exit 3)\n- slow (sleep 60 & sleep 60)\n- lint (false <changed>)",
    )
    done = repo.run("verify", "--timeout", "0.5s")
    assert done.returncode == 1
    for expected in ("(exit 3)\n  | oops\n", "timed out", "skipped    lint: <changed> is empty"):
        assert expected in done.out
    assert "running    slow" in done.err


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
def test_pulled_commits_are_listed_but_not_blamed(repo, tmp_path, how):
    clone = repo.clone(tmp_path / "clone")
    approve(clone)
    clone.commit({"src/app.py": "x\n", "mine.txt": "x\n"})
    repo.commit({"vendor/theirs.py": "x\n", "README.md": "x\n"})
    clone.git("pull", "-q", "--no-edit", how)
    clone.write("README.md", "and mine\n")
    result = planfile.verify(cwd=clone)
    assert (result.done, result.unplanned) == (["src/app.py"], ["README.md", "mine.txt"])
    assert (result.pulled, result.forbidden) == (["vendor/theirs.py"], [])


@pytest.mark.parametrize(
    ("old", "new"),
    [("out:", "out"), ("## scope", "## reach"), ("- src/app.py: change it", "- <path>: <what>")],
)
def test_a_plan_whose_lists_cannot_be_read_is_not_verified(repo, old, new):
    repo.edit(repo.plan(), old, new)
    assert repo.json("verify", "task", "--no-run", status=1)["error"]["code"] == "invalid"


def test_a_validator_ends_with_a_killed_verify(repo, tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    approve(repo, validators=f"- t (sleep 600 > {fifo})")
    with subprocess.Popen([BIN / "planfile", "verify"], cwd=repo) as running, fifo.open() as pipe:
        running.kill()
        assert select.select([pipe], [], [], 60)[0]  # Its only writer is gone.


def test_a_block_that_is_still_to_apply_is_noted(repo):
    approve(repo, blocks=block("src/app.py", "line 5\n", "five\n"))
    repo.edit("src/app.py", "line 20", "twenty")
    assert planfile.verify(cwd=repo).unapplied == ["src/app.py"]
    planfile.apply(cwd=repo)
    assert planfile.verify(cwd=repo).unapplied == []


def test_work_merged_from_a_local_branch_is_the_tasks(repo, tmp_path):
    approve(repo)
    repo.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    Repo(tmp_path / "side").commit({"src/app.py": "x\n", "vendor/x.py": "x\n"})
    repo.git("merge", "-q", "side")
    result = planfile.verify(cwd=repo)
    assert (result.done, result.forbidden, result.pulled) == (["src/app.py"], ["vendor/x.py"], [])


def test_the_tasks_own_merge_does_not_make_it_stale(repo):
    approve(repo)
    repo.git("switch", "-qc", "side")
    repo.commit({"src/app.py": "x\n"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "side")
    assert not planfile.stale(cwd=repo).stale
