"""What a plan has wrong about the code, and had wrong at its base too.

What has only become wrong since is drift, or else the plan's own work.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from planfile.base.text import count, excerpt
from planfile.formats.fences import without_fences
from planfile.formats.markup import as_code
from planfile.formats.model import Change, Criterion
from planfile.formats.patterns import Patterns, is_folder_or_glob
from planfile.formats.protocol import PlanFile
from planfile.formats.rules import Rule, Violation
from planfile.formats.source import Source
from planfile.judge.check.near_miss import NearMisses
from planfile.judge.content.criteria import mentions, place_of
from planfile.judge.content.definitions import parts_of
from planfile.judge.content.sides import CannotTell, Files, Wanted, planned_moves, read_sides
from planfile.task.task import Baseline
from planfile.workspace.workspace import Workspace

Baselines = Callable[[Sequence[PlanFile]], Mapping[str, Baseline]]

_LINE_OF_A_FILE = re.compile(
    r"(?<![\w./-])([\w./-]{1,200}\.\w{1,8})(?::L?|#L|`?,? \(?(?:at |around )?lines? ~?)(\d{1,7})\b"
)
_NAME_IT = "Correct the path, or mark the file `(new)` in the list of files."


def find_mistakes(
    space: Workspace, files: Sequence[PlanFile], baselines_of: Baselines
) -> dict[str, list[Violation]]:
    """By the plan's path. Git is asked only about the plans that look wrong today."""
    today = {file: list(_mistakes(space, file, Files(space, file))) for file in files}
    baselines = baselines_of([file for file in files if today[file]]) if any(today.values()) else {}
    wanted = [
        Wanted(file, baselines[file.path], paths=[each.at for each in today[file]])
        for file in files
        if today[file] and not baselines[file.path].missing
    ]
    found = {}
    for each, sides in zip(wanted, read_sides(space, wanted), strict=True):
        then = {(old.index, old.at, old.hint) for old in _mistakes(space, each.file, sides.before)}
        found[each.file.path] = [
            now for now in today[each.file] if (now.index, now.at, now.hint) in then
        ]
    return found


def _mistakes(space: Workspace, file: PlanFile, files: Files) -> Iterator[Violation]:
    first_changes = {change.path: change for change in reversed(file.plan.changes)}
    for change in reversed(first_changes.values()):
        if file.lists(change.path) and not change.blocks:
            yield from _in_change(space, file, change, files)
    planned = Patterns(first_changes)
    unplanned = [each.path for each in file.plan.criteria if each.form == "has"]
    unplanned = [
        path for path in unplanned if not (planned.covers(path) or is_folder_or_glob(path))
    ]
    absent = {path for path in unplanned if not files.has(path)}
    absent -= space.git.ignored(absent) if absent else set()  # Nobody lists what a build writes.
    old_names = {new: old for old, new in planned_moves(file).items()}
    for criterion in file.plan.criteria:
        path = criterion.path
        if criterion.form != "has":  # It may speak of a file under the name that it is to get.
            path = old_names.get(path, path)
        with suppress(CannotTell):
            wrong = _in_criterion(criterion, path, files) if path else None
            if criterion.form == "has" and path in absent:
                wrong = "there is no such file, and none is planned", _NAME_IT
            if wrong:
                message = f"{excerpt(criterion.text, 200)}: {wrong[0]}"
                yield Violation(Rule.MISTAKE, criterion.at.line - 1, message, wrong[1], path)
    yield from _past_the_end(
        file, files, {each.path for each in first_changes.values() if each.action == "create"}
    )


def _in_change(
    space: Workspace, file: PlanFile, change: Change, files: Files
) -> Iterator[Violation]:
    """Without criteria, a plan in planfile's format need not say that a file is new."""
    path, name, index = change.path, as_code(excerpt(change.path, 200)), change.at.line - 1
    if is_folder_or_glob(path) or change.moved_from:
        return
    must_exist = file.plan.criteria or file.is_inferred or file.expects_to_exist(path)
    if change.action == "create" and files.has(path):
        hint = "Choose another name, or do not mark it as new."
        yield Violation(Rule.MISTAKE, index, f"{name} is to be created, but exists", hint, path)
    elif change.action != "create" and must_exist and not files.has(path):
        meant = NearMisses(space.root).of(path)
        hint = f"Did you mean {as_code(meant)}? {_NAME_IT}" if meant else _NAME_IT
        message = f"{name} is to be changed, but does not exist"
        yield Violation(Rule.MISTAKE, index, message, hint, path)


def _in_criterion(criterion: Criterion, path: str, files: Files) -> tuple[str, str] | None:
    """What is wrong with it, and what to do."""
    form, value = criterion.form, criterion.value
    if form != "has" and not files.matching(path):
        return "there is no such path", "Correct the path."
    if form == "has" and (place := place_of(files, path, value, is_wanted=True)):
        return (
            f"that is true already, at {place[0]}:{place[1]}",
            "Name a text that only the work adds.",
        )
    if form == "no longer has" and not place_of(files, path, value, is_wanted=False):
        return "that is true already", "Name whole words that are there now, exactly as they stand."
    if form == "changes" and not _has_name(files, path, value):
        return "the file has no such name", "Correct it. For something new, use `has`."
    return None


def _has_name(files: Files, path: str, name: str) -> bool:
    """A qualifier that is no class may be a package, which the file need not name."""
    classes = [part for part in parts_of(name)[-2:-1] if part[0].isupper()]
    outline = files.outline(path) if classes else None
    if outline and outline.lacks_member(name):
        return False
    return all(mentions(files, path, part) for part in (*classes, name))


def _past_the_end(file: PlanFile, files: Files, new: set[str]) -> Iterator[Violation]:
    if not _LINE_OF_A_FILE.search(file.text):
        return
    for index, line in enumerate(without_fences(Source(file.text).lines).split("\n")):
        for path, number in dict.fromkeys(_LINE_OF_A_FILE.findall(line)):
            with suppress(CannotTell):
                is_known = (path not in new and "/" in path) or file.lists(path)
                text = files.text(path) if is_known and files.matching(path) == [path] else None
                length = len((text or "").splitlines())
                if text and int(number) > length + 1:
                    message = (
                        f"{as_code(path)} has no line {number}: it has {count(length, 'line')}"
                    )
                    yield Violation(Rule.MISTAKE, index, message, "Read the file again.", path)
