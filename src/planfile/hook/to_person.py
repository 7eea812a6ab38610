"""What the person is told, in planfile's own voice. A host may render it as Markdown."""

from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate

from planfile.base.errors import PlanfileError
from planfile.base.text import count, excerpt, listing, one_line, printable
from planfile.commands.done import Closing
from planfile.commands.gate import Gate
from planfile.commands.verify import ONLY_FILES, ONLY_FILES_AND_COMMANDS, Verification
from planfile.formats.markup import as_code
from planfile.formats.model import Plan, commands
from planfile.formats.patterns import is_folder_or_glob
from planfile.formats.protocol import PlanFile
from planfile.judge.check.diagnostics import Diagnostic, mistakes_among
from planfile.judge.content.criteria import NOT_RUN
from planfile.judge.other_tasks import TaskOverlap, describe_overlap
from planfile.judge.stale import describe
from planfile.judge.stale.model import Staleness
from planfile.task.task import Task
from planfile.task.words import STALE_QUESTION

# Together these keep a notice within the 10,000 characters that a host may show.
_MOST_FILES = 15
_MOST_FILES_IN_A_LINE = 5
_MOST_LINES, _LONGEST_LINE = 4, 220
_LONGEST_PATH = 70
_LONGEST_COMMANDS = 1200
_LONGEST_EVIDENCE = 1500

_NOT_TAKEN = "planfile: not taken as an approval"
_NOT_COMPARED = "Work that is done now is not compared with it."

STALE_IN_DIALOG = f"{STALE_QUESTION}\nTo proceed, approve it. To re-plan, reject it and say so."
NEAR_MISS = "planfile: not approved yet, since that is not a plain yes. `go` approves the plan."
AMBIGUOUS = (
    f"{_NOT_TAKEN}: that may be an answer to something else. Say `go` once the plan is shown."
)
UNSEEN = f"{_NOT_TAKEN}: the plan has not been presented in its current form."
UNDONE = "planfile: not approved yet, since the last plan was undone."
NO_CLEAR_YES = f"planfile: that is not a clear yes to the plan. {_NOT_COMPARED}"
NO_PLAN_FOUND = f"planfile: found no plan to track. {_NOT_COMPARED}"
NAMES_NO_FILE = "planfile: sent the plan back, since it names no file to change."
STILL_STANDS = "That reply does not look like a plan, so these files are from the previous one."
REPLACES = "It replaces the previous plan. If it should not, ask for that plan again."
FILE_CHANGED = (
    "planfile: the plan's file changed while the dialog was open. What counts as approved is the "
    "text that you saw."
)
SENT_BACK = "planfile: sent the agent back once, since part of the plan is not done."
HAS_MISTAKES = "planfile: sent the plan back once, since it does not fit the code."
MAY_GO_ON = "The task stays open for your answer."
STILL_OPEN = "The task is open until `planfile done`."


def plan(
    name: str,
    plan: Plan,
    verdict: Staleness | None,
    diagnostics: Sequence[Diagnostic],
    overlaps: Sequence[TaskOverlap],
    revision: Sequence[str] = (),
    in_sight: Collection[str] = (),
) -> str:
    """What an approval would cover. The files that are `in_sight` are not repeated."""
    lines = [f"planfile: {name} {_extent(plan)}.", *_files(plan, in_sight), *_checks(plan)]
    lines += _lines("mistake", [each.message for each in mistakes_among(diagnostics)])
    lines += overlapping(overlaps)
    if verdict:
        lines.append(_staleness(verdict))
    if revision:
        lines += ["What has changed in it:", *(f"  {line}" for line in revision)]
    return "\n".join(lines)


def _checks(plan: Plan) -> Iterator[str]:
    to_run = [_code(each.command) for each in commands(plan)]
    sizes = accumulate(map(len, to_run))
    shown = [
        command for command, size in zip(to_run, sizes, strict=True) if size < _LONGEST_COMMANDS
    ]
    if shown:
        yield f"  `verify` may run: {', '.join(shown)}"
    if len(shown) < len(to_run):
        more = count(len(to_run) - len(shown), "more command")
        yield f"  `verify` may run {more}: read the plan."
    by_hand = sum(criterion.form is None for criterion in plan.criteria)
    if len(plan.criteria) > by_hand:
        yours = f", and {by_hand:,} for you" if by_hand else ""
        exact = len(plan.criteria) - by_hand
        noun = "criterion" if exact == 1 else "criteria"
        yield f"Done when: {exact:,} {noun} for planfile to check{yours}."
    elif plan.changes:
        yield "It has no criteria that planfile can check, so only files will be compared."


def gate(result: Gate, revision: Sequence[str] = ()) -> str:
    facts = result.staleness, result.diagnostics, result.overlaps
    text = plan(_code(result.path), result.plan, *facts, revision)
    if result.warning and result.plan.changes:
        text += f"\nNote that {result.warning}."
    return text


def whole_plan(file: PlanFile) -> str:
    return printable(f"A yes approves {file.path}:\n\n{file.text}")


def how_to_answer(how_to_approve: str = "") -> str:
    if how_to_approve:
        return f"To approve it, {how_to_approve}. Or say what to change, or `cancel`."
    return "Say `go` to approve it, say what to change, or `cancel`."


def outcome(result: Gate) -> str:
    if result.outcome != "invalid":
        return f"planfile: approved {_code(result.path)}, which {_extent(result.plan)}."
    errors = [found for found in result.diagnostics if found.severity == "error"]
    return (
        f"planfile: {_code(result.path)} cannot be approved: it has {count(len(errors), 'error')}, "
        "which `planfile check` lists."
    )


def stale_question(verdict: Staleness) -> str:
    if verdict.advice == "proceed":
        return f"{STALE_QUESTION} Any approval means proceed."
    return f"{STALE_QUESTION} Only `proceed` approves it as it is."


def must_switch(how_to_approve: str) -> str:
    return f"planfile: not approved yet. To approve the plan, {how_to_approve}."


def only_the_dialog(*, has_left: bool) -> str:
    """The answer to words of approval that follow a dismissed dialog."""
    text = "planfile: that plan is not approved yet; only a yes in its dialog starts a task."
    return f"{text} {_NOT_COMPARED}" if has_left else text


def not_heard(host: str) -> str:
    return (
        "planfile: saw no approval of that plan, so the work was not compared with it. "
        f"If you gave one, run `planfile init --agent {host} --check`."
    )


def delayed(error: PlanfileError) -> str:
    return one_line(f"planfile: the approval is kept until it can be saved: {error.message}.")


def not_tracked(error: PlanfileError | OSError) -> str:
    cause = f"{error}." if isinstance(error, OSError) else f"{error.message}. {error.hint}"
    return one_line(f"planfile: this plan is not tracked: {cause}".rstrip())


def followed(plan: Plan, unanswered: Staleness | None) -> str:
    text = f"planfile: approved and saved as {_code(plan.path)}, which {_extent(plan)}."
    if unanswered is None:
        return text
    return f"{text}\nThe code has changed since you were shown it.\n{_staleness(unanswered)}"


def would_pause(task: Task) -> str:
    return f"Approving it pauses the work on {_code(task.plan)}."


def paused(task: Task) -> str:
    return f"planfile: the work on {_code(task.plan)} is paused."


def in_plan_mode(task: Task) -> str:
    return (
        f"planfile: {_code(task.plan)} is in plan mode, so the agent may edit nothing else. "
        "Say `cancel` to leave it."
    )


def other_windows(plans: list[str]) -> str:
    names = _paths(plans, _MOST_FILES_IN_A_LINE)
    return f"planfile: another window is working on {names}, which is not enforced in this one."


def not_yours(task: Task, sigil: str) -> str:
    """Why a word has no effect on another window's task, and what would."""
    skill = _code(f"{sigil}planfile-implement --from-plan {task.plan}")
    pause = _code(f"planfile done --pause {task.plan}")
    return (
        f"planfile: the task {_code(task.slug)} belongs to another window, and is unchanged. "
        f"Answer there, run {pause}, or take it over: {skill}."
    )


def how_far(result: Verification) -> str:
    if result.has_checked_criteria:
        return f"{len(result.met):,} of {len(result.criteria):,} met"
    return f"{len(result.done):,} of {count(len(result.done + result.missing), 'file')}"


def unfinished(tasks: list[tuple[Task, str]]) -> str:
    plans = listing([f"{_code(task.slug)} ({how_far})" for task, how_far in tasks])
    way = "Name one" if tasks[1:] else "Say `continue the plan`"
    return f"planfile: unfinished: {plans}. {way} to go on."


def overlapping(overlaps: Sequence[TaskOverlap]) -> list[str]:
    return _lines("overlap", [describe_overlap(each, _code) for each in overlaps])


def taken_up(task: Task, result: Verification) -> str:
    return f"planfile: going on with {_code(task.slug)} ({how_far(result)})."


def has_moved(task: Task, verdict: Staleness) -> str:
    changes = excerpt(
        "\n  ".join(describe.changes_by_others(verdict)) or verdict.why, _LONGEST_EVIDENCE
    )
    opening = f"planfile: the code has changed since you approved {_code(task.slug)}."
    return f"{opening}\n  {changes}\n{stale_question(verdict)}"


def other_checkout(root: str, own_root: str) -> str:
    return f"this edit is in {_code(root)}, but the task's work is in {_code(own_root)}"


def left_behind(paths: list[str], root: str) -> str:
    names = _paths(paths, _MOST_FILES_IN_A_LINE)
    return f"planfile: the task has moved, but its work on {names} is still only in {_code(root)}."


def cannot_follow(error: PlanfileError) -> str:
    return one_line(f"planfile: the task stays in its work tree: {error.message}.")


def taken_over(task: Task) -> str:
    return f"planfile: this window has taken {_code(task.plan)} over from another."


def lost(task: Task) -> str:
    return f"planfile: another window has taken {_code(task.plan)} over. It is not enforced here."


def still_holds(damage: str, task: Task) -> str:
    return f"planfile: {one_line(damage)}. {_code(task.plan)} still holds; `cancel` pauses it."


def findings(forbidden: Sequence[str], unplanned: Sequence[str]) -> str:
    found = [f"`{path}` is excluded by the plan's scope" for path in forbidden]
    found += [f"`{path}` is not in the approved plan" for path in unplanned]
    return one_line("; ".join(found))


def outside(findings: str) -> str:
    return f"planfile: {findings}."


def cannot_check(error: PlanfileError) -> str:
    return one_line(f"planfile: cannot check this edit against the plan: {error.message}.")


def cancelled(closing: Closing) -> str:
    if closing.removed:
        return "planfile: cancelled. The plan was never filled in, so it was deleted."
    kept = f" The plan is kept at {_code(closing.path)}." if closing.path and closing.status else ""
    return f"planfile: the task is paused, and nothing is enforced.{kept}"


def summary(file: PlanFile, result: Verification) -> str:
    """What is not met comes first."""
    has_findings = result.forbidden or result.untolerated or result.signs or result.failed
    if result.phase_done and not has_findings:
        return f"planfile: phase {result.phase_done} is done ({how_far(result)}), and more is left."
    criteria = result.criteria
    is_checked = result.has_checked_criteria
    files = _changed_files(file, result, with_done=not is_checked)
    lines = [f"planfile: {files}."]
    if is_checked:
        lines = [f"planfile: {len(result.met):,} of {len(criteria):,} met."]
        lines += _lines(
            "unmet", [f"{excerpt(each.text, 150)} ({each.why})" for each in result.unmet]
        )
        lines += [f"  {files}"] if files else []
    in_criteria = {each.value for each in file.plan.criteria if each.form == "passes"}
    lines += _lines("failed", [_code(each) for each in result.failed if each not in in_criteria])
    lines += _lines("needs a look", [f"{_code(sign.place)}: {sign.why}" for sign in result.signs])
    reasons = [f"{_code(path)}: {why}" if path else why for path, why in result.deviations.items()]
    lines += _lines("its reason", reasons)
    lines += _lines("waits for `planfile verify`", list(map(_code, result.not_run)))
    unchecked = [each for each in criteria if each.state == "unchecked" and each.why != NOT_RUN]
    by_hand = [each.text for each in unchecked] + [each.text for each in result.manual_checks]
    lines += _lines("for you to check", by_hand)
    if not is_checked and file.knows_its_changes():
        has_run = len(commands(file.plan)) > len(result.not_run)
        lines.append(ONLY_FILES_AND_COMMANDS if has_run else ONLY_FILES)
    return "\n".join(lines)


def _changed_files(file: PlanFile, result: Verification, *, with_done: bool) -> str:
    if not file.knows_its_changes():
        changed = _paths(result.unplanned, _MOST_FILES_IN_A_LINE) or "nothing"
        return f"the plan names no file to compare with. Changed: {changed}"
    in_doubt, unplanned = set(result.unclaimed), result.untolerated
    lists = {
        "forbidden": result.forbidden,
        "missing": [path for path in result.missing if path not in in_doubt],
        "unplanned": [path for path in unplanned if path not in in_doubt],
        "claimed by no task": [path for path in result.missing + unplanned if path in in_doubt],
    }
    shown = {name: _paths(paths, _MOST_FILES_IN_A_LINE) for name, paths in lists.items()}
    shown["optional, not changed"] = _paths(result.not_needed, _MOST_FILES_IN_A_LINE)
    shown["tolerated"] = _paths(result.tolerated, _MOST_FILES_IN_A_LINE)
    if with_done:
        shown["changed as planned"] = _paths(result.done, _MOST_FILES_IN_A_LINE) or "nothing"
    return "; ".join(f"{name}: {paths}" for name, paths in shown.items() if paths)


def _lines(label: str, entries: Sequence[str]) -> list[str]:
    lines = [
        f"  {label}: {excerpt(one_line(each), _LONGEST_LINE)}" for each in entries[:_MOST_LINES]
    ]
    if len(entries) > len(lines):
        lines[-1] += f" (and {len(entries) - len(lines):,} more)"
    return lines


def closed(warning: str | None) -> str:
    return f"The task is closed, but {one_line(warning)}." if warning else "The task is closed."


def not_closed(why: str) -> str:
    return f"It could not be closed: {one_line(why)}. {STILL_OPEN}"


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


def _files(plan: Plan, in_sight: Collection[str]) -> Iterator[str]:
    changes = [change for change in plan.changes if change.path not in in_sight]
    also = "also " if len(changes) < len(plan.changes) else ""
    for action in ("create", "modify", "delete"):
        paths = dict.fromkeys(change.path for change in changes if change.action == action)
        if paths:
            yield f"  {also}{action}: {_paths(list(paths), _MOST_FILES)}"


def _staleness(verdict: Staleness) -> str:
    headline = one_line(describe.headline(verdict))
    if verdict.error:
        return f"It {headline}."
    if not verdict.stale and not verdict.files:
        return "No file that it names has changed since it was written."
    opening = f"It is {headline}." if verdict.stale else "Its files have changed since it was made."
    lines = [opening, *describe.evidence(verdict), f"advice: {one_line(describe.advice(verdict))}"]
    return excerpt("\n  ".join(lines), _LONGEST_EVIDENCE)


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
