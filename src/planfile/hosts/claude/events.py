"""How Claude Code speaks to the hook."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any

from planfile.base.paths import PathLike
from planfile.hosts import load
from planfile.hosts.editors import Cursor
from planfile.hosts.events import (
    Approval,
    Event,
    HookOutput,
    Proposal,
    text_at,
    value_at,
)
from planfile.hosts.host import LEAVES, OWN_PLAN_MODE, SCHEDULES, SECOND_SHELL, Host
from planfile.hosts.lookup import last_set
from planfile.hosts.places import leads_out, moved_by, project_files
from planfile.hosts.transcripts import entries, wait_for

_HARMLESS_TOOLS = """
    Read Grep Glob LS LSP NotebookRead WebFetch WebSearch AskUserQuestion Agent Task ListAgents
    TaskOutput TaskStop ToolSearch Skill TodoWrite TaskCreate TaskGet TaskUpdate TaskList CronList
    ExitPlanMode ListMcpResourcesTool ReadMcpResourceTool ReadMcpResourceDirTool SubagentHandback
    StructuredOutput SendMessage ReportFindings McpTaskCheck EnterWorktree
"""


class Claude(Host):
    name = "claude"
    title = "Claude Code"
    programs = ("claude", "claude-code")
    project_variable = "CLAUDE_PROJECT_DIR"
    events = {
        "PreToolUse": "tool",
        "PreSkillShellCommand": "tool",
        "UserPromptSubmit": "prompt",
        "SessionStart": "start",
        "Stop": "stop",
        "PostToolUse": "result",
        "PermissionRequest": "permission",
        "SessionEnd": "end",
    }
    harmless_tools = _HARMLESS_TOOLS.split()
    file_tools = {
        "Write": "file_path",
        "Edit": "file_path",
        "MultiEdit": "file_path",
        "NotebookEdit": "notebook_path",
    }
    forbidden_tools = {
        "Monitor": SECOND_SHELL,
        "PowerShell": SECOND_SHELL,
        "CronCreate": SCHEDULES,
        "ScheduleWakeup": SCHEDULES,
        "EnterPlanMode": OWN_PLAN_MODE,
        **dict.fromkeys(("ExitWorktree", "Workflow", "CronDelete"), LEAVES),
    }
    shell_tool = "Bash"
    searches_by_shell = True
    settings_files = (".claude/settings.json", ".claude/settings.local.json")
    skill_file = ".claude/skills/{name}/SKILL.md"
    enter_tree_tool = "EnterWorktree"
    enter_plan_tool = "EnterPlanMode"
    present_plan_tool = "ExitPlanMode"
    planning_hint = (
        "Tell the user that `/planfile-act go` approves it too, "
        "and switches to the model for acting."
    )

    def caller(self, payload: Mapping[str, Any]) -> Host:
        # Cursor may append its input to the line, where only the last command gets it.
        is_lost = not payload and "CURSOR_VERSION" in os.environ
        if is_lost or "cursor_version" in payload or "conversation_id" in payload:
            return Cursor()
        is_copilot = "timestamp" in payload and "permission_mode" not in payload
        return load("copilot").caller(payload) if is_copilot else self

    def unwrap(self, prompt: str) -> str:
        """Drop what an IDE puts around the message, such as `<ide_selection>`."""
        text = prompt.strip()
        if "<" not in text:
            return text
        # One that is not closed takes the rest of the text, and is kept.
        element = r"(?s)<(ide_\w{1,40}|system-reminder)>.*?</\1>|(<(?:ide_|system-reminder).*)"
        return re.sub(element, r"\2", text).strip()

    def deny(self, reason: str) -> HookOutput:
        """Given only stderr, it would put the hook's whole line in front of the reason."""
        decision = {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        }
        stdout = json.dumps({"hookSpecificOutput": decision})
        return super().deny(reason)._replace(stdout=stdout)

    def in_plan_mode(self, event: Event) -> bool:
        return event.payload.get("permission_mode") == "plan"

    def is_own_plan(self, call: Event, path: str) -> bool:
        if not self.in_plan_mode(call) or not path.endswith(".md"):
            return False
        project = self._project(call)
        chosen, _ = last_set(self.all_settings(project), "plansDirectory")
        folders = [self.user_path(".claude/plans")]
        if isinstance(chosen, str):  # It ignores one outside the project.
            inside = os.path.relpath(os.path.join(project, chosen), project)
            folders += project_files(project, inside)
        return os.path.dirname(path) in map(os.path.realpath, folders)

    def _project(self, event: Event) -> str:
        return os.environ.get(self.project_variable) or event.cwd or os.curdir

    def proposal(self, event: Event) -> Proposal | None:
        text = event.argument("plan")
        if event.kind != "tool" or event.tool != self.present_plan_tool or not text:
            return None
        file = event.argument("planFilePath")
        return Proposal(text=text, note_file="" if leads_out(self._project(event), file) else file)

    def approval(self, event: Event) -> Approval | None:
        """Only a yes has a result. After it the mode is another."""
        response = event.payload.get("tool_response")
        text = text_at(response, "plan")
        is_answer = event.kind == "result" and event.tool == self.present_plan_tool
        if not is_answer or event.in_subagent or not text:
            return None
        return Approval(text=text, edited=value_at(response, "planWasEdited") is True)

    def carried_approval(self, event: Event) -> Approval | None:
        def messages() -> list[object]:
            found = entries(text_at(event.payload, "transcript_path"), "user", from_end=False)
            from_user = (entry for entry in found if text_at(entry, "type") == "user")
            return [entry for entry in from_user if not value_at(entry, "isMeta")]

        first = next(iter(wait_for(messages)), None)
        text = text_at(first, "planContent")
        is_approval = text and text_at(first, "origin", "kind") == "auto-continuation"
        return Approval(text=text, cleared=True) if is_approval else None

    def user_path(self, path: str) -> str:
        return moved_by("CLAUDE_CONFIG_DIR", ".claude", path)

    def all_settings(self, root: PathLike | None) -> list[str]:
        """Each overrides those before it."""
        return [self.user_path(self.settings_files[0]), *project_files(root, *self.settings_files)]


HOST = Claude()
