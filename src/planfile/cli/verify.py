import click

from planfile.base.errors import PlanfileError
from planfile.base.text import excerpt, listing
from planfile.cli import options
from planfile.cli.output import Styled, output_format, respond, say, style, warn
from planfile.cli.report import github, page, wording
from planfile.cli.validators import print_run
from planfile.cli.views import print_paths
from planfile.commands.verify import Verification, verify
from planfile.formats.model import NATIVE, Validator
from planfile.judge.branch.model import PlanReport
from planfile.judge.stale.describe import CLUES, commit_range


@options.command(
    "verify",
    "verify add-coupons --no-run --base origin/main",
    "verify --base origin/main --format markdown",
)
@options.plan_argument
@click.option("--no-run", is_flag=True, help="Only compare; run no validator.")
@click.option("--base", metavar="REF", help="Count the work from where HEAD branched from REF.")
@click.option("--until", metavar="REF", help="Count the work up to this commit only.")
@click.option("--phase", type=int, metavar="N", help="Expect only the phases up to this one.")
@click.option(
    "-y", "--yes", is_flag=True, help="Run the validators of a plan that is not approved."
)
@click.option(
    "--timeout",
    metavar="DURATION",
    help="The time limit for each validator: 30s, 10m (the default).",
)
@options.require_plan_option
@options.format_option
def verify_command(
    plan: str | None,
    no_run: bool,
    base: str | None,
    until: str | None,
    phase: int | None,
    yes: bool,
    timeout: str | None,
    require_plan: bool,
) -> int:
    """With --base, no PLAN and no active task, it takes every plan that the branch changes or
    carries out, and runs nothing.
    """
    try:
        result = verify(
            plan,
            run=not no_run,
            base=base,
            until=until,
            phase=phase,
            yes=yes,
            timeout=timeout,
            progress=_note,
            require_plan=require_plan,
            by=options.BY,
        )
    except PlanfileError as error:  # Whoever reads a summary or annotations does not see stderr.
        if output_format() == "markdown":
            page.print_failure(error)
        elif output_format() == "github":
            github.print_failure(error)
        raise
    if result.warning and output_format() in ("markdown", "github"):
        warn(result.warning, err=True)
    return respond(result, print_text, github=github.print_annotations, markdown=page.print_page)


def _note(validator: Validator) -> None:
    """Say that a validator starts."""
    if output_format() == "text":
        say(style("running    ", "faint"), f"{validator.name}: {validator.command}", err=True)


def print_text(result: Verification) -> None:
    if not result.plans:
        say(f"{wording.verdict(result)}. {wording.no_plan(result, str)}")
        return
    if result.target is not None:
        for report in result.reports:
            _print_plan(result, report)
    for old, new in result.renamed.items():
        say(style("renamed    ", "faint"), f"{old} -> {new}", style(" (by others)", "faint"))
    print_paths("done", result.done, "good")
    print_paths("earlier", result.earlier, "faint", f" ({wording.DONE_EARLIER})")
    print_paths("optional", result.not_needed, "faint", " (not changed)")
    print_paths("missing", result.missing, "bad", reasons=result.reasons)
    print_paths("unplanned", result.tolerated, "faint", reasons=result.reasons)
    print_paths("unplanned", result.untolerated, "warn", reasons=result.reasons)
    print_paths("forbidden", result.forbidden, "bad", reasons=result.reasons)
    print_paths("pulled", result.pulled, "faint", " (changed only by others' commits)")
    print_paths(
        "paused", result.during_pause, "faint", " (changed while the task was paused or idle)"
    )
    print_paths("elsewhere", result.other_windows, "faint", " (changed in another window)")
    _print_content(result)
    for path, why in result.deviations.items():
        say(style("deviation  ", "faint"), f"{path}: " if path else "", excerpt(why, 300))
    for run in result.validators:
        print_run(run)
    if result.leftovers:
        remark = " (appeared while validators ran)"
        say(style("leftover   ", "faint"), listing(result.leftovers, 3), style(remark, "faint"))
    for check in result.manual_checks:
        say(style("manual     ", "warn"), check.text, " (ticked)" if check.ticked else "")
    if result.warning:
        warn(result.warning)
    _print_verdict(result)


def _print_content(result: Verification) -> None:
    tones = {"met": "good", "unchecked": "warn", "unmet": "bad"}
    has_own_line = "passes" if result.validators else ""
    for each in sorted(result.criteria, key=lambda each: list(tones).index(each.state)):
        if each.form != has_own_line or each.state == "unchecked":
            state = style(f"{each.state:11}", tones[each.state])
            say(state, each.text, style(f" ({each.why})", "faint"))
    for command in result.failed_earlier:
        say(style("failed     ", "bad"), command, style(" (when it last ran)", "faint"))
    for sign in result.signs:
        say(style("sign       ", "warn"), f"{sign.place}: {sign.why}")


def _print_plan(result: Verification, report: PlanReport) -> None:
    goal = excerpt(" ".join((report.goal or report.title).split()), 200)
    say(style("plan       ", "strong"), report.path, f": {goal}" if goal else "")
    remarks = [(note, "faint") for note in report.notes]
    if report.record:
        remarks.append((wording.record(report.record), "faint"))
    if report.widened:
        remarks.append((wording.widening(report, str), "warn"))
    if report.moved:
        remarks.append((wording.movement(result, report, str), "warn"))
    if report.error:
        remarks.append((f"Not compared: {report.error}.", "bad"))
    for remark in remarks:
        say(" " * 11, remark)


def _print_verdict(result: Verification) -> None:
    work = f": the work {_span(result)}"
    if result.own_commits:
        say("Only the commits that did its work count. `--base` and `--until` set another range.")
    plan = wording.the_plan(result)
    if wording.is_undecided(result):
        say(style("Not verified", "bad"), f"{work} could not be compared with {plan}.")
        return
    met = f"{wording.criteria_met(result)}. " if result.has_checked_criteria else ""
    if result.ok:
        say(
            _passing_word(result),
            f": the files changed {_span(result)} match {plan}. {met}".rstrip(),
        )
        for line in wording.left_unchecked(result):
            say(line)
        return
    say(style("Not verified", "bad"), f"{work} does not satisfy {plan}. {met}".rstrip())
    if result.until:  # What is past cannot be put right.
        return
    if done := result.phase_done:
        say(f"Phase {done} is done, and the next has not begun. `--phase {done}` expects no more.")
    elif result.missing or any(each.form != "passes" for each in result.unmet):
        say("Do what is left, unless it was put off. If the plan proved wrong, say so.")
        if result.unmet:
            say("Add no text only to meet a criterion.")
    failed = [run.command for run in result.validators if run.exit_code]
    if any(old in command for old in result.renamed for command in failed):
        say("A command names a file that was renamed. Correct the plan, and have that approved.")
    elif failed:
        say("Fix what the validators found, and verify again.")
    if {*result.untolerated, *result.forbidden} - result.deviations.keys():
        say("Undo what the plan does not cover, or add it to the plan and have that approved.")
        say('To explain it instead, which still fails, add "- PATH: why" under `## Deviations`.')


def _passing_word(result: Verification) -> Styled:
    if result.signs or result.failed:
        return style("Needs a look", "warn")
    is_exact = all(report.dialect == NATIVE for report in result.reports)
    is_known = is_exact or result.has_checked_criteria
    has_gap = result.not_run or any(c.form and c.state == "unchecked" for c in result.criteria)
    return style("Verified" if is_known and not has_gap else "Compared", "good")


def _span(result: Verification) -> str:
    """Where the work is counted from, and to."""
    if len(result.own_commits) > 1:
        return f"in {len(result.own_commits)} commits of {commit_range(result.own_commits)}"
    if result.own_commits:
        return f"in {commit_range(result.own_commits)}"
    names = {"approval": "the approval", "base": "the plan's base", "ref": (result.base or "")[:10]}
    text = f"since {names[result.since]}"
    if result.inferred_from:
        text += f" (inferred from {CLUES[result.inferred_from]})"
    return f"{text} and up to {result.until[:10]}" if result.until else text
