"""The unplanned files that pass all the same: by the `tolerate` setting, or as companions."""

from planfile.base import config
from planfile.base.errors import PlanfileError
from planfile.base.file_kinds import runs_in_ci
from planfile.formats.model import protected
from planfile.formats.patterns import Patterns
from planfile.formats.protocol import PlanFile
from planfile.judge.verify.companions import Companions
from planfile.judge.verify.comparison import TOLERATED, Comparison
from planfile.judge.verify.edits import ReadEdits
from planfile.workspace.workspace import Workspace

_MOST_FILES = 500  # Of the planned and of the unplanned ones, each of which is read.


def tolerate(space: Workspace, file: PlanFile, found: Comparison, read: ReadEdits) -> Comparison:
    """Only the plan itself can let a change to CI or to planfile's settings pass."""
    if file.plan.kind == "review":
        return found
    is_protected, by_setting = Patterns(protected(file.plan)).match, _setting(space, found, read)
    paths = sorted(set(found.unplanned) - {*found.tolerated, space.config.file})
    paths = [path for path in paths if not (is_protected(path) or runs_in_ci(path))]
    whys = {path: f"`tolerate` has {glob}" for path in paths if (glob := by_setting.match(path))}
    spared = {path for path in paths if path not in whys and file.spares(path)}
    paths = [path for path in paths if not (path in whys or path in spared)][:_MOST_FILES]
    if paths and file.is_inferred:
        edits = read([*found.done[:_MOST_FILES], *paths])
        whys |= Companions(space, file, found.done, paths, edits).find()
    reasons = found.reasons | {path: TOLERATED + why for path, why in whys.items()}
    reasons |= dict.fromkeys(spared, "changed, though the plan seems to rule that out")
    return found._replace(tolerated=sorted([*found.tolerated, *whys]), reasons=reasons)


def _setting(space: Workspace, found: Comparison, read: ReadEdits) -> Patterns:
    """Work cannot excuse itself, by a change to the settings that nobody is asked to look at."""
    name, globs = space.config.file, space.config.tolerate
    if name and globs and name in (*found.done, *found.tolerated):
        try:
            earlier = config.parse(name, read([name])[name].before).get("tolerate", [])
        except (KeyError, PlanfileError):
            earlier = []
        globs = [glob for glob in globs if glob in earlier]
    return Patterns(globs)
