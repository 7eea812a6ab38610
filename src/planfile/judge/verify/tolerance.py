"""The unplanned files that pass all the same: by the `tolerate` setting, or as companions."""

from planfile.base.file_kinds import runs_in_ci
from planfile.formats.model import protected
from planfile.formats.patterns import Patterns
from planfile.formats.protocol import PlanFile
from planfile.judge.verify.companions import find_companions
from planfile.judge.verify.comparison import TOLERATED, Comparison
from planfile.judge.verify.edits import ReadEdits
from planfile.workspace.workspace import Workspace


def tolerate(space: Workspace, file: PlanFile, found: Comparison, read: ReadEdits) -> Comparison:
    """Only the plan itself can let a change to CI or to planfile's settings pass."""
    if file.plan.kind == "review":
        return found
    is_protected, by_setting = Patterns(protected(file.plan)).match, Patterns(space.config.tolerate)
    paths = sorted(set(found.unplanned) - {*found.tolerated, space.config.file})
    paths = [path for path in paths if not (is_protected(path) or runs_in_ci(path))]
    whys = {path: f"`tolerate` has {glob}" for path in paths if (glob := by_setting.match(path))}
    paths = [path for path in paths if not (path in whys or file.spares(path))]
    if paths and file.is_inferred:
        whys |= find_companions(space, file, found.done, paths, read([*found.done, *paths]))
    reasons = found.reasons | {path: TOLERATED + why for path, why in whys.items()}
    return found._replace(tolerated=sorted([*found.tolerated, *whys]), reasons=reasons)
