"""The author's reason for each finding that has one. It explains a finding, and removes none."""

from collections.abc import Iterable, Mapping

from planfile.base.errors import PlanfileError
from planfile.formats.deviations import read_deviations
from planfile.formats.patterns import Patterns
from planfile.formats.protocol import PlanFile
from planfile.formats.source import Source
from planfile.workspace.approvals import read_texts
from planfile.workspace.workspace import Workspace


def todays_deviations(space: Workspace, file: PlanFile) -> Mapping[str, str]:
    """They are written after the approval, so the approved text lacks them."""
    try:
        texts = read_texts(space.root, file.path, file.other_parts())
    except PlanfileError:
        return file.plan.deviations
    return read_deviations([line for text in texts.values() for line in Source(text).lines])


def explain(deviations: Mapping[str, str], paths: Iterable[str]) -> dict[str, str]:
    patterns = Patterns(filter(None, deviations))
    entries = {path: path if path in deviations else patterns.match(path) for path in paths}
    found = {path: deviations[entry] for path, entry in entries.items() if entry}
    return found | ({"": deviations[""]} if "" in deviations else {})
