"""Gemini CLI.

A hook cannot see whether its own plan mode is on. So planning counts from the last prompt, and the
model is asked to list its files only if it turned the mode on itself, or by sending its plan back.
"""

from __future__ import annotations

import os

from planfile.base import quick_json
from planfile.base.files import read_text
from planfile.hosts import OWN_PLAN_MODE, Host, leads_out, project_files
from planfile.hosts._events import Approval, Event, HookOutput, Proposal, Reply, Write, text_at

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
_EVENTS = {
    "BeforeTool": "tool",
    "BeforeAgent": "prompt",
    "SessionStart": "start",
    "AfterAgent": "stop",
    "AfterTool": "result",
    "SessionEnd": "end",
}
_PLANS = "GEMINI_PLANS_DIR"
_APPROVALS = tuple(f"Plan approved. Switching to {mode} mode" for mode in ("Default", "Auto-Edit"))


class Gemini(Host):
    def unwrap(self, prompt: str) -> str:
        """Drop the context from session-start hooks, which comes in front of the message."""
        text = prompt.strip()
        while text.startswith("<hook_context>") and "</hook_context>" in text:
            text = text.partition("</hook_context>")[2].lstrip()
        return text

    def encode(self, event: Event, reply: Reply) -> HookOutput:
        """In context it would spell `<` as `&lt;`, so look-alikes stand in."""
        if event.kind == "tool" and reply.refusal and reply.notice:  # Spares a "failed" line.
            output = {"decision": "deny", "reason": reply.refusal, "systemMessage": reply.notice}
            return HookOutput(stdout=quick_json.dumps(output))
        context = reply.context.translate(str.maketrans("<>", "‹›"))
        if context != reply.context:
            context += "\n(‹ and › stand for the less-than and greater-than signs.)"
        return super().encode(event, reply._replace(context=context))

    def in_plan_mode(self, event: Event) -> None:
        return None

    def is_own_plan(self, call: Event, path: str) -> bool:
        folder = os.environ.get(_PLANS)
        is_inside = bool(folder) and os.path.dirname(path) == os.path.realpath(folder or "")
        return is_inside and path.endswith(".md")

    def may_be_own_plan(self, call: Event, write: Write) -> bool:
        """In its plan mode, a bare name leads to the plans' folder."""
        is_bare = write.path.endswith(".md") and "/" not in write.path
        return is_bare and not os.path.exists(os.path.join(call.cwd, write.path))

    def own_plan_hint(self) -> str:
        folder = os.environ.get(_PLANS)
        return f"In your own plan mode, give its full path: {folder}/plan.md." if folder else ""

    def proposal(self, event: Event) -> Proposal | None:
        presents = event.kind == "tool" and event.tool == self.present_plan_tool
        if not presents or not os.environ.get(_PLANS):
            return None
        file = os.path.join(os.environ[_PLANS], event.argument("plan_filename"))
        return Proposal(text=read_text(file)) if _is_plan_file(event, file) else None

    def approval(self, event: Event) -> Approval | None:
        """A rejection has a result too. A headless run asks nobody, and switches to YOLO mode."""
        if event.kind != "result" or event.tool != self.present_plan_tool:
            return None
        if not text_at(event.payload, "tool_response", "llmContent").startswith(_APPROVALS):
            return None
        shown = text_at(event.payload, "tool_response", "returnDisplay")
        file = shown.removeprefix("Plan approved: ")
        return Approval(text=read_text(file) if _is_plan_file(event, file) else None)

    def user_path(self, path: str) -> str:
        return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), path)

    def traps(self, root: Path, cwd: Path) -> Iterator[str]:
        from pathlib import Path

        yield from self.user_traps(root)
        user = Path(self.user_path(self.user_settings))
        trusted_folders = user.with_name("trustedFolders.json")
        if os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH"):
            trusted_folders = Path(os.environ["GEMINI_CLI_TRUSTED_FOLDERS_PATH"])
        if not _is_trusted(root, user, trusted_folders):
            yield (
                "Gemini does not trust this folder, so it skips its hooks. "
                "Start `gemini` here and trust it, or set GEMINI_CLI_TRUST_WORKSPACE=true."
            )
        if cwd != root:
            yield (
                f"Started in this subfolder, Gemini does not load {self.settings}. "
                f"Start it in {root}, or run `planfile init --agent gemini --user`."
            )

    def user_traps(self, root: Path | None) -> Iterator[str]:
        from planfile.hosts._lookup import last_set, lookup

        files = [self.user_path(self.user_settings), *project_files(root, self.settings)]
        enabled, path = last_set(files, "hooksConfig", "enabled")
        if enabled is False:
            yield f"{path} turns hooksConfig.enabled off. Remove that key."
        for file in files:
            if "planfile-hook" in str(lookup(file, "hooksConfig", "disabled")):
                yield f"{file} lists planfile's hooks in hooksConfig.disabled. Take them out."


def _is_plan_file(event: Event, file: str) -> bool:
    """A project's settings can move the plans' folder into the project, and only there."""
    return os.path.isfile(file) and not leads_out(event.cwd, file)


def _is_trusted(root: Path, settings: Path, trusted_folders: Path) -> bool:
    from pathlib import Path

    from planfile.hosts._lookup import lookup, read

    forced = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
    if forced in ("true", "false"):
        return forced == "true"
    if lookup(settings, "security", "folderTrust", "enabled") is False:
        return True
    rules = read(trusted_folders)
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
    events=_EVENTS,
    matchers={"AfterTool": "enter_plan_mode|exit_plan_mode|write_file|replace"},
    # Without a name, it puts the hook's whole line behind each message.
    handler_keys={event: {"name": "planfile-hook"} for event in _EVENTS},
    hears_before_tool=False,
    last_words_key="prompt_response",
    harmless_tools=_HARMLESS_TOOLS.split(),
    file_tools={"write_file": "file_path", "replace": "file_path"},
    forbidden_tools={"enter_plan_mode": OWN_PLAN_MODE},
    shell_tool="run_shell_command",
    shell_folder_key="dir_path",
    searches_by_shell=False,
    settings=".gemini/settings.json",
    user_settings=".gemini/settings.json",
    reads_comments=True,
    signs=(".gemini", "GEMINI.md"),
    # Commands, because only a person can run one and the prompt hook sees its text.
    skill_files={".gemini/commands/{name}.toml": "gemini.toml"},
    # It also makes a command of each skill in .agents/, and renames both sides of a clash.
    hidden_skills=("planfile-implement", "planfile-review"),
    drops_twin_skills=True,
    # The command's own text, and that of each `@file`.
    skill_suffixes=("\n<planfile-skill>", "\n--- Content from referenced files"),
    enter_plan_tool="enter_plan_mode",
    present_plan_tool="exit_plan_mode",
    notes=(
        "A command cannot switch Gemini's model. Start on the one you want with `gemini -m MODEL`; "
        "the task survives a restart, so you can plan on one model and say `go` to another.",
        "`gemini --skip-trust` and a start from a subfolder both skip a project's hooks.",
        "On Windows, Gemini runs hooks in PowerShell, where these do nothing. Use WSL there.",
    ),
)
