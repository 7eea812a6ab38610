"""What the person is told, in planfile's own voice. A host may render it as Markdown."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from planfile.base.text import count, excerpt, listing, one_line, printable
from planfile.commands.act import Gate
from planfile.commands.done import Closing
from planfile.formats.markup import as_code
from planfile.formats.model import Plan
from planfile.formats.patterns import is_folder_or_glob
from planfile.formats.protocol import PlanFile
from planfile.hook.drafts import Draft
from planfile.judge.stale import describe
from planfile.judge.stale.model import Staleness
from planfile.judge.verify.comparison import Comparison
from planfile.task.task import Task
from planfile.task.words import STALE_QUESTION

# Together these keep a notice within the 10,000 characters that a host may show.
_MOST_FILES = 20
_MOST_FILES_IN_A_LINE = 5
_LONGEST_PATH = 70
_LONGEST_EVIDENCE = 1500
_LONGEST_DIFFERENCE = 2500

HOW_TO_ANSWER = "Say `go` to approve it, say what to change, or `cancel`."
STALE_IN_DIALOG = f"{STALE_QUESTION}\nTo proceed, approve it. To re-plan, reject it and say so."
REMARK = "planfile: not approved yet, since that is not a plain yes. `go` approves the plan."
MAY_GO_ON = "The changed files match the plan; the task stays open for your answer."
STILL_OPEN = "The task is open until `planfile done`."


class Showing(NamedTuple):
    """What goes with a plan into a host's dialog or, with a `refusal`, why it is sent back."""

    draft: Draft
    notice: str
    appendix: str = ""
    refusal: str = ""
    stale: Staleness | None = None  # The verdict, if it calls for the stale question.
    is_blocked: bool = False  # Another task is in the way, as the notice says.


def plan(name: str, plan: Plan, verdict: Staleness | None, difference: str = "") -> str:
    """What an approval would cover."""
    lines = [f"planfile: {name} {_extent(plan)}.", *_files(plan)]
    if plan.validators:
        commands = [excerpt(each.command, 100) for each in plan.validators]
        lines.append(f"  then runs: {listing([as_code(each) for each in commands])}")
    if verdict:
        lines.append(_staleness(verdict))
    if difference:
        lines += ["What has changed in it:", _hunks(difference)]
    return "\n".join(lines)


def gate(result: Gate, difference: str = "") -> str:
    """The difference from the approved plan comes before that from the one last shown."""
    text = plan(_code(result.path), result.plan, result.staleness, result.amendment or difference)
    if result.warning and result.plan.changes:
        text += f"\nNote that {result.warning}."
    return text


def outcome(result: Gate) -> str:
    if result.outcome == "invalid":
        return invalid(result)
    if not result.question or not result.staleness:
        return f"planfile: approved {_code(result.path)}, which {_extent(result.plan)}."
    return f"{gate(result)}\n{stale_question(result.staleness)}"


def stale_question(verdict: Staleness) -> str:
    if verdict.advice == "proceed":
        return f"{STALE_QUESTION} Any approval means proceed."
    return f"{STALE_QUESTION} Only `proceed` approves it as it is."


def invalid(result: Gate) -> str:
    errors = [found for found in result.diagnostics if found.severity == "error"]
    return (
        f"planfile: {_code(result.path)} cannot be approved: it has {count(len(errors), 'error')}, "
        "which `planfile check` lists."
    )


def not_approved(why: str) -> str:
    return f"planfile: not taken as an approval: {why}. `go` approves the plan."


def followed(plan: Plan, unanswered: Staleness | None) -> str:
    text = f"planfile: approved and saved as {_code(plan.path)}, which {_extent(plan)}."
    if unanswered is None:
        return text
    return f"{text}\nThe code has changed since you were shown it.\n{_staleness(unanswered)}"


def taken(task: Task) -> str:
    return (
        f"planfile: the approved plan is still {_code(task.plan)}, and the work is compared with "
        "that one. If you are finished with it, say `cancel` first."
    )


def in_plan_mode(task: Task) -> str:
    return (
        f"planfile: {_code(task.plan)} is in plan mode, so the agent may edit nothing else. "
        "Say `cancel` to leave it."
    )


def left_waiting(task: Task) -> str:
    return (
        f"planfile: {_code(task.plan)} is still waiting for an answer, so edits are denied "
        "whatever you choose here. Say `cancel` to leave it, or `go` to approve it."
    )


def in_the_way(task: Task) -> str:
    return (
        f"planfile: this plan is not tracked, since {_code(task.plan)} is still waiting for an "
        "answer. Say `cancel` to leave that one, then ask for this plan again."
    )


def taken_by_another_window(task: Task) -> str:
    return (
        f"planfile: this plan is not tracked, since another window is working on "
        f"{_code(task.plan)}. A checkout has only one task; use `git worktree add` for a second."
    )


def cancelled(closing: Closing) -> str:
    if closing.removed:
        return "planfile: cancelled. The plan was never filled in, so it was deleted."
    kept = f" The plan is kept at {_code(closing.path)}." if closing.path and closing.status else ""
    return f"planfile: the task is paused, and nothing is enforced.{kept}"


def account(file: PlanFile, result: Comparison) -> str:
    if not file.knows_its_changes():
        changed = _paths(result.unplanned, _MOST_FILES_IN_A_LINE) or "nothing"
        return f"planfile: the plan names no file to compare with. Changed: {changed}."
    lists = {
        "done": result.done,
        "missing": result.missing,
        "unplanned": result.unplanned,
        "forbidden": result.forbidden,
    }
    shown = {name: _paths(paths, _MOST_FILES_IN_A_LINE) for name, paths in lists.items()}
    shown["done"] = shown["done"] or "nothing"
    return f"planfile: {'; '.join(f'{name}: {paths}' for name, paths in shown.items() if paths)}."


def closed(warning: str | None) -> str:
    text = "The changed files match the plan, so the task is closed."
    return f"{text} But {one_line(warning)}." if warning else text


def not_closed(why: str) -> str:
    return f"The changed files match the plan, but {one_line(why)}. {STILL_OPEN}"


def _extent(plan: Plan) -> str:
    if plan.kind == "review":
        return f"has {count(len(plan.findings), 'finding')}"
    if not plan.changes:
        return "names no file to change"
    paths = {change.path for change in plan.changes}
    patterns = set(filter(is_folder_or_glob, paths))
    extents = [count(len(paths - patterns), "file")] if paths - patterns else []
    if patterns:
        extents.append(f"any file that matches {count(len(patterns), 'pattern')}")
    return f"changes {' and '.join(extents)}"


def _files(plan: Plan) -> Iterator[str]:
    for action in ("create", "modify", "delete"):
        paths = dict.fromkeys(change.path for change in plan.changes if change.action == action)
        if paths:
            yield f"  {action}: {_paths(list(paths), _MOST_FILES)}"


def _staleness(verdict: Staleness) -> str:
    headline = one_line(describe.headline(verdict))
    if verdict.error:
        return f"It {headline}."
    if not verdict.stale and not verdict.files:
        return "It is up to date with the code."
    opening = f"It is {headline}." if verdict.stale else "Its files have changed since it was made."
    lines = [opening, *describe.evidence(verdict), f"advice: {one_line(describe.advice(verdict))}"]
    return excerpt("\n  ".join(lines), _LONGEST_EVIDENCE)


def _hunks(difference: str) -> str:
    """A diff without the lines that name its file."""
    return printable(excerpt(difference[difference.find("@@") :].rstrip(), _LONGEST_DIFFERENCE))


def _paths(paths: Sequence[str], most: int) -> str:
    return listing([_code(_shortened(path)) for path in paths], most)


def _shortened(path: str) -> str:
    return path if len(path) <= _LONGEST_PATH else f"…{path[1 - _LONGEST_PATH :]}"


def _code(text: str) -> str:
    return as_code(one_line(text))


def cannot_guard(host: str) -> str:
    return (
        f"planfile: cannot guard {host}, so it starts no task here, and stops only the edits "
        "that it recognises. Use an agent that `planfile init` offers, or planfile at a terminal."
    )
