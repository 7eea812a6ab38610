"""Deciding a plan's criteria. What cannot be told is unchecked, and never unmet."""

from collections.abc import Mapping
from textwrap import dedent
from typing import Literal, NamedTuple

from planfile.base.model import Model
from planfile.base.text import listing
from planfile.formats.model import Criterion, Form
from planfile.formats.patterns import Patterns
from planfile.formats.protocol import PlanFile
from planfile.judge.content.definitions import parts_of
from planfile.judge.content.phrases import find_phrase, without_todos
from planfile.judge.content.sides import CannotTell, Files, Sides
from planfile.judge.verify.work import Work

State = Literal["met", "unmet", "unchecked"]
NOT_RUN = "not run on these files"


class CriterionResult(Model):
    """How one criterion of the plan at `plan` stands.

    `path` and `line` are the place that meets it or breaks it, where there is one.
    """

    text: str
    state: State
    why: str
    path: str | None = None
    line: int | None = None
    form: Form | None = None
    plan: str = ""


class _Answer(NamedTuple):
    state: State
    why: str
    path: str | None = None
    line: int | None = None


def judge_criteria(
    file: PlanFile,
    sides: Sides,
    work: Work,
    exit_codes: Mapping[str, int | None],
    phase: int | None = None,
) -> list[CriterionResult]:
    """`exit_codes` are by command. With `phase`, what is due later is never unmet."""
    to_delete = {change.path for change in file.plan.changes if change.action == "delete"}
    results = []
    for criterion in file.plan.criteria:
        # What a file that the plan moves no longer has, the new one may well have.
        stays_behind = criterion.form == "no longer has" and criterion.path in to_delete
        try:
            own_sides = sides._replace(moves={}) if stays_behind else sides
            answer = _decide(criterion, own_sides, work, exit_codes)
        except CannotTell as error:
            answer = _Answer("unchecked", str(error))
        if answer.state != "met" and criterion.form and not criterion.is_due(phase):
            answer = _Answer("unchecked", f"not due by the end of phase {phase}")
        own = {"text": criterion.text, "form": criterion.form, "plan": file.path}
        results.append(CriterionResult.model_validate(own | answer._asdict()))
    return results


def _decide(
    criterion: Criterion, sides: Sides, work: Work, exit_codes: Mapping[str, int | None]
) -> _Answer:
    match criterion.form:
        case "has" | "no longer has":
            return _by_text(criterion, sides)
        case "changes":
            return _by_definition(criterion, sides, work)
        case "is unchanged":
            return _by_work(criterion, sides, work)
        case "passes":
            return _by_command(criterion.value, exit_codes)
    return _Answer("unchecked", "for a person to check")


def place_of(files: Files, entry: str, phrase: str, *, is_wanted: bool) -> tuple[str, int] | None:
    """The first file and line that has a text. A folder's files that are not text have none."""
    for path in files.matching(entry):
        try:
            line = find_phrase(files.text(path) or "", phrase, is_wanted=is_wanted)
        except CannotTell:
            if path == entry:
                raise
            continue
        if line:
            return path, line
    return None


def _by_text(criterion: Criterion, sides: Sides) -> _Answer:
    old, entry = sides.names(criterion.path)
    is_wanted = criterion.form == "has"
    place = place_of(sides.after, entry, criterion.value, is_wanted=is_wanted)
    if place:
        path, line = place
        why = f"{'' if is_wanted else 'still '}at {path}:{line}"
        return _Answer("met" if is_wanted else "unmet", why, path, line)
    is_there = sides.after.has(entry)
    if not (is_wanted or is_there or sides.before.has(old)):
        raise CannotTell(f"there has been no {entry}")
    why = f"not in {entry}" if is_there else f"there is no {entry}"
    return _Answer("unmet" if is_wanted else "met", why, entry)


def _by_definition(criterion: Criterion, sides: Sides, work: Work) -> _Answer:
    name, (old_entry, new_entry) = criterion.value, sides.names(criterion.path)
    old, new = _defined(sides.before, old_entry, name), _defined(sides.after, new_entry, name)
    if not old:
        raise CannotTell(f"planfile cannot tell where `{name}` is defined in {old_entry}")
    if not new and mentions(sides.after, new_entry, name):
        raise CannotTell(f"planfile cannot tell where `{name}` is defined now")
    changed = [each for each in new if each.code not in {before.code for before in old}]
    if not changed and len(new) >= len(old):
        if [each.comment for each in new] != [each.comment for each in old]:
            raise CannotTell("only the comment above it has changed")
        path, line, *_ = new[0]
        return _Answer("unmet", f"as it was, at {path}:{line}", path, line)
    if all(each.path not in work.paths for each in changed or old):
        return _Answer("unmet", "changed, but not by this work", (changed or old)[0].path)
    if not changed:
        return _Answer("met", f"removed from {old[0].path}", old[0].path)
    path, line, *_ = changed[0]
    return _Answer("met", f"changed at {path}:{line}", path, line)


class _Defined(NamedTuple):
    path: str
    line: int
    comment: str
    code: str


def mentions(files: Files, entry: str, name: str) -> bool:
    """Whether a file's code has a name at all, be it defined there or not."""
    word = (parts_of(name) or [name])[-1]
    place = place_of(files, entry, word, is_wanted=False)
    outline = files.outline(entry) if place and place[0] == entry else None
    return bool(find_phrase(outline.without_comments, word) if outline else place)


def _defined(files: Files, entry: str, name: str) -> list[_Defined]:
    found = []
    for path in files.matching(entry):
        outline = files.outline(path) if _may_define(files, path, entry, name) else None
        if outline is None:
            continue
        for each in outline.find(name):
            comment, code = (
                outline.lines[each.top : each.start],
                outline.lines[each.start : each.end],
            )
            found.append(_Defined(path, each.header + 1, _plain(comment), _plain(code)))
    return found


def _may_define(files: Files, path: str, entry: str, name: str) -> bool:
    try:
        return mentions(files, path, name)
    except CannotTell:
        if path == entry:
            raise
        return False


def _plain(lines: list[str]) -> str:
    """Neither a blank line nor a TODO comment is a change."""
    text = without_todos(dedent("\n".join(lines)))
    return "\n".join(filter(None, map(str.rstrip, text.split("\n"))))


def _by_work(criterion: Criterion, sides: Sides, work: Work) -> _Answer:
    old, new = sides.names(criterion.path)
    changed = sorted(filter(Patterns([old, new]).match, work.paths))
    if changed and work.unclaimed.issuperset(changed):
        raise CannotTell("changed, but another task may have done that")
    if changed:
        return _Answer("unmet", f"changed: {listing(changed, 3)}", changed[0])
    if not (sides.before.matching(old) or sides.after.matching(new)):
        raise CannotTell(f"there is no {old}")
    return _Answer("met", "not changed by this work", new)


def _by_command(command: str, exit_codes: Mapping[str, int | None]) -> _Answer:
    if command not in exit_codes:
        return _Answer("unchecked", NOT_RUN)
    status = exit_codes[command]
    if status is None:
        return _Answer("unchecked", "skipped, since its list of files is empty")
    return _Answer("unmet", f"failed with status {status}") if status else _Answer("met", "passed")
