"""`apply` writes all or nothing, even if it is killed or a write fails."""

import itertools
import multiprocessing
import os
import resource
import signal
import subprocess
import sys

import pytest
from support import BIN, NUMBERED, block, cannot_run

import planfile


@pytest.fixture
def approved(repo):
    blocks = block("src/app.py", "line 1\n", "") + block("a/b.py", "", "b\n")
    repo.approve(changes="- src/app.py: x\n- a/b.py: x", blocks=blocks)


def apply_killed_at(repo, step):
    """Whether `apply` got as far as that change to the file system. It dies just before it."""
    changes = itertools.count(1)

    def audit(event, args):
        creates = event == "open" and "x" in str(args[1])
        if (creates or event in ("os.rename", "os.remove", "os.mkdir")) and next(changes) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def work():
        sys.addaudithook(audit)
        planfile.apply(cwd=repo)

    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join()
    return child.exitcode == -signal.SIGKILL


def test_killed_at_any_step_the_next_command_completes_or_undoes_it(repo, approved):
    start = repo.files()
    planfile.apply(cwd=repo)
    applied = repo.files()
    outcomes = set()
    for step in range(1, 40):
        planfile.rollback(cwd=repo)
        assert repo.files() == start
        if not apply_killed_at(repo, step):
            break
        planfile.show(cwd=repo)
        assert repo.files() in (start, applied)
        outcomes.add(repo.files() == applied)
    assert outcomes == {False, True}


@pytest.fixture
def edited_after_a_kill(repo, approved):
    for step in range(1, 40):
        apply_killed_at(repo, step)
        if (repo / ".planfile/committed.json").exists():
            break
    repo.write("src/app.py", NUMBERED + "mine\n")


def test_done_names_a_file_that_recovery_left(repo, edited_after_a_kill):
    closing = planfile.done(cwd=repo)
    assert closing.status == "done"
    assert "edited since: src/app.py" in closing.warning


def test_a_file_edited_after_a_kill_is_left_and_named(repo, edited_after_a_kill):
    assert repo.json("status", status=2)["error"]["message"].endswith("edited since: src/app.py")
    assert planfile.apply(cwd=repo).changed == ["src/app.py"]
    assert repo.read("src/app.py") == NUMBERED.removeprefix("line 1\n") + "mine\n"
    assert repo.read("a/b.py") == "b\n"


def test_a_damaged_journal_is_an_error(repo):
    repo.write(".planfile/committed.json", "")
    with cannot_run("damaged-state"):
        planfile.status(cwd=repo)


def test_a_write_that_fails_halfway_changes_nothing(repo):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    blocks = block("src/app.py", "line 1\n", "") + block("a/big.py", "", "x\n" * 20_000)
    repo.approve(changes="- src/app.py: x\n- a/big.py: x", blocks=blocks)
    start = repo.files()
    command = [BIN / "planfile", "apply"]
    done = subprocess.run(command, cwd=repo, capture_output=True, preexec_fn=limit_file_size)
    assert (done.returncode, repo.files()) == (2, start)
    assert b"Nothing was changed" in done.stderr
