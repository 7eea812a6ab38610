import resource
import signal
import subprocess
import sys

import pytest
from support import BIN, NUMBERED, block

import planfile


def approve(repo, *blocks, **parts):
    paths = dict.fromkeys(text.split("\n")[1] for text in blocks)
    repo.plan(changes="\n".join(f"- {path}: x" for path in paths), blocks="".join(blocks), **parts)
    gate = planfile.act("task", yes=True, cwd=repo)
    assert gate.ok, gate


def tree(repo):
    skipped = {".git", ".planfile", ".temp"}
    paths = (
        path for path in repo.path.rglob("*") if not skipped & set(path.relative_to(repo).parts)
    )
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mode) for path in paths}


@pytest.mark.parametrize(
    ("before", "search", "replace", "after"),
    [
        (b"a\r\nb\r\n", "b\n", "x\ny\n", b"a\r\nx\r\ny\r\n"),
        (b"a\r\nb\nc\r\nd\n", "a\nb\nc\nd\n", "A\nb\nc\nD\n", b"A\r\nb\nc\r\nD\n"),
        (b"\xef\xbb\xbfa\nb\n", "a\n", "x\n", b"\xef\xbb\xbfx\nb\n"),
        (b"a\nb", "b\n", "b\nc\n", b"a\nb\nc"),
        (b"a\r\nb", "b\n", "", b"a"),
        (b"caf\xe9\nb\n", "b\n", "c\n", b"caf\xe9\nc\n"),
        (b"Title\n========\nb\n", "Title\n========\n", "T\n=\n", b"T\n=\nb\n"),
        (b"ab\nb\n", "b\n", "", b"ab\n"),
        (b"a\n", "a\n", "", b""),
        (b"", "", "a\n", b"a\n"),
    ],
)
def test_bytes_and_modes_are_kept_and_the_dry_run_is_the_same_patch(
    repo, before, search, replace, after
):
    repo.commit({"my é.sh": before})
    (repo / "my é.sh").chmod(0o751)
    approve(repo, block("my é.sh", search, replace), block("new/deep/empty.py", "", ""))
    start, patch = tree(repo), repo.run("apply", "--dry-run").stdout
    assert tree(repo) == start
    planfile.apply(cwd=repo)
    applied = tree(repo)
    assert applied[repo / "my é.sh"] == (after, 0o100751)
    assert (planfile.apply(cwd=repo).changed, tree(repo)) == ([], applied)
    planfile.rollback(cwd=repo)
    assert tree(repo) == start
    repo.git("apply", input=patch)
    assert ((repo / "my é.sh").read_bytes(), repo.read("new/deep/empty.py")) == (after, "")


def test_it_needs_the_approval(repo):
    repo.plan(blocks=block("src/app.py", "line 1\n", ""))
    assert repo.json("apply", "task", status=1)["error"]["code"] == "not-approved"
    assert repo.read("src/app.py") == NUMBERED


def test_the_order_of_blocks_does_not_matter(repo):
    approve(
        repo,
        block("src/app.py", "line 2\n", "line 1\n"),
        block("src/app.py", "line 1\n", "line 2\n"),
    )
    planfile.apply(cwd=repo)
    assert repo.read("src/app.py").startswith("line 2\nline 1\nline 3\n")
    assert planfile.apply(cwd=repo).changed == []


@pytest.mark.parametrize(
    ("now", "said"),
    [
        ("helper = 10\n", "nearest text is at line 1.*\nhelper = 10"),
        ("helper = 1\n" * 2, "more than once"),
    ],
)
def test_one_mismatch_writes_nothing(repo, now, said):
    approve(
        repo,
        block("src/app.py", "line 1\n", ""),
        block("src/util.py", "helper = 1\n", "helper = 2\n"),
    )
    repo.write("src/util.py", now)
    start = tree(repo)
    with pytest.raises(planfile.Refusal, match=said):
        planfile.apply(cwd=repo)
    assert tree(repo) == start


@pytest.mark.parametrize("target", ["..", ".git", ".planfile"])
def test_it_never_writes_through_a_link_made_after_approval(repo, target):
    approve(repo, block("link/evil", "", "x\n"))
    (repo / "link").symlink_to(target)
    with pytest.raises(planfile.Refusal, match=r"leaves the repository|enters"):
        planfile.apply(cwd=repo)
    assert not (repo / "link/evil").exists()


def test_a_link_within_the_repository_stays_a_link(repo):
    (repo / "link.py").symlink_to("src/util.py")
    repo.git("add", "link.py")
    repo.commit()
    approve(repo, block("link.py", "helper = 1\n", "x\n"))
    planfile.apply(cwd=repo)
    assert (
        (repo / "link.py").is_symlink(),
        repo.read("src/util.py"),
        planfile.verify(cwd=repo).ok,
    ) == (
        True,
        "x\n",
        True,
    )


def test_an_amended_block_takes_the_place_of_the_applied_one(repo):
    approve(repo, block("src/app.py", "line 5\n", "five\n"))
    planfile.apply(cwd=repo)
    repo.edit(".temp/task/plan.md", "five", "FIVE")
    assert planfile.act(yes=True, cwd=repo).ok
    planfile.apply(cwd=repo)
    assert repo.read("src/app.py") == NUMBERED.replace("line 5\n", "FIVE\n")


KILLED_AT = """
import os, signal, sys, planfile
left = int(sys.argv[1])
def audit(event, args):
    global left
    if event in ("os.rename", "os.remove", "os.mkdir") or (event == "open" and "x" in str(args[1])):
        left -= 1
        if not left:
            os.kill(os.getpid(), signal.SIGKILL)
apply = planfile.apply
sys.addaudithook(audit)
apply()
"""


def test_killed_at_any_step_the_next_command_completes_or_undoes_it(repo):
    approve(repo, block("src/app.py", "line 1\n", ""), block("a/b.py", "", "b\n"))
    start = tree(repo)
    planfile.apply(cwd=repo)
    applied, outcomes = tree(repo), set()
    for step in range(1, 40):
        planfile.rollback(cwd=repo)
        assert tree(repo) == start
        if (
            subprocess.run([sys.executable, "-c", KILLED_AT, str(step)], cwd=repo).returncode
            != -signal.SIGKILL
        ):
            break
        planfile.show(cwd=repo)
        assert tree(repo) in (start, applied)
        outcomes.add(tree(repo) == applied)
    assert outcomes == {False, True}


def edit_after_a_kill(repo):
    approve(repo, block("src/app.py", "line 1\n", ""), block("a/b.py", "", "b\n"))
    for step in range(1, 40):
        subprocess.run([sys.executable, "-c", KILLED_AT, str(step)], cwd=repo)
        if (repo / ".planfile/committed.json").exists():
            break
    repo.write("src/app.py", NUMBERED + "mine\n")


def test_done_names_a_file_that_recovery_left(repo):
    edit_after_a_kill(repo)
    closing = planfile.done(cwd=repo)
    assert (closing.status, "edited since: src/app.py" in (closing.warning or "")) == ("done", True)


def test_a_file_edited_after_a_kill_is_left_and_named(repo):
    edit_after_a_kill(repo)
    assert repo.json("status", status=2)["error"]["message"].endswith("edited since: src/app.py")
    assert planfile.apply(cwd=repo).changed == ["src/app.py"]
    assert (repo.read("src/app.py"), repo.read("a/b.py")) == (
        NUMBERED.removeprefix("line 1\n") + "mine\n",
        "b\n",
    )


def test_a_write_that_fails_halfway_changes_nothing(repo):
    approve(repo, block("src/app.py", "line 1\n", ""), block("a/big.py", "", "x\n" * 20_000))
    start = tree(repo)
    done = subprocess.run(
        [BIN / "planfile", "apply"],
        cwd=repo,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert (done.returncode, b"Nothing was changed" in done.stderr, tree(repo)) == (2, True, start)


def test_rollback_refuses_to_overwrite_later_edits(repo):
    approve(repo, block("src/app.py", "line 1\n", ""), block("src/util.py", "helper = 1\n", "x\n"))
    planfile.apply(cwd=repo)
    repo.write("src/util.py", "mine\n")
    edited = tree(repo)
    with pytest.raises(planfile.Refusal, match=r"src/util\.py"):
        planfile.rollback(cwd=repo)
    assert tree(repo) == edited


def test_with_nothing_to_restore_rollback_prints_the_plans_sentence(repo):
    approve(repo, block("src/app.py", "line 1\n", ""))
    planfile.apply(cwd=repo)
    planfile.done(cwd=repo)
    assert (
        repo.run("rollback", "task").out
        == "There is nothing to restore. The plan says: Revert the commit.\n"
    )


@pytest.mark.parametrize("replace", ["five\n", "line 5\nfive\n", "five\nline 5\n"])
def test_a_block_that_was_undone_is_applied_again_and_one_that_was_edited_is_not(repo, replace):
    approve(repo, block("src/app.py", "line 5\n", replace))
    planfile.apply(cwd=repo)
    repo.write("src/app.py", NUMBERED + "more\n")
    assert planfile.apply(cwd=repo).changed == ["src/app.py"]
    assert repo.read("src/app.py") == NUMBERED.replace("line 5\n", replace) + "more\n"
    repo.edit("src/app.py", "five", "cinq")
    assert planfile.apply(cwd=repo).changed == []


def test_a_replacement_that_stands_elsewhere_is_not_taken_for_the_block(repo):
    approve(repo, block("src/app.py", "line 5\n", "line 9\n"))
    repo.edit("src/app.py", "line 5\n", "five\n")
    assert repo.json("apply", status=1)["error"]["code"] == "mismatch"
    assert repo.json("rebase", status=1)["staleness"]["blocks"][0]["state"] == "conflicts"


def test_rollback_works_once_an_edit_between_two_runs_is_gone(repo):
    approve(repo, first := block("src/app.py", "line 5\n", "five\n"))
    planfile.apply(cwd=repo)
    repo.edit("src/app.py", "line 20", "mine")
    approve(repo, first, block("src/app.py", "line 9\n", "nine\n"))
    planfile.apply(cwd=repo)
    assert repo.json("rollback", status=1)["error"]["code"] == "edited"
    repo.edit("src/app.py", "mine", "line 20")
    planfile.rollback(cwd=repo)
    assert repo.read("src/app.py") == NUMBERED


@pytest.mark.parametrize("mishap", ["abandoned", "plan deleted", "task damaged"])
def test_rollback_outlasts_the_task(repo, mishap):
    approve(repo, block("src/app.py", "line 5\n", "five\n"))
    planfile.apply(cwd=repo)
    if mishap == "abandoned":
        assert "planfile rollback" in repo.run("done", "--abandon").out
    elif mishap == "plan deleted":
        (repo / ".temp/task/plan.md").unlink()
        assert "plan.md, is gone" in repo.run("status").out
    else:
        repo.write(".planfile/task.json", "{")
    assert planfile.rollback(None if mishap == "plan deleted" else "task", cwd=repo).restored == [
        "src/app.py"
    ]


def test_an_insertion_that_the_base_has_is_not_repeated(repo):
    repo.commit({"src/app.py": "a\ndoc\nb\n"})
    approve(repo, block("src/app.py", "a\n", "a\ndoc\n"))
    assert planfile.apply(cwd=repo).changed == []


def test_an_amended_insertion_takes_the_place_of_the_earlier_one_or_is_refused(repo):
    for text in ("one", "two"):
        approve(repo, block("src/app.py", "line 5\n", f"line 5\n{text}\n"))
        planfile.apply(cwd=repo)
    assert repo.read("src/app.py") == NUMBERED.replace("line 5\n", "line 5\ntwo\n")
    repo.edit("src/app.py", "line 20", "mine")
    approve(repo, block("src/app.py", "line 5\n", "line 5\nthree\n"))
    assert "amended after it was applied" in repo.json("apply", status=1)["error"]["message"]


def test_two_lines_that_were_swapped_stay_so_after_another_edit(repo):
    approve(
        repo,
        block("src/app.py", "line 5\n", "line 6\n"),
        block("src/app.py", "line 6\n", "line 5\n"),
    )
    planfile.apply(cwd=repo)
    repo.edit("src/app.py", "line 20", "mine")
    assert planfile.apply(cwd=repo).changed == []
