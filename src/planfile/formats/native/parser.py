"""Text to `Plan`. Any text gives a plan, and what could not be read is reported; nothing raises."""

import posixpath

from planfile.formats.deviations import read_deviations
from planfile.formats.done_when import with_phases
from planfile.formats.model import ManualCheck, Plan, Progress, Validator
from planfile.formats.native.change_list import read_changes
from planfile.formats.native.document import Document
from planfile.formats.native.entries import read_findings, read_risks
from planfile.formats.native.scope import read_scope
from planfile.formats.native.sections import CHANGES, CONTENT, LISTS, QUESTIONS, VALIDATORS
from planfile.formats.native.validators import read_checks


def read_plan(document: Document, path: str, folder: str | None) -> Plan:
    header = document.header
    lists = {name: document.bullets(name) for name in LISTS}
    changes, phases = read_changes(document, lists[CHANGES])
    phases_of: dict[str, list[int]] = {}
    for change in changes:
        phases_of.setdefault(change.path, []).extend(filter(None, [change.phase]))
    criteria = with_phases(document.done_when.criteria, phases_of)
    ticks = [item.ticked for items in lists.values() for item in items]
    boxes = [tick for tick in (*ticks, *(each.ticked for each in criteria)) if tick is not None]
    checks = list(read_checks(document, lists[VALIDATORS]))
    question_ticks = tuple(question.ticked for question in lists[QUESTIONS])
    other_names = [name for name in document.sections_by_name if name not in CONTENT]
    return Plan(
        path=path,
        slug=folder or header.slug or posixpath.basename(posixpath.dirname(path)),
        title=header.slug or "",
        **header.values(),
        goal=document.prose("goal"),
        scope=read_scope(document),
        approach=document.prose("approach"),
        changes=changes,
        phases=phases,
        risks=tuple(read_risks(document, lists["risks"])),
        validators=tuple(check for check in checks if isinstance(check, Validator)),
        manual_checks=tuple(check for check in checks if isinstance(check, ManualCheck)),
        rollback=document.prose("rollback"),
        findings=tuple(read_findings(document, lists["findings"])),
        open_questions=tuple(question.whole_text for question in lists[QUESTIONS]),
        question_ticks=question_ticks if set(question_ticks) != {None} else (),
        deviations=read_deviations(document.lines),
        other_sections={name: document.prose(name) for name in other_names},
        progress=Progress(done=sum(boxes), total=len(boxes)),
        criteria=criteria,
    )
