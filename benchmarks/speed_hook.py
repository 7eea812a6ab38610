"""What planfile adds to an agent's every step, against starting Python."""

import json
import sys

from projects import name, project, write
from timing import BIN, Job, command, compare

SHELL_CALL = {
    "hook_event_name": "PreToolUse",
    "tool_name": "Bash",
    "tool_input": {"command": "git log --oneline -5 | head -3 && rg -n 'total' src 2>/dev/null"},
}
EDIT = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": {"file_path": name(0)}}
MESSAGE = "Why does the total change when the coupon has expired? Look at the tests first."
PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": MESSAGE}


def hook(folder, event, host="claude"):
    payload = {"session_id": "bench", "cwd": str(folder), "permission_mode": "default"} | event
    return Job(folder, [BIN / "planfile-hook", host], json.dumps(payload).encode())


def installed_line(folder, event):
    settings = json.loads((folder / ".claude/settings.json").read_text())
    line = settings["hooks"][event["hook_event_name"]][0]["hooks"][0]["command"]
    return hook(folder, event)._replace(command=["/bin/sh", "-c", line])


def measure(scratch, runs):
    folder = project(scratch / "guarded", 1)
    command(folder, "init", "--agent", "claude").run()
    python = Job(folder, [sys.executable, "-c", "pass"])

    def row(work, job):
        compare(f"{work}, against `python -c pass`", job, python, runs)

    row("No task: the installed line, a shell command", installed_line(folder, SHELL_CALL))
    row("No task: the installed line, an edit", installed_line(folder, EDIT))
    gemini_prompt = hook(folder, PROMPT | {"hook_event_name": "BeforeAgent"}, "gemini")
    row("No task: a message to Gemini CLI", gemini_prompt)
    own_plan_mode = hook(folder, PROMPT | {"permission_mode": "plan"})
    row("No task: a message in the agent's own plan mode", own_plan_mode)

    plan = folder / ".temp/p0/plan.md"
    plan.write_text(plan.read_text().replace("## approach\n", "## approach\n- [ ] A step\n"))
    command(folder, "plan", "p0").run()
    row("Plan mode: a shell command", hook(folder, SHELL_CALL))
    write(folder / ".planfile.toml", '[guard]\nshell = "explore"\n')
    row("Plan mode: a shell command that needs the settings", hook(folder, SHELL_CALL))
    row("Plan mode: a message", hook(folder, PROMPT))

    command(folder, "act", "--yes", "--if-stale", "proceed").run()
    row("Act mode: a shell command", hook(folder, SHELL_CALL))
    row("Act mode: an edit", hook(folder, EDIT))
    row("Act mode: a message", hook(folder, PROMPT))
    plan.write_text(plan.read_text().replace("- [ ]", "- [x]"))
    row("Act mode, with a step ticked off: an edit", hook(folder, EDIT))
    row("`planfile --help`", command(folder, "--help"))
