"""Where a work tree's plans are, and which one a name means."""

import glob
import json
import os
from collections.abc import Sequence
from functools import cached_property

from planfile.config import Config
from planfile.errors import PlanfileError
from planfile.git import Git
from planfile.model import Model
from planfile.paths import PathLike, relative
from planfile.text import closest, count, listing
from planfile.workspace.plan_folder import plans_below


class Unlisted(Model):
    """Plans in other tools' usual places, and the line of `.planfile.toml` that includes them."""

    paths: list[str]
    setting: str

    def __str__(self) -> str:
        found = f"{count(len(self.paths), 'plan')} from other tools ({listing(self.paths, 3)})"
        return f"Found {found}. Name one, or include them all in .planfile.toml:\n{self.setting}"


def name_of(path: str) -> str:
    """What to call a plan: its file's name, or its folder's where that says nothing."""
    folder = os.path.basename(os.path.dirname(path))
    stem = os.path.basename(path).removesuffix(".md")
    if folder and stem.lower() in ("plan", "tasks", "proposal"):
        return folder
    return stem.removesuffix(".plan")


class PlanFinder:
    """The plans at `<dir>/<slug>/plan.md` or deeper, and those that the `plans` setting adds."""

    def __init__(self, root: str, cwd: str, config: Config) -> None:
        self._root = root
        self._cwd = cwd
        self._config = config

    def path_for(self, slug: str) -> str:
        return f"{self._config.dir}/{slug}/plan.md"

    def slug_of(self, path: str) -> str | None:
        """The slug that a path implies by lying at `<dir>/<slug>/plan.md`."""
        if not path.endswith("/plan.md"):
            return None
        slug = os.path.basename(os.path.dirname(path))
        return slug if path == self.path_for(slug) else None

    @cached_property
    def configured(self) -> frozenset[str]:
        return frozenset(path for pattern in self._config.plans for path in self._glob(pattern))

    def includes(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        is_below = name == "plan.md" and folder.startswith(f"{self._config.dir}/")
        return is_below or path in self.configured

    def all(self) -> list[str]:
        return sorted({*plans_below(self._root, self._config.dir), *self.configured})

    def select(self, names: Sequence[PathLike]) -> list[str]:
        """The plans named, or else all of them."""
        return list(dict.fromkeys(map(self.locate, names))) or self.all()

    def unlisted(self) -> Unlisted | None:
        from planfile.formats.foreign.dialects import WELL_KNOWN

        paths = set()
        patterns = list(self._config.plans)
        for pattern in WELL_KNOWN:
            found = set(self._glob(pattern)) - self.configured
            if found:
                paths |= found
                patterns.append(pattern)
        if not paths:
            return None
        return Unlisted(paths=sorted(paths), setting=f"plans = {json.dumps(patterns)}")

    def locate(self, plan: PathLike) -> str:
        """Where a slug or path leads. A path starts at the current folder, else at the root."""
        name = os.fspath(plan)
        is_slug = "/" not in name and name.strip(".") != ""
        if is_slug and os.path.isfile(os.path.join(self._root, self.path_for(name))):
            return self.path_for(name)
        for start in (self._cwd, self._root):
            place = os.path.normpath(os.path.join(start, name))
            for file in (place, os.path.join(place, "plan.md")):
                if os.path.isfile(file):
                    real = os.path.realpath(file)
                    return relative(self._root, file) or relative(self._root, real) or file
        named = [path for path in self.all() if name_of(path) == name]
        if len(named) > 1:
            hint = f"Name one: {listing(named)}."
            raise PlanfileError("usage", f"several plans are called `{name}`", hint)
        if not named:
            raise PlanfileError("no-plan", f"there is no plan `{name}`", self._hint_for(name))
        return named[0]

    def hint(self, lead: str) -> str:
        """A sentence that lists the plans here, or says how to get one."""
        names = [name_of(path) for path in self.all()]
        if names:
            return f"{lead}: {listing(names)}."
        return str(self.unlisted() or "Start a plan with `planfile plan SLUG`.")

    def _hint_for(self, missing: str) -> str:
        for tree in Git(self._root).worktrees():
            for path in (self.path_for(missing), missing):
                if os.path.isfile(os.path.join(tree, path)):
                    return f"It is in another worktree: {os.path.join(tree, path)}"
        similar = closest(name_of(missing), map(name_of, self.all()))
        if similar:
            return f"Did you mean `{similar}`?"
        return self.hint("The plans here are")

    def _glob(self, pattern: str) -> list[str]:
        pattern = os.path.expanduser(pattern)
        paths = []
        for match in glob.glob(pattern, root_dir=self._root, recursive=True, include_hidden=True):
            file = os.path.normpath(os.path.join(self._root, match))
            if os.path.isfile(file) and not match.lower().endswith("readme.md"):
                paths.append(relative(self._root, file) or file)
        return paths
