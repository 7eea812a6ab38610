"""The answer to an ordinary event, from `.planfile/task.json` alone.

The hook runs before every tool call, so this module and all that it imports need only light parts
of the standard library, and run no git. It changes no task.
"""

import os
import time
from collections.abc import Sequence

from planfile.base import config
from planfile.base.errors import PlanfileError
from planfile.base.files import read_bytes
from planfile.base.paths import STATE_DIR, find_root, relative
from planfile.base.work_trees import work_trees
from planfile.guard import decide
from planfile.hook import user_state
from planfile.hook.run import HookRun
from planfile.hosts import SILENCE, Reply
from planfile.task import calls, index
from planfile.task.going_on import may_name_a_plan, names_plan, wish_to_go_on
from planfile.task.index import Entry
from planfile.task.words import APPROVAL_CANCELLED

_AT_A_REST = ("start", "prompt", "stop")
_ANOTHERS_PLAN = "planfile: denied: that plan belongs to another window. Go on with your own work."


def respond(run: HookRun) -> Reply | None:
    """None if the event needs the rest of planfile."""
    if run.event.kind == "tool" and writes_to_other_trees(run):
        return None
    if run.event.kind is None or not run.root:
        return SILENCE
    entries = index.read(run.root)
    if entries is None or (run.event.kind in _AT_A_REST and index.strays(run.root)):
        return None
    if run.here != run.root and holder(run, entries) is None:  # Its task has just moved.
        return None
    reply = _reply(run, entries)
    if reply is not None and not reply.refusal:
        note_call(run, entries)
    return reply


def _reply(run: HookRun, entries: Sequence[Entry]) -> Reply | None:
    host, event = run.host, run.event
    task = holder(run, entries)
    if event.tool and event.tool == host.present_plan_tool:
        return None
    if event.kind == "compact":
        if task and not task.is_left_behind(event.session):
            user_state.add(run, "compacted")
        return SILENCE
    if task and (_may_move(run) or is_due_a_briefing(run)):
        return None
    match event.kind:
        case "tool" if not user_state.has(run, "yes"):
            reason = refusal(run, entries)
            held = _holders(run, entries) or _waiting_in_siblings(run)
            if reason or not any(_needs_a_look(run, each) for each in held):
                return Reply(refusal=reason)
        case "result" if event.tool != host.enter_plan_tool or not event.tool:
            return Reply(context=user_state.take(run, "warnings").strip())
        case "permission" if not (task and task.mode == "plan"):
            return SILENCE
        case "prompt" if not event.by_person or _is_ordinary_message(run, entries):
            return SILENCE
        case "start" if not (entries or event.cleared or _siblings_with_tasks(run)):
            return SILENCE
        case "stop" if not (_is_planning(run) or (task and not task.is_left_behind(event.session))):
            return SILENCE
        case "end" if not (task or user_state.has(run, "draft")):
            user_state.take(run, "prompt")
            return SILENCE
    return None


def holder(run: HookRun, entries: Sequence[Entry]) -> Entry | None:
    """The task that applies to the conversation."""
    return next(iter(_holders(run, entries)), None)


def _holders(run: HookRun, entries: Sequence[Entry]) -> list[Entry]:
    """One that binds the conversation, or else all that it may take up."""
    session = run.event.session
    held = index.holding(entries, session)
    if held and not held[0].is_left_behind(session):
        return held[:1]
    return [task._replace(mode="off") for task in held]


def _waiting_in_siblings(run: HookRun) -> list[Entry]:
    """The tasks that a write in this tree may take up."""
    session = run.event.session
    roots = _siblings_with_tasks(run) if run.host.writes(run.event) else []
    held = [each for root in roots for each in index.holding(index.read(root) or [], session)]
    return [task._replace(mode="off") for task in held if task.is_left_behind(session)]


def _may_move(run: HookRun) -> bool:
    event = run.event
    is_away = run.here != run.root and not event.in_subagent
    is_a_read = event.kind == "tool" and event.tool in run.host.harmless_tools
    return (is_away and not is_a_read) or (event.kind == "tool" and bool(writes_to_siblings(run)))


def is_due_a_briefing(run: HookRun) -> bool:
    """After a compaction, at the first event whose answer the agent gets."""
    kinds = ("prompt", "result", "tool") if run.host.hears_before_tool else ("prompt", "result")
    return (
        run.event.kind in kinds and not run.event.in_subagent and user_state.has(run, "compacted")
    )


def refusal(run: HookRun, entries: Sequence[Entry]) -> str:
    """Why a tool call is denied, if it is."""
    host, call, root = run.host, run.event, run.root
    task = holder(run, entries)
    if task and task.mode == "plan":
        reason = decide.in_plan_mode(host, call, root, task.plans, task.slug)
        was_approved = task.checksum is not None
        return f"{reason} {APPROVAL_CANCELLED}" if reason and was_approved else reason or ""
    held = index.holding(entries, call.session)
    others = [each for each in entries if each not in held]
    theirs = {path for each in others if each.session for path in each.plans}
    if theirs and not theirs.isdisjoint(written_paths(run)):
        return _ANOTHERS_PLAN
    if task and (task.mode == "act" or (others and task.session == call.session)):
        return decide.in_act_mode(host, call, root) or ""
    names = [*theirs, *(each.slug for each in others)]
    return (decide.for_visitor(host, call, root, names) if others else None) or ""


def _needs_a_look(run: HookRun, task: Entry) -> bool:
    """Whether a call takes up an idle task's work again, or may leave the plan."""
    paths = set(written_paths(run)) if task.mode != "plan" else set()
    if task.mode == "off":
        return not paths.isdisjoint(task.planned)
    unlisted = paths - {*task.planned, *task.plans}
    if not unlisted or task.is_idle or task.listens:
        return bool(paths) and (task.is_idle or task.listens)
    try:
        setting = config.load(run.root).scope
    except PlanfileError:
        return True
    if setting == "warn":
        return not unlisted <= calls.written(calls.read(run.root, task.id), task.id)
    return setting == "deny"


def written_paths(run: HookRun) -> list[str]:
    """The files of the task's work tree that a call changes, or those of a subagent's own tree."""
    by_tree = _writes_by_tree(run)
    is_apart = run.event.in_subagent and run.here != run.root
    return by_tree.get(run.root, []) + (by_tree.get(run.here, []) if is_apart else [])


def writes_to_siblings(run: HookRun) -> dict[str, list[str]]:
    """What else it changes in the repository's work trees, by their roots."""
    own = (run.root, run.here) if run.event.in_subagent else (run.root,)
    return {root: paths for root, paths in _writes_by_tree(run).items() if root not in own}


def _writes_by_tree(run: HookRun) -> dict[str, list[str]]:
    host, call = run.host, run.event
    found: dict[str, list[str]] = {}
    for write in host.writes(call) or []:
        real = decide.real_path(call, write.path)
        root = find_root(os.path.dirname(real))
        if root is None or (root != run.root and root not in work_trees(run.root)):
            root = run.root  # It may lie in a submodule.
        path = relative(root, real)
        is_own_plan = host.is_own_plan(call, real) or host.may_be_own_plan(call, write)
        if write.path and path and not is_own_plan:
            found.setdefault(root, []).append(path)
    return found


def _siblings_with_tasks(run: HookRun) -> list[str]:
    return list(filter(index.has_tasks, work_trees(run.root)[1:]))


def writes_to_other_trees(run: HookRun) -> dict[str, str]:
    """The real paths that a call changes in other work trees with tasks, and their roots."""
    paths = [decide.real_path(run.event, write.path) for write in run.host.writes(run.event) or []]
    roots = {path: find_root(os.path.dirname(path)) or "" for path in paths}
    return {
        path: root for path, root in roots.items() if root != run.root and index.has_tasks(root)
    }


def _is_planning(run: HookRun) -> bool:
    """Whether the conversation is, or may just have been, in the host's own plan mode."""
    has_record = user_state.has(run, "draft") or user_state.has(run, "yes")
    return has_record or bool(run.host.in_plan_mode(run.event))


def _is_ordinary_message(run: HookRun, entries: Sequence[Entry]) -> bool:
    from planfile.guard.messages import read_message  # A tool call is spared its tables.

    message = read_message(run.event.prompt, run.host)
    if message.skill or _is_planning(run) or run.host.approval(run.event):
        return False
    if (entries and message.intent != "other") or _may_take_up(run, entries, message.text):
        return False
    if any(each.mode == "plan" for each in entries) and message.meaning != "other":
        return False
    task = holder(run, entries)
    if task and task.listens and not task.is_left_behind(run.event.session):
        return False
    is_own = task and task.session == run.event.session != ""
    if task and is_own and index.is_due_for_renewal(task.process, task.since):
        return False
    return run.host.in_plan_mode(run.event) is not None or mark_prompt(run, _head(run.root))


def _may_take_up(run: HookRun, entries: Sequence[Entry], text: str) -> bool:
    """Whether a message may ask for an unfinished plan, be it paused or in another tree."""
    siblings = _siblings_with_tasks(run)
    if not (siblings or os.path.isdir(os.path.join(run.root, STATE_DIR))):
        return False
    theirs = [index.read(root) for root in siblings]
    known = [*entries, *(each for found in theirs for each in found or ())]
    if None in theirs or (known and wish_to_go_on(text)):
        return True
    return may_name_a_plan(text) or any(names_plan(text, e.slug, e.plans[0]) for e in known)


def mark_prompt(run: HookRun, head: str | None) -> bool:
    """Note when planning may have begun. False if that needs more: HEAD, or sound settings."""
    try:
        if head is not None and config.load(run.root).host_plans != "off":
            user_state.take(run, "prompt")
            user_state.add(run, "prompt", f"{time.time()} {head}\n")
    except PlanfileError:
        return False
    return head is not None


def _head(root: str) -> str | None:
    """A branch's commit usually stands in a file, which is quicker to read than git is to start."""
    branch = os.fsdecode(read_bytes(f"{root}/.git/HEAD") or b"").strip().removeprefix("ref: ")
    commit = (read_bytes(f"{root}/.git/{branch}") or b"").strip()
    return commit.decode() if commit.isalnum() else None


def note_call(run: HookRun, entries: Sequence[Entry], process: int | None = None) -> None:
    """Tell each task what the conversation does, so that they can tell whose a change is."""
    kind = _kind(run) if entries else None
    if kind is None:
        return
    event, task = run.event, holder(run, entries)
    call = calls.Call(kind, time.time(), event.session, paths=written_paths(run), process=process)
    if task and not task.is_left_behind(event.session):
        model = "" if event.in_subagent or event.kind != "tool" else event.model
        call = call._replace(task=task.id, mode=task.mode, model=model)
    for entry in entries:
        calls.add(run.root, entry.id, call)


def _kind(run: HookRun) -> calls.Kind | None:
    host, event = run.host, run.event
    match event.kind:
        case "tool" if host.writes(event) is not None:
            return "write"
        case "tool" if event.tool in host.harmless_tools:
            return "read" if event.model else None
        case "tool":
            return "planfile" if "planfile" in event.argument("command") else "shell"
        case "prompt" if event.by_person:
            return "prompt"
        case "start":
            return "start"
        case "stop" | "end":
            return "stop"
    return None
