"""What each host calls its tools. In plan mode, a tool that is not listed here is denied."""

from __future__ import annotations


class Tools:
    """`harmless` tools read, search, ask, start subagents (whose calls are guarded in turn) or keep the
    host's own books. `writers` maps a tool to the argument that names its file. `denied` says why
    for some that an agent would not expect."""

    def __init__(
        self, harmless: str, shell: str, writers: dict[str, str], denied: dict[str, str]
    ) -> None:
        self.harmless = frozenset(harmless.split())
        self.shell, self.writers, self.denied = shell, writers, denied


_SECOND_SHELL = "is a second shell"
_SCHEDULES = "schedules a prompt, which could pass for the user's"
_NATIVE = "starts the host's own plan mode, in which the plan could not be written"
_CODEX_AGENTS = " ".join(
    f"{namespace}{name}"
    for namespace in ("", "collaboration", "multi_agent_v1")
    for name in (
        "spawn_agent",
        "wait_agent",
        "list_agents",
        "list_agent_models",
        "followup_task",
        "send_message",
        "interrupt_agent",
        "close_agent",
    )
)

TOOLS = {
    "claude": Tools(
        "Read Grep Glob LS LSP NotebookRead WebFetch WebSearch AskUserQuestion Agent Task ListAgents TaskOutput "
        "TaskStop ToolSearch Skill TodoWrite TaskCreate TaskGet TaskUpdate TaskList CronList ExitPlanMode "
        "ListMcpResourcesTool ReadMcpResourceTool",
        shell="Bash",
        writers={
            "Write": "file_path",
            "Edit": "file_path",
            "MultiEdit": "file_path",
            "NotebookEdit": "notebook_path",
        },
        denied={
            "Monitor": _SECOND_SHELL,
            "PowerShell": _SECOND_SHELL,
            "CronCreate": _SCHEDULES,
            "ScheduleWakeup": _SCHEDULES,
            "EnterPlanMode": _NATIVE,
        },
    ),
    "codex": Tools(
        "view_image web_search tool_search update_plan request_user_input request_user_input_async "
        "send_message_to_user_async clockcurr_time clocksleep sleep wait get_goal list_mcp_resources "
        f"list_mcp_resource_templates read_mcp_resource {_CODEX_AGENTS}",
        shell="Bash",
        writers={},
        denied={"create_goal": _SCHEDULES},
    ),
    "gemini": Tools(
        "read_file read_many_files list_directory glob grep_search search_file_content web_fetch google_web_search "
        "ask_user invoke_agent complete_task activate_skill write_todos update_topic exit_plan_mode "
        "get_internal_docs list_mcp_resources read_mcp_resource list_background_processes read_background_output "
        "tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks tracker_add_dependency "
        "tracker_visualize",
        shell="run_shell_command",
        writers={"write_file": "file_path", "replace": "file_path"},
        denied={"enter_plan_mode": _NATIVE},
    ),
}
