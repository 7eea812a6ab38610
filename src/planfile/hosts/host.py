"""The event side of a host: how it speaks to the hook, its tools and its own plan mode."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

from planfile.hosts.events import Approval, Event, HookOutput, Proposal, Reply, Write, text_at
from planfile.hosts.patches import patch_writes

# Why a tool is forbidden in plan mode.
SECOND_SHELL = "is a second shell"
SCHEDULES = "schedules a prompt, which could be mistaken for the user's"
LEAVES = "starts work elsewhere, or changes more than this conversation"
OWN_PLAN_MODE = "starts a second plan mode, which is for the user to choose"

# The types of background work that is an agent's. Work that names no type may be.
_AGENTS = ("subagent", "workflow", "teammate", "cloud session", "")


class Host:
    """The methods speak the protocol that most hosts share. A host overrides those that differ."""

    name: str  # As its folder is named.
    title: str
    programs: Sequence[str] = ()  # The commands that start it.
    is_guarded = True  # False for one that only runs another's hooks, and gets no task.
    project_variable = ""  # The environment variable that gives hooks the project's folder.

    events: Mapping[str, str]  # The kind of each event that the hook is installed for.
    hears_before_tool = True  # Whether the agent gets the context given before a call.
    settings_files: Sequence[str] = ()  # A project's files of hooks: the shared one, then a local.
    runs_hooks_of: Sequence[str] = ()  # The hosts whose hooks in a project it runs as well.
    runs_one_install = False  # Whether only one runs, if user and project both have one.

    # In plan mode, a tool that is not named here is denied. Harmless tools read, search, ask, keep
    # the host's own lists, or start subagents, whose calls are guarded in turn.
    harmless_tools: Sequence[str] = ()
    file_tools: Mapping[str, str] = {}  # The argument that names each tool's file.
    patch_tools: Mapping[str, str] = {}  # The argument that holds each tool's patch.
    forbidden_tools: Mapping[str, str] = {}  # Why, for those that an agent would expect to pass.
    shell_tool: str
    shell_folder_key = ""  # The argument that names the folder where a command runs.
    searches_by_shell = False

    skill_file: str  # Where a project has the text of the skill {name}.
    sigil = "/"  # What a person types before a skill's name.
    loads_mentioned_skills = False  # Whether it loads a skill named in mid-sentence.
    skill_suffixes: tuple[str, ...] = ()  # How each text starts that it appends to a typed skill.
    planning_hint = ""  # Told to the agent on entering plan mode.

    enter_tree_tool = ""  # The tool with which the agent goes into another work tree.
    enter_plan_tool = ""  # The tool with which the agent turns the host's own plan mode on.
    present_plan_tool = ""  # The one with which it opens that mode's dialog.
    how_to_approve = ""  # Where that mode has no dialog, what the person does instead.

    def user_path(self, path: str) -> str:
        """Where the user has their own copy of one of a project's files."""
        return os.path.join(os.path.expanduser("~"), path)

    def caller(self, payload: Mapping[str, Any]) -> "Host":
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
            last_words=text_at(payload, "last_assistant_message"),
            again=bool(payload.get("stop_hook_active")),
            waiting=_has_agent(payload.get("background_tasks")),
            cleared="clear" in (payload.get("source"), payload.get("reason")),
            compacted=payload.get("source") == "compact",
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
            return patch_writes(call.argument(self.patch_tools[call.tool]))
        if call.tool not in self.file_tools:
            return None
        return [Write(path=call.argument(self.file_tools[call.tool]))]

    def unwrap(self, prompt: str) -> str:
        """The person's message, without what the host has put around it."""
        return prompt.strip()

    def has_loaded_skill(self, event: Event, copies: int) -> bool:
        """Whether the agent gets the text of the typed skill, which so many files hold."""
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
        return HookOutput(stdout=json.dumps(output) if output else "")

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


def _has_agent(background: object) -> bool:
    """Other work in the background, such as a server, may never end."""
    tasks = background if isinstance(background, list) else []
    return any(text_at(task, "type") in _AGENTS for task in tasks)
