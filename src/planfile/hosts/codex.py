"""Codex. It changes files with patches, and runs only the hooks that the user has reviewed."""

from __future__ import annotations

import json
import os
import re

from planfile.hosts import SCHEDULES, Event, Host, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from planfile.hosts._settings import Hook

_HARMLESS_TOOLS = """
    view_image web_search tool_search update_plan request_user_input request_user_input_async
    send_message_to_user_async clockcurr_time clocksleep sleep wait get_goal list_mcp_resources
    list_mcp_resource_templates read_mcp_resource
"""
# Each comes with or without a namespace, which is joined to its name with nothing in between.
_SUBAGENT_TOOLS = """
    {0}spawn_agent {0}wait_agent {0}list_agents {0}list_agent_models {0}followup_task
    {0}send_message {0}interrupt_agent {0}close_agent
"""
_HARMLESS_TOOLS += "".join(map(_SUBAGENT_TOOLS.format, ("", "collaboration", "multi_agent_v1")))
_PATCH_FRAME = ("*** Begin Patch", "*** End Patch", "*** End of File")


class Codex(Host):
    def writes(self, call: Event) -> list[Write] | None:
        command = call.argument("command")
        if call.tool == "apply_patch":
            return _patch_writes(command.split("\n"))
        if call.tool == self.shell_tool and command.startswith("apply_patch"):
            return _here_document_writes(command)
        return None

    def traps(self, root: Path, cwd: Path) -> Iterator[str]:
        from planfile.hosts._lookup import folder_from, last_set, lookup

        user = folder_from("CODEX_HOME", "~/.codex") / "config.toml"
        enabled, path = last_set([user, root / ".codex/config.toml"], "features", "hooks")
        if enabled is False:
            yield f"{path} turns features.hooks off. Remove that key."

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
        hooks = self.read_settings(file).hooks
        if main != root and not hooks:
            yield (
                f"In a linked work tree Codex reads {file}. "
                f"Run `planfile init --agent codex` in {main}."
            )
        skipped = [hook.event for hook in hooks if not _is_reviewed(hook, file, user)]
        if skipped:
            yield (
                f"Codex skips hooks that are new, changed or switched off: {', '.join(skipped)}. "
                "Start `codex` here and review them, or use `/hooks`."
            )


def _patch_writes(patch: list[str]) -> list[Write]:
    """The files in a patch's headers, such as `*** Add File: path`. A header may be indented."""
    headers = []
    for line in map(str.strip, patch):
        if line.startswith("*** ") and line not in _PATCH_FRAME:
            verb, _, path = line.removeprefix("***").partition(":")
            headers.append((verb.strip(), path.strip()))
    keeping = ["Add File", "Update File"]
    if headers and headers[-1][0] == "Add File":
        keeping.append("Delete File")  # A patch rewrites a whole file by deleting and adding it.
    return [Write(path=path, keeps_file=verb in keeping) for verb, path in headers]


def _here_document_writes(command: str) -> list[Write] | None:
    """The files of a patch, if the command is only `apply_patch <<'END'`, the patch and `END`."""
    first, *rest = command.rstrip().split("\n")
    opening = re.fullmatch(r"""apply_patch +<< *(['"])(?P<end>\w+)\1""", first.rstrip())
    if not opening or not rest:
        return None
    *patch, last = rest
    if last != opening["end"] or opening["end"] in patch:
        return None
    return _patch_writes(patch)


def _is_reviewed(hook: Hook, file: Path, user_config: Path) -> bool:
    """A review is a digest of the handler with its defaults, filed under the hook's position."""
    import hashlib

    from planfile.hosts._lookup import lookup

    event = re.sub(r"\B[A-Z]", r"_\g<0>", hook.event).lower()  # PreToolUse is pre_tool_use.
    identity = {"event_name": event, "hooks": [{"async": False, "timeout": 600, **hook.handler}]}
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
    events={
        "PreToolUse": "tool",
        "UserPromptSubmit": "prompt",
        "SessionStart": "start",
        "Stop": "stop",
    },
    harmless_tools=_HARMLESS_TOOLS.split(),
    file_tools={},
    forbidden_tools={"create_goal": SCHEDULES},
    shell_tool="Bash",
    searches_by_shell=True,
    settings=".codex/hooks.json",
    skill_files={
        ".agents/skills/{name}/SKILL.md": "codex.md",
        ".agents/skills/{name}/agents/openai.yaml": "codex.yaml",
    },
    sigil="$",
    loads_mentioned_skills=True,
    notes=(
        "A skill cannot switch Codex's model. Start on the one you want with `codex -m MODEL`; "
        "the task outlasts a restart, so you can plan on one model and say `go` to another.",
        "Leave Codex's own plan mode (`/plan`) off: "
        "it asks for the plan in the reply, not in a file.",
    ),
)
