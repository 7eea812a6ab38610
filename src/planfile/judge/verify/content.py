"""The work's criteria and signs. Each verdict on the work, in any command or hook, has these."""

from collections.abc import Mapping
from typing import NamedTuple

from planfile.formats.model import if_early
from planfile.formats.protocol import PlanFile
from planfile.judge.content.criteria import CriterionResult, judge_criteria
from planfile.judge.content.sides import Wanted, read_sides
from planfile.judge.content.signs import Sign, find_signs, sources_among
from planfile.judge.spans import Span
from planfile.judge.verify.comparison import Comparison
from planfile.judge.verify.work import Work
from planfile.workspace.workspace import Workspace


class Findings(NamedTuple):
    """How the work stands against one plan, or against several together."""

    comparison: Comparison
    unapplied: list[str]  # Missing, with a block still to apply.
    criteria: list[CriterionResult]
    signs: list[Sign]
    exit_codes: dict[str, int | None]  # Of the commands that have run on these very files.


def judge_content(
    space: Workspace,
    file: PlanFile,
    span: Span,
    work: Work,
    phase: int | None,
    exit_codes: Mapping[str, int | None],
) -> tuple[list[CriterionResult], list[Sign]]:
    """`exit_codes` are those of the commands that have run on these very files."""
    sources = sources_among(path for path in work.paths if path not in work.by_validators)
    if not (sources or file.plan.criteria):
        return [], []
    (sides,) = read_sides(
        space, [Wanted(file, span.baseline, span.until, sources, moves=dict(work.moves))]
    )
    phase = if_early(file.plan, phase)
    criteria = judge_criteria(file, sides, work, exit_codes, phase)
    if span.task is None:
        criteria = _without_ignored(space, criteria)
    return criteria, find_signs(file, sides, sources, is_whole=phase is None)


def _without_ignored(space: Workspace, criteria: list[CriterionResult]) -> list[CriterionResult]:
    """A file that git ignores may be only where the work was done."""
    unmet = {each.path for each in criteria if each.path and each.state == "unmet"}
    absent = [path for path in unmet if not space.exists(path)]
    ignored = space.git.ignored(absent) if absent else set()
    unchecked = {"state": "unchecked", "why": "git ignores the file, and this clone lacks it"}
    return [
        each.model_copy(update=unchecked) if each.path in ignored and each.form == "has" else each
        for each in criteria
    ]
