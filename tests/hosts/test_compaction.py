"""The hosts that tell of a compaction in an event whose answer the agent does not get."""

import json

import pytest
from chat import SILENCE, Copilot, Gemini, OpenCode, only

import planfile

TEXT = "# Add tax\n\n## Files to change\n- `src/app.py`\n- `src/util.py`\n"
LEFT = "Left:\n- `src/util.py`"
NOTE = "Context compressed from 86% to 20%."


@pytest.fixture
def chat(request, repo):
    return request.param(repo)


@pytest.fixture
def working(chat):
    chat.plan_and_approve(TEXT)
    chat.write("src/app.py")
    return chat


def compact(chat):
    if isinstance(chat, OpenCode):
        return chat.send("session.compacted", window=None)
    return chat.send("PreCompress", trigger="manual")  # Copilot sends no name.


def record(chat, second, kind, content=""):
    stamp = f"2026-01-01T00:00:{second:02}.000Z"
    chat.record({"id": f"{kind}{second}", "timestamp": stamp, "type": kind, "content": content})


def next_write(chat):
    """Gemini's request for it, and the call."""
    return chat.send("PreCompress", trigger="auto") + chat.write("src/app.py")


@only(Copilot, Gemini, OpenCode)
@pytest.mark.parametrize("first", ["prompt", "call"])
def test_the_agent_is_briefed_once(working, first):
    assert compact(working) == SILENCE
    said = working.say("Hello.") if first == "prompt" else working.write("src/app.py")
    assert LEFT in said.context
    assert working.write("src/app.py") + working.say("Hello.") == SILENCE


@only(Copilot, Gemini, OpenCode)
def test_another_conversations_compaction_briefs_nobody(working, repo):
    other = type(working)(repo)
    assert compact(other) + other.say("Hello.") + working.write("src/app.py") == SILENCE


@pytest.mark.parametrize(
    ("host", "file", "event"),
    [
        ("copilot", ".github/hooks/planfile.json", "preCompact"),
        ("gemini", ".gemini/settings.json", "PreCompress"),
    ],
)
def test_the_event_is_installed(repo, host, file, event):
    planfile.init(host, cwd=repo)
    assert event in json.loads(repo.read(file))["hooks"]


@only(Gemini)
def test_geminis_own_compression_counts_once_its_transcript_has_it(working):
    assert next_write(working) == SILENCE
    record(working, 1, "gemini")
    record(working, 2, "user", NOTE)
    record(working, 3, "gemini", NOTE)
    assert next_write(working) == SILENCE

    record(working, 4, "info", NOTE)
    record(working, 5, "gemini")
    record(working, 5, "gemini", "The same reply, with its calls.")
    assert LEFT in next_write(working).context
    record(working, 6, "gemini")
    assert next_write(working) == SILENCE


@only(OpenCode)
def test_opencodes_summary_is_not_the_end_of_a_turn(working):
    assert working.stop("The user wants tax.", summary=True) == SILENCE
    assert working.stop().refusal
