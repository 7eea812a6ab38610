"""The hosts: the coding agents that planfile can guard.

A host is the file `hosts/<name>.py`, which defines `HOST`, and its templates. The hook imports that
file before every tool call, so whatever only `init` needs is imported where it is used.
"""

from __future__ import annotations

import os

from planfile.base import quick_json
from planfile.base.errors import PlanfileError
from planfile.base.files import read_bytes
from planfile.base.paths import relative
from planfile.base.record import Record
from planfile.base.trust import safe_path, why_refused
from planfile.hosts._events import (
    SILENCE,
    Approval,
    Event,
    HookOutput,
    Proposal,
    Reply,
    Write,
    text_at,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from pathlib import Path
    from typing import Any

    from planfile.base.paths import PathLike
    from planfile.hosts._settings import Settings

__all__ = ["SILENCE", "Approval", "Event", "HookOutput", "Host", "Proposal", "Reply", "Write"]

_FILES = [file for file in os.listdir(__path__[0]) if file[0].isalpha() and file.endswith(".py")]
NAMES = tuple(sorted(file.removesuffix(".py") for file in _FILES))

# Why a tool is forbidden in plan mode.
SECOND_SHELL = "is a second shell"
SCHEDULES = "schedules a prompt, which could be mistaken for the user's"
LEAVES = "starts work elsewhere, or changes more than this conversation"
OWN_PLAN_MODE = "starts a second plan mode, which is for the user to choose"

# The types of background work that is an agent's. Work that names no type may be.
_AGENTS = ("subagent", "workflow", "teammate", "cloud session", "")


def load(name: str) -> Host:
    if name not in NAMES:
        hint = f"Choose from {', '.join(NAMES)}."
        raise PlanfileError("unknown-agent", f"unknown agent {name!r}", hint)
    host: Host = __import__(f"{__name__}.{name}", fromlist=["HOST"]).HOST
    return host


def load_all() -> list[Host]:
    return [load(name) for name in NAMES]


class Host(Record):
    """What planfile knows of a host.

    The methods speak the protocol that most hosts share. A host overrides those that differ.
    """

    name: str  # As its file is named.
    title: str
    programs: tuple[str, ...]  # The commands that start it.
    is_guarded: bool = True  # False for one that only runs another's hooks, and gets no task.
    project_variable: str = ""  # The environment variable that gives hooks the project's folder.

    events: Mapping[str, str]  # The kind of each event that the hook is installed for.
    matchers: Mapping[str, str] = {}  # For an event that only some tools need, their names.
    handler_keys: Mapping[str, Mapping[str, object]] = {}  # For an event, beside its command.
    runs_hooks_of: tuple[str, ...] = ()  # The hosts whose hooks in a project it runs as well.
    runs_one_install: bool = False  # Whether only one runs, if user and project both have one.
    hears_before_tool: bool = True  # Whether the agent gets the context given before a call.
    last_words_key: str = "last_assistant_message"

    # In plan mode, a tool that is not named here is denied. Harmless tools read, search, ask, keep
    # the host's own lists, or start subagents, whose calls are guarded in turn.
    harmless_tools: list[str]
    file_tools: Mapping[str, str]  # The argument that names each tool's file.
    patch_tools: Mapping[str, str] = {}  # The argument that holds each tool's patch.
    forbidden_tools: Mapping[str, str]  # Why, for those that an agent would expect to pass.
    shell_tool: str
    shell_folder_key: str = ""  # The argument that names the folder where a command runs.
    searches_by_shell: bool

    settings: str  # The file that holds the hooks, from the root of the work tree.
    local_settings: str | None = None  # A second one, which is not shared.
    user_settings: str = ""  # The one for all repositories, from the user's home.
    settings_keys: Mapping[str, object] = {}  # What that file must hold beside its hooks.
    reads_comments: bool = False  # Whether it accepts them in that file.
    groups_handlers: bool = True  # Whether an event's list is of groups, or of bare handlers.
    line_key: str = "command"  # Where a handler has its shell line.
    signs: tuple[str, ...] = ()  # Paths, in a project or a home, that show it to be in use.
    git: str = "git"  # How a hook line starts git in the project.

    skills: tuple[str, ...] = ("implement", "review")
    skill_files: Mapping[str, str]  # Where each file of a skill goes, and its template.
    hidden_skills: tuple[str, ...] = ()  # Skills in a shared folder that it must not load.
    drops_twin_skills: bool = False  # Whether it loads neither, if user and project both have one.
    sigil: str = "/"  # What a person types before a skill's name.
    loads_mentioned_skills: bool = False  # Whether it loads a skill named in mid-sentence.
    skill_suffixes: tuple[str, ...] = ()  # How each text starts that it appends to a typed skill.

    enter_plan_tool: str = ""  # The tool with which the agent turns the host's own plan mode on.
    present_plan_tool: str = ""  # The one with which it opens that mode's dialog.
    how_to_approve: str = ""  # Where that mode has no dialog, what the person does instead.

    planning_hint: str = ""  # Told to the agent on entering plan mode.
    notes: tuple[str, ...] = ()  # Printed by `init`, with {plan_model} and {act_model} filled in.

    def caller(self, payload: Mapping[str, Any]) -> Host:
        """The host that has sent this to one of this host's hooks."""
        return self

    def decode(self, payload: Mapping[str, Any]) -> Event:
        """Read the hook's input. An event without a name counts as a tool call, to be safe."""
        name = text_at(payload, "hook_event_name")
        arguments = payload.get("tool_input")
        in_subagent = "agent_id" in payload
        prompt = text_at(payload, "prompt")
        # A hook's own words and a subagent's report may come back as a prompt.
        is_echo = self.unwrap(prompt).startswith(("planfile:", "<task-notification>"))
        is_typed = payload.get("source") in (None, "user", "sdk") and not is_echo
        return Event(
            name=name,
            kind=self.events.get(name) if name else "tool",
            payload=payload,
            session=text_at(payload, "session_id"),
            cwd=text_at(payload, "cwd"),
            model=text_at(payload, "model"),
            in_subagent=in_subagent,
            tool=text_at(payload, "tool_name"),
            arguments=arguments if isinstance(arguments, dict) else {},
            prompt=prompt,
            by_person=is_typed and not in_subagent,
            last_words=text_at(payload, self.last_words_key),
            again=bool(payload.get("stop_hook_active")),
            waiting=_has_agent(payload.get("background_tasks")),
            cleared="clear" in (payload.get("source"), payload.get("reason")),
        )

    def identity(self, event: Event) -> object:
        """What is the same for each of the hooks that one event runs."""
        return event.payload

    def last_words(self, event: Event) -> str | None:
        """For a host that has to look them up."""
        return event.last_words

    def writes(self, call: Event) -> list[Write] | None:
        """The files that a call to a file tool changes; None for a call to any other tool."""
        if call.tool in self.patch_tools:
            from planfile.hosts._patches import patch_writes

            return patch_writes(call.argument(self.patch_tools[call.tool]))
        if call.tool not in self.file_tools:
            return None
        return [Write(path=call.argument(self.file_tools[call.tool]))]

    def unwrap(self, prompt: str) -> str:
        """The person's message, without what the host has put around it."""
        return prompt.strip()

    def has_loaded_skill(self, event: Event) -> bool:
        """Whether the agent gets the text of the skill that a prompt names."""
        return True

    def encode(self, event: Event, reply: Reply) -> HookOutput:
        if reply.refusal and event.kind == "tool":
            return self.deny(reply.refusal)
        output: dict[str, object] = {}
        specific: dict[str, object] = {}
        if reply.refusal:
            output |= {"decision": "block", "reason": reply.refusal}
        if reply.notice:
            output["systemMessage"] = reply.notice
        if reply.context and event.kind != "stop":
            specific["additionalContext"] = reply.context
        if reply.permits:
            specific["decision"] = {"behavior": "allow"}
        if specific:
            output["hookSpecificOutput"] = {"hookEventName": event.name, **specific}
        return HookOutput(stdout=quick_json.dumps(output) if output else "")

    def deny(self, reason: str) -> HookOutput:
        """Refuse a tool call."""
        return HookOutput(stderr=f"{reason}\n", status=2)

    def report(self, event: Event, failure: str) -> HookOutput:
        """Show the person that the hook has failed, and let the host go on."""
        return HookOutput(stderr=f"{failure}\n", status=1)

    # Its own plan mode.

    @property
    def has_dialog(self) -> bool:
        return not self.how_to_approve

    def in_plan_mode(self, event: Event) -> bool | None:
        """None if a hook cannot tell."""
        return False

    def is_own_plan(self, call: Event, path: str) -> bool:
        """Whether a call's real path is surely a plan file of that mode."""
        return False

    def may_be_own_plan(self, call: Event, write: Write) -> bool:
        """Whether the host may take a path that seems to be in the project for such a file."""
        return False

    def own_plan_hint(self) -> str:
        """How the agent can write that file, for a host that has a trap there."""
        return ""

    def proposal(self, event: Event) -> Proposal | None:
        return None

    def approval(self, event: Event) -> Approval | None:
        return None

    def carried_approval(self, event: Event) -> Approval | None:
        """The approval that a cleared conversation began with, where no event tells of it."""
        return None

    # Its settings.

    def user_path(self, path: str) -> str:
        """Where a path from the user's home really is. A variable may move the host's folder."""
        return os.path.join(os.path.expanduser("~"), path)

    @property
    def mark(self) -> str:
        """What stands in each file that is wholly planfile's."""
        # It names the host, since some projects link one host's skills folder to another's.
        command = f"planfile init --agent {self.name}"
        return f"Written by `{command}`. Delete this line to keep your own edits."

    @property
    def settings_files(self) -> list[str]:
        return [path for path in (self.settings, self.local_settings) if path]

    def installs_in(self, root: str) -> list[str]:
        """For each of a project's files that names the hook, the arguments that it gives it."""
        local = f"{self.name} --local"
        texts = map(_peek, project_files(root, *self.settings_files))
        return [local if local in text else self.name for text in texts if "planfile-hook" in text]

    def is_installed_for_user(self) -> bool:
        return "planfile-hook" in _peek(self.user_path(self.user_settings))

    def read_project_settings(self, root: PathLike, path: str) -> Settings:
        from pathlib import Path

        return self.read_settings(Path(safe_path(os.fspath(root), path)))

    def read_settings(self, path: Path) -> Settings:
        """A settings file, as something that hooks can be put into and taken out of."""
        from planfile.hosts._json_settings import JsonSettings

        return JsonSettings(path, self)

    def traps(self, root: Path, cwd: Path) -> Iterator[str]:
        """Why the host, started in `cwd`, would skip a project's hooks; each with its fix."""
        yield from ()

    def user_traps(self, root: Path | None) -> Iterator[str]:
        """The same for the user's hooks. `root` is the work tree that they are in, if any."""
        yield from ()


def _has_agent(background: object) -> bool:
    """Other work in the background, such as a server, may never end."""
    tasks = background if isinstance(background, list) else []
    return any(text_at(task, "type") in _AGENTS for task in tasks)


def _peek(settings: str) -> str:
    try:
        return os.fsdecode(read_bytes(settings) or b"")
    except OSError:  # Then the host cannot read it either.
        return ""


def project_files(root: PathLike | None, *paths: str) -> list[str]:
    """Where these files of a project are, less those that a link leads out of it."""
    if root is None:
        return []
    real = os.path.realpath(root)
    return [os.path.join(real, path) for path in paths if not why_refused(real, path)]


def leads_out(project: str, path: str) -> bool:
    """Whether a path is spelt as one of the project's, and yet leads somewhere else."""
    inside = relative(os.path.abspath(project), os.path.abspath(path))
    return inside is not None and not project_files(project, inside)


def moved_by(variable: str, folder: str, path: str) -> str:
    """A path from the user's home, where a variable may stand for one folder in it."""
    first, _, rest = path.partition("/")
    if first == folder and os.environ.get(variable):
        return os.path.join(os.environ[variable], rest)
    return os.path.join(os.path.expanduser("~"), path)
