"""Gemini CLI."""

from __future__ import annotations

import os

from planfile.hosts import OWN_PLAN_MODE, Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

_HARMLESS_TOOLS = """
    read_file read_many_files list_directory glob grep_search search_file_content web_fetch
    google_web_search ask_user invoke_agent complete_task activate_skill write_todos update_topic
    exit_plan_mode get_internal_docs list_mcp_resources read_mcp_resource list_background_processes
    read_background_output tracker_create_task tracker_update_task tracker_get_task
    tracker_list_tasks tracker_add_dependency tracker_visualize
"""


class Gemini(Host):
    def unwrap(self, prompt: str) -> str:
        """Drop the context from session-start hooks, which comes in front of the message."""
        text = prompt.strip()
        while text.startswith("<hook_context>") and "</hook_context>" in text:
            text = text.partition("</hook_context>")[2].lstrip()
        return text

    def traps(self, root: Path, cwd: Path) -> Iterator[str]:
        from planfile.hosts._lookup import folder_from, last_set, lookup

        home = folder_from("GEMINI_CLI_HOME", "~") / ".gemini"
        user, project = home / "settings.json", root / self.settings
        enabled, path = last_set([user, project], "hooksConfig", "enabled")
        if enabled is False:
            yield f"{path} turns hooksConfig.enabled off. Remove that key."
        for path in (project, user):
            if "planfile-hook" in str(lookup(path, "hooksConfig", "disabled")):
                yield f"{path} lists planfile's hooks in hooksConfig.disabled. Take them out."
        if not _is_trusted(root, home):
            yield (
                "Gemini does not trust this folder, so it skips its hooks. "
                "Start `gemini` here and trust it, or set GEMINI_CLI_TRUST_WORKSPACE=true."
            )
        if cwd != root:
            yield (
                f"Started in this subfolder, Gemini does not load {self.settings}. "
                f"Start it in {root}."
            )


def _is_trusted(root: Path, home: Path) -> bool:
    from pathlib import Path

    from planfile.hosts._lookup import lookup, read

    forced = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
    if forced in ("true", "false"):
        return forced == "true"
    if lookup(home / "settings.json", "security", "folderTrust", "enabled") is False:
        return True
    file = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or home / "trustedFolders.json"
    rules = read(Path(file))
    for path in sorted(rules, key=len, reverse=True):  # The longest path that applies decides.
        folder = Path(path).parent if rules[path] == "TRUST_PARENT" else Path(path)
        if root.is_relative_to(os.path.realpath(folder)):
            return rules[path] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False


HOST = Gemini(
    name="gemini",
    title="Gemini CLI",
    programs=("gemini", "gemini-cli"),
    project_variable="GEMINI_PROJECT_DIR",
    events={
        "BeforeTool": "tool",
        "BeforeAgent": "prompt",
        "SessionStart": "start",
        "AfterAgent": "stop",
    },
    last_words_key="prompt_response",
    harmless_tools=_HARMLESS_TOOLS.split(),
    file_tools={"write_file": "file_path", "replace": "file_path"},
    forbidden_tools={"enter_plan_mode": OWN_PLAN_MODE},
    shell_tool="run_shell_command",
    shell_folder_key="dir_path",
    searches_by_shell=False,
    settings=".gemini/settings.json",
    # Commands, because only a person can run one and the prompt hook sees its text.
    skill_files={".gemini/commands/{name}.toml": "gemini.toml"},
    # It also makes a command of each skill in .agents/, and renames both sides of a clash.
    hidden_skills=("planfile-implement", "planfile-review"),
    # The command's own text, and that of each `@file`.
    skill_suffixes=("\n<planfile-skill>", "\n--- Content from referenced files"),
    notes=(
        "A command cannot switch Gemini's model. Start on the one you want with `gemini -m MODEL`; "
        "the task outlasts a restart, so you can plan on one model and say `go` to another.",
        "Leave Gemini's own plan mode off: it refuses to write planfile's plan.",
        "`gemini --skip-trust` and a start from a subfolder both skip the hooks without a word.",
    ),
)
