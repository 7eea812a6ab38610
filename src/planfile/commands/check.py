"""Validating plans, and mending what has one safe mend."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from pydantic import Field

from planfile.errors import PlanfileError, Refusal
from planfile.files import read_text, write_text
from planfile.formats.native.lint import lint
from planfile.formats.rules import Rule, Severity, Violation
from planfile.formats.source import Source, Splice
from planfile.model import Model
from planfile.system import in_parallel
from planfile.workspace.fit import fit_faults
from planfile.workspace.loading import Loaded, load, load_paths
from planfile.workspace.stamping import with_own_stamp
from planfile.workspace.workspace import PathLike, Unlisted, Workspace

_MOST_PASSES = 25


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


class CheckReport(Model):
    """`skipped` holds other tools' plans that the `plans` globs brought in."""

    ok: bool
    plans: list[PlanCheck]
    skipped: list[str] = Field(default_factory=list)
    unlisted: Unlisted | None = None


def check(
    *plans: PathLike,
    strict: bool = False,
    fix: bool = False,
    require_plan: bool = False,
    jobs: int = 1,
    cwd: PathLike | None = None,
) -> CheckReport:
    """Validate the plans named, or every open one. With `strict`, a warning fails too.

    With `jobs` above 1, hundreds of plans are shared among up to that many forked processes.
    """
    space = Workspace(cwd)
    shares = in_parallel(
        lambda paths: _check_share(space, paths, bool(plans), strict, fix),
        space.select(plans),
        jobs,
    )
    checks = [result for results, _ in shares for result in results]
    skipped = [path for _, paths in shares for path in paths]
    return CheckReport(
        ok=all(result.ok for result in checks) and (bool(checks) or not require_plan),
        plans=checks,
        skipped=skipped,
        unlisted=None if checks or skipped else space.unlisted(),
    )


def _check_share(
    space: Workspace, paths: Sequence[str], named: bool, strict: bool, fix: bool
) -> tuple[list[PlanCheck], list[str]]:
    """The results, and the paths that were skipped."""
    found = load_paths(space, paths, closed=named)
    skipped = [
        path
        for path, item in found.items()
        if not named and isinstance(item, Loaded) and not item.document
    ]
    for path in skipped:
        del found[path]
    fixed = {path: mended for path, item in found.items() if fix and (mended := _mend(space, item))}
    checks = check_each(space, found | fixed, strict)
    return [
        result.model_copy(update={"fixed": True}) if result.path in fixed else result
        for result in checks
    ], skipped


def check_each(
    space: Workspace, found: Mapping[str, Loaded | PlanfileError], strict: bool = False
) -> list[PlanCheck]:
    now = datetime.now(UTC)
    fits = fit_faults(
        space, [item for item in found.values() if isinstance(item, Loaded) and item.document]
    )
    checks = []
    for path, item in found.items():
        if isinstance(item, PlanfileError):
            lines, faults = (
                [],
                [Violation(Rule.UNREADABLE, 0, item.message, item.hint or "Make it readable.")],
            )
        else:
            try:
                document = item.native()
                lines, faults = (
                    document.source.lines,
                    [*document.faults, *lint(document, now), *fits[path]],
                )
            except Refusal as error:
                lines, faults = (
                    Source(item.text).lines,
                    [Violation(Rule.OTHER_DIALECT, 0, error.message, error.hint)],
                )
        diagnostics = sorted(
            (_diagnostic(fault, lines) for fault in faults),
            key=lambda d: (d.line, d.column, d.code),
        )
        ok = not any(strict or diagnostic.severity == "error" for diagnostic in diagnostics)
        checks.append(PlanCheck(path=path, ok=ok, diagnostics=diagnostics))
    return checks


def check_one(space: Workspace, loaded: Loaded) -> PlanCheck:
    return check_each(space, {loaded.path: loaded})[0]


def _diagnostic(fault: Violation, lines: list[str]) -> Diagnostic:
    line = lines[fault.index][:1000] if fault.index < len(lines) else ""
    column = line.find(fault.at) if fault.at else -1
    return Diagnostic(
        code=fault.rule.code,
        name=fault.rule.label,
        severity=fault.rule.severity,
        line=fault.index + 1,
        column=1 + (column if column >= 0 else len(line) - len(line.lstrip())),
        message=fault.message,
        hint=fault.hint,
        source=line,
        fixable=bool(fault.fix),
    )


def _mend(space: Workspace, original: Loaded | PlanfileError) -> Loaded | None:
    """The plan after its safe mends, written back; None if there were none."""
    if isinstance(original, PlanfileError) or original.document is None:
        return None
    loaded = original
    for _ in range(_MOST_PASSES):  # One mend a pass, since each moves the lines of the others.
        document = loaded.native()
        splices: list[Splice] = next(
            (list(fault.fix) for fault in document.faults if fault.fix), []
        )
        if not splices:
            break
        loaded = load(space, loaded.path, document.source.splice(splices))
    loaded = with_own_stamp(space, loaded, space.task_for(loaded.path))
    if loaded.text == original.text:
        return None
    with space.store:
        if read_text(space.absolute(loaded.path)) != original.text:
            raise Refusal(
                "changed", f"{loaded.path} changed while it was being mended", "Try again."
            )
        write_text(space.absolute(loaded.path), loaded.text)
    return loaded
