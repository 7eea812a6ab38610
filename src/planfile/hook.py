"""`planfile-hook HOST`: one hook event on stdin.

It passes with exit 0 and denies with exit 2, and never answers "allow", which would skip the host's own
permission prompt. It runs before every tool call, so that path loads the standard library only and
runs no git; the rest of planfile is imported only for the events of a conversation.
"""

from __future__ import annotations

import json
import os
import sys

from planfile import config
from planfile.errors import PlanfileError
from planfile.guard import decide
from planfile.guard.hosts import TOOLS
from planfile.paths import find_root
from planfile.store import Store
from planfile.task.task import RECORD, Task
from planfile.task.words import VOIDED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_EVENTS = {
    "PreToolUse": "tool",
    "PreSkillShellCommand": "tool",
    "BeforeTool": "tool",
    "UserPromptSubmit": "prompt",
    "BeforeAgent": "prompt",
    "SessionStart": "start",
    "Stop": "stop",
    "AfterAgent": "stop",
}
_PROJECT_VARIABLES = {"claude": "CLAUDE_PROJECT_DIR", "gemini": "GEMINI_PROJECT_DIR"}
_WAY_OUT = "The user can say `cancel`, or run `planfile done` at a terminal, to leave the mode."


def main() -> int:
    host = sys.argv[1] if len(sys.argv) == 2 else ""
    if host not in TOOLS:
        asked = host in ("-h", "--help")
        usage = (
            f"usage: planfile-hook {'|'.join(TOOLS)} < event.json\n`planfile init` installs it.\n"
        )
        (sys.stdout if asked else sys.stderr).write(usage)
        return 0 if asked else 1  # Not 2, which would deny.
    event = _read_event()
    kind = _EVENTS.get(_text(event, "hook_event_name") or "PreToolUse")
    root, active = _work_tree(host, event)
    if root is None or kind is None or (not active and kind != "prompt"):
        return 0
    try:
        if kind != "tool":
            _converse(kind, host, event, root, active)
        elif reason := _guard(host, event, root):
            sys.stderr.write(f"{reason}\n")
            return 2
    except Exception as error:  # A crash would let the call through.
        said = (
            f"{error.message}. {error.hint}" if isinstance(error, PlanfileError) else f"{error!r}."
        )
        sys.stderr.write(f"planfile: {said} {_WAY_OUT}\n")
        return 2 if kind == "tool" else 1
    return 0


def _read_event() -> dict[str, Any]:
    """Input that cannot be read is a call to no known tool."""
    try:
        event = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError):
        return {}
    return event if isinstance(event, dict) else {}


def _text(event: dict[str, Any], key: str) -> str:
    value = event.get(key)
    return value if isinstance(value, str) else ""


def _work_tree(host: str, event: dict[str, Any]) -> tuple[str | None, bool]:
    """The root, and whether it has a task. An agent cannot shed a task by changing its folder."""
    places = (_text(event, "cwd"), os.environ.get(_PROJECT_VARIABLES.get(host, ""), ""), os.curdir)
    roots = [root for place in places if os.path.isdir(place) and (root := find_root(place))]
    busy = next((root for root in roots if os.path.lexists(Store(root).path(RECORD))), None)
    return busy or next(iter(roots), None), busy is not None


def _guard(host: str, event: dict[str, Any], root: str) -> str | None:
    store = Store(root)
    task = Task.load(store)
    if task is None:
        return None
    arguments = event.get("tool_input")
    cwd = _text(event, "cwd") or os.getcwd()
    call = decide.Call(
        host, _text(event, "tool_name"), arguments if isinstance(arguments, dict) else {}, cwd
    )
    mode = task.mode(root)
    if "agent_id" not in event:
        task.saw_model(store, mode, _text(event, "model"))
    if mode == "act":
        return decide.in_act_mode(call, root)
    denial = decide.in_plan_mode(
        call, root, task.plan, task.slug, lambda: config.load_quickly(store)
    )
    return f"{denial} {VOIDED}" if denial and task.acting else denial


def _converse(kind: str, host: str, event: dict[str, Any], root: str, active: bool) -> None:
    from planfile.guard.messages import read_message

    message = read_message(_text(event, "prompt"), host)
    by_person = "agent_id" not in event and event.get("source") in (None, "user", "sdk")
    if kind == "prompt" and not (by_person and (active or message.skill)):
        return
    from planfile.agent.conversation import Conversation

    conversation = Conversation(host, root, _text(event, "cwd") or root)
    if kind == "prompt":
        reply = conversation.hear(message)
    elif kind == "start":
        reply = conversation.start()
    else:
        last_words = _text(event, "last_assistant_message") or _text(event, "prompt_response")
        reply = conversation.stop(last_words, again=bool(event.get("stop_hook_active")))
    if reply and reply.block:
        sys.stdout.write(json.dumps({"decision": "block", "reason": reply.text}))
    elif reply:
        context = {"hookEventName": event["hook_event_name"], "additionalContext": reply.text}
        sys.stdout.write(json.dumps({"hookSpecificOutput": context}))
