"""The report as annotations for GitHub Actions, the most important first."""

from collections.abc import Iterator
from typing import NamedTuple

from planfile.base.errors import PlanfileError
from planfile.base.text import one_line
from planfile.cli import markup
from planfile.cli.output import say
from planfile.cli.report import wording
from planfile.commands.verify import Verification


class _Annotation(NamedTuple):
    level: str
    kind: str
    message: str
    file: str
    line: int = 1


def print_annotations(result: Verification) -> None:
    if not result.plans:
        message = f"{wording.verdict(result)}. {wording.no_plan(result, one_line)}"
        markup.annotate("notice" if result.ok else "error", message, title="planfile")
        return
    found = list(_annotations(result))
    shown = found if len(found) <= markup.MOST_ANNOTATIONS else found[: markup.MOST_ANNOTATIONS - 1]
    private = {report.path for report in result.reports if report.private}
    for each in shown:
        title = f"planfile: {each.kind}"
        place = {} if each.file in private else {"file": each.file, "line": each.line}
        markup.annotate(each.level, each.message, **place, title=title)
    if len(found) > len(shown):
        message = (
            f"{len(found) - len(shown):,} more are not annotated. In all: {wording.tally(result)}."
        )
        markup.annotate(found[len(shown)].level, message, title="planfile")
    say(wording.verdict(result), ".")


def print_failure(error: PlanfileError) -> None:
    message = f"{wording.NO_REPORT}: {one_line(error.message)}.\n{error.hint}"
    markup.annotate("error", message.strip(), title="planfile")


def _annotations(result: Verification) -> Iterator[_Annotation]:
    findings = wording.findings(result)
    for path in findings["forbidden"]:
        yield _on_file(result, "error", "forbidden", path)
    for report in result.reports:
        if report.error:
            yield _Annotation("error", "not compared", one_line(report.error), report.path)
    for each in result.unmet:
        if each.form != "passes":
            file, line = (each.path, each.line) if each.path and each.line else (each.plan, 1)
            yield _Annotation("error", "unmet", one_line(f"{each.text}: {each.why}"), file, line)
    for run in result.validators:
        if run.exit_code:
            yield _Annotation(
                "error", "validator", f"{run.name} failed: {run.command}", result.path
            )
    for command in result.failed_earlier:
        message = f"failed when it last ran: {one_line(command)}"
        yield _Annotation("warning", "validator", message, result.plans[0])
    for report in result.reports:
        if report.widened:
            yield _Annotation("warning", "widened", wording.widening(report, one_line), report.path)
    for path in findings["unplanned"]:
        yield _on_file(result, "warning", "unplanned", path)
    for path in findings["missing"]:
        yield _on_plan(result, path)
    for report in result.reports:
        if report.moved:
            message = wording.movement(result, report, one_line)
            yield _Annotation("warning", "target moved", message, report.path)
    for sign in result.signs:
        yield _Annotation("warning", sign.kind, one_line(sign.why), sign.path, sign.line or 1)


def _on_plan(result: Verification, missing: str) -> _Annotation:
    """A missing file is not in the diff, but the plan that expects it is."""
    listed_in = [report for report in result.reports if missing in report.lines]
    in_force = [each for each in listed_in if not each.error and each.status != "abandoned"]
    if not listed_in:  # It has been renamed since.
        return _on_file(result, "warning", "missing", missing)
    plan = (in_force or listed_in)[0]  # A plan that is named is compared even if it is abandoned.
    level = "error" if missing in result.known_missing else "warning"
    annotation = _on_file(result, level, "missing", missing)
    return annotation._replace(file=plan.path, line=plan.lines[missing])


def _on_file(result: Verification, level: str, kind: str, path: str) -> _Annotation:
    size = wording.size(result, [path])
    name = f"{path} ({size})" if size else path
    reason = f". The author: {result.deviations[path]}" if path in result.deviations else ""
    return _Annotation(level, kind, one_line(f"{name}: {result.reasons[path]}{reason}"), path)
