"""How planfile is installed for Claude Code."""

from collections.abc import Iterator
from pathlib import Path

from planfile.hosts.claude.events import HOST
from planfile.hosts.install.json_settings import Json, JsonInstaller
from planfile.hosts.lookup import last_set


class ClaudeInstaller(JsonInstaller):
    host = HOST
    signs = (".claude", "CLAUDE.md")
    notes = (
        "A skill that you type sets the model for that turn only: {plan_model} to plan, "
        "{act_model} for `/planfile-act go`. "
        "Other turns, a plain `go` too, run on the session's model; "
        "start with `claude --model {act_model}` to act on it either way.",
        "`claude --bare` runs no hooks. "
        "Nor does a start from a subfolder, unless you install with --local or --user.",
        "On Windows the hooks need Git Bash, and guard nothing: planfile runs there only in WSL.",
    )
    skills = ("implement", "review", "act")
    # Its hooks follow the agent's `cd`, which may lead out of the repository.
    git = 'git -C "$CLAUDE_PROJECT_DIR"'
    matchers = {  # `exit_plan_mode` is Copilot's.
        "PostToolUse": "EnterPlanMode|ExitPlanMode|EnterWorktree|exit_plan_mode",
        "PermissionRequest": "Write|Edit",
    }

    def handler(self, event: str, line: str) -> Json:
        return super().handler(event, line) | {"shell": "bash"}  # On Windows, that is Git Bash.

    def project_traps(self, root: Path, cwd: Path) -> Iterator[str]:
        shared, local = HOST.settings_files
        if cwd != root and not self.hooks(root / local):
            yield (
                f"Started in this subfolder, Claude Code does not load {shared}. "
                f"Start it in {root}, or run `planfile init --agent claude --local`."
            )

    def traps(self, file: Path, root: str | None) -> Iterator[str]:
        disabled, path = last_set(HOST.all_settings(root), "disableAllHooks")
        if disabled:
            yield f"{path} sets disableAllHooks. Remove that key."


INSTALLER = ClaudeInstaller()
