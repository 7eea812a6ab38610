"""What a run within the test's process cannot show: imports from a cold start, and real streams."""

import os

import pytest
from chat import CHATS

import planfile

PLAN = "# Add coupons\n\n## Files to change\n- `src/app.py`: subtract the coupon\n"
NOT_UTF8 = os.fsdecode(b"src/caf\xe9 \xc3\xa9.py")


@pytest.mark.parametrize("host", CHATS, ids=lambda chat: chat.name)
def test_a_plan_is_approved_and_carried_out(repo, host):
    repo.in_process = False
    chat = host(repo)
    chat.start()
    chat.plan_and_approve(PLAN)
    assert repo.mode == "act"
    assert not chat.write("src/app.py").refusal
    assert chat.stop().notice
    assert repo.events[-2:] == ["verify", "done"]


def test_they_answer_as_within_the_tests_process(repo):
    def answers():
        write = {"tool_name": "Write", "tool_input": {"file_path": NOT_UTF8}}
        runs = [repo.hook("claude", "PreToolUse", **write), repo.run("show", NOT_UTF8)]
        runs += [repo.run("check"), repo.run("show", "--json"), repo.run("--bogus")]
        return [(run.returncode, run.stdout, run.stderr) for run in runs]

    planfile.plan("task", goal="Serve café.", cwd=repo)
    within = answers()
    repo.in_process = False
    assert answers() == within
