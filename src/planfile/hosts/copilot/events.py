"""How Copilot CLI speaks to the hook."""

import json
import os
from collections.abc import Mapping
from typing import Any

from planfile.base.files import read_text
from planfile.base.text import fenced
from planfile.hosts.editors import VSCode
from planfile.hosts.events import (
    Approval,
    Event,
    HookOutput,
    Proposal,
    Reply,
    text_at,
    value_at,
)
from planfile.hosts.host import SCHEDULES, SECOND_SHELL, Host
from planfile.hosts.places import moved_by
from planfile.hosts.transcripts import entries, wait_for

_HARMLESS_TOOLS = """
    view grep rg glob web_fetch web_search read_bash stop_bash list_bash task read_agent write_agent
    list_agents skill sql session_store_sql fetch_copilot_cli_documentation ask_user update_todo
    report_intent task_complete exit_plan_mode
"""
# An event has no name, so a field tells which it is. The first that fits counts.
_TELLING_FIELDS = {
    "hookName": "permissionRequest",
    "toolResult": "postToolUse",
    "toolName": "preToolUse",
    "prompt": "userPromptSubmitted",
    "stopReason": "agentStop",
    "source": "sessionStart",
    "reason": "sessionEnd",
    "trigger": "preCompact",
}
_FROM_CLAUDE = {
    "PreToolUse": "preToolUse",
    "PostToolUse": "postToolUse",
    "UserPromptSubmit": "userPromptSubmitted",
    "Stop": "agentStop",
    "SessionStart": "sessionStart",
    "SessionEnd": "sessionEnd",
    "Bash": "bash",
    "Read": "view",
    "Write": "create",
    "Edit": "edit",
    "Grep": "grep",
    "Glob": "glob",
    "WebFetch": "web_fetch",
    "WebSearch": "web_search",
    "AskUserQuestion": "ask_user",
    "TodoWrite": "update_todo",
    "Agent": "task",
}
_PLAN_PREFIX = "[[PLAN]] "
_PLAN_OPENING, _PLAN_REQUEST = "I want to create an implementation plan.", "\n\nMy request: "
_SKILL_OPENING, _SKILL_END = 'The user explicitly invoked the "', "</skill-context>"
# What stands before a skill's arguments. The second is in the skills for Claude Code.
_SKILL_ARGUMENTS = ("\nARGUMENTS: ", "\nThe user's input: ")
# How the prompts start that it sends by itself.
_OWN_PROMPTS = (
    "<system_notification>",
    "You have not yet marked the task as complete",
    "You called task_complete",
)
# "Plan approved!" alone is also said of an exit without running it, and where nobody was asked.
_APPROVAL, _GO_AHEAD = "Plan approved!", "implementing the plan now"
# A long summary makes the dialog cover the screen, so planfile's note goes at the summary's end.
_ROWS_BESIDE_NOTE, _COLUMNS = 8, 80
# If the hook exits at once, Copilot opens its dialog first, and draws the note a second later.
_TIME_TO_DRAW = 0.2
_NOTE_LABEL = "\n\n**From planfile** (not part of the plan)\n\n"


class Copilot(Host):
    name = "copilot"
    title = "Copilot CLI"
    programs = ("copilot",)
    project_variable = "COPILOT_PROJECT_DIR"
    events = {
        "preToolUse": "tool",
        "userPromptSubmitted": "prompt",
        "sessionStart": "start",
        "agentStop": "stop",
        "postToolUse": "result",
        "sessionEnd": "end",
        "preCompact": "compact",
    }
    runs_hooks_of = ("claude",)
    harmless_tools = _HARMLESS_TOOLS.split()
    file_tools = {"create": "path", "edit": "path"}
    patch_tools = {"apply_patch": "patch"}
    forbidden_tools = {
        "powershell": SECOND_SHELL,
        "write_bash": SECOND_SHELL,
        "manage_schedule": SCHEDULES,
    }
    shell_tool = "bash"
    settings_files = (".github/hooks/planfile.json",)
    skill_file = ".github/skills/{name}/SKILL.md"
    loads_mentioned_skills = True
    present_plan_tool = "exit_plan_mode"
    planning_hint = (
        "`create` does not overwrite a file, so fill the plan in with your editing tool."
    )

    def caller(self, payload: Mapping[str, Any]) -> Host:
        """VS Code's input looks like that for Claude's hooks, but lacks the CLI's surroundings."""
        fields = {_snake_case(key): value for key, value in payload.items()}
        session = text_at(fields, "session_id")
        looks_alike = session and text_at(fields, "timestamp") and "parent_agent_id" not in fields
        is_cli = self.project_variable in os.environ or os.path.isdir(self._folder(session))
        return VSCode() if looks_alike and not is_cli else self

    def decode(self, payload: Mapping[str, Any]) -> Event:
        fields = {_snake_case(key): value for key, value in payload.items()}
        name = text_at(fields, "hook_event_name")
        told = (event for field, event in _TELLING_FIELDS.items() if field in payload)
        fields["hook_event_name"] = _FROM_CLAUDE.get(name, name) or next(told, "")

        tool = text_at(fields, "tool_name")
        arguments = _as_json(fields.get("tool_args", fields.get("tool_input")))
        if isinstance(arguments, str) and tool in ("apply_patch", "Edit"):
            tool, arguments = "apply_patch", {"patch": arguments}
        summary = text_at(arguments, "summary")
        if isinstance(arguments, dict) and _NOTE_LABEL in summary:
            arguments = arguments | {"summary": summary.partition(_NOTE_LABEL)[0]}
        event = super().decode(fields | {"tool_input": arguments})
        is_own = self.unwrap(event.prompt).startswith(_OWN_PROMPTS)
        event = event._replace(
            tool=_FROM_CLAUDE.get(tool, tool), by_person=event.by_person and not is_own
        )
        if not event.in_subagent:
            return event
        kind = event.kind if event.kind == "tool" else None
        return event._replace(kind=kind, session=self._window(text_at(fields, "parent_agent_id")))

    def _window(self, parent: str) -> str:
        """A subagent's subagent names only its parent, which has no folder: then it is unknown."""
        folder = self._folder(parent)
        is_subagent = os.path.isdir(os.path.dirname(folder)) and not os.path.isdir(folder)
        return "" if is_subagent else parent

    def _folder(self, session: str) -> str:
        return self.user_path(f".copilot/session-state/{session}")

    def identity(self, event: Event) -> object:
        return event.name, event.session, _milliseconds(event), event.prompt, event.arguments

    def unwrap(self, prompt: str) -> str:
        """Drop what its plan mode puts in front, and take a skill back to what was typed."""
        text = prompt.strip()
        if text.startswith(_PLAN_PREFIX + _PLAN_OPENING):
            text = text.partition(_PLAN_REQUEST)[2]
        text = text.removeprefix(_PLAN_PREFIX).strip()
        if not text.startswith(_SKILL_OPENING):
            return text
        skill, _, after = text.removeprefix(_SKILL_OPENING).rpartition(_SKILL_END)
        if after:  # The skill was named in mid-sentence.
            return after.strip()
        arguments = max((skill.partition(label)[2] for label in _SKILL_ARGUMENTS), key=len)
        name = skill.partition('"')[0]
        return f"{name} {arguments}".strip()

    def has_loaded_skill(self, event: Event, copies: int) -> bool:
        """A headless run passes a skill's name on as it is."""
        return _SKILL_OPENING in event.prompt

    def last_words(self, event: Event) -> str | None:
        for entry in _records(event, "assistant.message"):
            if not value_at(entry, "agentId"):
                return text_at(entry, "data", "content")
        return None

    def encode(self, event: Event, reply: Reply) -> HookOutput:
        output: dict[str, object] = {}
        if reply.refusal and event.kind == "tool":
            denial = self.deny(reply.refusal)
            return denial._replace(stdout=_progress(reply.notice) + denial.stdout)
        if reply.refusal:
            output |= {"decision": "block", "reason": reply.refusal}
        if reply.context and event.kind != "stop":
            output["additionalContext"] = reply.context
        opens_dialog = event.kind == "tool" and event.tool == self.present_plan_tool
        if reply.notice and opens_dialog and self._covers_screen(event):
            output["modifiedArgs"] = _with_note(event, reply.notice)
        decision = json.dumps(output) if output else ""
        linger = _TIME_TO_DRAW if reply.notice and opens_dialog else 0
        return HookOutput(stdout=_progress(reply.notice) + decision, linger=linger)

    def _covers_screen(self, event: Event) -> bool:
        lines = event.argument("summary").splitlines()
        return sum(1 + len(line) // _COLUMNS for line in lines) > _ROWS_BESIDE_NOTE

    def deny(self, reason: str) -> HookOutput:
        """It drops stderr."""
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return super().deny(reason)._replace(stdout=json.dumps(decision))

    def report(self, event: Event, failure: str) -> HookOutput:
        return self.encode(event, Reply(notice=failure))

    def in_plan_mode(self, event: Event) -> bool | None:
        if event.kind == "prompt":
            return event.prompt.startswith(_PLAN_PREFIX)
        changes = _records(event, "session.mode_changed")
        return text_at(changes[0], "data", "newMode") == "plan" if changes else None

    def is_own_plan(self, call: Event, path: str) -> bool:
        return path == os.path.realpath(self._plan_file(call))

    def _plan_file(self, event: Event) -> str:
        return f"{self._folder(event.session)}/plan.md"

    def _plan(self, event: Event) -> str:
        """The dialog shows a summary, and offers the file if there is one."""
        file = self._plan_file(event)
        return read_text(file) if os.path.isfile(file) else event.argument("summary")

    def proposal(self, event: Event) -> Proposal | None:
        if event.kind != "tool" or event.tool != self.present_plan_tool or event.in_subagent:
            return None
        text = self._plan(event)
        return Proposal(text=text, summary=event.argument("summary")) if text else None

    def approval(self, event: Event) -> Approval | None:
        if event.kind != "result" or event.tool != self.present_plan_tool:
            return None
        result = event.payload.get("tool_result")
        said = text_at(result, "textResultForLlm") or text_at(result, "text_result_for_llm")
        is_yes = said.startswith(_APPROVAL) and _GO_AHEAD in said
        return Approval(text=self._plan(event) or None) if is_yes else None

    def user_path(self, path: str) -> str:
        return moved_by("COPILOT_HOME", ".copilot", path.replace(".github/", ".copilot/", 1))


def _snake_case(name: str) -> str:
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name)


def _as_json(arguments: object) -> object:
    """Arguments may come as a string of JSON."""
    if not isinstance(arguments, str):
        return arguments
    try:
        return json.loads(arguments)
    except (ValueError, RecursionError):
        return arguments


def _milliseconds(event: Event) -> object:
    """The event's time, which Claude's hooks get as text."""
    stamp = event.payload.get("timestamp")
    if not isinstance(stamp, str):
        return stamp
    from datetime import datetime  # Spares a tool call a millisecond.

    try:
        return round(datetime.fromisoformat(stamp).timestamp() * 1000)
    except ValueError:
        return stamp


def _records(event: Event, kind: str) -> list[object]:
    """The transcript's records of one type, the latest first, once it has the event itself."""
    path = text_at(event.payload, "transcript_path")
    if os.path.isfile(path):
        wait_for(lambda: entries(path, str(_milliseconds(event)), from_end=True))
    return [each for each in entries(path, kind, from_end=True) if text_at(each, "type") == kind]


def _with_note(event: Event, notice: str) -> dict[str, object]:
    return {**event.arguments, "summary": event.argument("summary") + _NOTE_LABEL + fenced(notice)}


def _progress(notice: str) -> str:
    """The line that shows a text to the person. It is rendered as Markdown."""
    if not notice:
        return ""
    return json.dumps({"type": "progress", "message": fenced(notice)}) + "\n"


HOST = Copilot()
