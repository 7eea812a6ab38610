"""The task that comes of a free-form plan in a host's own plan mode."""

import re
import string

from planfile.commands.act import needs_answer
from planfile.edits.diff import unified
from planfile.formats.model import Plan
from planfile.formats.protocol import PlanFile
from planfile.hook import briefing, notices
from planfile.hook.drafts import Draft
from planfile.hook.notices import Showing
from planfile.hook.planning_hints import LIST_THE_FILES
from planfile.hook.run import HookRun
from planfile.hook.slugs import slugify
from planfile.hook.windows import is_owner, is_visitor, owned
from planfile.hosts import Reply
from planfile.judge.changes.baselines import looked_up
from planfile.judge.changes.drift import Drift
from planfile.judge.stale.model import Staleness, log_details
from planfile.judge.stale.verdict import Judge
from planfile.judge.starting import approved, make_active, unapproved
from planfile.task.task import RECORD, Baseline, Task
from planfile.workspace import host_plans
from planfile.workspace.loading import load_approved, parse_foreign
from planfile.workspace.stamps import Stamp, note_these_edits
from planfile.workspace.workspace import Workspace, open_workspace


def names_files(run: HookRun, text: str) -> bool:
    return _read(run, open_workspace(run.root), text).knows_its_changes()


def present(run: HookRun, draft: Draft, text: str) -> Showing:
    space = open_workspace(run.root)
    obstacle = _obstacle(run, space)
    if obstacle:
        return Showing(draft, notice=obstacle, is_blocked=True)
    file = _read(run, space, text)
    if not file.knows_its_changes() and not draft.sent_back:
        return Showing(
            draft._replace(sent_back=True),
            notice="planfile: sent the plan back, since it names no file to change.",
            refusal=(
                f"planfile: the plan names no file to change. {LIST_THE_FILES} Then present it "
                "again. If it changes no file, present it as it is."
            ),
        )

    if draft.asked and text != draft.shown:  # The answer to the stale question was to plan again.
        draft = draft._replace(start=draft.asked)
    verdict = _verdict(space, file, draft.start)
    earlier = _amended_task(run, space, file.plan)
    difference = ""
    if earlier and earlier.approved:
        before = host_plans.without_stamp(earlier.approved)
        difference = unified("plan", before.encode(), text.encode())
    notice = notices.plan("this plan", file.plan, verdict, difference)
    if needs_answer(space, verdict):
        return Showing(draft._replace(asked=space.snapshot()), notice=notice, stale=verdict)
    return Showing(draft._replace(asked=None), notice=notice)


def approve(run: HookRun, draft: Draft | None, text: str) -> Reply:
    """Save the plan and start its task, in act mode."""
    space = open_workspace(run.root)
    with space.lock():
        obstacle = _obstacle(run, space)
        if obstacle:
            return Reply(notice=obstacle)
        start = draft.start if draft else space.snapshot()
        unsaved = _read(run, space, text)
        verdict = _verdict(space, unsaved, start)
        earlier = _amended_task(run, space, unsaved.plan)
        path = earlier.plan if earlier else _new_path(run, space, unsaved.plan)
        stamp = Stamp.at(start)
        file = host_plans.save(space, path, run.host.name, stamp, text)
        note_these_edits(space, path, stamp, start.dirty)

        task = approved(space, unapproved(space, file, stamp), file).follow_host()
        if run.event.model:
            task = task.note_model("plan", run.event.model)
        make_active(space, owned(run, task))

        was_asked = draft is not None and draft.was_asked_at(space.git.head)
        is_unanswered = needs_answer(space, verdict) and not was_asked
        details = log_details(verdict)
        details.update(answer="proceed" if was_asked else "yes", amended=bool(earlier))
        by = f"plan mode of {run.host.name}"
        if not earlier:
            space.log("plan", file.plan, by=by)
        space.log("gate", file.plan, outcome="approved", by=by, **details)

    late = verdict.model_copy(update={"path": path}) if is_unanswered else None
    return Reply(context=briefing.followed(path, late), notice=notices.followed(file.plan, late))


def _obstacle(run: HookRun, space: Workspace) -> str | None:
    """Why the work tree's one task cannot give way to a new one."""
    space.store.require_writable(RECORD)
    task = space.task
    if task is None or task.talk.resting:
        return None
    if is_visitor(run, task) and not (task.hosted and task.talk.last_line):
        return notices.taken_by_another_window(task)
    return None if task.hosted else notices.taken(task)


def _read(run: HookRun, space: Workspace, text: str) -> PlanFile:
    """The plan, as it will be read once it is saved."""
    path = host_plans.free_path(space, run.host.name, "plan")
    return parse_foreign(space, path, host_plans.with_stamp(run.host.name, Stamp.now(space), text))


def _verdict(space: Workspace, file: PlanFile, start: Baseline) -> Staleness:
    return Judge(space).drifts([Drift(file, looked_up(space.git, start))])[0]


def _new_path(run: HookRun, space: Workspace, plan: Plan) -> str:
    has_title = not re.fullmatch(r"(?i)(?:implementation )?plan", plan.title)
    first_file = plan.changes[0].path if plan.changes else ""
    name = plan.title if has_title else plan.goal or first_file
    words = re.sub(f"[{re.escape(string.punctuation)}]", " ", name)  # Spares the slug a digest.
    return host_plans.free_path(space, run.host.name, slugify(words))


def _amended_task(run: HookRun, space: Workspace, plan: Plan) -> Task | None:
    """The active task, if this plan is a new version of its own.

    It is if it keeps the title and any file. While the work is under way, all files will do.
    """
    task = space.task
    if task is None or not task.hosted or (task.talk.resting and not is_owner(run, task)):
        return None
    before, now = set(task.planned), {change.path for change in plan.changes}
    has_same_title = load_approved(space, task).plan.title == plan.title
    has_all_files = before <= now and not task.talk.last_line
    is_version = before & now and (has_same_title or has_all_files)
    return task if is_version else None
