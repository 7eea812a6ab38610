"""How OpenCode speaks to the hook."""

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
    text_at,
    value_at,
)
from planfile.hosts.host import OWN_PLAN_MODE, Host
from planfile.hosts.places import moved_by, project_files

_HARMLESS_TOOLS = """
    read glob grep list lsp webfetch websearch codesearch task skill todowrite todoread question
    invalid plan_exit list_mcp_resources list_mcp_resource_templates read_mcp_resource
"""
_SKILL_TEXT = "\n<planfile-skill>"
_PLANS = ".opencode/plans"
_DROPPED = "Tell the user exactly that, and do nothing else: their message was not passed on."
_TOAST_MILLISECONDS = 15_000


class OpenCode(Host):
    name = "opencode"
    title = "OpenCode"
    programs = ("opencode", ".opencode", "opencode-ai")
    events = {
        "tool.execute.before": "tool",
        "chat.message": "prompt",
        "session.start": "start",
        "session.idle": "stop",
        "tool.execute.after": "result",
        "session.end": "end",
        "session.compacted": "compact",
    }
    runs_one_install = True
    hears_before_tool = False
    harmless_tools = _HARMLESS_TOOLS.split()
    file_tools = {"write": "filePath", "edit": "filePath", "multiedit": "filePath"}
    patch_tools = {"apply_patch": "patchText"}
    forbidden_tools = {"plan_enter": OWN_PLAN_MODE}
    shell_tool = "bash"
    shell_folder_key = "workdir"
    settings_files = (".opencode/plugins/planfile.js",)
    # Commands, because only a person can run one and the prompt hook sees its text.
    skill_file = ".opencode/commands/{name}.md"
    present_plan_tool = "plan_exit"
    how_to_approve = "switch to the build agent with Tab, and say `go`"

    def decode(self, payload: Mapping[str, Any]) -> Event:
        session = text_at(payload, "input", "sessionID")
        window = text_at(payload, "window") or session
        first = _said(value_at(payload, "first", "parts"))
        reply = payload.get("last") or payload.get("before")
        replied_at = value_at(reply, "info", "time", "created")
        event = super().decode(
            {
                **payload,
                "session_id": window,
                "model": text_at(payload, "session", "model", "id"),
                "tool_name": text_at(payload, "input", "tool"),
                "tool_input": value_at(payload, "output", "args"),
                "prompt": _said(value_at(payload, "output", "parts")),
                "last_assistant_message": _said(value_at(reply, "parts")),
                "stop_hook_active": first.startswith("planfile:"),
            }
        )
        in_subagent = window != session
        # A turn that was cut off, or has failed, has no last words. Nor has a compaction.
        is_cut_off = event.kind == "stop" and not _is_finished(value_at(payload, "last", "info"))
        is_ignored = is_cut_off or (in_subagent and event.kind not in ("tool", "result"))
        return event._replace(
            kind=None if is_ignored else event.kind,
            in_subagent=in_subagent,
            by_person=event.by_person and bool(event.prompt),
            replied_at=replied_at if isinstance(replied_at, int) else 0,
        )

    def unwrap(self, prompt: str) -> str:
        """Drop a command's own text, and the quotes that `opencode run` puts around words."""
        text = prompt.partition(_SKILL_TEXT)[0].strip()
        if not text.startswith("/planfile-"):
            return _unquoted(text)
        command, *arguments = text.split(maxsplit=1)
        return " ".join([command, *map(_unquoted, arguments)])

    def has_loaded_skill(self, event: Event, copies: int) -> bool:
        """`opencode run` expands only what is given with `--command`."""
        return _SKILL_TEXT in event.prompt

    def encode(self, event: Event, reply: Reply) -> HookOutput:
        if event.kind == "stop":
            actions = _after_turn(event, reply)
        elif event.kind in ("start", "prompt"):
            actions = _with_message(event, reply)
        else:
            actions = _with_call(event, reply)
        output = HookOutput()
        if reply.refusal and event.kind == "tool":
            output = self.deny(reply.refusal)
        return output._replace(stdout=json.dumps(actions) if actions else "")

    def report(self, event: Event, failure: str) -> HookOutput:
        return self.encode(event, Reply(notice=failure))

    def in_plan_mode(self, event: Event) -> bool:
        """That mode is the agent `plan`."""
        message = value_at(event.payload, "last", "info")
        message = message or value_at(event.payload, "output", "message")
        return text_at(message or event.payload.get("session"), "agent") == "plan"

    def is_own_plan(self, call: Event, path: str) -> bool:
        if not self.in_plan_mode(call) or not path.endswith(".md"):
            return False
        folders = project_files(text_at(call.payload, "worktree"), _PLANS)
        return os.path.dirname(path) in map(os.path.realpath, folders)

    def own_plan_hint(self) -> str:
        return "If you have no plan file either, make that text your whole reply."

    # Only with OPENCODE_EXPERIMENTAL_PLAN_MODE is there a dialog.

    def proposal(self, event: Event) -> Proposal | None:
        if event.kind != "tool" or event.tool != self.present_plan_tool:
            return None
        text = _plan(event)
        return None if text is None else Proposal(text=text)

    def approval(self, event: Event) -> Approval | None:
        """Only a yes has a result."""
        if event.kind != "result" or event.tool != self.present_plan_tool:
            return None
        return Approval(text=_plan(event))

    def user_path(self, path: str) -> str:
        in_home = path.replace(".opencode/", ".config/opencode/", 1)
        return moved_by("XDG_CONFIG_HOME", ".config", in_home)


def _said(parts: object) -> str:
    """A message's text, without what OpenCode or a plugin has added to it."""
    texts = [
        text_at(part, "text")
        for part in (parts if isinstance(parts, list) else [])
        if text_at(part, "type") == "text" and not (part.get("synthetic") or part.get("ignored"))
    ]
    return "\n".join(texts)


def _is_finished(message: object) -> bool:
    is_reply = text_at(message, "role") == "assistant" and not value_at(message, "summary")
    return is_reply and not value_at(message, "error")


def _unquoted(text: str) -> str:
    inside = text[1:-1]
    is_quoted = text == f'"{inside}"' and '"' not in inside.replace('\\"', "")
    return inside.replace('\\"', '"') if is_quoted else text


def _plan(event: Event) -> str | None:
    session = event.payload.get("session")
    name = f"{value_at(session, 'time', 'created')}-{text_at(session, 'slug')}.md"
    files = project_files(text_at(event.payload, "worktree"), f"{_PLANS}/{name}")
    return read_text(files[0]) if files and os.path.isfile(files[0]) else None


def _for_person(text: str) -> dict[str, object]:
    return {"type": "text", "text": text, "ignored": True}


def _for_agent(text: str) -> dict[str, object]:
    return {"type": "text", "text": text, "synthetic": True}


def _with_message(event: Event, reply: Reply) -> dict[str, object]:
    """Add parts to the person's message. It cannot be refused, only hidden from the agent."""
    parts = value_at(event.payload, "output", "parts")
    if not isinstance(parts, list) or not parts:
        return {}
    last = parts[-1]
    if reply.refusal:
        parts = [{**part, "ignored": True} for part in parts if isinstance(part, dict)]
        reply = Reply(context=f"{reply.refusal}\n{_DROPPED}", notice=reply.refusal)
    added = [_for_agent(reply.context)] if reply.context else []
    added += [_for_person(reply.notice)] if reply.notice else []
    # Parts are ordered by their ids.
    place = {key: text_at(last, key) for key in ("sessionID", "messageID")}
    last_id = text_at(last, "id")
    added = [part | place | {"id": f"{last_id}{number}"} for number, part in enumerate(added)]
    return {"parts": parts + added} if added else {}


def _with_call(event: Event, reply: Reply) -> dict[str, object]:
    """A message in the middle of a turn would become the agent's next prompt, so it is a toast."""
    actions: dict[str, object] = {}
    if reply.notice:
        toast = {"message": reply.notice, "variant": "info", "duration": _TOAST_MILLISECONDS}
        actions["toast"] = toast
    if reply.context and event.kind == "result":
        result = text_at(event.payload, "output", "output")
        actions["result"] = f"{result}\n\n{reply.context}"
    return actions


def _after_turn(event: Event, reply: Reply) -> dict[str, object]:
    """Post a message, which starts a turn only if the agent is sent back."""
    parts = [{"type": "text", "text": reply.refusal}] if reply.refusal else []
    shown = [_for_person(reply.notice)] if reply.notice else []
    first = value_at(event.payload, "first", "info")
    # Without these, the message would change the conversation's agent and model.
    same = {
        "agent": value_at(first, "agent"),
        "model": value_at(first, "model"),
        "variant": value_at(first, "model", "variant"),
    }
    known = {key: value for key, value in same.items() if value}
    message = {**known, "parts": [*parts, *shown], "noReply": not reply.refusal}
    return {"message": message} if parts or shown else {}


HOST = OpenCode()
