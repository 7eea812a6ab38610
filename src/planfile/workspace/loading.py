"""Reading a plan from disk, whichever tool wrote it."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from planfile.errors import PlanfileError, Refusal
from planfile.files import read_text
from planfile.formats.header import read_header, set_keys
from planfile.formats.model import Change, Plan, Progress
from planfile.formats.native.citations import mentions
from planfile.formats.native.dialect import is_native
from planfile.formats.native.parser import Document, read_document
from planfile.formats.source import Source
from planfile.paths import why_unsafe
from planfile.workspace.workspace import PathLike, Workspace

_PLANNING_FOLDERS = frozenset(
    {"plan", "plans", "specs", "openspec", "execplans", "exec-plans", "exec_plans"}
)


@dataclass
class Loaded:
    """`document` is None for another tool's plan."""

    path: str
    text: str
    plan: Plan
    document: Document | None

    def native(self) -> Document:
        if self.document is None:
            message = f"{self.path} is a {self.plan.dialect} plan, not one in planfile's format"
            raise Refusal(
                "other-dialect", message, f"Convert it: `planfile new SLUG --from {self.path}`."
            )
        return self.document

    def has_companion(self, path: str) -> bool:
        """Whether a file is a planning document that lies with another tool's plan, as a spec does."""
        folder = os.path.dirname(self.path)
        beside = self.document is None and path.endswith(".md") and path.startswith(f"{folder}/")
        return beside and not _PLANNING_FOLDERS.isdisjoint(folder.split("/"))

    def with_keys(self, values: dict[str, str | None]) -> str:
        return set_keys(self.text, values, bare=self.document is not None)


def show(plan: PathLike | None = None, *, cwd: PathLike | None = None) -> Plan:
    """Read a plan, planfile's or another tool's, without judging it."""
    space = Workspace(cwd)
    loaded = load(space, space.target(plan))
    return loaded.plan.model_copy(update={"cites": tuple(cited_files(space, loaded))})


def load(space: Workspace, path: str, text: str | None = None) -> Loaded:
    if text is None:
        if not os.path.exists(space.absolute(path)) and space.task_for(path):
            hint = "Write it again, or leave the mode with `planfile done`."
            raise PlanfileError("unreadable", f"the active task's plan, {path}, is gone", hint)
        text = read_text(space.absolute(path))
    folder = space.slug_of(path)
    document = read_document(text, path, folder, space.added_sections)
    if folder or is_native(text, space.added_sections):
        return Loaded(path, text, document.plan, document)
    return Loaded(path, text, foreign_plan(space, path, text), None)


def load_each(
    space: Workspace, plans: Sequence[PathLike], closed: bool = False
) -> dict[str, Loaded | PlanfileError]:
    """The plans named, or else the open ones."""
    return load_paths(space, space.select(plans), closed or bool(plans))


def load_paths(
    space: Workspace, paths: Sequence[str], closed: bool
) -> dict[str, Loaded | PlanfileError]:
    """A plan that cannot be read does not hide the others."""
    found: dict[str, Loaded | PlanfileError] = {}
    for path in paths:
        try:
            loaded = load(space, path)
        except PlanfileError as error:
            if error.code not in ("unreadable", "too-large", "not-utf8"):
                raise
            found[path] = error
        else:
            if closed or loaded.plan.status == "open":
                found[path] = loaded
    return found


def foreign_plan(space: Workspace, path: str, text: str) -> Plan:
    from planfile.formats.foreign import read_foreign

    read = read_foreign(text, path, space.git.files)
    stamp = read_header(Source(text), bare=False).values()
    return Plan(
        path=path,
        slug=space.name_of(path),
        title=read.title,
        dialect=read.dialect,
        status="done"
        if read.done and stamp.get("status") != "abandoned"
        else stamp.get("status", "open"),
        generated=stamp.get("generated"),
        head=stamp.get("head") or read.commit,
        branch=read.branch,
        goal=read.goal,
        changes=tuple(Change(path=path, summary=summary) for path, summary in read.changes.items()),
        cites=tuple(read.cites),
        progress=Progress(done=read.tasks_done, total=read.tasks_total),
    )


def mentioned(space: Workspace, loaded: Loaded) -> list[str]:
    """What a plan may be citing, existing or not. A bare name counts where only one file has it."""
    words = mentions(loaded.document) if loaded.document else loaded.plan.cites
    changed = {change.path for change in loaded.plan.changes}
    paths = (_by_name(space, word) if "/" not in word and "." in word else word for word in words)
    return [path for path in dict.fromkeys(paths) if path not in changed and path != loaded.path]


def cited_files(space: Workspace, loaded: Loaded) -> list[str]:
    return [path for path in mentioned(space, loaded) if is_file(space, path)]


def is_file(space: Workspace, path: str) -> bool:
    return os.path.isfile(space.absolute(path)) and not why_unsafe(space.root, path)


def _by_name(space: Workspace, name: str) -> str:
    return (
        name
        if os.path.lexists(space.absolute(name))
        else _unique_names(space.git.files).get(name, name)
    )


@lru_cache(maxsize=1)
def _unique_names(files: frozenset[str]) -> dict[str, str]:
    names = {path: path.rpartition("/")[2] for path in files}
    uses = Counter(names.values())
    return {name: path for path, name in names.items() if uses[name] == 1}
