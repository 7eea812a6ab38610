"""`guard.scope`: what happens when a file tool leaves the approved plan."""

from __future__ import annotations

from planfile.base import config
from planfile.base.errors import PlanfileError
from planfile.base.text import one_line
from planfile.hook.duplicate_events import is_second_run
from planfile.hosts import SILENCE, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from planfile.hook.run import HookRun
    from planfile.task.task import Task


def check_scope(run: HookRun, task: Task, paths: list[str]) -> Reply:
    """`paths` are those of a call that the plan does not list by name."""
    new = [path for path in paths if path not in task.talk.written]
    try:
        setting = config.load(run.root).scope
        if setting == "deny":
            return _denial(task, _findings(run, task, paths))
        if setting == "off" or not new or is_second_run(run):
            return SILENCE
        return _warning(_findings(run, task, new))
    except PlanfileError as error:  # The agent must stay able to fix the cause.
        text = one_line(f"planfile: cannot check this edit against the plan: {error.message}.")
        return Reply(notice=text) if new else SILENCE


def _findings(run: HookRun, task: Task, paths: list[str]) -> str:
    """What `verify` would have against these files, in a sentence. Empty if nothing."""
    from planfile.formats.patterns import Patterns
    from planfile.judge.verify.comparison import compare
    from planfile.judge.verify.work import Work, work_filter
    from planfile.workspace.loading import load_approved
    from planfile.workspace.workspace import Workspace

    space = Workspace(run.root)
    file = load_approved(space, task)
    if not file.knows_its_changes():
        return ""
    # A new file may be what completes one of the plan's partial names.
    endings = tuple(f"/{name}" for name in file.plan.unresolved)
    forbidden = Patterns(file.plan.scope.out)
    ignored = {path for path in space.git.ignored(paths) if not forbidden.match(path)}
    counted = [path for path in paths if path not in ignored and not path.endswith(endings)]
    work = Work(list(filter(work_filter(space, file, ()), counted)), {})
    result = compare(space, file, work, None)
    found = [f"`{path}` is excluded by the plan's scope" for path in result.forbidden]
    unplanned = [path for path in result.unplanned if path not in result.tolerated]
    found += [f"`{path}` is not in the approved plan" for path in unplanned]
    return one_line("; ".join(found))


def _warning(findings: str) -> Reply:
    if not findings:
        return SILENCE
    return Reply(
        context=(
            f"planfile: {findings}. If the work needs this edit, go on and tell the user why. "
            "If not, undo it."
        ),
        notice=f"planfile: {findings}.",
    )


def _denial(task: Task, findings: str) -> Reply:
    if not findings:
        return SILENCE
    way_on = "add it to the plan, present that and stop"
    if task.hosted:
        way_on = "stop and ask the user, who can approve a wider plan in plan mode"
    return Reply(
        refusal=(
            f'planfile: denied: {findings}, and guard.scope is "deny". If the work needs this '
            f"edit, {way_on}. The user can also say `cancel` to leave the task."
        )
    )
