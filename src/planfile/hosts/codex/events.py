"""How Codex speaks to the hook."""

import os
import re

from planfile.base.files import read_text
from planfile.hosts.events import Approval, Event, Proposal, Write, text_at, value_at
from planfile.hosts.host import LEAVES, SCHEDULES, Host
from planfile.hosts.patches import patch_writes
from planfile.hosts.places import moved_by
from planfile.hosts.transcripts import entries

_HARMLESS_TOOLS = """
    view_image web_search tool_search update_plan request_user_input request_user_input_async
    send_message_to_user_async clockcurr_time clocksleep sleep wait get_goal list_mcp_resources
    list_mcp_resource_templates read_mcp_resource webrun get_context_remaining update_goal
"""
# Each comes with or without a namespace, which is joined to its name with nothing in between.
_SUBAGENT_TOOLS = """
    {0}spawn_agent {0}wait_agent {0}list_agents {0}list_agent_models {0}followup_task
    {0}send_message {0}interrupt_agent {0}close_agent {0}send_input {0}resume_agent
"""
# On a terminal, it offers these for its other windows.
_WINDOW_TOOLS = """
    {0}list_threads {0}list_archived_threads {0}read_thread {0}wait_threads {0}set_thread_title
    {0}list_worktrees {0}get_worktree_creation_status
"""
_TUI = "mcp__codex_tui__"
_HARMLESS_TOOLS += _WINDOW_TOOLS.format(_TUI)
_HARMLESS_TOOLS += "".join(map(_SUBAGENT_TOOLS.format, ("", "collaboration", "multi_agent_v1")))
_IDE_CONTEXT, _IDE_REQUEST = "# Context from my IDE setup:", "## My request for Codex:"
# The prompts that its dialog sends for a yes.
_APPROVAL = "Implement the plan."
_QUOTED_APPROVAL = "PLEASE IMPLEMENT THIS PLAN:"  # The plan follows, from the next line on.
_CLEARED_APPROVAL = r"Read the approved plan at (/.+/approved-plan\.md) and implement it\."


class Codex(Host):
    name = "codex"
    title = "Codex"
    programs = ("codex",)
    events = {
        "PreToolUse": "tool",
        "UserPromptSubmit": "prompt",
        "SessionStart": "start",
        "Stop": "stop",
        "SessionEnd": "end",
    }
    harmless_tools = _HARMLESS_TOOLS.split()
    patch_tools = {"apply_patch": "command"}
    forbidden_tools = {
        "create_goal": SCHEDULES,
        f"{_TUI}send_message_to_thread": SCHEDULES,
        f"{_TUI}create_thread": SCHEDULES,
        f"{_TUI}create_worktree": LEAVES,
        f"{_TUI}fork_thread": LEAVES,
        f"{_TUI}set_thread_archived": LEAVES,
    }
    shell_tool = "Bash"
    searches_by_shell = True
    settings_files = (".codex/hooks.json",)
    skill_file = ".agents/skills/{name}/SKILL.md"
    sigil = "$"
    loads_mentioned_skills = True

    def writes(self, call: Event) -> list[Write] | None:
        command = call.argument("command")
        if call.tool == self.shell_tool and command.startswith("apply_patch"):
            return _here_document_writes(command)
        return super().writes(call)

    def unwrap(self, prompt: str) -> str:
        """Drop an IDE's context, and the link that it makes of a skill's name."""
        text = prompt.strip()
        if text.startswith(_IDE_CONTEXT):
            text = text.rpartition(_IDE_REQUEST)[2].strip()
        if "[$planfile-" in text:
            text = re.sub(r"\[(\$planfile-\w+)\]\([^\n]{0,999}?SKILL\.md\)", r"\1", text)
        return text

    def has_loaded_skill(self, event: Event, copies: int) -> bool:
        """If user and project both have one, it loads neither."""
        return copies == 1

    def in_plan_mode(self, event: Event) -> bool:
        started = _turn_records(event, "task_started")
        return any(text_at(record, "collaboration_mode_kind") == "plan" for record in started)

    def proposal(self, event: Event) -> Proposal | None:
        """The plan is cut out of the last message, and stands only in the transcript."""
        if event.kind != "stop":
            return None
        for record in _turn_records(event, "item_completed"):
            if text_at(record, "item", "type") == "Plan" and text_at(record, "item", "text"):
                return Proposal(text=text_at(record, "item", "text"))
        return None

    def approval(self, event: Event) -> Approval | None:
        if event.kind != "prompt":
            return None
        text = self.unwrap(event.prompt)
        if text == _APPROVAL:
            return None if self.in_plan_mode(event) else Approval(text=None)
        first_line, _, plan = text.partition("\n")
        if first_line.rstrip() == _QUOTED_APPROVAL and plan:
            # It stands in the person's own message, so it counts even if another was shown.
            return None if self.in_plan_mode(event) else Approval(text=plan, edited=True)
        if not text.startswith("Read the approved"):
            return None
        copy = re.fullmatch(_CLEARED_APPROVAL, text)
        if copy and os.path.isfile(copy[1]):
            return Approval(text=read_text(copy[1]), cleared=True)
        return None

    def user_path(self, path: str) -> str:
        return moved_by("CODEX_HOME", ".codex", path)


def _turn_records(event: Event, kind: str) -> list[object]:
    """The transcript's records of one type for the event's turn, the latest first."""
    turn = text_at(event.payload, "turn_id")
    if not turn:
        return []
    found = entries(text_at(event.payload, "transcript_path"), turn, from_end=True)
    records = [value_at(entry, "payload") for entry in found]
    return [
        record
        for record in records
        if text_at(record, "type") == kind and text_at(record, "turn_id") == turn
    ]


def _here_document_writes(command: str) -> list[Write] | None:
    """The files of a patch, if the command is only `apply_patch <<'END'`, the patch and `END`."""
    first, *rest = command.rstrip().split("\n")
    opening = re.fullmatch(r"""apply_patch +<< *(['"])(?P<end>\w+)\1""", first.rstrip())
    if not opening or not rest:
        return None
    *patch, last = rest
    if last != opening["end"] or opening["end"] in patch:
        return None
    return patch_writes("\n".join(patch))


HOST = Codex()
