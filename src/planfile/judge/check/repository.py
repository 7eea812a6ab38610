"""The rules that hold a plan's paths and blocks against the repository."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from planfile.base.errors import PlanfileError
from planfile.base.files import read_bytes
from planfile.base.paths import respelt, why_unsafe
from planfile.base.text import excerpt
from planfile.edits.matching import FileText
from planfile.edits.mismatch import explain
from planfile.edits.resolve import Resolution
from planfile.formats.model import Block, Change, Finding, Plan, blocks_by_file
from planfile.formats.patterns import is_glob, with_parents
from planfile.formats.protocol import PlanFile
from planfile.formats.rules import Rule, Violation
from planfile.judge.changes.baselines import looked_up, plan_baselines
from planfile.judge.changes.blocks import PlannedFile, resolve_files
from planfile.judge.changes.size_limit import size_error
from planfile.judge.check.near_miss import NearMisses
from planfile.judge.content.mistakes import find_mistakes
from planfile.task.task import Baseline
from planfile.workspace.workspace import Workspace

_MAX_SUGGESTIONS = 20  # In one file.


def repository_violations(
    space: Workspace, files: Sequence[PlanFile]
) -> dict[str, list[Violation]]:
    """Git is asked only if some block does not apply or creates a file, and then once for all."""
    violations: dict[str, list[Violation]] = {}
    near_misses = NearMisses(space.root)
    mismatched: dict[PlanFile, dict[str, list[Block]]] = {}
    for file in files:
        found = violations[file.path] = []
        blocks = blocks_by_file(file.plan)
        entries: list[Change | Finding] = [*file.plan.changes, *file.plan.findings]
        for entry in entries:
            if not entry.path:
                continue
            wrong_path = list(_path_violations(space, file.plan, entry, near_misses))
            found += wrong_path
            if any(violation.rule is not Rule.NEAR_MISS for violation in wrong_path):
                blocks.pop(entry.path, None)
        for path in blocks:
            now = FileText(read_bytes(space.absolute(path)))
            if now.mismatches(blocks[path]) or (now.content is None and path in space.git.skipped):
                mismatched.setdefault(file, {})[path] = blocks[path]
    if mismatched:
        for path, violation in _block_violations(space, mismatched):
            violations[path].append(violation)
    for path, found in mistakes(space, files).items():
        reported = {
            (each.index, each.at) for each in violations[path] if each.rule.severity == "error"
        }
        new = [each for each in found if (each.index, each.at) not in reported]
        wrong = {each.at for each in new}
        kept = [
            each
            for each in violations[path]
            if each.rule is not Rule.NEAR_MISS or each.at not in wrong
        ]
        violations[path] = kept + new
    return violations


def mistakes(
    space: Workspace, files: Sequence[PlanFile], base: Baseline | None = None
) -> dict[str, list[Violation]]:
    """A task's own work is no mistake in its plan, however often that is planned again."""

    def baselines_of(suspects: Sequence[PlanFile]) -> dict[str, Baseline]:
        found = {file.path: base for file in suspects} if base else plan_baselines(space, suspects)
        with suppress(PlanfileError):  # Damaged state does not stop `check`.
            for task in filter(None, map(space.tasks.find, list(found))):
                if task.baseline:
                    found[task.plan] = looked_up(space.git, task.baseline)
        return found

    return find_mistakes(space, files, baselines_of)


def _path_violations(
    space: Workspace, plan: Plan, entry: Change | Finding, near_misses: NearMisses
) -> Iterator[Violation]:
    index, path, name = entry.at.line - 1, entry.path, f"`{excerpt(entry.path)}`"
    why = why_unsafe(space.root, path)
    if why:
        hint = "Name a file in the work tree, by its path from the root."
        yield Violation(Rule.UNSAFE_PATH, index, f"{name} {why}", hint, path)
        return
    spelling = respelt(space.root, path)
    if spelling and not _is_moved_between(plan, path, spelling):
        message = f"{name} is spelt `{excerpt(spelling)}` on this disk, which ignores letter case"
        hint = "Write it that way, or plan a move to the new spelling."
        yield Violation(Rule.WRONG_CASE, index, message, hint, path)
        return
    meant = None if is_glob(path) else near_misses.of(path)
    if meant:
        hint = f"Did you mean `{meant}`? If it is a new file, leave it."
        yield Violation(Rule.NEAR_MISS, index, f"{name} does not exist", hint, path)
    if isinstance(entry, Change) and entry.blocks:
        why = _why_not_a_file(space, path)
        if why:
            hint = "A block needs the path of a file."
            yield Violation(Rule.FILE_EXISTS, index, f"{name} {why}", hint, path)
        error = size_error(space, filter(None, [path, entry.moved_to]))
        if error:
            yield Violation(Rule.FILE_TOO_LARGE, index, error.message, error.hint, path)


def _is_moved_between(plan: Plan, path: str, spelling: str) -> bool:
    """Whether the plan moves a file, or a folder above it, from either spelling to the other."""
    ends = {"create": set[str](), "delete": set[str](), "modify": set[str]()}
    for change in plan.changes:
        ends[change.action].update(with_parents(change.path))
    pairs = [{*pair} for pair in zip(with_parents(path), with_parents(spelling), strict=False)]
    return any(len(pair) > 1 and pair & ends["delete"] and pair & ends["create"] for pair in pairs)


def _why_not_a_file(space: Workspace, path: str) -> str | None:
    if os.path.isfile(space.absolute(path)):
        return None
    if path.endswith("/") or os.path.isdir(space.absolute(path)):
        return "is a folder"
    for folder in with_parents(path):
        if os.path.isfile(space.absolute(folder)):
            return f"is under the file `{excerpt(folder)}`"
    return None


def _block_violations(
    space: Workspace, mismatched: dict[PlanFile, dict[str, list[Block]]]
) -> Iterator[tuple[str, Violation]]:
    """For the files whose blocks do not all apply, each violation after its plan's path."""
    baselines = plan_baselines(space, list(mismatched))
    planned = [
        PlannedFile(plan.path, baselines[plan.path], path, blocks)
        for plan, files in mismatched.items()
        for path, blocks in files.items()
    ]
    for file, resolution in zip(planned, resolve_files(space, planned), strict=True):
        lacks_base = resolution.base.text.content is None and not resolution.base.exact
        unknown = lacks_base and (file.baseline.missing or space.git.partial)
        for violation in _wrong_at_base(file.path, resolution, unknown):
            yield file.plan, violation


def _wrong_at_base(path: str, file: Resolution, unknown: bool) -> Iterator[Violation]:
    """A block that was right at the base is no error of the plan's: `stale` reports that."""
    wrong = {mismatch.block for mismatch in file.base.text.mismatches(file.blocks)}
    if file.base.text.lines != file.now.lines or file.was_applied:
        wrong -= {*file.having("applied"), *file.having("applies")}
    for number, mismatch in enumerate(file.now.mismatches(file.blocks)):
        if mismatch.block not in wrong:
            continue
        found = explain(mismatch, path, file.now, suggest=number < _MAX_SUGGESTIONS)
        if unknown and mismatch.why != "overlap":
            message = f"{found.message}, and this clone lacks the file as it was at the plan's base"
            hint = "The block may have matched that version. `planfile stale` says how to fetch it."
            found = Violation(Rule.BLOCK_UNVERIFIED, found.index, message, hint)
        yield found
