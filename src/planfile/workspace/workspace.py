"""A work tree with its settings and state, and the ways to find a plan in it."""

from __future__ import annotations

import glob
import os
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from planfile import config
from planfile.edits import transaction
from planfile.errors import PlanfileError
from planfile.formats.native.templates import added_sections
from planfile.git import Git
from planfile.model import Model
from planfile.paths import relative, require_root
from planfile.store import Store
from planfile.task.task import Task
from planfile.text import closest, count, listing

PathLike = str | os.PathLike[str]


class Unlisted(Model):
    """Plans in other tools' usual places, and the line of `.planfile.toml` that would include them."""

    paths: list[str]
    setting: str

    def __str__(self) -> str:
        found = f"{count(len(self.paths), 'plan')} from other tools ({listing(self.paths, 3)})"
        return f"Found {found}. Name one, or include them all in .planfile.toml:\n{self.setting}"


class Workspace:
    """One call's view of a work tree. A plan's path is relative to `root`, or absolute if outside it."""

    def __init__(self, cwd: PathLike | None = None, *, recover: bool = True) -> None:
        self.root = require_root(cwd)
        self.cwd = os.path.realpath(cwd or os.curdir)
        self.store = Store(self.root)
        if recover:
            transaction.recover(self.store)
        self.git = Git(self.root)

    @cached_property
    def config(self) -> config.Config:
        return config.load(self.root)

    @cached_property
    def task(self) -> Task | None:
        return Task.load(self.store)

    @property
    def mode(self) -> Literal["plan", "act", "off"]:
        return self.task.mode(self.root) if self.task else "off"

    def task_for(self, path: str) -> Task | None:
        return self.task if self.task and self.task.plan == path else None

    def absolute(self, path: str) -> str:
        return os.path.join(self.root, path)

    @property
    def templates(self) -> str | None:
        return self.absolute(self.config.templates) if self.config.templates else None

    @cached_property
    def added_sections(self) -> frozenset[str]:
        return added_sections(self.templates)

    def path_for(self, slug: str) -> str:
        return f"{self.config.dir}/{slug}/plan.md"

    def slug_of(self, path: str) -> str | None:
        """The slug that a path implies by lying at `<dir>/<slug>/plan.md`."""
        slug = os.path.basename(os.path.dirname(path)) if path.endswith("/plan.md") else ""
        return slug if slug and path == self.path_for(slug) else None

    def name_of(self, path: str) -> str:
        """What to call a plan: its file's name, or its folder's where that says nothing."""
        folder, stem = (
            os.path.basename(os.path.dirname(path)),
            os.path.basename(path).removesuffix(".md"),
        )
        return (
            folder
            if folder and stem.lower() in ("plan", "tasks", "proposal")
            else stem.removesuffix(".plan")
        )

    @cached_property
    def configured(self) -> frozenset[str]:
        return frozenset(path for pattern in self.config.plans for path in self._glob(pattern))

    def is_plan(self, path: str) -> bool:
        return path in self.configured or self.slug_of(path) is not None

    def every_plan(self) -> list[str]:
        own = glob.glob(
            f"{glob.escape(self.config.dir)}/*/plan.md", root_dir=self.root, include_hidden=True
        )
        return sorted({*own, *self.configured})

    def unlisted(self) -> Unlisted | None:
        import json

        from planfile.formats.foreign import WELL_KNOWN

        found = {pattern: set(self._glob(pattern)) - self.configured for pattern in WELL_KNOWN}
        patterns = [pattern for pattern, paths in found.items() if paths]
        setting = f"plans = {json.dumps([*self.config.plans, *patterns])}"
        return (
            Unlisted(paths=sorted(set().union(*found.values())), setting=setting)
            if patterns
            else None
        )

    def select(self, plans: Sequence[PathLike]) -> list[str]:
        """The plans named, or every plan."""
        return list(dict.fromkeys(map(self.locate, plans))) if plans else self.every_plan()

    def target(self, plan: PathLike | None) -> str:
        """The plan named, or the active task's."""
        if plan is not None:
            return self.locate(plan)
        if self.task:
            return self.task.plan
        slugs = [self.name_of(path) for path in self.every_plan()]
        hint = f"Name a plan: {listing(slugs)}." if slugs else self._first_step()
        raise PlanfileError("no-task", "no task is active", hint)

    def locate(self, plan: PathLike) -> str:
        """Where a slug or a path leads. A path is taken from the current folder, else from the root."""
        name = os.fspath(plan)
        if (
            "/" not in name
            and name.strip(".")
            and os.path.isfile(self.absolute(self.path_for(name)))
        ):
            return self.path_for(name)
        for start in (self.cwd, self.root):
            place = os.path.normpath(os.path.join(start, name))
            for file in (place, os.path.join(place, "plan.md")):
                if os.path.isfile(file):
                    return (
                        relative(self.root, file)
                        or relative(self.root, os.path.realpath(file))
                        or file
                    )
        named = [path for path in self.every_plan() if self.name_of(path) == name]
        if len(named) > 1:
            raise PlanfileError(
                "usage", f"several plans are called `{name}`", f"Name one: {listing(named)}."
            )
        if not named:
            raise PlanfileError("no-plan", f"there is no plan `{name}`", self._whereabouts(name))
        return named[0]

    def _whereabouts(self, name: str) -> str:
        for tree in self.git.worktrees():
            for path in (self.path_for(name), name):
                if os.path.isfile(found := os.path.join(tree, path)):
                    return f"It is in another worktree: {found}"
        slugs = [self.name_of(path) for path in self.every_plan()]
        if near := closest(self.name_of(name), slugs):
            return f"Did you mean `{near}`?"
        return f"The plans here are: {listing(slugs)}." if slugs else self._first_step()

    def _first_step(self) -> str:
        return str(self.unlisted() or "Start a plan with `planfile plan SLUG`.")

    def _glob(self, pattern: str) -> list[str]:
        found = glob.glob(
            os.path.expanduser(pattern), root_dir=self.root, recursive=True, include_hidden=True
        )
        files = (
            os.path.normpath(self.absolute(path))
            for path in found
            if not path.lower().endswith("readme.md")
        )
        return [relative(self.root, file) or file for file in files if os.path.isfile(file)]
