"""An agent that runs the hooks for Claude Code, and that planfile does not know."""

import json

import pytest

import planfile


@pytest.mark.parametrize("event", ["PreToolUse", "preToolUse"])
@pytest.mark.parametrize(
    ("tool", "arguments", "reason"),
    [
        ("Shell", {"command": "touch a"}, "git status, log, diff or show"),
        ("Delete", {"path": "a"}, "not known to be read-only"),
        ("Write", {"target": ".temp/task/plan.md"}, "cannot tell which file"),
        ("Edit", "a patch", "cannot tell which file"),
    ],
)
def test_it_gets_a_reason_and_a_way_out_that_needs_no_hook(repo, event, tool, arguments, reason):
    def call(tool):
        fields = {"conversation_id": "c", "tool_name": tool, "tool_input": arguments}
        return repo.hook("claude", event, **fields)

    planfile.plan("task", cwd=repo)
    denied = call(tool)
    told = json.loads(denied.stdout)["hookSpecificOutput"]["permissionDecisionReason"]
    assert (denied.returncode, denied.stderr) == (2, f"{told}\n")
    assert reason in told and "`planfile done --pause`" in told
    assert call("Read").returncode == 0

    repo.run("done", "--pause")
    assert call(tool).returncode == 0


@pytest.mark.parametrize(("words", "mode"), [("go", "act"), ("cancel", "off")])
def test_the_words_that_a_denial_names_are_heard(repo, words, mode):
    planfile.plan("task", cwd=repo)
    repo.plan()
    repo.hook("claude", "beforeSubmitPrompt", conversation_id="c", prompt=words)
    assert repo.mode == mode


def test_one_that_is_taken_for_copilot_has_the_reason_and_the_way_out_on_stderr(repo):
    planfile.plan("task", cwd=repo)
    call = {"tool_name": "Write", "tool_input": {"file_path": "a"}, "timestamp": "2026-01-01"}
    denied = repo.hook("claude", "PreToolUse", **call)
    assert denied.returncode == 2
    assert "does not know this agent" in denied.stderr
    assert "`planfile done --pause`" in denied.stderr
