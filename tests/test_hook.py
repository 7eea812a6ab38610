"""The hook as a program: its arguments, its input, its answers and what it loads."""

import json
import subprocess
import sys

import pytest
from support import BIN

import planfile
from planfile import hosts

TURNS = [
    ("claude", "UserPromptSubmit", "Stop", "last_assistant_message"),
    ("codex", "UserPromptSubmit", "Stop", "last_assistant_message"),
    ("gemini", "BeforeAgent", "AfterAgent", "prompt_response"),
]


def run(repo, *arguments, input=""):
    command = [BIN / "planfile-hook", *arguments]
    return subprocess.run(command, cwd=repo, input=input, capture_output=True, text=True)


def outcome(done):
    return done.returncode, done.stdout, done.stderr


@pytest.fixture
def planning(repo):
    planfile.plan("task", cwd=repo)
    return repo


@pytest.mark.parametrize("arguments", [[], ["cursor"], ["_settings"], ["claude", "extra"]])
def test_misuse_does_not_deny(planning, arguments):
    usage = run(planning, "--help").stdout
    assert usage.startswith("usage: planfile-hook claude|codex|copilot|gemini|opencode")
    assert outcome(run(planning, *arguments)) == (1, "", usage)


def test_with_no_task_everything_passes_and_nothing_is_stored(repo):
    repo.write(".planfile.toml", "broken [")
    assert outcome(repo.hook("claude", "PreToolUse", tool_name="Bash")) == (0, "", "")
    assert outcome(repo.hook("claude", "UserPromptSubmit", prompt="go")) == (0, "", "")
    assert outcome(run(repo, "codex", input="{")) == (0, "", "")
    assert not (repo / ".planfile").exists()


def test_an_event_that_is_not_hooked_passes(planning):
    assert outcome(planning.hook("claude", "PostToolBatch", tool_name="Write")) == (0, "", "")


@pytest.mark.parametrize("payload", ["{", "[]", "[" * 100_000], ids=["cut", "list", "deep"])
def test_unreadable_input_is_denied(planning, payload):
    done = run(planning, "codex", input=payload)
    assert done.returncode == 2
    assert "is not known to be read-only" in done.stderr


def test_a_call_from_outside_the_work_tree_is_guarded(planning, tmp_path):
    assert (
        planning.hook("claude", "PreToolUse", tool_name="Write", cwd=str(tmp_path)).returncode == 2
    )


@pytest.mark.parametrize(
    ("host", "variable"), [("claude", "CLAUDE_PROJECT_DIR"), ("gemini", "GEMINI_PROJECT_DIR")]
)
def test_the_hosts_variable_finds_the_task(planning, clone, monkeypatch, host, variable):
    assert run(clone, host).returncode == 0
    monkeypatch.setenv(variable, str(planning.path))
    assert run(clone, host).returncode == 2


def test_a_damaged_task_denies_calls_until_it_is_cancelled(planning):
    planning.write(".planfile/task.json", "{")
    denied = planning.hook("claude", "PreToolUse", tool_name="Read")
    assert denied.returncode == 2
    assert ".planfile/task.json is damaged" in denied.stderr
    assert planning.hook("claude", "Stop").returncode == 1
    planning.hook("claude", "UserPromptSubmit", prompt="cancel")
    assert planning.hook("claude", "PreToolUse", tool_name="Write").returncode == 0


@pytest.mark.parametrize(("host", "prompt", "stop", "last_words"), TURNS)
def test_each_host_is_answered_in_its_own_words(repo, host, prompt, stop, last_words):
    answer = json.loads(repo.hook(host, prompt, prompt="/planfile-implement task").stdout)
    context = answer["hookSpecificOutput"]
    assert context["hookEventName"] == prompt
    assert ("/planfile-act go" in context["additionalContext"]) == (host == "claude")
    assert json.loads(repo.hook(host, stop, **{last_words: "Done."}).stdout)["decision"] == "block"
    assert repo.hook(host, stop, **{last_words: "Which cart?"}).stdout == ""


def test_changed_settings_take_effect_at_once(planning):
    for shell, status in (("explore", 0), ("strict", 2), ("explore", 0)):
        planning.write(".planfile.toml", f'guard.shell = "{shell}"\n')
        done = planning.hook("claude", "PreToolUse", tool_name="Bash", tool_input={"command": "ls"})
        assert done.returncode == status


LIST_IMPORTS = """
import sys
before = set(sys.modules)
from planfile.hook.answering import answer
assert answer(sys.argv[1:], sys.stdin.buffer.read).status == 0
print(*set(sys.modules) - before)
"""


@pytest.mark.parametrize("host", hosts.load_all(), ids=hosts.NAMES)
def test_a_tool_call_loads_only_its_host_and_light_parts_of_the_standard_library(planning, host):
    arguments = {"command": "git status"}
    call = {"tool_name": host.shell_tool, "tool_input": arguments}
    if host.name == "opencode":
        call = {"input": {"tool": host.shell_tool}, "output": {"args": arguments}}
    event = json.dumps(call)
    command = [sys.executable, "-c", LIST_IMPORTS, host.name]
    loaded = subprocess.check_output(command, cwd=planning, input=event, text=True).split()
    packages = {name.partition(".")[0] for name in loaded}
    assert packages - sys.stdlib_module_names == {"planfile"}
    assert not packages & {"subprocess", "tomllib", "dataclasses", "pathlib", "hashlib"}
    assert [name for name in hosts.NAMES if f"planfile.hosts.{name}" in loaded] == [host.name]
    assert not [name for name in loaded if name.endswith(".install")]


def test_a_ticked_plan_is_parsed_once_and_a_later_edit_still_cancels_its_approval(repo):
    repo.approve(approach="- [ ] A step")
    repo.edit(".temp/task/plan.md", "- [ ]", "- [x]")
    call = {"tool_name": "Edit", "tool_input": {"file_path": "src/app.py"}}
    command = [sys.executable, "-c", LIST_IMPORTS, "claude"]
    first, second = (
        subprocess.check_output(command, cwd=repo, input=json.dumps(call), text=True).split()
        for _ in range(2)
    )
    assert "planfile.formats.lexer" in first
    assert "planfile.formats.lexer" not in second
    repo.edit(".temp/task/plan.md", "A step", "Another step")
    assert repo.hook("claude", "PreToolUse", **call).returncode == 2
