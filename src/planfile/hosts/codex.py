"""Codex. It changes files with patches, and runs only the hooks that the user has reviewed.

Its own plan mode only tells the model not to edit. The dialog's yes arrives as a prompt, so it
cannot be told from the same words typed. A plan that is sent back cannot be hidden from the user.
"""

from __future__ import annotations

import os

from planfile.base.files import read_text
from planfile.hosts import LEAVES, SCHEDULES, Host, moved_by, project_files
from planfile.hosts._events import Approval, Event, Proposal, Write, text_at, value_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from planfile.hosts._settings import Hook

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
_EVENTS = {
    "PreToolUse": "tool",
    "UserPromptSubmit": "prompt",
    "SessionStart": "start",
    "Stop": "stop",
    "SessionEnd": "end",
}
_ON_WINDOWS = {"commandWindows": "exit 0"}  # planfile does not run there.
_IDE_CONTEXT, _IDE_REQUEST = "# Context from my IDE setup:", "## My request for Codex:"
# The prompts that its dialog sends for a yes.
_APPROVAL = "Implement the plan."
_QUOTED_APPROVAL = "PLEASE IMPLEMENT THIS PLAN:"  # The plan follows, from the next line on.
_CLEARED_APPROVAL = r"Read the approved plan at (/.+/approved-plan\.md) and implement it\."


class Codex(Host):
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
            import re

            text = re.sub(r"\[(\$planfile-\w+)\]\([^\n]{0,999}?SKILL\.md\)", r"\1", text)
        return text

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
        import re

        copy = re.fullmatch(_CLEARED_APPROVAL, text)
        if copy and os.path.isfile(copy[1]):
            return Approval(text=read_text(copy[1]), cleared=True)
        return None

    def user_path(self, path: str) -> str:
        return moved_by("CODEX_HOME", ".codex", path)

    def traps(self, root: Path, cwd: Path) -> Iterator[str]:
        from planfile.hosts._lookup import lookup

        user = self._user_config()
        yield from self._switched_off(root)
        main = _main_work_tree(root)
        trust = lookup(user, "projects", str(root), "trust_level")
        if not trust:
            trust = lookup(user, "projects", str(main), "trust_level")
        if trust != "trusted":
            yield (
                "Codex does not trust this project, so it skips its hooks. "
                "Start `codex` here and trust it."
            )

        file = main / self.settings
        if not self.read_project_settings(main, self.settings).hooks and main != root:
            yield (
                f"In a linked work tree Codex reads {file}. "
                f"Run `planfile init --agent codex` in {main}."
            )
        yield from self._unreviewed(file)

    def user_traps(self, root: Path | None) -> Iterator[str]:
        yield from self._switched_off(root)
        yield from self._unreviewed(self._user_config().with_name("hooks.json"))

    def _user_config(self) -> Path:
        from pathlib import Path

        return Path(self.user_path(".codex/config.toml"))

    def _switched_off(self, root: Path | None) -> Iterator[str]:
        from planfile.hosts._lookup import last_set

        project = project_files(root, ".codex/config.toml")
        enabled, path = last_set([self._user_config(), *project], "features", "hooks")
        if enabled is False:
            yield f"{path} turns features.hooks off. Remove that key."

    def _unreviewed(self, file: Path) -> Iterator[str]:
        hooks, user = self.read_settings(file).hooks, self._user_config()
        skipped = [hook.event for hook in hooks if not _is_reviewed(hook, file, user)]
        if skipped:
            yield (
                f"Codex skips hooks that are new, changed or switched off: {', '.join(skipped)}. "
                "Start `codex` here and review them, or use `/hooks`."
            )


def _turn_records(event: Event, kind: str) -> list[object]:
    """The transcript's records of one type for the event's turn, the latest first."""
    from planfile.hosts._transcripts import entries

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
    import re

    first, *rest = command.rstrip().split("\n")
    opening = re.fullmatch(r"""apply_patch +<< *(['"])(?P<end>\w+)\1""", first.rstrip())
    if not opening or not rest:
        return None
    *patch, last = rest
    if last != opening["end"] or opening["end"] in patch:
        return None
    from planfile.hosts._patches import patch_writes

    return patch_writes("\n".join(patch))


def _is_reviewed(hook: Hook, file: Path, user_config: Path) -> bool:
    """A review is a digest of the handler as it runs here, filed under the hook's position."""
    import hashlib
    import json
    import re

    from planfile.hosts._lookup import lookup

    event = re.sub(r"\B[A-Z]", r"_\g<0>", hook.event).lower()  # PreToolUse is pre_tool_use.
    handler = {key: value for key, value in hook.handler.items() if key not in _ON_WINDOWS}
    identity = {"event_name": event, "hooks": [{"async": False, "timeout": 600, **handler}]}
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    digest = f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()}"
    review = lookup(user_config, "hooks", "state", f"{file}:{event}:{hook.group}:{hook.position}")
    if not isinstance(review, dict):
        return False
    return review.get("trusted_hash") == digest and review.get("enabled") is not False


def _main_work_tree(root: Path) -> Path:
    """The checkout that a linked work tree belongs to; `root` for any other."""
    if (root / ".git").is_file():
        link = os.fsdecode((root / ".git").read_bytes()).removeprefix("gitdir:").strip()
        git_dir = (root / link).resolve()
        if git_dir.match(".git/worktrees/*"):
            return git_dir.parents[2]
    return root


HOST = Codex(
    name="codex",
    title="Codex",
    programs=("codex",),
    events=_EVENTS,
    handler_keys={
        **dict.fromkeys(_EVENTS, _ON_WINDOWS),
        "SessionEnd": {**_ON_WINDOWS, "timeout": 3},  # The most that it allows there.
    },
    harmless_tools=_HARMLESS_TOOLS.split(),
    file_tools={},
    patch_tools={"apply_patch": "command"},
    forbidden_tools={
        "create_goal": SCHEDULES,
        f"{_TUI}send_message_to_thread": SCHEDULES,
        f"{_TUI}create_thread": SCHEDULES,
        f"{_TUI}create_worktree": LEAVES,
        f"{_TUI}fork_thread": LEAVES,
        f"{_TUI}set_thread_archived": LEAVES,
    },
    shell_tool="Bash",
    searches_by_shell=True,
    settings=".codex/hooks.json",
    user_settings=".codex/hooks.json",
    signs=(".codex",),
    skill_files={
        ".agents/skills/{name}/SKILL.md": "codex.md",
        ".agents/skills/{name}/agents/openai.yaml": "codex.yaml",
    },
    drops_twin_skills=True,
    sigil="$",
    loads_mentioned_skills=True,
    notes=(
        "A skill cannot switch Codex's model. Start on the one you want with `codex -m MODEL`; "
        "the task survives a restart, so you can plan on one model and say `go` to another.",
    ),
)
