"""What differs from host to host."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from planfile.errors import PlanfileError


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    settings: str
    tool_events: tuple[str, ...]
    turn_events: tuple[str, ...]
    skills: tuple[str, ...]
    # For each skill: where a file goes, and the template that wraps the skill's text for it.
    skill_files: Mapping[str, str]
    # What a person types before a skill's name.
    sigil: str
    searches_by_shell: bool
    notes: tuple[str, ...]
    local_settings: str | None = None
    # How a hook asks for the work tree's root.
    git: str = "git"
    # Skills in a shared folder that this host must not load.
    hidden_skills: tuple[str, ...] = ()

    @property
    def settings_files(self) -> list[str]:
        return [path for path in (self.settings, self.local_settings) if path]


CLAUDE = Host(
    name="claude",
    title="Claude Code",
    settings=".claude/settings.json",
    local_settings=".claude/settings.local.json",
    tool_events=("PreToolUse", "PreSkillShellCommand"),
    turn_events=("UserPromptSubmit", "SessionStart", "Stop"),
    # Its hooks follow the agent's `cd`, which may lead out of the repository.
    git='git -C "$CLAUDE_PROJECT_DIR"',
    skills=("implement", "review", "act"),
    skill_files={".claude/skills/{name}/SKILL.md": "claude.md"},
    sigil="/",
    searches_by_shell=True,
    notes=(
        "A typed skill sets the model for its own turn: {plan_model} to plan, {act_model} for "
        "`/planfile-act go`. Other turns, a plain `go` too, run on the session's model; "
        "start with `claude --model {act_model}` to act on it either way.",
        "Leave Claude Code's own plan mode off: it refuses to write planfile's plan.",
        "`claude --bare` runs no hooks. Nor does a start from a subfolder, unless you install with --local.",
    ),
)

CODEX = Host(
    name="codex",
    title="Codex",
    settings=".codex/hooks.json",
    tool_events=("PreToolUse",),
    turn_events=("UserPromptSubmit", "SessionStart", "Stop"),
    skills=("implement", "review"),
    skill_files={
        ".agents/skills/{name}/SKILL.md": "codex.md",
        ".agents/skills/{name}/agents/openai.yaml": "codex.yaml",
    },
    sigil="$",
    searches_by_shell=True,
    notes=(
        "A skill cannot switch Codex's model. Start on the one you want with `codex -m MODEL`; "
        "the task outlasts a restart, so you can plan on one model and say `go` to another.",
        "Leave Codex's own plan mode (`/plan`) off: it asks for the plan in the reply, not in a file.",
    ),
)

GEMINI = Host(
    name="gemini",
    title="Gemini CLI",
    settings=".gemini/settings.json",
    tool_events=("BeforeTool",),
    turn_events=("BeforeAgent", "SessionStart", "AfterAgent"),
    # Commands, because only a person can run one and the prompt hook sees its text.
    skills=("implement", "review"),
    skill_files={".gemini/commands/{name}.toml": "gemini.toml"},
    # Gemini also makes a command of each of Codex's skills, and renames both sides of a clash.
    hidden_skills=("planfile-implement", "planfile-review"),
    sigil="/",
    searches_by_shell=False,
    notes=(
        "A command cannot switch Gemini's model. Start on the one you want with `gemini -m MODEL`; "
        "the task outlasts a restart, so you can plan on one model and say `go` to another.",
        "Leave Gemini's own plan mode off: it refuses to write planfile's plan.",
        "`gemini --skip-trust` and a start from a subfolder both skip the hooks without a word.",
    ),
)

HOSTS = {host.name: host for host in (CLAUDE, CODEX, GEMINI)}


def named(agent: str) -> Host:
    if agent not in HOSTS:
        raise PlanfileError(
            "unknown-agent", f"unknown agent {agent!r}", f"Choose from {', '.join(HOSTS)}."
        )
    return HOSTS[agent]
