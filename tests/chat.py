"""One window of each host: the events that it sends to the real hook, in their real order."""

import json
import os
import subprocess
import uuid
from pathlib import Path
from typing import NamedTuple

import pytest
from support import BIN


class Said(NamedTuple):
    """What came of the hook's answers to one step."""

    notice: str = ""  # For the person.
    context: str = ""  # For the agent.
    refusal: str = ""

    def __add__(self, other):
        return Said(*("\n".join(filter(None, pair)) for pair in zip(self, other, strict=True)))


SILENCE = Said()


class Chat:
    """`installs` has the flags of each hook line that the host runs for an event."""

    name: str
    sigil = "/"
    prompt_event, tool_event, stop_event = "UserPromptSubmit", "PreToolUse", "Stop"
    shell_tool = "Bash"
    last_words_key = "last_assistant_message"

    def __init__(self, repo, installs=([],)):
        self.repo = repo
        self.installs = installs
        self.planning = False
        self.env = {}
        self.new_session()

    def new_session(self):
        self.session = str(uuid.uuid4())
        self.transcript = Path.home() / f"{self.session}.jsonl"
        self.plan_file = Path.home() / f".{self.name}/plans/{self.session}.md"

    def extras(self):
        return {}

    def send(self, event, **fields):
        common = {"session_id": self.session, "transcript_path": str(self.transcript)}
        payload = {"cwd": str(self.repo.path), "hook_event_name": event, **common}
        text = json.dumps(payload | self.extras() | fields)
        return sum((self.run_hook(flags, text) for flags in self.installs), SILENCE)

    def run_hook(self, flags, text):
        command = [BIN / "planfile-hook", self.name, *flags]
        options = {"cwd": self.repo, "env": os.environ | self.env, "text": True}
        done = subprocess.run(command, input=text, capture_output=True, **options)
        assert done.returncode == (2 if done.stderr else 0), done.stderr
        self.output = json.loads(done.stdout or "{}")
        return Said(
            self.output.get("systemMessage", ""),
            self.output.get("hookSpecificOutput", {}).get("additionalContext", ""),
            done.stderr.strip() or self.output.get("reason", ""),
        )

    def record(self, entry):
        with self.transcript.open("a") as file:
            file.write(f"{json.dumps(entry)}\n")

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def end(self, reason="other"):
        return self.send("SessionEnd", reason=reason)

    def say(self, prompt):
        return self.send(self.prompt_event, prompt=prompt)

    def skill(self, words):
        return self.say(f"{self.sigil}planfile-{words}")

    def stop(self, last_words="Done.", **fields):
        return self.send(self.stop_event, **{self.last_words_key: last_words}, **fields)

    def call(self, tool, **arguments):
        return self.send(self.tool_event, tool_name=tool, tool_input=arguments)

    def shell(self, command):
        return self.call(self.shell_tool, command=command)

    def write(self, path, text="changed\n"):
        """Write a file with the host's file tool, unless that is denied."""
        said = self.ask_to_write(str(path))
        if not said.refusal:
            self.repo.write(path, text)
        return said

    def ask_for_plan(self, prompt="Add coupons."):
        self.planning = True
        return self.say(prompt)

    def save_plan(self, text):
        self.plan_file.parent.mkdir(parents=True, exist_ok=True)
        self.plan_file.write_text(text)

    def plan_and_approve(self, text):
        self.ask_for_plan()
        assert not self.present(text).refusal
        return self.approve()


class Claude(Chat):
    name = "claude"

    def extras(self):
        return {"permission_mode": "plan" if self.planning else "acceptEdits"}

    def ask_to_write(self, path):
        return self.call("Write", file_path=str(self.repo / path))

    def present(self, text):
        """Its dialog shows the plan's file and nothing else, so the notice is what was added."""
        self.save_plan(text)
        said = self.call("ExitPlanMode", plan=text, planFilePath=str(self.plan_file))
        if said.refusal:
            return said
        return said._replace(notice=self.plan_file.read_text().replace(text, "", 1))

    def approve(self, **response):
        self.planning = False
        response = {"plan": self.plan_file.read_text(), "filePath": str(self.plan_file)} | response
        return self.send("PostToolUse", tool_name="ExitPlanMode", tool_response=response)

    def reject(self):
        return SILENCE  # No event tells of it.

    def clear(self):
        self.end("clear")
        self.new_session()
        self.planning = False
        return self.start("clear")

    def approve_and_clear(self):
        text = self.plan_file.read_text()
        said = self.clear()
        self.record({"type": "user", "origin": {"kind": "auto-continuation"}, "planContent": text})
        return said + self.call("Read", file_path="README.md")


class Codex(Chat):
    name = "codex"
    sigil = "$"
    turn = "none"

    def extras(self):
        return {"turn_id": self.turn, "permission_mode": "default"}

    def record_for_turn(self, kind, **fields):
        self.record({"type": "event_msg", "payload": {"type": kind, "turn_id": self.turn} | fields})

    def say(self, prompt):
        self.turn = str(uuid.uuid4())
        mode = "plan" if self.planning else "default"
        self.record_for_turn("task_started", collaboration_mode_kind=mode)
        return super().say(prompt)

    def ask_to_write(self, path):
        patch = f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch"
        return self.call("apply_patch", command=patch)

    def present(self, text):
        self.shown = text
        self.record_for_turn("item_completed", item={"type": "Plan", "text": text})
        return self.stop(None)

    def approve(self):
        self.planning = False
        return self.say("Implement the plan.")

    def reject(self):
        return self.say("Make it smaller.")

    def clear(self):
        self.new_session()
        self.planning = False
        return self.start("clear")

    def approve_and_clear(self):
        said = self.clear()
        copy = Path.home() / "approved-plan.md"
        copy.write_text(self.shown)
        return said + self.say(f"Read the approved plan at {copy} and implement it.")


class Gemini(Chat):
    name = "gemini"
    prompt_event, tool_event, stop_event = "BeforeAgent", "BeforeTool", "AfterAgent"
    shell_tool = "run_shell_command"
    last_words_key = "prompt_response"

    def new_session(self):
        super().new_session()
        self.env = {"GEMINI_PLANS_DIR": str(self.plan_file.parent)}

    def ask_to_write(self, path):
        said = self.call("write_file", file_path=path)
        assert not said.context  # It would be dropped.
        return said if said.refusal else said + self.send("AfterTool", tool_name="write_file")

    def present(self, text):
        self.save_plan(text)
        return self.call("exit_plan_mode", plan_filename=self.plan_file.name)

    def answer(self, content, display):
        response = {"llmContent": content, "returnDisplay": display}
        return self.send("AfterTool", tool_name="exit_plan_mode", tool_response=response)

    def approve(self, mode="Default"):
        content = f"Plan approved. Switching to {mode} mode (and so on)."
        return self.answer(content, f"Plan approved: {self.plan_file}")

    def reject(self):
        feedback = "Plan approved. Switching to Default mode"
        return self.answer(f"Plan rejected. User feedback: {feedback}", f"Feedback: {feedback}")


CHATS = [Claude, Codex, Gemini]


def only(*chats):
    return pytest.mark.parametrize("chat", chats, ids=lambda chat: chat.name, indirect=True)
