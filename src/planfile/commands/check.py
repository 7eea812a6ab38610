"""`check`: validate plans, and apply the safe fixes."""

from collections.abc import Sequence

from pydantic import Field

from planfile.base.children import in_parallel
from planfile.base.errors import Refusal
from planfile.base.files import read_text
from planfile.base.model import Model
from planfile.base.paths import PathLike
from planfile.formats.protocol import PlanFile
from planfile.judge.check.diagnostics import PlanCheck, check_plans
from planfile.workspace.finding import Unlisted
from planfile.workspace.loading import load_all, parse_plan
from planfile.workspace.saving import save
from planfile.workspace.stamps import overwritten_stamp
from planfile.workspace.workspace import Workspace, open_workspace

_MAX_FIXES = 25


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
    space = open_workspace(cwd)

    def check_share(paths: Sequence[str]) -> tuple[list[PlanCheck], list[str]]:
        found = load_all(space, paths, closed=bool(plans))
        loaded = found if plans else found.where(lambda file: file.has_rules)
        fixed = _fix_all(space, loaded.with_rules()) if fix else {}
        loaded.files |= fixed
        checks = [
            result.model_copy(update={"fixed": True}) if result.path in fixed else result
            for result in check_plans(space, loaded, strict=strict)
        ]
        return checks, [path for path in found.files if path not in loaded.files]

    checks, skipped = [], []
    shares = in_parallel(check_share, space.plans.select(plans), jobs, least=100)
    for share_checks, share_skipped in shares:
        checks += share_checks
        skipped += share_skipped
    return CheckReport(
        ok=all(result.ok for result in checks) and (bool(checks) or not require_plan),
        plans=checks,
        skipped=skipped,
        unlisted=None if checks or skipped else space.plans.unlisted(),
    )


def _fix_all(space: Workspace, files: list[PlanFile]) -> dict[str, PlanFile]:
    """Write the safe fixes, and return the plans that they changed."""
    changed = {}
    for file in files:
        fixed = _fixed(space, file)
        if fixed.text == file.text and not overwritten_stamp(space, file):
            continue
        with space.lock():
            if read_text(space.absolute(file.path)) != file.text:
                message = f"{file.path} changed while it was being fixed"
                raise Refusal("changed", message, "Try again.")
            text = save(space, fixed)
        if text != file.text:
            changed[file.path] = parse_plan(space, file.path, text)
    return changed


def _fixed(space: Workspace, file: PlanFile) -> PlanFile:
    for _ in range(_MAX_FIXES):  # One at a time, since each moves the lines of the others.
        fixes = [violation.fix for violation in file.violations() if violation.fix]
        if not fixes:
            break
        file = parse_plan(space, file.path, file.native().source.splice(fixes[0]))
    return file
