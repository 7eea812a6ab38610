"""A task in plan mode, whose plan is put to the person in the host's own dialog.

The plan is still the task's file, and still has to pass `check`.
"""

from planfile.base.files import require_readable
from planfile.base.fingerprints import fingerprint_bytes
from planfile.base.text import printable
from planfile.commands.act import inspect
from planfile.formats.header import read_header
from planfile.formats.native import draft as native
from planfile.formats.source import Source
from planfile.hook import briefing, notices
from planfile.hook.drafts import Draft
from planfile.hook.gate import Gatekeeper
from planfile.hook.notices import Showing
from planfile.hook.run import HookRun
from planfile.hook.windows import is_owner, owned
from planfile.hosts import Reply
from planfile.task.task import Task, is_same_plan
from planfile.workspace.loading import load
from planfile.workspace.saving import keep_revision, load_repaired
from planfile.workspace.stamps import Stamp
from planfile.workspace.workspace import Workspace, open_workspace


def present(run: HookRun, draft: Draft, text: str) -> Showing:
    space = open_workspace(run.root)
    keeper = Gatekeeper(run, space)
    with space.lock():
        task = space.task
        if task and is_for_other_work(run, task, text):
            keeper.note(presented=None)
            return Showing(draft._replace(asked=None), notice=notices.left_waiting(task))
        is_copy = _copy(space, text)
        file = load_repaired(space, space.plan_path(None))
    gate = inspect(space, file)
    if gate.outcome == "invalid":
        notice = notices.invalid(gate)
        version = _fingerprint(file.text)
        if space.task and space.task.talk.sent_back == version:  # The agent has given up on it.
            return Showing(draft._replace(asked=None), notice=notice)
        keeper.note(sent_back=version)
        return Showing(draft, notice=notice, refusal=briefing.invalid_in_dialog(run, gate))

    keeper.note(presented=file.full_text(), presented_to=run.event.session)
    appendix = "" if is_copy else printable(f"A yes approves {file.path}:\n\n{file.text}")
    stale = gate.staleness if gate.question else None
    draft = draft._replace(asked=space.snapshot() if stale else None)
    return Showing(draft, notice=notices.gate(gate), appendix=appendix, stale=stale)


def copy(run: HookRun, text: str) -> None:
    """Take a reply for the task's plan, if it is one."""
    space = open_workspace(run.root)
    with space.lock():
        _copy(space, text)


def forget_showing(run: HookRun) -> None:
    Gatekeeper(run, open_workspace(run.root)).note(presented=None)


def approve(run: HookRun, draft: Draft | None, text: str) -> Reply:
    space = open_workspace(run.root)
    keeper = Gatekeeper(run, space)
    with space.lock():
        is_edited = draft is None or text != draft.shown
        if is_edited and not _copy(space, text):
            return keeper.decline("the text in the dialog is not the task's plan")
        today = load(space, space.plan_path(None)).full_text()
        presented = space.task.talk.presented if space.task else None
    if not is_edited and not is_same_plan(today, presented) and not keeper.is_invalid():
        return keeper.decline("the task's plan was not shown in its current form")
    if space.task and space.task.owner:  # The conversation may be a cleared one.
        run.change_task(space.task, lambda task: owned(run, task))
    was_asked = draft is not None and draft.was_asked_at(space.git.head)
    return keeper.approve(asks="open", proceeds=was_asked)


def is_for_other_work(run: HookRun, task: Task, text: str) -> bool:
    """Whether another conversation left the task, and this text does not bear its title."""
    is_left_over = task.owner is not None and not is_owner(run, task)
    return is_left_over and read_header(Source(text)).slug != task.slug


def _copy(space: Workspace, text: str) -> bool:
    """Take a host's plan for the task's, if it has the format. Returns whether they now agree."""
    task = space.task
    assert task
    if task.is_foreign or not native.is_native_body(text, space.added_sections):
        return False
    stamp = Stamp.from_record(task.stamp).header_keys()
    copy = native.with_header(text, task.slug, stamp, front_matter=False)
    require_readable(copy, "the plan")
    today = load(space, task.plan) if space.exists(task.plan) else None
    if today and task.talk.copied == _fingerprint(text):  # The task's file may be the newer one.
        return is_same_plan(today.text, copy)
    if today and today.text not in (task.blank, copy):
        keep_revision(space, today)
    space.write_plan(task.plan, copy, private=True)
    space.save_task(task.note(copied=_fingerprint(text)))
    return True


def _fingerprint(text: str) -> str:
    return fingerprint_bytes(text.encode(errors="replace"))
