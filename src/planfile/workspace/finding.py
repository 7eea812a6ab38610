"""Where a work tree's plans are, and which one a name means."""

import json
import os
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from planfile.base import work_trees
from planfile.base.config import Config
from planfile.base.errors import PlanfileError
from planfile.base.git import Git
from planfile.base.model import Model
from planfile.base.paths import PathLike, path_from_root
from planfile.base.text import closest, count, listing
from planfile.base.trust import plan_place, why_refused
from planfile.formats.foreign.places import WELL_KNOWN, home_of, is_archived
from planfile.workspace.plan_files import can_be_plan
from planfile.workspace.walking import expand, plans_below
from planfile.workspace.well_known import is_well_known, one_per_plan, only_plans


class Unlisted(Model):
    """Plans in other tools' usual places, and the line of `.planfile.toml` that includes them."""

    paths: list[str]
    setting: str

    @property
    def lead(self) -> str:
        """The sentence that leads to the setting."""
        found = f"{count(len(self.paths), 'plan')} from other tools ({listing(self.paths, 3)})"
        return f"Found {found}. Name one, or include them all in .planfile.toml:"

    def __str__(self) -> str:
        return f"{self.lead}\n{self.setting}"


def name_of(path: str) -> str:
    """What to call a plan: its file's name, or its folder's where that says nothing."""
    folder = os.path.basename(os.path.dirname(path))
    stem = os.path.basename(path).removesuffix(".md")
    if folder and stem.lower() in ("plan", "tasks", "proposal"):
        return folder
    return stem.removesuffix(".plan")


class PlanFinder:
    """The settings include each `<dir>/<slug>/plan.md` or deeper, and what `plans` adds."""

    def __init__(self, root: str, cwd: str, config: Config, git: Git) -> None:
        self._root = root
        self._cwd = cwd
        self._config = config
        self._git = git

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
        return frozenset(self._only_files(expand(self._root, self._config.plans)))

    def includes(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        is_below = name == "plan.md" and folder.startswith(f"{self._config.dir}/")
        return is_below or path in self.configured

    def among(self, paths: Collection[str]) -> list[str]:
        """One file for each plan among these: those included, and those in tools' usual places."""
        others = [path for path in paths if is_well_known(path)]
        return one_per_plan([*filter(self.includes, paths), *only_plans(self._root, others)])

    def all(self, *, widely: bool = False) -> list[str]:
        """The plans that the settings include; `widely`, those in the usual places too."""
        paths = {*plans_below(self._root, self._config.dir), *self.configured}
        return self.among(paths | self._in_usual_places if widely else paths) + self._kept()

    def of_hosts(self) -> list[str]:
        """Those that lie where the plans of a host's own plan mode are saved."""
        return sorted(p for p in plans_below(self._root, self._config.dir) if not self.slug_of(p))

    def _kept(self) -> list[str]:
        """A bare repository has no main work tree to list the copies of its trees' plans."""
        home = work_trees.home_of(self._root)
        paths = plans_below(home, self._config.dir) if not os.path.lexists(f"{home}/.git") else ()
        return [f"{home}/{path}" for path in paths if not os.path.exists(f"{self._root}/{path}")]

    @cached_property
    def _in_usual_places(self) -> set[str]:
        """Git finds the projects within the repository, and the disk the plans that git ignores."""
        paths = expand(self._root, WELL_KNOWN)
        listed = set(filter(is_well_known, self._git.files)) - paths
        paths.update(path for path in listed if not why_refused(self._root, path))
        return self._only_files(paths)

    def select(self, names: Sequence[PathLike], *, widely: bool = False) -> list[str]:
        """The plans named, or else all of them. A folder stands for the plans in it."""
        paths = [path for name in names for path in self._plans_named(name, may_guess=True)]
        return list(dict.fromkeys(paths)) or self.all(widely=widely)

    def unlisted(self) -> Unlisted | None:
        found = self.all(widely=True)
        paths = [path for path in found if not (self.includes(path) or is_archived(path))]
        if not paths:
            return None
        patterns = dict.fromkeys([*self._config.plans, *(home_of(path).glob for path in paths)])
        return Unlisted(paths=paths, setting=f"plans = {json.dumps(list(patterns))}")

    def locate(self, plan: PathLike) -> str:
        """Where a slug or path leads. A path starts at the current folder, else at the root."""
        paths = self._plans_named(plan, may_guess=False)  # The caller may write to it.
        if len(paths) > 1:
            hint = f"Name one: {listing(paths)}."
            raise PlanfileError("usage", f"`{os.fspath(plan)}` contains several plans", hint)
        return paths[0]

    def _plans_named(self, plan: PathLike, *, may_guess: bool) -> list[str]:
        name = os.fspath(plan)
        is_slug = "/" not in name and name.strip(".") != ""
        if is_slug and os.path.isfile(os.path.join(self._root, self.path_for(name))):
            return [self.path_for(name)]
        places = [os.path.normpath(os.path.join(start, name)) for start in (self._cwd, self._root)]
        for place in places:
            for file in (place, os.path.join(place, "plan.md")):
                if can_be_plan(file):
                    return [path_from_root(self._root, file)]
        named = [path for path in self.all() if name_of(path) == name]
        if not named and name:
            for folder in filter(os.path.isdir, places):
                inside = self._plans_in(folder, may_guess)
                if inside:
                    return inside
            named = [path for path in self.all(widely=True) if name_of(path) == name]
        if len(named) > 1:
            hint = f"Name one: {listing(named)}."
            raise PlanfileError("usage", f"several plans are called `{name}`", hint)
        if not named and any(map(os.path.isfile, places)):
            hint = "A plan is a Markdown file, and not one such as a README."
            raise PlanfileError("no-plan", f"`{name}` is not a plan", hint)
        if not named:
            raise PlanfileError("no-plan", f"there is no plan `{name}`", self._hint_for(name))
        return named

    def _plans_in(self, folder: str, may_guess: bool) -> list[str]:
        """The known plans below a folder. If it has none, its documents may be taken for plans."""
        path = path_from_root(self._root, folder)
        start = "" if path == os.curdir else f"{path}/"
        known = [plan for plan in self.all(widely=True) if plan.startswith(start)]
        if known or not start or not may_guess:
            return known
        names = expand(os.path.realpath(plan_place(self._root, path)), ("*.md", "*/plan.md"))
        return only_plans(self._root, self._only_files(start + name for name in names))

    def hint(self, lead: str) -> str:
        """A sentence that lists the plans here, or says how to get one."""
        names = [name_of(path) for path in self.all()]
        if names:
            return f"{lead}: {listing(names)}."
        unlisted = self.unlisted()
        if unlisted:
            return f"{unlisted.lead} {unlisted.setting}"
        return "Start a plan with `planfile plan SLUG`."

    def _hint_for(self, missing: str) -> str:
        for tree in work_trees.work_trees(self._root):
            for path in (self.path_for(missing), missing):
                if os.path.isfile(os.path.join(tree, path)):
                    return f"It is in another worktree: {os.path.join(tree, path)}"
        similar = closest(name_of(missing), map(name_of, self.all()))
        if similar:
            return f"Did you mean `{similar}`?"
        return self.hint("The plans here are")

    def _only_files(self, paths: Iterable[str]) -> set[str]:
        return {path for path in paths if can_be_plan(os.path.join(self._root, path))}
