"""Streams that are closed or full, and names that try to start a line."""

import json
import os
import subprocess

import pytest
from support import BIN

import planfile

NAME = "src/a\n::error::injected\r.py"


def with_redirection(repo, redirection, *command, input=""):
    shell = ["sh", "-c", f'exec "$@" {redirection}', "sh", BIN / command[0], *command[1:]]
    return subprocess.run(shell, cwd=repo, input=input, capture_output=True, text=True)


def into_broken_pipe(repo, *command, input=""):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        streams = {"stdout": pipe, "stderr": subprocess.PIPE}
        command = [BIN / command[0], *command[1:]]
        return subprocess.run(command, cwd=repo, input=input, text=True, **streams)


@pytest.mark.parametrize(
    ("command", "status"),
    [("stale", 1), ("stale --json", 1), ("status", 0), ("--help", 0), ("schema act", 0)],
)
def test_output_that_nobody_reads_changes_nothing(repo, command, status):
    repo.plan()
    repo.commit()
    words = ["planfile", *command.split()]
    for done in (into_broken_pipe(repo, *words), with_redirection(repo, ">&-", *words)):
        assert (done.returncode, done.stderr) == (status, "")


@pytest.mark.parametrize(
    ("command", "status"), [("plan task", 0), ("show missing", 2), ("--bogus", 2)]
)
def test_every_stream_may_be_closed(repo, command, status):
    assert with_redirection(repo, "<&- >&- 2>&-", "planfile", *command.split()).returncode == status


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_that_cannot_be_stored_is_an_error(repo):
    done = with_redirection(repo, ">/dev/full", "planfile", "status")
    assert done.returncode == 2
    assert done.stderr == "error: cannot write the output: No space left on device\n"


@pytest.mark.parametrize(("tool", "status"), [("Read", 0), ("Write", 2)])
def test_the_hook_decides_with_its_output_closed(repo, tool, status):
    planfile.plan("task", cwd=repo)
    event = json.dumps({"tool_name": tool})
    done = with_redirection(repo, ">&- 2>&-", "planfile-hook", "claude", input=event)
    assert done.returncode == status


def test_the_hook_is_quiet_when_nobody_reads(repo):
    planfile.plan("task", cwd=repo)
    event = json.dumps({"hook_event_name": "SessionStart"})
    done = into_broken_pipe(repo, "planfile-hook", "claude", input=event)
    assert (done.returncode, done.stderr) == (0, "")


def assert_no_line_of_its_own(text):
    assert "injected" in text
    for line in text.replace("%0A", "\n").splitlines():
        assert not line.lstrip(" -").startswith("::error::injected"), text


@pytest.mark.parametrize("format", ["text", "github", "markdown"])
def test_a_name_starts_no_line_of_a_verdict(repo, format):
    repo.plan()
    repo.git("mv", "src/app.py", NAME)
    repo.commit()
    assert_no_line_of_its_own(repo.run("stale", "--diff", "--format", format).out)


def test_a_name_starts_no_line_of_the_gate_or_of_verify(repo):
    planfile.plan("task", cwd=repo)
    repo.plan(validators="- t (true <changed>)")
    repo.write(NAME, "x\n")
    assert "a\\n::error::injected\\r.py" in repo.run("act", "--yes").out
    repo.write(NAME, "y\n")
    assert repo.run("verify").out.count("a\\n::error::injected\\r.py") == 2


@pytest.mark.parametrize("arguments", [["show", NAME], ["log", NAME], ["log", f"--{NAME}"]])
def test_an_argument_starts_no_line_of_an_error(repo, arguments):
    assert "a\\n::error::injected" in repo.run(*arguments).err


def test_a_name_starts_no_line_for_an_agent(repo):
    planfile.plan("task", cwd=repo)
    repo.plan()
    repo.write(NAME, "x\n")
    denied = repo.hook("claude", "PreToolUse", tool_name="Write", tool_input={"file_path": NAME})
    assert_no_line_of_its_own(denied.stderr)
    answer = json.loads(repo.hook("claude", "UserPromptSubmit", prompt="go").stdout)
    assert_no_line_of_its_own(answer["hookSpecificOutput"]["additionalContext"])


def test_a_line_of_a_plan_is_no_command_to_github(repo):
    repo.plan(approach="First.\n\n::error::injected")
    assert_no_line_of_its_own(repo.run("show", "task").out)


def test_a_plan_is_utf8_in_any_locale(repo):
    text = "# Café\nAdd `café_rate` to `src/app.py`.\n```python\nrate = '€'\n```\n"
    repo.commit({"docs/plans/p.md": text})
    repo.commit({"src/app.py": "rate = '€'\n"})
    for name in ("stale", "verify"):
        command = [BIN / "planfile", name, "docs/plans/p.md"]
        ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}
        done = subprocess.run(command, cwd=repo, env=ascii_only, capture_output=True)
        assert (done.stdout, done.stderr) == (repo.run(*command[1:]).stdout, b"")
