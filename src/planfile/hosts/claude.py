"""Claude Code."""

from __future__ import annotations

from planfile.hosts import OWN_PLAN_MODE, SCHEDULES, SECOND_SHELL, Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

_HARMLESS_TOOLS = """
    Read Grep Glob LS LSP NotebookRead WebFetch WebSearch AskUserQuestion Agent Task ListAgents
    TaskOutput TaskStop ToolSearch Skill TodoWrite TaskCreate TaskGet TaskUpdate TaskList CronList
    ExitPlanMode ListMcpResourcesTool ReadMcpResourceTool
"""


class Claude(Host):
    def traps(self, root: Path, cwd: Path) -> Iterator[str]:
        from planfile.hosts._lookup import folder_from, last_set

        shared, local = (root / path for path in self.settings_files)
        files = [folder_from("CLAUDE_CONFIG_DIR", "~/.claude") / "settings.json", shared, local]
        disabled, path = last_set(files, "disableAllHooks")
        if disabled:
            yield f"{path} sets disableAllHooks. Remove that key."
        mode, path = last_set(files, "permissions", "defaultMode")
        if mode == "plan":
            yield (
                f"{path} starts Claude Code in its own plan mode, which refuses to write the plan. "
                "Remove defaultMode."
            )
        if cwd != root and not self.read_settings(local).hooks:
            yield (
                f"Started in this subfolder, Claude Code does not load {self.settings}. "
                f"Start it in {root}, or run `planfile init --agent claude --local`."
            )


HOST = Claude(
    name="claude",
    title="Claude Code",
    programs=("claude", "claude-code"),
    project_variable="CLAUDE_PROJECT_DIR",
    events={
        "PreToolUse": "tool",
        "PreSkillShellCommand": "tool",
        "UserPromptSubmit": "prompt",
        "SessionStart": "start",
        "Stop": "stop",
    },
    harmless_tools=_HARMLESS_TOOLS.split(),
    file_tools={
        "Write": "file_path",
        "Edit": "file_path",
        "MultiEdit": "file_path",
        "NotebookEdit": "notebook_path",
    },
    forbidden_tools={
        "Monitor": SECOND_SHELL,
        "PowerShell": SECOND_SHELL,
        "CronCreate": SCHEDULES,
        "ScheduleWakeup": SCHEDULES,
        "EnterPlanMode": OWN_PLAN_MODE,
    },
    shell_tool="Bash",
    searches_by_shell=True,
    settings=".claude/settings.json",
    local_settings=".claude/settings.local.json",
    # Its hooks follow the agent's `cd`, which may lead out of the repository.
    git='git -C "$CLAUDE_PROJECT_DIR"',
    skills=("implement", "review", "act"),
    skill_files={".claude/skills/{name}/SKILL.md": "claude.md"},
    planning_hint=(
        "Tell the user that `/planfile-act go` approves it too, "
        "and switches to the model for acting."
    ),
    notes=(
        "A typed skill sets the model for its own turn: {plan_model} to plan, {act_model} for "
        "`/planfile-act go`. Other turns, a plain `go` too, run on the session's model; "
        "start with `claude --model {act_model}` to act on it either way.",
        "Leave Claude Code's own plan mode off: it refuses to write planfile's plan.",
        "`claude --bare` runs no hooks. "
        "Nor does a start from a subfolder, unless you install with --local.",
    ),
)
