import os
import shutil
from collections import Counter

import click

from planfile.base.paths import find_root
from planfile.base.text import count, excerpt, listing
from planfile.cli import options, views
from planfile.cli.output import respond, say, say_table, style, warn
from planfile.commands.status import PlanStatus, StatusReport, status
from planfile.formats.foreign.labels import dialect_label
from planfile.judge.stale import describe

_MOST_ROWS = 15
_MOST_WARNINGS = 5  # Of each kind.
_SHORTEST_NAME = 24


@options.command("status", "status --all")
@options.plans_argument
@click.option("--all", "closed", is_flag=True, help="List landed and closed plans too.")
def status_command(plans: tuple[str, ...], closed: bool) -> int:
    report = status(*plans, closed=closed, jobs=options.JOBS)
    return respond(report, lambda report: print_text(report, in_full=closed or bool(plans)))


def print_text(report: StatusReport, in_full: bool) -> None:
    still_open = [plan for plan in report.plans if plan.status == "open"]
    if still_open or report.closed:
        say(style(views.tally(still_open, report.closed), "strong"))
    else:
        say(views.NO_PLANS)
    _print_tasks(report)

    active = {task.path for task in report.tasks}
    plans = sorted(report.plans, key=lambda plan: (plan.path not in active, views.urgency(plan)))
    landed = [plan for plan in plans if plan.work == "landed" and plan.path not in active]
    if not in_full:
        plans = [plan for plan in plans if plan not in landed]
    shown = plans if in_full else plans[:_MOST_ROWS]
    if shown:
        _print_table(shown, _names(report.plans), in_full)
    if len(plans) > len(shown):
        say(f"and {count(len(plans) - len(shown), 'more plan')}; `--all` lists them")
    if landed and not in_full:
        views.print_landed_line(len(landed), "`--all`")
    _print_warnings(report)
    if not report.plans and not report.closed:
        say("Run `planfile init` to track your agent's plans, or `planfile new SLUG` to write one.")


def _print_tasks(report: StatusReport) -> None:
    here = find_root(os.curdir)
    others = [task for task in report.tasks if (task.tree, task.path) != (here, report.active_path)]
    if report.active or not others:
        say("mode: ", style(report.mode), f", task: {report.active}" if report.active else "")
    for task in others:
        window = f"{'an open' if task.open else 'a closed'} {task.host or 'agent'} window"
        place = window if task.conversation else "the terminal"
        if task.tree != here:
            place += f", in {task.tree}" + (f" on {task.branch}" if task.branch else "")
        say(f"task {task.slug}: ", style(task.mode), f" mode, {task.state}, in {place}")


def _names(plans: list[PlanStatus]) -> dict[str, str]:
    """A plan's slug, unless another has it too."""
    uses = Counter(plan.slug for plan in plans)
    return {plan.path: plan.slug if uses[plan.slug] == 1 else plan.path for plan in plans}


def _print_table(plans: list[PlanStatus], names: dict[str, str], in_full: bool) -> None:
    """Where the window is too narrow, the least telling columns go, and then the names' ends."""
    columns: dict[str, list[str]] = {
        "plan": [names[plan.path] for plan in plans],
        "status": ["paused" if plan.paused else plan.status for plan in plans],
        "work": [_work(plan) for plan in plans],
        "age": [
            "" if plan.age_seconds is None else describe.age(plan.age_seconds) for plan in plans
        ],
        "check": [_check(plan) for plan in plans],
        "staleness": [_staleness(plan) for plan in plans],
        "advice": ["" if plan.error else plan.advice or "" for plan in plans],
    }
    dispensable = {
        "status": set(columns["status"]) == {"open"},
        "check": "invalid" not in columns["check"],
        "staleness": len(set(columns["staleness"])) == 1,
    }

    def excess() -> int:
        widths = [max(map(len, [title, *cells])) + 3 for title, cells in columns.items()]
        return sum(widths) - 3 - shutil.get_terminal_size((100, 0)).columns

    for title in dispensable:
        if excess() > 0 and dispensable[title]:
            del columns[title]
    if not in_full:
        room = max(max(map(len, columns["plan"])) - excess(), _SHORTEST_NAME)
        columns["plan"] = [excerpt(name, room) for name in columns["plan"]]
    say_table(list(columns), list(zip(*columns.values(), strict=True)))


def _work(plan: PlanStatus) -> str:
    if plan.landing and plan.landing.left:
        done = len(plan.landing.done)
        return f"{plan.work} {done}/{done + len(plan.landing.left)}"
    return plan.work or ""


def _check(plan: PlanStatus) -> str:
    return {True: "valid", False: "invalid", None: dialect_label(plan.dialect or "")}[plan.valid]


def _staleness(plan: PlanStatus) -> str:
    if plan.error:
        return "unknown"
    return {True: f"stale ({', '.join(plan.reasons)})", False: "fresh", None: ""}[plan.stale]


def _print_warnings(report: StatusReport) -> None:
    unreadable = [plan for plan in report.plans if plan.error]
    for plan in unreadable[:_MOST_WARNINGS]:
        warn(f"{plan.slug}: {plan.error}")
    baseless = sum("base-missing" in plan.reasons for plan in report.plans)
    if baseless:
        plans = count(baseless, "plan")
        warn(f"this clone lacks the history of {plans}; if it is shallow, `git fetch --unshallow`")
    for overlap in report.overlaps[:_MOST_WARNINGS]:
        warn(f"{overlap.path} is in several plans: {listing(overlap.plans, 3)}")
    left_out = len(report.overlaps) - _MOST_WARNINGS
    if left_out > 0:
        warn(f"{count(left_out, 'more file')} in several plans")
