"""Reading plans from disk, whichever tool wrote them."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from planfile.base.errors import PlanfileError
from planfile.formats.native.dialect import is_native
from planfile.formats.native.plan import NativePlan
from planfile.formats.protocol import PlanFile
from planfile.task.task import Task
from planfile.workspace.approvals import is_edited
from planfile.workspace.finding import name_of
from planfile.workspace.plan_files import read_plan
from planfile.workspace.trees import Tree, disk_tree
from planfile.workspace.workspace import Workspace

_PATH = re.compile(r"(?<![\w.-])\w[\w.-]*+(?:/[\w.-]*\w)+")
_UNREADABLE = ("unreadable", "too-large", "not-utf8", "unsafe-path")


@dataclass
class LoadedPlans:
    """Several plans. One that cannot be read is in `errors`, and does not hide the others."""

    paths: list[str] = field(default_factory=list)
    files: dict[str, PlanFile] = field(default_factory=dict)
    errors: dict[str, PlanfileError] = field(default_factory=dict)

    def add(self, space: Workspace, path: str, *, closed: bool, skim: bool = False) -> None:
        try:
            task = space.task_for(path)
            if task and not task.policy.follows_file:  # Its file is only a copy.
                file = load_judged(space, path)
            else:
                file = load(space, path, skim=skim or not closed)
        except PlanfileError as error:
            if error.code not in _UNREADABLE:
                raise
            self.errors[path] = error
        else:
            if file.plan.status != "open" and not closed:
                return
            self.files[path] = file
        self.paths.append(path)

    def where(self, keep: Callable[[PlanFile], bool]) -> LoadedPlans:
        """The plans to keep, and all that could not be read."""
        files = {path: file for path, file in self.files.items() if keep(file)}
        paths = [path for path in self.paths if path in files or path in self.errors]
        return LoadedPlans(paths, files, self.errors)

    def with_rules(self) -> list[PlanFile]:
        return [file for file in self.files.values() if file.has_rules]


def load_all(
    space: Workspace, paths: Sequence[str], *, closed: bool, skim: bool = False
) -> LoadedPlans:
    """The open plans among `paths`; with `closed`, all of them.

    With `skim`, a closed plan from another tool comes without the files that it changes.
    """
    loaded = LoadedPlans()
    for path in paths:
        loaded.add(space, path, closed=closed, skim=skim)
    return loaded


def load(space: Workspace, path: str, *, skim: bool = False) -> PlanFile:
    if not os.path.exists(space.absolute(path)) and space.task_for(path):
        hint = "Write it again, or leave the mode with `planfile done`."
        raise PlanfileError("unreadable", f"the active task's plan, {path}, is gone", hint)
    return parse_plan(space, path, read_plan(space.root, path), skim=skim)


def load_approved(space: Workspace, task: Task) -> PlanFile:
    """A task's plan as it was approved, whatever has become of its files."""
    assert task.approval
    texts = task.approval.texts
    return parse_plan(space, task.plan, texts[task.plan], Tree(_files_of(space, task), texts.get))


def _files_of(space: Workspace, task: Task) -> frozenset[str]:
    """A planned file that has gone since must not be read as one to create, or as its namesake."""
    git, approval = space.git, task.approval
    start = approval.baseline.head if approval else None
    if not (approval and start) or git.files.issuperset(approval.planned) or start == git.head:
        return git.files
    return git.files if git.lacks(start) else git.files | git.at(start).files


def load_judged(space: Workspace, path: str) -> PlanFile:
    """The plan that work is judged by: the approved one, if the file has moved away from that."""
    task = space.tasks.find(path)
    if task is None or task.approval is None:
        return load(space, path)
    if is_edited(space.root, task):
        return load_approved(space, task)
    tree = disk_tree(space)._replace(files=_files_of(space, task))
    return parse_plan(space, path, read_plan(space.root, path), tree)


def parse_plan(
    space: Workspace, path: str, text: str, tree: Tree | None = None, *, skim: bool = False
) -> PlanFile:
    """The plan that `path` would hold with this text, on disk or in `tree`."""
    slug = space.plans.slug_of(path)
    if slug or is_native(text, space.added_sections):
        return NativePlan(text, path, slug, space.added_sections)
    return parse_foreign(space, path, text, tree, skim=skim)


def parse_foreign(
    space: Workspace, path: str, text: str, tree: Tree | None = None, *, skim: bool = False
) -> PlanFile:
    from planfile.formats.foreign.plan import ForeignPlan

    files, read = tree or disk_tree(space)
    if space.exists(".gitmodules"):  # Git lists a submodule, but none of its files.
        files = files.union(filter(space.is_file, set(_PATH.findall(text))))
    repository = os.path.basename(space.root)
    file = ForeignPlan(text, path, name_of(path), files, read, repository, skim=skim)
    # Git does not list an ignored file, or one in a submodule.
    unresolved = tuple(name for name in file.plan.unresolved if not space.exists(name))
    if unresolved != file.plan.unresolved:
        file.plan = file.plan.model_copy(update={"unresolved": unresolved})
    return file


def cited_paths(space: Workspace, file: PlanFile) -> list[str]:
    """What a plan may be citing, existing or not. A bare name counts if only one file has it."""
    paths = []
    for word in file.mentions():
        if "/" not in word and "." in word and not space.exists(word):
            word = _paths_by_unique_name(space.git.files).get(word, word)
        paths.append(word)
    own = {file.path, *(change.path for change in file.plan.changes)}
    return [path for path in dict.fromkeys(paths) if path not in own]


@lru_cache(maxsize=1)
def _paths_by_unique_name(files: frozenset[str]) -> dict[str, str]:
    names = {path: path.rpartition("/")[2] for path in files}
    uses = Counter(names.values())
    return {name: path for path, name in names.items() if uses[name] == 1}
