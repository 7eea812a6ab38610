"""Checking plans, and turning each violation of a rule into a diagnostic."""

from collections.abc import Sequence

from planfile.base.errors import PlanfileError
from planfile.base.model import Model
from planfile.formats.protocol import PlanFile
from planfile.formats.rules import Rule, Severity, Violation
from planfile.formats.source import Source
from planfile.judge.check.repository import mistakes, repository_violations
from planfile.task.task import Baseline
from planfile.workspace.loading import LoadedPlans
from planfile.workspace.workspace import Workspace

_MAX_SOURCE_WIDTH = 1000


class Diagnostic(Model):
    """`line` and `column` count from 1. `source` is the text of that line."""

    code: str
    name: str
    severity: Severity
    line: int
    column: int
    message: str
    hint: str
    source: str
    fixable: bool


class PlanCheck(Model):
    path: str
    ok: bool
    diagnostics: list[Diagnostic]
    fixed: bool = False


def check_plan(space: Workspace, file: PlanFile) -> PlanCheck:
    return check_plans(space, LoadedPlans([file.path], {file.path: file}))[0]


def mistakes_in(space: Workspace, file: PlanFile, base: Baseline | None = None) -> list[Diagnostic]:
    """For a plan that has no rules. One that is not saved yet needs its `base`."""
    found = mistakes(space, [file], base).get(file.path, [])
    return _result(file.path, found, Source(file.text).lines, strict=False).diagnostics


def mistakes_among(diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
    return [each for each in diagnostics if each.code == Rule.MISTAKE.code]


def check_plans(space: Workspace, loaded: LoadedPlans, *, strict: bool = False) -> list[PlanCheck]:
    """With `strict`, a warning fails too."""
    against_repository = repository_violations(space, loaded.with_rules())
    checks = {path: unreadable(path, error) for path, error in loaded.errors.items()}
    for path, file in loaded.files.items():
        violations = file.violations() + against_repository.get(path, [])
        lines = Source(file.text).lines if violations else []
        checks[path] = _result(path, violations, lines, strict)
    return [checks[path] for path in loaded.paths]


def unreadable(path: str, error: PlanfileError) -> PlanCheck:
    violation = Violation(Rule.UNREADABLE, 0, error.message, error.hint or "Make it readable.")
    return _result(path, [violation], [], strict=False)


def _result(
    path: str, violations: list[Violation], lines: Sequence[str], strict: bool
) -> PlanCheck:
    diagnostics = [_diagnostic(violation, lines) for violation in violations]
    diagnostics.sort(key=lambda found: (found.line, found.column, found.code))
    failed = any(strict or found.severity == "error" for found in diagnostics)
    return PlanCheck(path=path, ok=not failed, diagnostics=diagnostics)


def _diagnostic(violation: Violation, lines: Sequence[str]) -> Diagnostic:
    line = ""
    if violation.index < len(lines):
        line = lines[violation.index][:_MAX_SOURCE_WIDTH]
    column = len(line) - len(line.lstrip())
    if violation.at and violation.at in line:
        column = line.index(violation.at)
    return Diagnostic(
        code=violation.rule.code,
        name=violation.rule.label,
        severity=violation.rule.severity,
        line=violation.index + 1,
        column=column + 1,
        message=violation.message,
        hint=violation.hint,
        source=line,
        fixable=bool(violation.fix),
    )
