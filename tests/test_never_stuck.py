"""A held lock, a full disk, an unwritable folder, an old git, and a system without POSIX."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import dropwhile

import pytest
from support import BIN, FIVE_IN_CONTEXT, NUMBERED, PLAN

import planfile

HOLD = """
import sys
from planfile.base.store import Store
sys.argv = ["planfile", "apply", "secret"]
with Store("."):
    print(flush=True)
    sys.stdin.read()
"""
READ_ONLY = ["check", "show", "stale", "status", "log", "apply --dry-run", "rebase --dry-run"]


def start(repo, *command, input="", prefix=(), **options):
    command = [*prefix, BIN / command[0], *command[1:]]
    done = subprocess.run(command, cwd=repo, input=input, capture_output=True, text=True, **options)
    assert "Traceback" not in done.stderr
    return done


def hook(repo, event, limits, **fields):
    payload = json.dumps({"hook_event_name": event, **fields})
    return start(repo, "planfile-hook", "claude", input=payload, **limits)


def shell_call(repo, command, limits):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "model": "large"}
    return hook(repo, "PreToolUse", limits, **call)


def say(repo, prompt, limits):
    answer = json.loads(hook(repo, "UserPromptSubmit", limits, prompt=prompt).stdout)
    return answer["hookSpecificOutput"]["additionalContext"]


def follow(pattern, message, limits):
    """Run the command that a message names."""
    command = [*limits.get("prefix", ()), "sh", "-c", re.search(f"`({pattern}.*?)`", message)[1]]
    subprocess.run(command, check=True, preexec_fn=limits.get("preexec_fn"))


@contextmanager
def held_lock(repo):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD], cwd=repo, **pipes) as holder:
        holder.stdout.readline()
        holder.send_signal(signal.SIGSTOP)
        try:
            yield {}
        finally:
            holder.kill()


@contextmanager
def full_disk(repo):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    # Coverage could not write its data either.
    env = {name: value for name, value in os.environ.items() if not name.startswith("COVERAGE")}
    yield {"preexec_fn": limit, "env": env}


@contextmanager
def unwritable(repo):
    prefix = []
    if os.geteuid() == 0:  # Root heeds a file's mode only without this capability.
        prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
        if not shutil.which("setpriv") or subprocess.run([*prefix, "true"]).returncode:
            pytest.skip("root can write anywhere")
    subprocess.run(["chmod", "-R", "a-w", repo / ".planfile"], check=True)
    try:
        yield {"prefix": prefix}
    finally:
        subprocess.run(["chmod", "-R", "u+w", repo], check=True)


each_trouble = pytest.mark.parametrize("trouble", [held_lock, full_disk, unwritable])


@pytest.fixture
def planning(repo):
    repo.commit({".planfile.toml": 'guard.shell = "explore"\n'})
    planfile.plan("task", cwd=repo)
    repo.plan()
    return repo


@pytest.fixture
def acting(planning):
    assert planfile.act(yes=True, cwd=planning).ok
    return planning


@each_trouble
def test_plan_mode_decides_as_ever(planning, trouble):
    with trouble(planning) as limits:
        assert shell_call(planning, "ls", limits).returncode == 0
        assert "denied in plan mode" in shell_call(planning, "rm big", limits).stderr


@each_trouble
def test_act_mode_decides_as_ever_and_the_model_is_noted_later(acting, trouble):
    with trouble(acting) as limits:
        assert shell_call(acting, "rm big", limits).returncode == 0
    shell_call(acting, "true", {})
    planfile.done(cwd=acting)
    assert acting.decisions[-1].model == "large"


@each_trouble
def test_a_valid_plan_is_not_sent_back(planning, trouble):
    with trouble(planning) as limits:
        done = hook(planning, "Stop", limits, last_assistant_message="Done.")
    assert (done.returncode, list(json.loads(done.stdout)), done.stderr) == (
        0,
        ["systemMessage"],
        "",
    )


@each_trouble
def test_commands_that_only_read_work(acting, trouble):
    with trouble(acting) as limits:
        for command in READ_ONLY:
            done = start(acting, "planfile", *command.split(), **limits)
            assert done.returncode == 0, (command, done.stderr)


@each_trouble
def test_verify_keeps_its_results_and_says_if_it_could_not_note_them(acting, trouble):
    acting.approve(validators="- test (true)")
    acting.write("src/app.py", "x\n")
    with trouble(acting) as limits:
        result = json.loads(start(acting, "planfile", "verify", "--json", **limits).stdout)
    assert (result["ok"], result["validators"][0]["exit_code"]) == (True, 0)
    if trouble is not held_lock:
        assert result["warning"].startswith("this result was not recorded")
    planfile.done(cwd=acting)
    assert ("last_verify: passed" in acting.read(PLAN)) == (trouble is held_lock)


def test_a_task_that_was_paused_on_a_full_disk_resumes(acting):
    acting.commit({"src/app.py": "x\n"})
    with full_disk(acting) as limits:
        assert "the mode is off" in say(acting, "cancel", limits)
    assert planfile.act("task", yes=True, if_stale="proceed", cwd=acting).ok
    assert planfile.verify(cwd=acting).done == ["src/app.py"]


@each_trouble
def test_cancel_leaves_the_mode_or_says_how_to(acting, trouble):
    with trouble(acting) as limits:
        told = say(acting, "cancel", limits)
        assert "`cancel`" not in told
        if "the mode is off" not in told:
            follow("(?:rm|mv) ", told, limits)
        assert acting.mode == "off"
    assert (acting / PLAN).exists()


def test_a_failed_go_does_not_send_the_person_to_a_cancel_that_fails(planning):
    with unwritable(planning) as limits:
        told = say(planning, "go", limits)
    assert "chmod" in told
    assert "`cancel`" not in told


def test_a_command_names_who_holds_the_lock_and_gives_up(acting):
    with held_lock(acting):
        done = start(acting, "planfile", "done")
        waiting, error, hint = done.stderr.splitlines()
        assert re.fullmatch(r"waiting: `planfile apply` \(process \d+\) holds .*/lock", waiting)
        assert (done.returncode, error) == (2, waiting.replace("waiting", "error"))
        follow("kill ", hint, {})
        assert start(acting, "planfile", "done").returncode == 0


def test_a_lock_that_is_a_link_is_not_written_through(acting):
    (acting / ".planfile/lock").unlink()
    (acting / ".planfile/lock").symlink_to("../README.md")
    assert "lock out of the way" in start(acting, "planfile", "done").stderr
    assert acting.read("README.md") == "# app\n"


def test_an_unwritable_folder_is_told_with_its_fix(acting):
    with unwritable(acting) as limits:
        error, hint = start(acting, "planfile", "done", **limits).stderr.splitlines()
        assert error == "error: cannot write .planfile/: Permission denied"
        follow("chmod ", hint, limits)
        assert start(acting, "planfile", "done", **limits).returncode == 0


def test_a_full_disk_is_told_with_its_fix(planning):
    with full_disk(planning) as limits:
        done = start(planning, "planfile", "act", "--yes", **limits)
    assert (done.returncode, planning.mode) == (2, "plan")
    assert "hint: Free some disk space" in done.stderr


def test_done_on_a_full_disk_changes_nothing_and_names_a_way_out(acting):
    before = acting.read(PLAN)
    with full_disk(acting) as limits:
        done = start(acting, "planfile", "done", **limits)
        assert (done.returncode, acting.mode, acting.read(PLAN)) == (2, "act", before)
        assert "`planfile done --pause`" in done.stderr
        assert start(acting, "planfile", "done", "--pause", **limits).returncode == 0
    assert os.listdir((acting / PLAN).parent) == ["plan.md"]


def test_state_from_a_later_planfile_has_a_way_out(acting):
    acting.write(".planfile/task.json", '{"format": 99}')
    denial = shell_call(acting, "ls", {}).stderr
    assert "`cancel`" not in denial + say(acting, "cancel", {})
    follow("rm ", denial, {})
    assert acting.mode == "off"


@pytest.fixture
def old_git(tmp_path):
    """A PATH whose git answers as 2.34 does. It notes each call."""
    script = tmp_path / "bin/git"
    script.parent.mkdir()
    script.write_text(
        f'#!/bin/sh\necho "$*" >> {tmp_path}/calls\ncase "$*" in\n'
        'version) echo "git version 2.34.1";;\n'
        '*--write-tree*|*"worktree list"*-z) echo "usage: git" >&2; exit 129;;\n'
        f'*) exec {shutil.which("git")} "$@";;\nesac\n'
    )
    script.chmod(0o755)
    return f"{script.parent}:{os.environ['PATH']}"


def test_an_old_git_is_named(repo, old_git):
    repo.plan(blocks=FIVE_IN_CONTEXT)
    repo.commit({"src/app.py": NUMBERED.replace("line 8\n", "eight\n")})
    error = repo.json("stale", status=2, PATH=old_git)["error"]
    assert error["message"] == "planfile needs git 2.38 or later, and this is git 2.34.1"


def test_the_version_is_not_asked_while_git_answers(repo, old_git, tmp_path):
    repo.plan()
    repo.json("stale", PATH=old_git)
    calls = (tmp_path / "calls").read_text().splitlines()
    assert "version" not in dropwhile("version".__eq__, calls)  # GitPython asks when it is loaded.


WSL = "planfile needs a POSIX system; on Windows, run it in WSL"


@pytest.fixture
def no_fcntl(tmp_path):
    as_on_windows = "import os, sys; sys.modules['fcntl'] = None; del os.fork, os.register_at_fork"
    (tmp_path / "sitecustomize.py").write_text(as_on_windows)
    return {"env": os.environ | {"PYTHONPATH": str(tmp_path)}}


@pytest.mark.parametrize("command", ["plan task", "check", "done", "init --agent claude"])
def test_without_posix_a_command_points_to_wsl(repo, no_fcntl, command):
    done = start(repo, "planfile", *command.split(), **no_fcntl)
    assert (done.returncode, done.stderr) == (2, f"error: {WSL}\n")


def test_without_posix_the_library_points_to_wsl(repo, no_fcntl):
    script = "import planfile\ntry: planfile.status()\nexcept planfile.PlanfileError as e: print(e)"
    assert start(repo, sys.executable, "-c", script, **no_fcntl).stdout == f"{WSL}\n"


def test_without_posix_the_hook_points_to_wsl_only_when_addressed(repo, no_fcntl):
    assert hook(repo, "UserPromptSubmit", no_fcntl, prompt="hello").stderr == ""
    done = hook(repo, "UserPromptSubmit", no_fcntl, prompt="/planfile-implement task")
    assert json.loads(done.stdout) == {"decision": "block", "reason": f"planfile: {WSL}."}
