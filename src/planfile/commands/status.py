"""`status`: the active tasks, and where each plan stands."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple, cast

from pydantic import Field

from planfile.base.children import in_parallel
from planfile.base.errors import PlanfileError
from planfile.base.model import Model
from planfile.base.paths import PathLike
from planfile.formats.model import NATIVE, Progress, Status
from planfile.formats.protocol import PlanFile
from planfile.judge.check.diagnostics import check_plans
from planfile.judge.landing.model import Landing, WorkState
from planfile.judge.stale.model import Advice, Reason, Staleness
from planfile.judge.stale.verdict import Judge
from planfile.task.task import Mode, Owner, Task
from planfile.workspace.finding import Unlisted, name_of
from planfile.workspace.keeping import is_copy
from planfile.workspace.loading import LoadedPlans, load_all
from planfile.workspace.workspace import Workspace, open_workspace

ActiveState = Literal["drafting", "offered", "working", "idle"]
_FROM_PLAN = ("slug", "dialect", "status", "progress")
_ON_WORK = ("work", "own_commits", "landing")
_FROM_VERDICT = ("age_seconds", "stale", "reasons", "advice", "error", *_ON_WORK)


class PlanStatus(Model):
    """`valid` is None for another tool's plan, and a closed plan has no staleness or `work`.

    A plan is `paused` from a `cancel` after its approval until its task is resumed.
    """

    path: str
    slug: str
    dialect: str | None
    status: Status
    valid: bool | None
    progress: Progress
    age_seconds: int | None = None
    stale: bool | None = None
    reasons: list[Reason] = Field(default_factory=list)
    advice: Advice | None = None
    error: str | None = None
    paused: bool = False
    work: WorkState | None = None
    own_commits: list[str] = Field(default_factory=list)
    landing: Landing | None = None


class Overlap(Model):
    """A file that several plans have yet to change, each by its slug or else by its path."""

    path: str
    plans: list[str]


class TaskStatus(Model):
    """An active task. It has no `conversation` if it is the terminal's.

    `host` is the agent of that conversation, which is `open` until it has ended. `path` is from
    the root of its work `tree`.
    """

    slug: str
    path: str
    state: ActiveState
    mode: Mode
    conversation: str | None
    host: str | None
    open: bool
    tree: str = ""
    branch: str | None = None


class StatusReport(Model):
    """`active` is the slug of the caller's task, or of the only one. It has the `mode`, and its
    plan is `active_path`. `tasks` are all the active ones, in any work tree.

    `closed` counts the closed plans, listed or not. `unlisted` are those that `stale` leaves out.
    """

    mode: Mode
    active: str | None
    active_path: str | None
    plans: list[PlanStatus]
    overlaps: list[Overlap]
    unlisted: Unlisted | None
    closed: int = 0
    tasks: list[TaskStatus] = Field(default_factory=list)


class _Entry(NamedTuple):
    row: PlanStatus
    left: set[str]  # The files that it has yet to change.


def status(
    *plans: PathLike, closed: bool = False, jobs: int = 1, cwd: PathLike | None = None
) -> StatusReport:
    """Report on the plans named, or every open one; with `closed`, on the closed ones too.

    Other tools' plans are found in their usual places, with no setting. With `jobs` above 1,
    many plans are shared among up to that many forked processes.
    """
    space = open_workspace(cwd)
    task = space.task
    paths = space.plans.select(plans, widely=True)
    if not plans:  # A task's plan may be gone, or lie elsewhere.
        paths += [each.plan for each in space.tasks.active if each.plan not in paths]

    shares = in_parallel(lambda share: _entries(space, share), paths, jobs, least=10)
    by_path = {entry.row.path: entry for share in shares for entry in share}
    by_path |= _in_other_trees(space, paths)
    entries = [by_path[path] for path in paths]
    rows = [entry.row for entry in entries]
    if not closed and not plans:
        rows = [row for row in rows if row.status == "open" or space.task_for(row.path)]
    has_native = any(row.dialect in (NATIVE, None) for row in rows)
    return StatusReport(
        mode=task.mode if task else "off",
        tasks=[_task_status(*each) for each in space.tasks_everywhere()],
        active=task.slug if task else None,
        active_path=task.plan if task else None,
        plans=rows,
        overlaps=_overlaps([entry for entry in entries if entry.row.status == "open"]),
        closed=sum(entry.row.status != "open" for entry in entries),
        unlisted=None if plans or has_native else space.plans.unlisted(),
    )


def _in_other_trees(space: Workspace, paths: Sequence[str]) -> dict[str, _Entry]:
    """The copy of another tree's plan stands for the work in that tree."""
    found = {}
    for tree, task in space.tasks_everywhere():
        if tree is not space and task.plan in paths and is_copy(space.root, task.plan, task):
            with suppress(PlanfileError):
                (found[task.plan],) = _entries(tree, [task.plan])
    return found


def _task_status(space: Workspace, task: Task) -> TaskStatus:
    owner = task.owner or Owner("")
    return TaskStatus(
        slug=task.slug,
        path=task.plan,
        state=cast("ActiveState", task.state.name),
        mode=task.mode,
        conversation=owner.session or None,
        host=owner.host or None,
        open=bool(owner.since),
        tree=space.root,
        branch=space.git.branch,
    )


def _entries(space: Workspace, paths: Sequence[str]) -> list[_Entry]:
    loaded = load_all(space, paths, closed=True, skim=True)
    checked = loaded.where(lambda file: file.has_rules)
    still_open = loaded.where(lambda file: file.plan.status == "open")
    valid = {result.path: result.ok for result in check_plans(space, checked)}
    verdicts = {verdict.path: verdict for verdict in _judge(space, still_open)}
    entries = []
    for path in paths:
        file = loaded.files.get(path)
        row = _row(path, file, valid.get(path), verdicts.get(path))
        if row.status == "open" and space.tasks.is_paused(path):
            row = row.model_copy(update={"paused": True})
        left = {change.path for change in file.plan.changes} if file else set()
        if row.landing:
            left = set() if row.work == "landed" else set(row.landing.left)
        if file:
            left -= set(file.plan.unresolved)
        entries.append(_Entry(row, left))
    return entries


def _judge(space: Workspace, loaded: LoadedPlans) -> list[Staleness]:
    """A clone without trees has no history to read, but its plans can still be listed."""
    try:
        return Judge(space, brief=True).plans(loaded)
    except PlanfileError as error:
        if error.code != "git" or not space.git.partial:
            raise
    why = "this clone lacks the history; run `git fetch --refetch --no-filter`"
    return [
        Staleness(path=path, slug=name_of(path), stale=True, error=why) for path in loaded.paths
    ]


def _row(
    path: str, file: PlanFile | None, valid: bool | None, verdict: Staleness | None
) -> PlanStatus:
    row = PlanStatus(
        path=path, slug=name_of(path), dialect=None, status="open", valid=valid, progress=Progress()
    )
    if file:
        row = row.model_copy(update={name: getattr(file.plan, name) for name in _FROM_PLAN})
    if verdict:
        row = row.model_copy(update={name: getattr(verdict, name) for name in _FROM_VERDICT})
    return row


def _overlaps(entries: list[_Entry]) -> list[Overlap]:
    slugs = Counter(row.slug for row, _ in entries)
    claims = defaultdict(list)
    for row, left in entries:
        for path in left:
            claims[path].append(row.slug if slugs[row.slug] == 1 else row.path)
    shared = sorted(path for path in claims if len(claims[path]) > 1)
    return [Overlap(path=path, plans=claims[path]) for path in shared]
