"""The decision on one tool call: a reason to deny it, or None."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase

from planfile.base import config
from planfile.base.paths import STATE_DIR
from planfile.base.text import one_line
from planfile.base.trust import plan_place
from planfile.guard import shell
from planfile.hosts import Event, Host, Write
from planfile.task.words import HOW_TO_CONTINUE

_ALREADY_APPROVED = (
    "planfile: only the user approves a plan, and this one is approved already. Carry it out, "
    "then run `planfile verify` and `planfile done`. If it must change, edit it and stop: the user "
    "can then say `go` to approve it again, or `cancel` to leave."
)
_NOT_YOUR_TASK = (
    "planfile: denied: the task in this checkout belongs to another window, and only its user "
    "approves or ends it. Go on with your own work."
)
_REMOVES_STATE = (
    f"planfile: denied: this would remove {STATE_DIR}/, which holds the task, its log and its undo "
    "data. Name the paths that you mean, as in `git clean -fdX build/`; or add "
    f"`-e {STATE_DIR}` to `git clean -x`; or use `git stash -u`. `planfile done` ends the task."
)
# It works in an agent that planfile does not know, whose messages may never reach the hook.
_AT_A_TERMINAL = "At their terminal, `planfile act` and `planfile done --pause` do the same."
_ONLY_THE_PLAN = (
    "Put the change in the plan: {} is the one file that you may write, with your file tool."
)


def in_act_mode(host: Host, call: Event, root: str) -> str | None:
    """All is allowed but approving a plan and removing planfile's state."""
    if _approves(host, call, root):
        return _ALREADY_APPROVED
    return _state_objection(host, call, root)


def for_visitor(host: Host, call: Event, root: str, names: Sequence[str]) -> str | None:
    """A conversation is not bound by others' tasks, but may not approve or end them."""
    if _approves(host, call, root) or shell.ends_task(_command(host, call), names):
        return _NOT_YOUR_TASK
    return _state_objection(host, call, root)


def other_tree(root: str) -> str:
    return (
        f"planfile: denied: {one_line(root)} is another work tree, whose task is in plan mode. "
        "Its files may not change until the user approves or cancels that task."
    )


def plan_files(root: str, plans: Sequence[str]) -> list[str]:
    """The real paths of the plan and its parts.

    A folder may be reached through a link, but a plan may not be a link to something else.
    """
    places = [os.path.split(plan_place(root, path)) for path in plans]
    return [os.path.join(os.path.realpath(folder), name) for folder, name in places]


def in_plan_mode(host: Host, call: Event, root: str, plans: Sequence[str], slug: str) -> str | None:
    """The agent may read, and write `plans`: the plan's path, then those of its further parts."""
    objection = _objection(host, call, root, plans, slug)
    if objection is None:
        return None
    return (
        f"planfile: denied in plan mode: {one_line(objection)} "
        f"When the plan is ready, present it and stop. {HOW_TO_CONTINUE} {_AT_A_TERMINAL}"
    )


def _objection(host: Host, call: Event, root: str, plans: Sequence[str], slug: str) -> str | None:
    """Why plan mode does not allow the call, and what to do instead."""
    if call.tool in host.harmless_tools:
        if call.arguments.get("isolation"):
            return "an isolated subagent gets a work tree of its own. Start it without isolation."
        return None

    files = plan_files(root, plans)
    writes = host.writes(call)
    if writes is not None:
        return _write_objection(host, call, writes, files)
    if call.tool == host.shell_tool:
        return _shell_objection(host, call, root, files[0], slug)
    if call.tool in host.forbidden_tools:
        why = host.forbidden_tools[call.tool]
        return f"`{call.tool}` {why}. Go on without it. The plan is {files[0]}."
    if any(fnmatchcase(call.tool, pattern) for pattern in config.load(root).tools):
        return None
    return (
        f"`{call.tool}` is not known to be read-only. Go on without it. "
        "If it only reads, the user can list it under `guard.tools` in .planfile.toml."
    )


def _write_objection(host: Host, call: Event, writes: list[Write], plans: list[str]) -> str | None:
    advice = _ONLY_THE_PLAN.format(plans[0])
    if not writes or not all(write.path for write in writes):
        return (
            f"planfile cannot tell which file this `{call.tool}` changes. {advice} "
            "If that is what you tried, tell the user that planfile does not know this agent."
        )
    for write in writes:
        path = real_path(call, write.path)
        if write.keeps_file and (path in plans or host.is_own_plan(call, path)):
            continue
        if host.may_be_own_plan(call, write):
            advice = f"{advice} {host.own_plan_hint()}".rstrip()
        return f"`{call.tool}` may not change {write.path}. {advice}"
    return None


def _shell_objection(host: Host, call: Event, root: str, plan: str, slug: str) -> str | None:
    command = call.argument("command") or "\0"  # No command is allowed that holds a NUL.
    place = {"cwd": _folder(host, call), "root": root, "plan": plan, "slug": slug}
    if not shell.objection(command, explore=False, allow=(), **place):
        return None  # No setting denies it, so they need not be parsed.

    settings = config.load(root)
    explore = settings.shell == "explore" if settings.shell else host.searches_by_shell
    why = shell.objection(command, explore=explore, allow=settings.allow, **place)
    if not why:
        return None
    allowed = "git status, log, diff or show, gh pr view or diff"
    if explore:
        allowed = "simple commands that only read"
    return (
        f"{why}. Use {allowed}, or your read and search tools. If the plan needs this command, "
        f"the user (not you) can add it to `guard.allow`. {_ONLY_THE_PLAN.format(plan)}"
    )


def _approves(host: Host, call: Event, root: str) -> bool:
    """Whether the call writes planfile's state, or runs or schedules an approval."""
    state = os.path.join(root, STATE_DIR, "")
    if any(real_path(call, write.path).startswith(state) for write in host.writes(call) or []):
        return True
    if command := _command(host, call):
        return shell.approves(command)
    if call.tool not in host.forbidden_tools:
        return False
    # Few calls get here, and the others are spared the tables of replies.
    from planfile.guard.messages import read_message

    return read_message(call.argument("prompt"), host).could_approve


def _state_objection(host: Host, call: Event, root: str) -> str | None:
    command = _command(host, call)
    if command and shell.removes_state(command, cwd=_folder(host, call), root=root):
        return _REMOVES_STATE
    return None


def _command(host: Host, call: Event) -> str:
    """What the call runs in a shell, if anything. A forbidden tool may be a second shell."""
    is_shell = call.tool == host.shell_tool or call.tool in host.forbidden_tools
    return call.argument("command") if is_shell else ""


def _folder(host: Host, call: Event) -> str:
    return real_path(call, call.argument(host.shell_folder_key))


def real_path(call: Event, path: str) -> str:
    """Where a path in the call leads, once its links are followed."""
    return os.path.realpath(os.path.join(call.cwd, path.replace("\0", "?")))
