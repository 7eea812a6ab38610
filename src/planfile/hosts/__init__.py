"""The hosts: the coding agents that planfile can guard.

A host is the file `hosts/<name>.py`, which defines `HOST`, and its templates. The hook imports that
file before every tool call, so whatever only `init` needs is imported where it is used.
"""

from __future__ import annotations

import json
import os

from planfile.errors import PlanfileError
from planfile.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from pathlib import Path
    from typing import Any

    from planfile.hosts._settings import Settings

_FILES = [file for file in os.listdir(__path__[0]) if file[0].isalpha() and file.endswith(".py")]
NAMES = tuple(sorted(file.removesuffix(".py") for file in _FILES))

# Why a tool is forbidden in plan mode.
SECOND_SHELL = "is a second shell"
SCHEDULES = "schedules a prompt, which could pass for the user's"
OWN_PLAN_MODE = "starts the host's own plan mode, in which the plan could not be written"


def load(name: str) -> Host:
    if name not in NAMES:
        hint = f"Choose from {', '.join(NAMES)}."
        raise PlanfileError("unknown-agent", f"unknown agent {name!r}", hint)
    host: Host = __import__(f"{__name__}.{name}", fromlist=["HOST"]).HOST
    return host


def load_all() -> list[Host]:
    return [load(name) for name in NAMES]


class Write(Record):
    """A file that a tool call changes."""

    path: str
    keeps_file: bool = True  # False if the call may delete or move it.


class Event(Record):
    """One run of the hook, in words that are the same for every host."""

    name: str  # The host's own name for it.
    kind: str | None  # "tool", "prompt", "start" or "stop"; None for an event that is ignored.
    cwd: str
    model: str
    in_subagent: bool

    tool: str
    arguments: Mapping[str, Any]

    prompt: str
    by_person: bool

    last_words: str  # What the agent said before it stopped.
    again: bool  # Whether a hook has sent the agent back in this turn already.

    def argument(self, key: str) -> str:
        return _text(self.arguments, key)


class Answer(Record):
    """What the hook prints, and its exit status. The empty answer lets the host go on."""

    stdout: str = ""
    stderr: str = ""
    status: int = 0


class Host(Record):
    """What planfile knows of a host.

    The methods speak the protocol that most hosts share. A host overrides those that differ.
    """

    name: str  # As its file is named.
    title: str
    programs: tuple[str, ...]  # The commands that start it.
    project_variable: str = ""  # The environment variable that gives hooks the project's folder.

    events: Mapping[str, str]  # The kind of each event that the hook is installed for.
    last_words_key: str = "last_assistant_message"

    # In plan mode, a tool that is not named here is denied. Harmless tools read, search, ask, keep
    # the host's own lists, or start subagents, whose calls are guarded in turn.
    harmless_tools: list[str]
    file_tools: Mapping[str, str]  # The argument that names each tool's file.
    forbidden_tools: Mapping[str, str]  # Why, for those that an agent would expect to pass.
    shell_tool: str
    shell_folder_key: str = ""  # The argument that names the folder where a command runs.
    searches_by_shell: bool

    settings: str  # The file that holds the hooks, from the root of the work tree.
    local_settings: str | None = None  # A second one, which is not shared.
    git: str = "git"  # How a hook line starts git in the project.

    skills: tuple[str, ...] = ("implement", "review")
    skill_files: Mapping[str, str]  # Where each file of a skill goes, and its template.
    hidden_skills: tuple[str, ...] = ()  # Skills in a shared folder that it must not load.
    sigil: str = "/"  # What a person types before a skill's name.
    loads_mentioned_skills: bool = False  # Whether it loads a skill named in mid-sentence.
    skill_suffixes: tuple[str, ...] = ()  # How each text starts that it appends to a typed skill.

    planning_hint: str = ""  # Told to the agent on entering plan mode.
    notes: tuple[str, ...] = ()  # Printed by `init`, with {plan_model} and {act_model} filled in.

    def decode(self, payload: Mapping[str, Any]) -> Event:
        """Read the hook's input. An event without a name counts as a tool call, to be safe."""
        name = _text(payload, "hook_event_name")
        arguments = payload.get("tool_input")
        in_subagent = "agent_id" in payload
        return Event(
            name=name,
            kind=self.events.get(name) if name else "tool",
            cwd=_text(payload, "cwd"),
            model=_text(payload, "model"),
            in_subagent=in_subagent,
            tool=_text(payload, "tool_name"),
            arguments=arguments if isinstance(arguments, dict) else {},
            prompt=_text(payload, "prompt"),
            by_person=not in_subagent and payload.get("source") in (None, "user", "sdk"),
            last_words=_text(payload, self.last_words_key),
            again=bool(payload.get("stop_hook_active")),
        )

    def writes(self, call: Event) -> list[Write] | None:
        """The files that a call to a file tool changes; None for a call to any other tool."""
        if call.tool not in self.file_tools:
            return None
        return [Write(path=call.argument(self.file_tools[call.tool]))]

    def unwrap(self, prompt: str) -> str:
        """The person's message, without what the host has put around it."""
        return prompt.strip()

    def deny(self, reason: str) -> Answer:
        """Refuse a tool call."""
        return Answer(stderr=f"{reason}\n", status=2)

    def block(self, reason: str) -> Answer:
        """Drop a prompt, or send an agent that has stopped back to work."""
        return Answer(stdout=json.dumps({"decision": "block", "reason": reason}))

    def inform(self, event: Event, text: str) -> Answer:
        """Add to what the model sees."""
        context = {"hookEventName": event.name, "additionalContext": text}
        return Answer(stdout=json.dumps({"hookSpecificOutput": context}))

    @property
    def settings_files(self) -> list[str]:
        return [path for path in (self.settings, self.local_settings) if path]

    def read_settings(self, path: Path) -> Settings:
        """A settings file, as something that hooks can be put into and taken out of."""
        from planfile.hosts._settings import Settings

        return Settings(path, self)

    def traps(self, root: Path, cwd: Path) -> Iterator[str]:
        """Why the host, started in `cwd`, would skip the installed hooks; each with its fix."""
        yield from ()


def _text(values: Mapping[str, Any], key: str) -> str:
    value = values.get(key)
    return value if isinstance(value, str) else ""
