"""How Gemini CLI speaks to the hook."""

import json
import os
from collections.abc import Mapping
from typing import Any

from planfile.base.files import read_text
from planfile.hosts.events import (
    Approval,
    Event,
    HookOutput,
    Proposal,
    Reply,
    Write,
    text_at,
)
from planfile.hosts.host import OWN_PLAN_MODE, Host
from planfile.hosts.places import leads_out
from planfile.hosts.transcripts import entries

_HARMLESS_TOOLS = """
    read_file read_many_files list_directory glob grep_search search_file_content web_fetch
    google_web_search ask_user invoke_agent complete_task activate_skill write_todos update_topic
    exit_plan_mode get_internal_docs list_mcp_resources read_mcp_resource list_background_processes
    read_background_output tracker_create_task tracker_update_task tracker_get_task
    tracker_list_tasks tracker_add_dependency tracker_visualize
"""
_PLANS = "GEMINI_PLANS_DIR"
_APPROVALS = tuple(f"Plan approved. Switching to {mode} mode" for mode in ("Default", "Auto-Edit"))
_COMPRESSED = "Context compressed from"
_RECENT_BYTES = 1024 * 1024  # Room for one reply, with the results of its calls.


class Gemini(Host):
    name = "gemini"
    title = "Gemini CLI"
    programs = ("gemini", "gemini-cli")
    project_variable = "GEMINI_PROJECT_DIR"
    events = {
        "BeforeTool": "tool",
        "BeforeAgent": "prompt",
        "SessionStart": "start",
        "AfterAgent": "stop",
        "AfterTool": "result",
        "SessionEnd": "end",
        "PreCompress": "compact",
    }
    hears_before_tool = False
    harmless_tools = _HARMLESS_TOOLS.split()
    file_tools = {"write_file": "file_path", "replace": "file_path"}
    forbidden_tools = {"enter_plan_mode": OWN_PLAN_MODE}
    shell_tool = "run_shell_command"
    shell_folder_key = "dir_path"
    settings_files = (".gemini/settings.json",)
    # Commands, because only a person can run one and the prompt hook sees its text.
    skill_file = ".gemini/commands/{name}.toml"
    # The command's own text, and that of each `@file`.
    skill_suffixes = ("\n<planfile-skill>", "\n--- Content from referenced files")
    enter_plan_tool = "enter_plan_mode"
    present_plan_tool = "exit_plan_mode"

    def decode(self, payload: Mapping[str, Any]) -> Event:
        event = super().decode(payload)._replace(last_words=text_at(payload, "prompt_response"))
        if event.kind == "compact" and payload.get("trigger") != "manual":
            has_compressed = _has_just_compressed(text_at(payload, "transcript_path"))
            return event if has_compressed else event._replace(kind=None)
        return event

    def unwrap(self, prompt: str) -> str:
        """Drop the context from session-start hooks, which comes in front of the message."""
        text = prompt.strip()
        while text.startswith("<hook_context>") and "</hook_context>" in text:
            text = text.partition("</hook_context>")[2].lstrip()
        return text

    def has_loaded_skill(self, event: Event, copies: int) -> bool:
        """If user and project both have one, it loads neither."""
        return copies == 1

    def encode(self, event: Event, reply: Reply) -> HookOutput:
        """In context it would spell `<` as `&lt;`, so look-alikes stand in."""
        if event.kind == "tool" and reply.refusal and reply.notice:  # Spares a "failed" line.
            output = {"decision": "deny", "reason": reply.refusal, "systemMessage": reply.notice}
            return HookOutput(stdout=json.dumps(output))
        context = reply.context.translate(str.maketrans("<>", "‹›"))
        if context != reply.context:
            context += "\n(‹ and › stand for the less-than and greater-than signs.)"
        return super().encode(event, reply._replace(context=context))

    def in_plan_mode(self, event: Event) -> None:
        return None

    def is_own_plan(self, call: Event, path: str) -> bool:
        folder = os.environ.get(_PLANS)
        is_inside = bool(folder) and os.path.dirname(path) == os.path.realpath(folder or "")
        return is_inside and path.endswith(".md")

    def may_be_own_plan(self, call: Event, write: Write) -> bool:
        """In its plan mode, a bare name leads to the plans' folder."""
        is_bare = write.path.endswith(".md") and "/" not in write.path
        return is_bare and not os.path.exists(os.path.join(call.cwd, write.path))

    def own_plan_hint(self) -> str:
        folder = os.environ.get(_PLANS)
        return f"In your own plan mode, give its full path: {folder}/plan.md." if folder else ""

    def proposal(self, event: Event) -> Proposal | None:
        presents = event.kind == "tool" and event.tool == self.present_plan_tool
        if not presents or not os.environ.get(_PLANS):
            return None
        file = os.path.join(os.environ[_PLANS], event.argument("plan_filename"))
        return Proposal(text=read_text(file)) if _is_plan_file(event, file) else None

    def approval(self, event: Event) -> Approval | None:
        """A rejection has a result too. A headless run asks nobody, and switches to YOLO mode."""
        if event.kind != "result" or event.tool != self.present_plan_tool:
            return None
        if not text_at(event.payload, "tool_response", "llmContent").startswith(_APPROVALS):
            return None
        shown = text_at(event.payload, "tool_response", "returnDisplay")
        file = shown.removeprefix("Plan approved: ")
        return Approval(text=read_text(file) if _is_plan_file(event, file) else None)

    def user_path(self, path: str) -> str:
        return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), path)


def _has_just_compressed(transcript: str) -> bool:
    """Whether it compressed by itself before its latest request, which has had one reply since.

    `PreCompress` comes before every request, and does not say whether anything will be compressed.
    """

    def recent(kind: str, word: str) -> list[object]:
        found = entries(transcript, word, from_end=True, size=_RECENT_BYTES)
        return [each for each in found if text_at(each, "type") == kind]

    for note in recent("info", _COMPRESSED):
        if text_at(note, "content").startswith(_COMPRESSED):
            since = text_at(note, "timestamp")
            replies = recent("gemini", '"gemini"')  # Each is recorded again as it grows.
            return len({text_at(r, "id") for r in replies if text_at(r, "timestamp") > since}) == 1
    return False


def _is_plan_file(event: Event, file: str) -> bool:
    """A project's settings can move the plans' folder into the project, and only there."""
    return os.path.isfile(file) and not leads_out(event.cwd, file)


HOST = Gemini()
