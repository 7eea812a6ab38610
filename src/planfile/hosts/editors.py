"""Cursor and VS Code, which run the hooks that were installed for other hosts.

All that is here comes from their documentation and source. Their tools come and go, so only those
that are known to write are judged, and all others pass. That is too little to start a task on.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from planfile.hosts import Host, load
from planfile.hosts.events import Event, HookOutput, Reply, Write, text_at

_PATH_KEYS = ("filePath", "file_path", "path")
_VS_CODE_WRITING_TOOLS = """
    create_file replace_string_in_file multi_replace_string_in_file apply_patch
    insert_edit_into_file edit_notebook_file
"""


class Editor(Host):
    is_guarded = False
    events = {
        "pretooluse": "tool",
        "userpromptsubmit": "prompt",
        "beforesubmitprompt": "prompt",
        "sessionstart": "start",
    }
    writing_tools: Sequence[str]  # Those whose arguments name the files.
    changing_tools: Sequence[str]  # Others that plan mode denies.

    def decode(self, payload: Mapping[str, Any]) -> Event:
        event = super().decode(payload)
        name = event.name or text_at(payload, "hookEventName")
        kind = self.events.get(name.lower())
        judged = (self.shell_tool, *self.writing_tools, *self.changing_tools)
        if kind == "tool" and event.tool not in judged:
            kind = None
        roots = payload.get("workspace_roots")
        return event._replace(
            name=name,
            kind=kind,
            session=text_at(payload, "conversation_id") or event.session,
            cwd=event.cwd or (str(roots[0]) if isinstance(roots, list) and roots else ""),
        )

    def identity(self, event: Event) -> object:
        return {**event.payload, "cwd": None}  # VS Code gives each hook its own.

    def writes(self, call: Event) -> list[Write] | None:
        if call.tool in self.patch_tools:
            return super().writes(call)
        if call.tool not in self.writing_tools:
            return None
        edits = call.arguments.get("replacements")
        places = edits if isinstance(edits, list) else [call.arguments]
        return [Write(path=_path_in(place)) for place in places]

    def encode(self, event: Event, reply: Reply) -> HookOutput:
        output = super().encode(event, reply)
        if event.kind == "tool" or not output.stdout:
            return output
        answer = json.loads(output.stdout)
        if reply.refusal:  # The last key is Cursor's, and the one before it VS Code's.
            answer |= {
                "continue": False,
                "stopReason": reply.refusal,
                "user_message": reply.refusal,
            }
        elif reply.context:
            answer["additional_context"] = reply.context
        return HookOutput(stdout=json.dumps(answer))

    def deny(self, reason: str) -> HookOutput:
        return load("claude").deny(reason)


def _path_in(arguments: object) -> str:
    return next(filter(None, (text_at(arguments, key) for key in _PATH_KEYS)), "")


class Cursor(Editor):
    name = "cursor"
    title = "Cursor"
    project_variable = "CURSOR_PROJECT_DIR"
    runs_hooks_of = ("claude",)
    writing_tools = ("Write", "Edit", "StrReplace", "EditNotebook")
    changing_tools = ("Delete", "ApplyPatch")
    shell_tool = "Shell"
    shell_folder_key = "working_directory"


class VSCode(Editor):
    name = "vscode"
    title = "VS Code"
    runs_hooks_of = ("claude", "copilot")
    writing_tools = _VS_CODE_WRITING_TOOLS.split()
    changing_tools = ("edit_files", "editFiles", "create_and_run_task", "run_task")
    patch_tools = {"apply_patch": "input"}
    shell_tool = "run_in_terminal"
