"""One window of each host: the events that it sends to the real hook, in their real order."""

import json
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import pytest
from programs import run_hook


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
        self.in_process = repo.in_process
        self.planning = False
        self.env = {}
        self.new_session()

    def new_session(self):
        self.session = str(uuid.uuid4())
        self.transcript = Path.home() / f"{self.session}.jsonl"
        self.plan_file = Path.home() / f".{self.name}/plans/{self.session}.md"

    def go_to(self, tree):
        """Its hooks are still the project's, but its events come from there."""
        self.env = self.env | {f"{self.name.upper()}_PROJECT_DIR": str(self.repo.path)} | self.env
        self.repo = tree

    def extras(self):
        return {}

    def send(self, event, **fields):
        payload = self.payload(event, fields)
        runs = (self.run_hook([self.name, *flags], payload) for flags in self.installs)
        return sum(runs, SILENCE)

    def payload(self, event, fields):
        common = {"session_id": self.session, "transcript_path": str(self.transcript)}
        payload = {"cwd": str(self.repo.path), "hook_event_name": event, **common}
        return payload | self.extras() | fields

    def run_hook(self, arguments, payload):
        done = run_hook(arguments, self.repo, self.env, json.dumps(payload), self.in_process)
        assert done.returncode == (2 if done.stderr else 0), done.stderr
        return self.read_answer(done)

    def read_answer(self, done):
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

    def give_up(self, **fields):
        """Stop with work left, which takes two tries."""
        assert self.stop(**fields).refusal
        return self.stop(**fields)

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


class Copilot(Chat):
    name = "copilot"
    shell_tool = "bash"
    ARGUMENTS = "\n\nARGUMENTS: "  # What stands before them in an expanded skill.

    def new_session(self):
        super().new_session()
        folder = Path.home() / ".copilot/session-state" / self.session
        folder.mkdir(parents=True)
        self.transcript, self.plan_file = folder / "events.jsonl", folder / "plan.md"

    def payload(self, event, fields):
        """It names no event. Its transcript has each one as it starts."""
        now = time.time_ns() // 10**6
        self.record({"type": "hook.start", "data": {"input": {"timestamp": now}}})
        common = {"sessionId": self.session, "timestamp": now, "cwd": str(self.repo.path)}
        return common | self.extras() | fields

    def read_answer(self, done):
        """It drops stderr, and shows a progress line as Markdown."""
        lines = list(map(json.loads, done.stdout.splitlines()))
        shown = [line["message"].splitlines()[1:-1] for line in lines if "message" in line]
        output = self.output = next((line for line in lines if "message" not in line), {})
        refusal = output.get("permissionDecisionReason") or output.get("reason", "")
        return Said("\n".join(*shown or [[]]), output.get("additionalContext", ""), refusal)

    def say(self, prompt):
        return super().say(f"[[PLAN]] {prompt}" if self.planning else prompt)

    def skill(self, words):
        name, _, arguments = f"planfile-{words}".partition(" ")
        return self.say(
            f'The user explicitly invoked the "/{name}" skill. Follow its instructions now.\n\n'
            f'<skill-context name="{name}">\nThe skill.{self.ARGUMENTS}{arguments}\n'
            "</skill-context>"
        )

    def stop(self, last_words="Done.", **fields):
        self.record({"type": "assistant.message", "data": {"content": last_words}})
        return self.send(
            "Stop", stopReason="end_turn", transcriptPath=str(self.transcript), **fields
        )

    def call(self, tool, **arguments):
        return self.send("PreToolUse", toolName=tool, toolArgs=arguments)

    def ask_to_write(self, path):
        return self.call("create", path=str(self.repo / path))

    def present(self, text):
        self.save_plan(text)
        return self.call("exit_plan_mode", summary="In short.")

    def answer(self, text):
        call = {"toolName": "exit_plan_mode", "toolArgs": {"summary": "In short."}}
        return self.send("PostToolUse", **call, toolResult={"textResultForLlm": text})

    def approve(self):
        self.planning = False
        return self.answer("Plan approved! Exited plan mode. Start implementing the plan now.")

    def reject(self):
        return self.answer("Plan not approved. User feedback: Start implementing the plan now.")


class CopilotAsClaude(Copilot):
    """Copilot runs the hooks for Claude Code after its own, if it has any."""

    ARGUMENTS = "\nThe user's input: "
    NAMES = (
        ("sessionId", "session_id"),
        ("toolName", "tool_name"),
        ("toolArgs", "tool_input"),
        ("toolResult", "tool_result"),
        ("textResultForLlm", "text_result_for_llm"),
        ("transcriptPath", "transcript_path"),
        ("create", "Write"),
        ("bash", "Bash"),
    )

    def __init__(self, repo, installs=()):
        super().__init__(repo, installs)

    def send(self, event, **fields):
        payload = self.payload(event, fields)
        own = [self.run_hook([self.name, *flags], payload) for flags in self.installs]
        text = json.dumps(payload)
        for name, claudes in self.NAMES:
            text = text.replace(f'"{name}"', f'"{claudes}"')
        now = datetime.fromtimestamp(payload["timestamp"] / 1000, UTC)
        renamed = json.loads(text) | {"hook_event_name": event, "timestamp": now.isoformat()}
        return sum(own, SILENCE) + self.run_hook(["claude"], renamed)


class OpenCode(Chat):
    """What the plugin sends."""

    name = "opencode"
    shell_tool = "bash"
    window = None  # For a subagent, the conversation that started it.
    replies = ()

    @property
    def agent(self):
        return {"agent": "plan" if self.planning else "build"}

    def payload(self, event, fields):
        return {
            "hook_event_name": event,
            "cwd": str(self.repo.path),
            "worktree": str(self.repo.path),
            "session": self.agent,
            "window": self.window or self.session,
            "input": {"sessionID": self.session, "tool": fields.pop("tool", None)},
            **fields,
        }

    def read_answer(self, done):
        self.output = json.loads(done.stdout or "{}")
        message = self.output.get("message", {})
        parts = [part for part in self.output.get("parts", []) if part["id"] != "typed"]
        notices = [part["text"] for part in parts + message.get("parts", []) if "ignored" in part]
        context = [part["text"] for part in parts if "synthetic" in part]
        refusal = done.stderr.strip()
        if message and not message["noReply"]:
            refusal = message["parts"][0]["text"]
        if parts and "ignored" in self.output["parts"][0]:
            return Said(refusal=notices[0])
        return Said(
            "".join([*notices, self.output.get("toast", {}).get("message", "")]),
            "".join([*context, self.output.get("result", "").strip()]),
            refusal,
        )

    def message(self, text, **marks):
        return {
            "message": self.agent,
            "parts": [{"id": "typed", "type": "text", "text": text} | marks],
        }

    def start(self, source=None):
        return self.send("session.start", output=self.message("Hello."))

    def end(self, reason=None):
        return self.send("session.end")

    def say(self, prompt, **marks):
        before = self.replies[-1] if self.replies else None
        return self.send("chat.message", output=self.message(prompt, **marks), before=before)

    def undo(self):
        self.replies = self.replies[:-1]

    def skill(self, words):
        return self.say(f"/planfile-{words}\n<planfile-skill>\nSay `go` --act</planfile-skill>")

    def stop(self, last_words="Done.", prompt="Hello.", **info):
        first = {"info": self.agent, "parts": self.message(prompt)["parts"]}
        last = {"info": {"role": "assistant"} | self.agent | info, **self.message(last_words)}
        last["info"]["time"] = {"created": time.time_ns() // 10**6}
        self.replies += (last,)
        return self.send("session.idle", first=first, last=last)

    def call(self, tool, **arguments):
        return self.send("tool.execute.before", tool=tool, output={"args": arguments})

    def ask_to_write(self, path):
        said = self.call("write", filePath=path)
        return said if said.refusal else said + self.send("tool.execute.after", tool="write")

    def present(self, text):
        return self.stop(text)

    def approve(self, words="go"):
        self.planning = False
        return self.say(words)

    def reject(self):
        return self.say("Make it smaller.")


WITH_DIALOG = [Claude, Codex, Copilot, Gemini]
CHATS = [*WITH_DIALOG, OpenCode]


def only(*chats):
    return pytest.mark.parametrize(
        "chat", chats, ids=lambda chat: chat.__name__.lower(), indirect=True
    )
