"""Copilot CLI, under its own hooks and under those for Claude Code."""

import json
import threading

import pytest
from chat import SILENCE, Copilot, CopilotAsClaude
from support import PLAN

import planfile
from planfile import hosts

TEXT = "# Add coupons\n\n## Files to change\n- `src/app.py`: subtract\n"
PATCH = "*** Begin Patch\n*** Update File: {}\n@@\n-a\n+b\n*** End Patch"
READY = "Here is the plan. Shall I proceed?"


@pytest.fixture(params=[Copilot, CopilotAsClaude])
def chat(request, repo):
    return request.param(repo)


def test_it_writes_the_plan_and_is_told_why_not_the_code(written, repo):
    assert written.call("edit", path=str(repo / PLAN)) == SILENCE
    assert written.call("skill") == written.shell("git status") == SILENCE
    assert "may not change" in written.write("src/app.py").refusal
    written.stop()
    written.say("go")
    assert written.write("src/app.py") == SILENCE


@pytest.mark.parametrize("tool", ["apply_patch", "Edit"])
def test_a_patch_is_a_bare_string(written, tool):
    assert written.send("PreToolUse", toolName=tool, toolArgs=PATCH.format(PLAN)) == SILENCE
    assert written.send("PreToolUse", toolName=tool, toolArgs=PATCH.format("src/app.py")).refusal


def test_arguments_may_be_a_string_of_json(written):
    assert (
        written.send("PreToolUse", toolName="edit", toolArgs=json.dumps({"path": PLAN})) == SILENCE
    )


def test_a_subagent_is_guarded_as_its_window_is_and_approves_nothing(written, repo):
    def subagent(parent):
        chat = type(written)(repo)
        chat.extras = lambda: {"sessionId": "sub", "agentId": "sub", "parentAgentId": parent}
        return chat

    own = subagent(written.session)
    assert own.say("go") == own.stop() == SILENCE
    assert own.write("src/app.py").refusal
    assert subagent("another-subagent").write("src/app.py").refusal
    assert subagent(Copilot(repo).session).write("src/app.py") == SILENCE
    assert repo.mode == "plan"


def test_the_hooks_own_words_come_back_as_a_prompt_and_do_nothing(chat, repo):
    chat.skill("implement task")
    sent_back = chat.stop().refusal
    repo.plan()
    assert chat.say(f"{sent_back}\n/planfile-implement other") == SILENCE
    assert (repo.mode, repo.events) == ("plan", ["plan"])


def test_its_own_prompts_are_not_the_persons(chat, repo):
    chat.ask_for_plan()
    chat.present(TEXT)
    chat.planning = False
    chat.say("<system_notification>\nShell command completed.\n</system_notification>")
    repo.commit()
    assert "code has changed" in chat.approve().notice  # The draft has outlived that prompt.


@pytest.mark.parametrize(
    "rest",
    [
        "You are now in interactive mode without automatic execution.",
        "You are now in autopilot mode. Proceed with implementing the plan.",
    ],
    ids=["exit without running", "nobody was asked"],
)
def test_not_every_plan_approved_is_a_persons_yes(chat, repo, rest):
    chat.ask_for_plan()
    chat.present(TEXT)
    assert chat.answer(f"Plan approved! Exited plan mode.\n\n{rest}") == SILENCE
    chat.record({"type": "session.mode_changed", "data": {"newMode": "interactive"}})
    assert "saw no approval" in chat.stop().notice
    assert repo.mode == "off"


def test_a_new_summary_of_the_plan_that_was_rejected_is_sent_back_once(chat):
    chat.ask_for_plan()
    chat.present(TEXT)
    chat.reject()
    assert "the plan's file has not" in chat.call("exit_plan_mode", summary="Less.").refusal
    assert "changes 1 file" in chat.call("exit_plan_mode", summary="Even less.").notice


def test_a_long_summary_carries_the_note_which_is_no_part_of_the_plan(chat, repo):
    def call(summary):
        fields = {"toolName": "exit_plan_mode", "toolArgs": {"summary": summary}}
        chat.send("PreToolUse", **fields)
        return chat.output.get("modifiedArgs")

    chat.ask_for_plan()
    assert call(TEXT) is None
    chat.reject()
    long = TEXT + "\nA step.\n" * 10
    noted = call(long)
    assert "changes 1 file" in noted["summary"].removeprefix(long)
    chat.reject()
    assert call(noted["summary"])["summary"].count("From planfile") == 1
    chat.approve()
    assert (repo / planfile.status(cwd=repo).active_path).read_text().endswith(long)


def test_a_word_is_read_through_the_opening_of_its_plan_mode(written, repo):
    written.planning = True
    written.say("I want to create an implementation plan. Please:\n1. Look.\n\nMy request: cancel")
    assert repo.mode == "off"


def test_a_skill_in_mid_sentence_plans_and_never_approves(chat, repo):
    assert chat.say("Look at .github/skills/planfile-implement/SKILL.md") == SILENCE
    opening = 'The user explicitly invoked the "/planfile-implement" skill.'
    chat.say(f"{opening}\n<skill-context>\n</skill-context>\n\nuse /planfile-implement task --act")
    assert (repo.mode, planfile.status(cwd=repo).active_path) == ("plan", PLAN)


@pytest.mark.parametrize(("agent", "folder"), [("copilot", ".github"), ("claude", ".claude")])
def test_a_headless_run_is_told_where_the_skill_is(repo, agent, folder):
    planfile.init(agent, cwd=repo)
    context = Copilot(repo).say("/planfile-implement task").context
    assert f"Read it in {repo / folder}/skills/planfile-implement/SKILL.md" in context


def test_yes_is_judged_by_the_last_words_even_if_they_are_written_late(repo):
    chat = Copilot(repo)
    chat.skill("implement task")
    repo.plan()
    chat.stop(READY)

    def write_late():
        chat.record({"type": "assistant.message", "data": {"content": "Shall I drop the cache?"}})
        chat.record({"type": "hook.start", "data": {"input": {"timestamp": 123456789}}})

    threading.Timer(0.5, write_late).start()
    fields = {"stopReason": "end_turn", "transcriptPath": str(chat.transcript)}
    chat.send("Stop", timestamp=123456789, **fields)
    assert "an answer to something else" in chat.say("yes").notice


def test_without_the_last_words_a_bare_yes_is_not_enough(written, repo):
    written.send("Stop", stopReason="end_turn")
    assert "not taken as an approval" in written.say("yes").notice
    written.say("lgtm")
    assert repo.mode == "act"


def test_a_failure_is_shown(chat, repo):
    chat.skill("implement task")
    repo.write(".planfile/task.json", "{")
    assert "task.json" in chat.stop().notice


def test_a_prompt_counts_once_though_the_start_comes_between_its_two_runs(repo):
    planfile.init("claude", cwd=repo)
    planfile.init("copilot", cwd=repo)
    chat = Copilot(repo)
    prompt = chat.payload("UserPromptSubmit", {"prompt": "/planfile-implement task"})
    assert chat.run_hook(["copilot"], prompt).context
    chat.run_hook(["copilot"], chat.payload("SessionStart", {"source": "new"}))
    assert chat.run_hook(["claude"], prompt | {"hook_event_name": "UserPromptSubmit"}) == SILENCE
    assert [decision.event for decision in repo.decisions] == ["plan"]


def test_with_every_install_each_event_counts_once(repo):
    for options in ({"agent": "claude"}, {"agent": "copilot"}, {"agent": "copilot", "user": True}):
        planfile.init(**options, cwd=repo)
    repo.git("add", ".")
    repo.commit()
    chat = CopilotAsClaude(repo, installs=[["--user"], []])
    chat.ask_for_plan()
    assert chat.present("# Vague\n").refusal.count("names no file") == 1
    assert chat.present(TEXT).notice.count("this plan changes") == 1
    assert chat.approve().notice.count("approved and saved") == 1
    assert chat.write("README.md").notice.count("planfile:") == 1

    chat.skill("implement task")
    repo.plan()
    repo.commit()
    chat.say("proceed")
    assert repo.mode == "plan"  # A second run would have answered the first one's question.


@pytest.mark.parametrize(
    ("tool", "notice", "waits"),
    [
        ("exit_plan_mode", "A note.", True),
        ("exit_plan_mode", "", False),
        ("view", "A note.", False),
    ],
)
def test_the_hook_waits_only_for_a_note_that_precedes_the_dialog(tool, notice, waits):
    host = hosts.load("copilot")
    event = host.decode({"hook_event_name": "preToolUse", "toolName": tool, "toolArgs": {}})
    assert (host.encode(event, hosts.Reply(notice=notice)).linger > 0) == waits
