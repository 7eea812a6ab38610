"""The decision on one tool call: a reason to deny it, or None."""

from __future__ import annotations

import os

from planfile.guard.hosts import TOOLS
from planfile.paths import STATE_DIR
from planfile.task.words import WAYS_ON

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from planfile.config import Config


class Call:
    def __init__(self, host: str, tool: str, arguments: dict[str, Any], cwd: str) -> None:
        self.tools, self.tool, self.arguments, self.cwd = TOOLS[host], tool, arguments, cwd

    def text(self, key: str) -> str:
        value = self.arguments.get(key)
        return value if isinstance(value, str) else ""

    def writes(self) -> list[tuple[str, str]] | None:
        """Each (verb, path) of a file tool or a patch; None for any other call."""
        if self.tool in self.tools.writers:
            return [("Update File", self.text(self.tools.writers[self.tool]))]
        command = self.text("command")
        if self.tools is TOOLS["codex"] and (
            self.tool == "apply_patch" or command.startswith("apply_patch")
        ):
            from planfile.guard.patch import patch_headers, patch_in

            patch = (
                command
                if self.tool == "apply_patch"
                else patch_in(command)
                if self.tool == "Bash"
                else None
            )
            return None if patch is None else patch_headers(patch)
        return None

    def resolve(self, path: str) -> str:
        return os.path.realpath(os.path.join(self.cwd, path.replace("\0", "?")))


def in_plan_mode(
    call: Call, root: str, plan: str, slug: str, settings: Callable[[], Config]
) -> str | None:
    if call.tool in call.tools.harmless:
        isolated = call.arguments.get("isolation")
        return (
            _denial("an isolated subagent gets a work tree of its own", "Start it without.")
            if isolated
            else None
        )
    # The folder may be reached through a link, but the plan may not be a link to something else.
    folder, name = os.path.split(os.path.join(root, plan))
    own = os.path.join(os.path.realpath(folder), name)
    describe = f"Put the change in the plan: {own} is the one file that you may write, with your file tool."
    if (writes := call.writes()) is not None:
        verbs = ["Add File", "Update File"]
        if writes and writes[-1][0] == "Add File":  # That is how a patch rewrites a file whole.
            verbs.append("Delete File")
        for verb, path in writes or [("", "")]:
            if verb not in verbs or call.resolve(path) != own:
                return _denial(f"`{call.tool}` may not change {path or 'files'}", describe)
        return None
    config = settings()
    if call.tool == call.tools.shell:
        from planfile.guard.shell import objection

        cwd = call.resolve(call.text("dir_path"))
        explore = config.shell == "explore"
        command = call.text("command") or "\0"
        why = objection(
            command, explore=explore, allow=config.allow, cwd=cwd, root=root, plan=own, slug=slug
        )
        commands = (
            "simple commands that only read"
            if explore
            else "git status, log, diff or show, gh pr view or diff"
        )
        return why and _denial(why, f"Use {commands}, or your read and search tools. {describe}")
    if call.tool in call.tools.denied:
        return _denial(
            f"`{call.tool}` {call.tools.denied[call.tool]}", f"Go on without it. The plan is {own}."
        )
    from fnmatch import fnmatchcase

    if any(fnmatchcase(call.tool, pattern) for pattern in config.tools):
        return None
    instead = "Go on without it. If it only reads, the user can list it under `guard.tools` in .planfile.toml."
    return _denial(f"`{call.tool}` is not known to be read-only", instead)


def in_act_mode(call: Call, root: str) -> str | None:
    """Everything passes but the agent's own approval of a plan."""
    state = os.path.join(root, STATE_DIR, "")
    approves = any(call.resolve(path).startswith(state) for _, path in call.writes() or ())
    if call.tool == call.tools.shell or (call.tool in call.tools.denied and call.text("command")):
        from planfile.guard import shell

        approves = approves or shell.approves(call.text("command"))
    elif call.tool in call.tools.denied:
        from planfile.guard.messages import read_message

        approves = read_message(call.text("prompt")).approves
    if not approves:
        return None
    return (
        "planfile: only the user approves a plan, and this one is approved already. Carry it out, then run "
        "`planfile verify` and `planfile done`. If it must change, edit it and stop: the user can then say `go` "
        "to approve it again, or `cancel` to leave."
    )


def _denial(why: str, instead: str) -> str:
    return f"planfile: denied in plan mode: {why}. {instead} When the plan is ready, present it and stop. {WAYS_ON}"
