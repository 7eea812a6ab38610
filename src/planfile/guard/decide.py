"""The decision on one tool call: a reason to deny it, or None."""

from __future__ import annotations

import os

from planfile.paths import STATE_DIR
from planfile.task.words import VOIDED, WAYS_ON

TYPE_CHECKING = False
if TYPE_CHECKING:
    from planfile.hosts import Event, Host, Write
    from planfile.task.task import Task

_ALREADY_APPROVED = (
    "planfile: only the user approves a plan, and this one is approved already. Carry it out, "
    "then run `planfile verify` and `planfile done`. If it must change, edit it and stop: the user "
    "can then say `go` to approve it again, or `cancel` to leave."
)
_REMOVES_STATE = (
    f"planfile: denied: this would remove {STATE_DIR}/, which holds the task, its log and its undo "
    "data. Name the paths that you mean, as in `git clean -fdX build/`; or add "
    f"`-e {STATE_DIR}` to `git clean -x`; or use `git stash -u`. `planfile done` ends the task."
)
_ONLY_THE_PLAN = (
    "Put the change in the plan: {} is the one file that you may write, with your file tool."
)


def decide(host: Host, call: Event, task: Task, mode: str, root: str) -> str | None:
    """Plan mode lets the agent read, and write the plan.

    Act mode allows all but approving a plan and removing planfile's state.
    """
    if mode == "act":
        if _approves(host, call, root):
            return _ALREADY_APPROVED
        return _REMOVES_STATE if _removes_state(host, call, root) else None
    objection = _objection(host, call, task, root)
    if objection is None:
        return None
    if not objection.isprintable():
        from planfile.text import one_line

        objection = one_line(objection)
    reason = f"planfile: denied in plan mode: {objection}"
    reason += f" When the plan is ready, present it and stop. {WAYS_ON}"
    if task.acting:
        reason += f" {VOIDED}"
    return reason


def _objection(host: Host, call: Event, task: Task, root: str) -> str | None:
    """Why plan mode does not allow the call, and what to do instead."""
    if call.tool in host.harmless_tools:
        if call.arguments.get("isolation"):
            return "an isolated subagent gets a work tree of its own. Start it without."
        return None

    # The folder may be reached through a link, but the plan may not be a link to something else.
    folder, name = os.path.split(os.path.join(root, task.plan))
    plan = os.path.join(os.path.realpath(folder), name)
    writes = host.writes(call)
    if writes is not None:
        return _write_objection(call, writes, plan)

    from planfile.guard.config_cache import load_config

    config = load_config(root)
    if call.tool == host.shell_tool:
        from planfile.guard import shell

        explore = config.shell == "explore"
        command = call.argument("command") or "\0"  # No command is allowed that holds a NUL.
        cwd = _resolve(call, call.argument(host.shell_folder_key))
        why = shell.objection(
            command,
            explore=explore,
            allow=config.allow,
            cwd=cwd,
            root=root,
            plan=plan,
            slug=task.slug,
        )
        if not why:
            return None
        return _with_shell_advice(why, command, explore, config.allow, cwd, root, plan, task.slug)
    if call.tool in host.forbidden_tools:
        why = host.forbidden_tools[call.tool]
        return f"`{call.tool}` {why}. Go on without it. The plan is {plan}."

    from fnmatch import fnmatchcase

    if any(fnmatchcase(call.tool, pattern) for pattern in config.tools):
        return None
    return (
        f"`{call.tool}` is not known to be read-only. Go on without it. "
        "If it only reads, the user can list it under `guard.tools` in .planfile.toml."
    )


def _write_objection(call: Event, writes: list[Write], plan: str) -> str | None:
    advice = _ONLY_THE_PLAN.format(plan)
    if not writes:
        return f"`{call.tool}` may not change files. {advice}"
    for write in writes:
        if not write.keeps_file or _resolve(call, write.path) != plan:
            return f"`{call.tool}` may not change {write.path or 'files'}. {advice}"
    return None


def _with_shell_advice(
    why: str,
    command: str,
    explore: bool,
    allow: list[str],
    cwd: str,
    root: str,
    plan: str,
    slug: str,
) -> str:
    from planfile.guard import shell
    from planfile.guard.allow_line import how_to_allow

    allowed = "git status, log, diff or show, gh pr view or diff"
    if explore:
        allowed = "simple commands that only read"
    advice = f"Use {allowed}, or your read and search tools."
    patterns = shell.missing_patterns(
        command, explore=explore, allow=allow, cwd=cwd, root=root, plan=plan, slug=slug
    )
    if patterns:
        how = how_to_allow(root, allow, patterns)
        advice += f" If the plan needs this command, the user (not you) can {how}."
    return f"{why}. {advice} {_ONLY_THE_PLAN.format(plan)}"


def _approves(host: Host, call: Event, root: str) -> bool:
    """Whether the call writes planfile's state, or runs or schedules an approval."""
    state = os.path.join(root, STATE_DIR, "")
    for write in host.writes(call) or []:
        if _resolve(call, write.path).startswith(state):
            return True
    command = call.argument("command")
    is_forbidden = call.tool in host.forbidden_tools
    if call.tool == host.shell_tool or (is_forbidden and command):
        from planfile.guard import shell

        return shell.approves(command)
    if is_forbidden:
        from planfile.guard.messages import read_message

        return read_message(call.argument("prompt"), host).approves
    return False


def _removes_state(host: Host, call: Event, root: str) -> bool:
    if call.tool != host.shell_tool and call.tool not in host.forbidden_tools:
        return False
    from planfile.guard import shell

    cwd = _resolve(call, call.argument(host.shell_folder_key))
    return shell.removes_state(call.argument("command"), cwd=cwd, root=root)


def _resolve(call: Event, path: str) -> str:
    """Where a path in the call leads, once its links are followed."""
    return os.path.realpath(os.path.join(call.cwd, path.replace("\0", "?")))
